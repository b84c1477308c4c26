"""The small rules of English that wording needs: articles, numbers, years and lists."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NAMES_WITH_THE = frozenset(
    """Alps, Amazon rainforest, Americas, Andes, Antarctic, Arctic, Azores, Bahamas, Balkans, BBC, Bronx, Bundestag,
    Caribbean, Caucasus, CIA, Comoros, Congo, Danube, EU, Euphrates, euro, Far East, FBI, Gambia, Ganges, Gaza Strip,
    Hebrides, Himalayas, Holy See, Knesset, Levant, Louvre, Maghreb, Maldives, Mekong, Middle Ages, Middle East, Moon,
    Netherlands, Netherlands Antilles, Nile, Philippines, Pyrenees, Renaissance, Rhine, Sahara, Sahel, Seine, Thames,
    Tigris, UAE, UK, UN, US, USA, USSR, Volga, West Bank, West Indies, White House""".replace("\n   ", "").split(", ")
)
# Last words that take "the": Black Sea, World Bank.
_HEADS = word_set("""Academy Administration Agency Agreement Alliance Alps Archipelago Army Assembly Association Authority
    Award Awards Bank Basin Board Bureau Caliphate Canal Championship Championships Coalition Commission Committee
    Commonwealth Community Confederacy Confederation Conference Congress Conservatory Convention Corps Council Court Cup
    Delta Desert Duchy Dynasty Emirates Empire Exchange Federation Festival Force Forces Forum Foundation Front Fund Gallery
    Guard Gulf Institute Institution Islands Isles Khanate Kingdom League Legislature Library Line Medal Mountains Movement
    Museum Nations Navy Observatory Ocean Office Olympiad Olympics Orchestra Organisation Organization Parliament Party
    Peninsula Plain Plateau Prize Protocol Railroad Railway Republic Revolution River Sea Senate Service Society States
    Strait Sultanate Territories Territory Treaty Trophy Tunnel Union Universiade War
    dinar dollar dynasty earthquake election era franc krona krone language line period peso pound railway rupee shilling""")
# Words that take "the" only before "of" or "for": University of Oslo, against Harvard University.
_HEADS_BEFORE_OF = _HEADS | word_set("""Archdiocese Archeparchy Basilica Battle Bay Borough Canton Cape Cathedral Center
    Centre Chamber Church City College County Department Diocese District Electorate Emirate Eparchy Hall House Isle Isthmus
    Journal Landtag Margraviate Ministry Municipality Order Ordinariate Palace Patriarchate Port Prelature Principality
    Protectorate Province Region School Siege State Tower University Viceroyalty arrondissement canton invasion""")
_STARTS_WITH_THE = re.compile(
    r"(River|Lesser Antilles|Greater Antilles) [A-Z]\w+$|\d+(st|nd|rd|th) (century|millennium)"
)
# Firms, clubs and towns that look like the names above.
_STARTS_WITHOUT = word_set("The the A An La Le Les El Los Las Der Die Das FC F.C. Deutsche Lloyds Barclays Western")
_SCALES = ((12, "trillion"), (9, "billion"), (6, "million"))


@lru_cache(maxsize=1 << 16)
def with_article(name: str) -> str:
    """A proper name as it stands inside a sentence: "the Netherlands", "France"."""
    return f"the {name}" if _takes_the(name) else name


def _takes_the(name: str) -> bool:
    if name in _NAMES_WITH_THE or _STARTS_WITH_THE.match(name):
        return True
    main, *rest = re.split(r" (?:of|for) ", re.sub(r"(, | \().*", "", name), maxsplit=1)
    words = main.split()
    if not words or words[0] in _STARTS_WITHOUT or ":" in name:
        return False
    if rest:
        return words[-1] in _HEADS_BEFORE_OF
    return len(words) > 1 and words[-1] in _HEADS and not name.islower()


def indefinite(noun: str) -> str:
    """A noun with "a" or "an", by its sound."""
    vowel_sound = r"(?i:(?!uni(?![mn])|u[bcfklrst][aeiou]|eu|one\b|once)[aeiou]|hour|heir|hono|honest)"
    is_acronym = re.match(r"[A-Z]{2,4}\b", noun)
    return f"{'an' if re.match('[AEFHILMNORSX]' if is_acronym else vowel_sound, noun.lstrip(chr(34))) else 'a'} {noun}"


def spell_number(value: float) -> str:
    """A bound of a range, exactly: "2,500", "1.5 million", "0.25"."""
    number = Decimal(str(value + 0))  # Adding 0 turns -0.0 into 0.0.
    for power, word in _SCALES:
        if abs(number) >= 10**power:
            if number % 10 ** (power - 2) == 0 if number.adjusted() < 20 else True:
                return f"{number.scaleb(-power).normalize():,f} {word}"
            break
    return f"{number.normalize():,f}"


def spell_year(year: int) -> str:
    """Year 0 is 1 BCE. Early years say CE, so that they read as years."""
    if year <= 0:
        return f"{1 - year} BCE"
    return f"{year} CE" if year < 1000 else str(year)


def join(parts: Iterable[str]) -> str:
    """Parts as a list in a sentence: "a, b and c"."""
    items = list(parts)
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)
