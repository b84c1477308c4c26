"""Seas on a country's coast, and the rivers and lakes that the Factbook lists for it."""

import re

from .builder import Builder
from .sources import LAKES, Country, leading_number, without_brackets

# Each sea, and the coasts that the Factbook's one-line locations leave out.
SEAS = {
    "Adriatic Sea": "IT SI", "Aegean Sea": "TR", "Alboran Sea": "DZ ES GI MA", "Andaman Sea": "ID IN MY",
    "Arabian Sea": "IR MV SO", "Arafura Sea": "AU ID PG", "Baltic Sea": "PL RU", "Banda Sea": "ID TL",
    "Barents Sea": "NO RU SJ", "Bay of Bengal": "ID LK", "Bay of Biscay": "", "Beaufort Sea": "CA US",
    "Bering Sea": "RU US", "Black Sea": "RU", "Caribbean Sea": "BB FR GT NL", "Celebes Sea": "ID MY PH",
    "Celtic Sea": "FR GB IE", "Chukchi Sea": "RU US", "Coral Sea": "AU NC PG SB VU", "East China Sea": "JP KR",
    "English Channel": "GB", "Greenland Sea": "GL IS SJ", "Gulf of Aden": "", "Gulf of Aqaba": "EG IL JO SA",
    "Gulf of Bothnia": "", "Gulf of Finland": "RU", "Gulf of Mexico": "CU MX US", "Gulf of Oman": "PK",
    "Gulf of Riga": "EE LV", "Gulf of Thailand": "MY", "Gulf of Tonkin": "CN", "Ionian Sea": "IT", "Irish Sea": "GB IE",
    "Labrador Sea": "CA GL", "Laccadive Sea": "IN LK MV", "Ligurian Sea": "FR IT MC",
    "Mediterranean Sea": "AL BA HR ME PS SI", "North Sea": "FR", "Norwegian Sea": "FO IS NO", "Persian Gulf": "",
    "Philippine Sea": "FM GU JP MP PW", "Red Sea": "EG IL JO", "Sea of Azov": "RU UA", "Sea of Japan": "RU",
    "Sea of Okhotsk": "JP RU", "Solomon Sea": "PG SB", "South China Sea": "ID SG", "Sulu Sea": "MY PH",
    "Tasman Sea": "AU NZ", "Timor Sea": "AU ID TL", "Tyrrhenian Sea": "FR IT", "Yellow Sea": "KP",
}  # fmt: skip
DOUBTFUL_COASTS = {"SE": "North Sea"}
SEA_ALIASES = {"Mediterranean Sea": ["Mediterranean"], "Persian Gulf": ["Arabian Gulf"], "Sea of Japan": ["East Sea"]}

# The Factbook's local or misspelt names, with the English ones.
RIVER_NAMES = {
    "Huang He": "Yellow", "Ob-Irtysh": "Ob", "Yenisey-Angara": "Yenisey", "River Murray": "Murray",
    "Rio Limpopo": "Limpopo", "Rio de la Plata/Parana": "Paraná", "Río de la Plata/Paraná": "Paraná",
}  # fmt: skip
LAKE_NAMES = {
    "Ab-e Istadah-ye Muqur": "Ab-i Istada", "Abaya Hayk": "Lake Abaya", "Abhe Bad/Abhe Bid Hayk": "Lake Abbe",
    "Abhe Bid Hayk/Abhe Bad": "Lake Abbe", "Belcharof": "Becharof Lake", "Biwa-ko": "Lake Biwa",
    "Ch'amo Hayk": "Lake Chamo", "Danau Toba": "Lake Toba", "Great Salt": "Great Salt Lake",
    "Hovsgol Nuur": "Lake Khövsgöl", "Hulun Nur": "Hulun Lake", "Inarijarvi": "Lake Inari",
    "Lago Buenos Aires": "General Carrera Lake", "Lago General Carrera": "General Carrera Lake",
    "Lago San Martín": "Lake O'Higgins", "Lagoa Mirim": "Lake Mirim", "Laguna de Chapala": "Lake Chapala",
    "Lake Egridir": "Lake Eğirdir", "Lake Scutari": "Lake Skadar", "Malaren": "Lake Mälaren", "Oulujarvi": "Lake Oulu",
    "Ozero Malyye Chany": "Lake Chany", "Ozero Seletytenzi": "Lake Siletiteniz", "Ozero Teniz": "Lake Tengiz",
    "Paijanne": "Lake Päijänne", "Quinghai Hu": "Qinghai Lake", "Red": "Red Lake", "Salton Sea": "Salton Sea",
    "Selawik": "Selawik Lake", "Stettiner Haff/Zalew Szczecinski": "Szczecin Lagoon", "Tai Hu": "Lake Tai",
    "Thalesap Songkhla": "Songkhla Lake", "Vanern": "Lake Vänern", "Vattern": "Lake Vättern",
    "Zalew Szczecinski/Stettiner Haff": "Szczecin Lagoon",
}  # fmt: skip
# Listed, but only a tributary or a headstream runs there.
DOUBTFUL_RIVERS = {
    "CN": "Irrawaddy", "IR": "Euphrates Tigris", "MN": "Amur", "MW": "Zambezi", "UA": "Vistula", "UY": "Paraná",
    "VN": "Pearl", "ZM": "Congo",
}  # fmt: skip
# Asia has a Red River too.
NAMESAKE_RIVERS = {("US", "Red"): "Red River of the South"}


