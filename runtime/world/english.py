"""The small rules of English that wording needs: articles, word forms, numbers, years and lists."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("""
    about above across after against along among around as at before behind below beside between beyond by during for
    from in inside into like near of off on onto opposite outside over per since than through to towards under until
    upon via with within without
""")
_ADVERBS = word_set("also first last not often once still well")
_NAMES_WITH_THE = word_set("""
    Alps Americas Andes Antarctic Arctic Azores Bahamas Balkans BBC Bronx Bundestag Bundesliga Caribbean Caucasus CIA
    Comoros Congo Cretaceous Danube EU Euphrates euro FBI Gambia Ganges Hebrides Himalayas Knesset Levant Louvre Maghreb
    Maldives Mekong Moon Netherlands Nile Philippines Pyrenees Renaissance Rhine Sahara Sahel Seine Thames Tigris UAE UK
    UN US USA USSR Volga
""")
_TITLED = word_set("album anthem book film game movie novel opera painting play poem series song work")
_KINDS_WITH_THE = word_set("canal currency desert ocean river sea strait")
_KINDS_WITHOUT = word_set("capital city person town village")
# Last words that take "the": Black Sea, Roman Empire.
_HEADS = word_set("""
    Academy Administration Agency Agreement Alliance Alps Antilles Archipelago Archives Army Assembly Association
    Authority Award Awards Basin Board Bureau Caliphate Canal Championship Championships Coalition Commission Committee
    Commonwealth Commune Community Company Confederacy Confederation Conference Congress Conservatory Convention
    Cooperation Corporation Corps Council Court Cup Delta Desert Duchy Dynasty Emirates Empire Exchange Federation
    Festival Force Forces Forum Foundation Front Fund Gallery Guard Gulf Institute Institution Islands Isles Khanate
    Kingdom League Legislature Library Line Medal Mountains Movement Museum Nations Navy Observatory Ocean Office
    Olympiad Olympics Orchestra Organisation Organization Parliament Party Peninsula Plain Plateau Prize Protocol
    Railroad Railway Republic Revolution River Sea Senate Service Society States Strait Sultanate Territories Territory
    Treaty Trophy Tunnel Union Universiade War dinar dollar dynasty earthquake election era franc krona krone language
    languages line lira period peso pound railway rainforest rupee shilling team
""")
# Words that take "the" only before "of" or "for": University of Oslo, against Harvard University.
_HEADS_BEFORE_OF = _HEADS | word_set("""
    Abbey Amphitheatre Archdiocese Archeparchy Bank Basilica Battle Bay Borough Canton Cape Castle Cathedral Center
    Centre Chamber Church City College County Department Diocese District Electorate Emirate Eparchy Fortress Group Hall
    House Island Isle Isthmus Journal Landtag Margraviate Market Mausoleum Ministry Monastery Mosque Municipality Order
    Ordinariate Palace Patriarchate Port Prelature Principality Protectorate Province Region Ruins Sanctuary School
    Siege State Statue Temple Tomb Tower Town University Viceroyalty arrondissement canton invasion
""")
# Last words that take "the" in the name of a heritage site. Parks, castles and cathedrals go without.
_HEADS_OF_SITES = word_set("""
    Area Buildings Caves Center Centre Cities Coast Complex Compounds Dockyard Gardens Gorge Grove Hills Hypogeum
    Icefjord Lagoon Landscape Lines Mahal Monument Mosque Mosques Mounds Palaeolandscape Parks Path Reef Reserve
    Reserves Rider Sanctuaries Site System Valley Wall
