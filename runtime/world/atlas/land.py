"""Highest points."""

import re

from .builder import Builder
from .sources import Country, leading_number, without_brackets

# The usual English names, by country. Countries that share a summit share its first name.
PEAKS = {
    "AE": "Jebel Jais", "AF": "Noshaq|Noshak", "AG": "Boggy Peak|Mount Obama",
    "AL": "Mount Korab|Golem Korab|Maja e Korabit", "AM": "Mount Aragats", "AO": "Mount Moco", "AR": "Aconcagua",
    "AW": "Mount Jamanota", "AZ": "Mount Bazardüzü", "BE": "Signal de Botrange", "BT": "Gangkhar Puensum",
    "CD": "Mount Stanley|Margherita Peak|Mount Ngaliema", "CH": "Monte Rosa|Dufourspitze",
    "CI": "Mount Nimba|Mount Richard-Molard", "CL": "Ojos del Salado", "CM": "Mount Cameroon|Fako",
    "CV": "Pico do Fogo|Mount Fogo", "CW": "Mount Christoffel|Christoffelberg", "DK": "Møllehøj", "ER": "Emba Soira",
    "ES": "Teide|Mount Teide|Pico de Teide", "ET": "Ras Dashen|Ras Dejen", "GE": "Shkhara", "GN": "Mount Nimba",
    "GY": "Mount Roraima", "HM": "Mawson Peak|Big Ben", "IN": "Kangchenjunga|Kanchenjunga", "IR": "Mount Damavand",
    "IT": "Mont Blanc|Monte Bianco", "KG": "Jengish Chokusu|Pik Pobedy|Victory Peak", "KH": "Phnom Aural",
    "KM": "Mount Karthala", "KP": "Paektu Mountain|Mount Paektu|Baekdu", "KR": "Hallasan", "KZ": "Khan Tengri",
    "LA": "Phou Bia", "LV": "Gaiziņkalns", "ME": "Zla Kolata", "MK": "Mount Korab", "MN": "Khüiten Peak",
    "MU": "Piton de la Petite Rivière Noire", "MW": "Mount Mulanje|Sapitwa", "MX": "Pico de Orizaba|Citlaltépetl",
    "MY": "Mount Kinabalu", "NA": "Brandberg|Königstein", "NZ": "Mount Cook|Aoraki", "PE": "Huascarán",
    "PK": "K2|Mount Godwin-Austen", "PT": "Mount Pico|Ponta do Pico", "PY": "Cerro Tres Kandú|Cerro Peró",
    "RU": "Mount Elbrus", "RW": "Mount Karisimbi", "SE": "Kebnekaise", "SH": "Queen Mary's Peak",
    "TJ": "Ismoil Somoni Peak|Qullai Somoniyon", "TL": "Tatamailau", "TM": "Aýrybaba", "TZ": "Mount Kilimanjaro",
    "UA": "Hoverla", "UG": "Mount Stanley", "US": "Denali|Mount McKinley", "VA": "Vatican Hill",
    "VN": "Fansipan|Fan Si Pan", "ZA": "Mafadi", "ZW": "Mount Nyangani|Inyangani",
    # Disputed, superseded by later surveys, or a spot with no name of its own.
    **dict.fromkeys(("BD", "CC", "CO", "GG", "GW", "LU", "MC", "MM", "PN", "SA", "SY", "TC", "TF", "UZ", "XK"), ""),
}  # fmt: skip
# The height hangs on a contested border, or on whether an overseas island counts.
DOUBTFUL_HEIGHTS = {"IL", "MS", "NL"}
# The Factbook gives Italy a lesser top of Mont Blanc, whose summit it shares with France.
HEIGHTS = {"IT": 4810}
LOWEST_MOUNTAIN = 700
HEIGHT = re.compile(r" (\d[\d,]*)(?: m\b|$)", re.MULTILINE)


def add(builder: Builder) -> None:
    for country in builder.countries.values():
        text = without_brackets(country["Geography/Elevation/highest point"])
        found = None if country.code in DOUBTFUL_HEIGHTS else HEIGHT.search(text)
        height = HEIGHTS.get(country.code, leading_number(found[1])) if found else None
        builder.number(country.id, "highest_elevation", height)
        if found and height and (names := _peak_names(country, text[: found.start()])):
            label = names[0]
            noun = "mountain" if height >= LOWEST_MOUNTAIN else "hill"
            # Cyprus and Greece each have a Mount Olympus, so the height is part of the id.
            peak = builder.entity(f"{noun}/{label}/{height:.0f}", noun, label, [*names, label.removeprefix("Mount ")])
            builder.draft.link(country.id, "highest_point", peak)
            builder.number(peak, "elevation", height)
        else:
            builder.draft.doubt(country.id, "highest_point")


def _peak_names(country: Country, written: str) -> list[str]:
    if country.code in PEAKS:
        return list(filter(None, PEAKS[country.code].split("|")))
    if re.search(r"unnamed|,|^[\da-z]", written):
        return []
    return [written.split(" on ")[0]]