def add(builder: Builder) -> None:
    lengths: dict[str, set[float | None]] = {}
    for country in builder.countries.values():
        _add_coast(builder, country)
        for path in LAKES:
            for written, _ in _entries(country[path]):
                builder.draft.link(country.id, "lake", _lake(builder, country, without_brackets(written)))
        for written, length in _entries(country["Geography/Major rivers (by length in km)"]):
            lengths.setdefault(_add_river(builder, country, written), set()).add(length)
    for river, stated in lengths.items():
        builder.number(river, "length", stated.pop() if len(stated) == 1 else None)


def _add_coast(builder: Builder, country: Country) -> None:
    coastline = leading_number(country["Geography/Coastline"])
    if coastline == 0:
        return
    builder.number(country.id, "coastline", coastline)
    location = country["Geography/Location"].split("note -")[0]
    for name, more in SEAS.items():
        doubtful = DOUBTFUL_COASTS.get(country.code) == name
        if doubtful or name in location or country.code in more.split():
            noun = next(word for word in ("sea", "gulf", "bay", "channel") if word in name.lower().split())
            sea = builder.entity(f"sea/{name}", noun, name, SEA_ALIASES.get(name, ()))
            (builder.draft.doubt if doubtful else builder.draft.link)(country.id, "coast", sea)


def _entries(text: str) -> list[tuple[str, float | None]]:
    """The names and sizes in "Lena - 4,400 km; Biwa-ko 688 sq km"."""
    items = re.split(r"[;\n] *", re.sub(r"(?m)^note.*", "", text))
    found = (re.match(r"(.+?)(?: [-–])? (\d[\d,]*|largely)", item) for item in items)
    return [(entry[1], leading_number(entry[2])) for entry in found if entry]


def _lake(builder: Builder, country: Country, written: str) -> str:
    name = written.rstrip("*")
    label = LAKE_NAMES.get(name) or re.sub(r"^(Lago de|Lago|Lac|Ozero) ", "Lake ", name)
    label = re.sub(r" (Hu|Nuur)$", " Lake", label)
    if country.code in ("CA", "FI", "SE", "US") and not re.search("Lake|Sea", label):
        label = f"Lake {label}"
    return builder.named("lake", label, [] if "/" in name else [name])


def _add_river(builder: Builder, country: Country, written: str) -> str:
    local = re.split(r" \(| river| source| \[", written)[0]
    english = re.match(r"[^(]*\((?!shared|mouth)(.+?)(?: river)?\)", written)
    name = english[1] if english else RIVER_NAMES.get(local, local.removesuffix(" River"))
    label = NAMESAKE_RIVERS.get((country.code, name)) or (
        name if re.search("Rio|Darya|Creek", name) else f"{name} River"
    )
    river = builder.entity(f"river/{label.removesuffix(' River')}", "river", label, [name])
    doubtful = name in DOUBTFUL_RIVERS.get(country.code, "").split()
    (builder.draft.doubt if doubtful else builder.draft.link)(country.id, "river", river)
    return river