""")
_SHAPES_WITH_THE = re.compile(
    r"River [A-Z]\w+|\d+(st|nd|rd|th) (century|millennium)( BCE?)?|\d{3}0s|\d{4} .*(Games|Grand Prix)"
    r"|(.* )?(Central|Development|Investment|National|Reserve|West|World) Bank"
    r"|(Far|Middle|Near) East|(East|West) Indies|Gaza Strip|Holy See|Middle Ages|White House"
    r"|English Channel|.* Lands|.* Integration System"
)
# Titles, firms and towns that look like the names above.
_SHAPES_WITHOUT = re.compile(
    r"(?i:the|an?|la|les?|el|los|las|der|die|das) .*|[^,]*?(:| and the ).*"
    r"|River Plate|Fall River|Western Union|Stack Exchange|Heard Island and .*"
)
_VOWEL_SOUND = re.compile(
    r'"?([AEFHILMNORSX][A-Z]{1,3}\b|(?!U[A-Z]{1,3}\b)(?i:(?!uni(?![mn])|u[bcfklrst][aeiou]|eu|one\b)[aeiou]|hour|heir|hono))'
)
_PASTS_THAT_LOOK_PRESENT = {"beat": "beat", "found": "find", "run": "run", "set": "set"}
_SCALES = ((12, "trillion"), (9, "billion"), (6, "million"))


@lru_cache(maxsize=1 << 16)
def with_article(name: str, noun: str | None = None) -> str:
    """A proper name as it stands inside a sentence: "the Netherlands", "France". `noun` is what it names, if known."""
    kind = noun and noun.rpartition(" ")[2]
    if kind in _TITLED:
        return f'"{name}"'
    if kind in _KINDS_WITHOUT or name.lower().startswith("the "):
        return name
    has_the = kind in _KINDS_WITH_THE or _takes_the(name) or (kind == "site" and _describes_site(name))
    return f"the {name}" if has_the else name


def _takes_the(name: str) -> bool:
    if _SHAPES_WITHOUT.fullmatch(name):
        return False
    if name in _NAMES_WITH_THE or _SHAPES_WITH_THE.fullmatch(name):
        return True
    main, *rest = re.split(r" (?:of|for) ", re.sub(r", .*| \(.*?\)", "", name), maxsplit=1)
    words = main.split(" ")
    if rest:
        return words[-1] in _HEADS_BEFORE_OF
    return len(words) > 1 and words[-1] in _HEADS and not name.islower()


def _describes_site(name: str) -> bool:
    """As in "Royal Palaces of Abomey" and "Great Barrier Reef", but not "Memphis and its Necropolis"."""
    if _SHAPES_WITHOUT.fullmatch(name) or re.search(" - |^\\S+ (and|with) its ", name):
        return False
    return bool(re.search(" (of|at|in) ", name)) or name.rpartition(" ")[2] in _HEADS_OF_SITES


def indefinite(noun: str) -> str:
    """A noun with "a" or "an", by its sound."""
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def spell_number(value: float) -> str:
    """A bound of a range, exactly: "2,500", "1.5 million", "0.25"."""
    number = Decimal(str(value + 0))  # Adding 0 turns -0.0 into 0.0.
    power, word = next((scale for scale in _SCALES if abs(number) >= 10 ** scale[0]), (0, ""))
    if word and (scaled := number.scaleb(-power)).scaleb(2) == int(scaled.scaleb(2)):
        return f"{scaled.normalize():,f} {word}"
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


def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """A word's dictionary forms, by each part of speech that it can be: NOUN, VERB, ADJ, ADV."""
    from lemminflect import getAllLemmas  # Late, since a world whose relations are all catalogued never needs it.

    return dict(getAllLemmas(word))


def lemma_of(word: str, part: str) -> str | None:
    found = lemmas(word).get(part, ())
    return word if word in found else next(iter(found), None)


def forms(lemma: str, tag: str) -> tuple[str, ...]:
    """The spellings of one form, by its Penn Treebank tag: VBZ writes, VBD wrote, VBN written, NNS writers."""
    from lemminflect import getInflection

    return tuple(getInflection(lemma, tag, inflect_oov=False))


def form(lemma: str, tag: str) -> str:
    return next(iter(forms(lemma, tag)), lemma)


def past_of(word: str) -> str | None:
    """The verb that this is a past tense or participle of."""
    if word in _PASTS_THAT_LOOK_PRESENT:
        return _PASTS_THAT_LOOK_PRESENT[word]
    lemma = lemma_of(word, "VERB")
    return lemma if lemma != word and not word.endswith(("s", "ing")) else None


def is_plural(word: str) -> bool:
    return lemma_of(word, "NOUN") not in (None, word)


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and set(lemmas(word)) == {"ADV"})


def head_of(words: Sequence[str]) -> int:
    """Where the main noun is: "port" in both "home port" and "port of call"."""
    ends = (i for i, word in enumerate(words) if i and (word in PREPOSITIONS or word[0] in "(["))
    return next(ends, len(words)) - 1


def singular(words: Sequence[str]) -> str:
    at = head_of(words)
    return " ".join([*words[:at], lemma_of(words[at], "NOUN") or words[at], *words[at + 1 :]])
