"""Official languages, anthems and World Heritage Sites."""

import re
from collections import Counter

from babel.languages import get_official_languages

from .builder import Builder
from .sources import ENGLISH, Country, leading_number, name_key, split_list, without_brackets

# CLDR codes for varieties that a reader takes as one language.
SAME_LANGUAGE = {"nb": "no", "nn": "no", "gsw": "de", "zdj": "swb", "wni": "swb"}
LANGUAGE_NAMES = {
    "bn": "Bengali|Bangla",
    "cnr": "Montenegrin",
    "crs": "Seychellois Creole|Seselwa",
    "dv": "Dhivehi|Divehi|Maldivian",
    "fa": "Persian|Farsi",
    "fil": "Filipino|Tagalog",
    "kl": "Greenlandic|Kalaallisut",
    "na": "Nauruan",
    "nd": "Northern Ndebele",
    "nr": "Southern Ndebele",
    "ny": "Chichewa|Chewa|Nyanja",
    "rar": "Cook Islands Māori|Rarotongan",
    "rn": "Kirundi|Rundi",
    "sl": "Slovene|Slovenian",
    "ss": "Swazi|Swati|siSwati",
    "st": "Sesotho|Southern Sotho",
    "sw": "Swahili|Kiswahili",
    "tkl": "Tokelauan",
    "tn": "Tswana|Setswana",
    "tvl": "Tuvaluan",
    "tzm": "Tamazight|Berber|Amazigh",
    "zh": "Chinese|Mandarin|Mandarin Chinese|Standard Chinese",
}
# Changes to CLDR, which also counts widely used languages and lags behind constitutions.
# + adds a language, - removes one, ? doubts one, and a lone ? says that the list is incomplete.
LANGUAGE_CHANGES = {
    "BF": "-fr ?", "BO": "+gn ?", "BW": "?tn", "CH": "?rm", "CK": "+rar", "CW": "+en", "DZ": "-fr +tzm", "EC": "?qu",
    "EH": "?", "ER": "?", "ET": "?", "FO": "+da", "GG": "+fr", "HK": "?yue", "IL": "-ar", "IQ": "+ku", "JE": "+fr",
    "KR": "?", "MA": "-fr", "ME": "+cnr ?sr", "MG": "-en", "MK": "+sq", "ML": "-fr +bm ?", "MO": "?yue", "MP": "+ch ?",
    "MW": "?ny", "NE": "-fr ?ha", "NF": "?", "NG": "-yo", "NZ": "?", "PE": "?ay", "PF": "?ty", "PG": "?", "RW": "+sw",
    "SC": "+crs", "SN": "?wo", "TN": "-fr", "TW": "-nan -hak ?", "UA": "-ru", "VA": "?",
    "ZA": "+af +nr +nso +ss +st +tn +ts +ve +xh +zu ?", "ZW": "+ny +st +tn +ts +ve +xh ?",
}  # fmt: skip

# The Factbook's title is the royal anthem's, out of date, or only says "national anthem".
UNFIT_ANTHEMS = {"AE", "AF", "AT", "CH", "DK", "KW", "LU", "NO", "SE", "SY", "TH", "ZW", "JO", "MN", "OM", "YE"}
ANTHEM_SPELLINGS = {"CD": "Debout Congolais", "PT": "A Portuguesa", "MG": "Ry Tanindrazanay malala ô"}

SITES_PER_COUNTRY = 2
UNFIT_SITES = re.compile(
    # Sites of several countries that the Factbook lists for one alone, or under two names.
    "Belfries|Beech|Corbusier|Curonian|Frontiers|Geodetic|Jesuit|Karlovy|Kosovo|Koutammakou|Ohrid|Pile|Qhapaq"
    "|Silk Road|Spa |Talamanca|Trans"
    # Names that it shortens or cuts in two.
    "|^Historic (?!Cent|City|Inner|Monuments|Town)|^[a-z]+ |^The [a-z]|Caribbean Fort|Ribeira Grande|Sites of Bat"
    # A whole country or city, which is an entity already.
    "|Brasilia|City of Valletta|Heard Island|Vatican City"
)


def add(builder: Builder) -> None:
    for country in builder.countries.values():
        _add_languages(builder, country)
    _add_anthems(builder)
    _add_sites(builder)


def _add_languages(builder: Builder, country: Country) -> None:
    bases = (code.partition("_")[0] for code in get_official_languages(country.code, de_facto=True))
    signs = {SAME_LANGUAGE.get(code, code): "+" for code in bases}
    signs |= {change[1:]: change[0] for change in LANGUAGE_CHANGES.get(country.code, "").split()}
    for code, sign in sorted(signs.items()):
        if not code:
            builder.draft.doubt(country.id, "language")
        elif sign != "-":
            label, *aliases = (LANGUAGE_NAMES.get(code) or ENGLISH.languages[code]).split("|")
            record = builder.draft.link if sign == "+" else builder.draft.doubt
            record(country.id, "language", builder.entity(f"language/{code}", "language", label, aliases))


def _add_anthems(builder: Builder) -> None:
    titles = {}
    for country in builder.countries.values():
        text = country["Government/National anthem(s)/title"]
        if found := re.match(r'["“]([^"”(]+)["”]', text):
            titles[country.code] = ANTHEM_SPELLINGS.get(country.code, found[1].strip()), text
    # A title that territories or other realms have too may be theirs only as a royal or second anthem.
    borrowed = {title for code, (title, _) in titles.items() if not builder.countries[code].is_state}
    for country in builder.countries.values():
        title, text = titles.get(country.code, ("", ""))
        # Commas and closing marks in a title would break up a question's sentence.
        unfit = country.code in UNFIT_ANTHEMS or re.search("National|Anthem", text) or re.search("[,!?]", title)
        if not title or title in borrowed or unfit:
            builder.draft.doubt(country.id, "anthem")
        else:
            translations = re.findall(r"\(“?(.+?)\)", text)
            builder.draft.link(country.id, "anthem", builder.named("anthem", title, translations))


def _add_sites(builder: Builder) -> None:
    listed = {
        country.code: [
            without_brackets(item)
            for item in split_list(country["Government/National heritage/selected World Heritage Site locales"], ";\n")
        ]
        for country in builder.countries.values()
    }
    listings = Counter(key for sites in listed.values() for key in set(map(name_key, sites)))
    for code, sites in listed.items():
        country = builder.countries[code]
        plain = [
            site
            for site in sites
            if listings[name_key(site)] == 1 and re.fullmatch(r"[\w' -]{4,45}", site) and not UNFIT_SITES.search(site)
        ][:SITES_PER_COUNTRY]
        for site in plain:
            builder.draft.link(country.id, "heritage_site", builder.named("heritage site", site.removeprefix("The ")))
        if len(plain) != leading_number(country["Government/National heritage/total World Heritage Sites"]):
            builder.draft.doubt(country.id, "heritage_site")
