"""English phrases for a relation that is known only by its name.

A dictionary says which parts of speech each word can be. The lists here settle what it leaves open.
"""

import re

from ...compiler.spec import RelationSpec
from .english import (
    ARTICLES,
    PREPOSITIONS,
    form,
    forms,
    head_of,
    indefinite,
    is_adverb,
    is_plural,
    lemma_of,
    lemmas,
    past_of,
    singular,
    word_set,
)

_BE = word_set("is was are were")
_MODALS = word_set("can cannot could did does may must should will")
_BEARINGS = word_set("""
    north south east west northeast northwest southeast southwest upstream downstream left right ahead home
""")
# Nouns too, but far more often verbs in a relation's name: "supplies", against "tags".
_VERBS_FIRST = word_set("""
    aid attack back beat bind block buy call carry catch cause chair challenge coach command control cost count cover
    cross cure design dislike draw drink drive edit end export face fear feature feed fight fish flow fly follow form
    fund grow guard guide handle hate head help hold host hunt implement import influence insure judge lead like link
    live love make mention mentor mine monitor move need nest offer orbit overlap paint pass play power prey produce
    rate reach read reference release report return review ride rule run sail sell serve share ship show sign sponsor
    stand star start stock stop store study supply support take talk target test touch track trade train travel treat
    trigger trust tutor use visit watch wear win work worship
""")
# Before a preposition their past tense is active: "studied at", against "stored in".
_ACTIVE = word_set("""
    act agree appear apply arrive begin belong collaborate come compete contribute crash debut depart die emigrate end
    enrol escape evolve expire fall fight flee fly go graduate grow happen invest join land lecture live lose migrate
    move occur originate participate perform play premiere qualify race reign report reside resign retire return run
    sail serve settle sign sing sink star start stay study succeed teach testify train travel visit vote win work
""")
# States are passive in the present ("is owned by"), events in the past ("was founded by").
_STATES = word_set("""
    administer affect allow block border cause coach control cover distribute drive eat employ follow fund govern head
    hold host inhabit inhibit keep know lead like maintain manage need operate own pollinate power protect regulate
    represent require rule run sell serve speak sponsor supervise supply support surround teach treat use
""")
_EVENTS = word_set("""
    acquire adapt award bear build buy bury capture create destroy develop discover donate draft educate elect establish
    film form found give invent kill launch loan open paint publish raise record release write
""")
_NO_PASSIVE = word_set("be become cost equal fit have lack resemble suit weigh")
_ACRONYMS = word_set("ceo cfo cto gdp hq")
_TIME_WORDS = word_set("date year time")
_UNITS = {
    spelling: unit
    for unit, spellings in {
        "millimetres": "mm", "centimetres": "cm", "metres": "m, meters", "kilometres": "km, kilometers",
        "feet": "ft", "inches": "", "miles": "mi", "square metres": "m2, m², sqm, sq m",
        "square kilometres": "km2, km², sqkm, sq km", "square miles": "mi2, sq mi", "square feet": "sqft, sq ft",
        "hectares": "ha", "acres": "", "grams": "g", "kilograms": "kg", "tonnes": "", "tons": "", "pounds": "lb, lbs",
        "litres": "liters", "millilitres": "ml", "seconds": "sec", "minutes": "mins", "hours": "hrs", "days": "",
        "years": "yrs", "km/h": "kmh, kph, km h", "mph": "", "knots": "", "kW": "", "MW": "", "hp": "",
        "°C": "celsius", "°F": "fahrenheit", "per cent": "%, pct, percent", "US dollars": "usd", "dollars": "$",
        "euros": "eur, €", "pounds sterling": "gbp, £", "million": "millions", "billion": "billions, bn",
    }.items()
    for spelling in (unit.lower(), *filter(None, spellings.split(", ")))
}  # fmt: skip
_SCALES = {
    spelling: scale
    for scale, spellings in {"thousand": "k 000 000s", "million": "m mn mm", "billion": "b bn"}.items()
    for spelling in (scale, f"{scale}s", *spellings.split())
}
_CURRENCY = r"[$€£]|usd|eur|gbp"
_SCALED_MONEY = re.compile(
    rf"(?i)(?P<rest>[^(\[]*?\w)(?:[\s_,(\[]+in)??[\s_,(\[]+(?:(?:US)?(?P<before>{_CURRENCY})[\s_,']*)?"
    rf"(?P<scale>{'|'.join(_SCALES)})(?:[\s_]*(?:of )?(?P<after>{_CURRENCY}))?[)\]]?"
)
_NO_LENGTH = re.compile(
    r"(?i)assets|budget|cost|debt|earnings|fee|followers|funding|gdp|gross|income|market.?cap|office|population|price"
    r"|profit|revenue|salary|sales|turnover|users|valuation|value|viewers|visitors|worth"
)


def split_words(name: str) -> list[str]:
    """The words of snake_case, camelCase, kebab-case or plain text. Only acronyms keep their capitals."""
    name = re.sub(r"^[a-z]+:(?=\w)|[{}]", "", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", name)
    name = name if " " in name else re.sub(r"(?i)(?<!\bco)-", " ", name)
    shouted = name.isupper() and len(name) > 3
    words = [word for part in name.split() if (word := part.strip(",.:;?"))]
    words = [word if word.isupper() and len(word) > 1 and not shouted else word.lower() for word in words]
    return [word.upper() if word in _ACRONYMS else word for word in words]


def split_unit(name: str) -> tuple[str, str | None]:
    """A name and the unit that ends it: "Area (km2)" is "Area" in square kilometres."""
    scaled = _SCALED_MONEY.fullmatch(name)
    if scaled and ((currency := scaled["before"] or scaled["after"]) or _NO_LENGTH.search(scaled["rest"])):
        scale = _SCALES[scaled["scale"].lower()]  # Here "m" is not metres.
        return scaled["rest"].rstrip("_"), f"{scale} {_UNITS[currency.lower()]}" if currency else scale
    name = re.sub(r"(?i)\(min\)$", "(minutes)", name)  # Without the brackets it is a minimum.
    parts = list(re.finditer(r"[A-Z]?[^\sA-Z_()\[\],]+|[A-Z]+[2²]?", name))
    for index in range(max(1, len(parts) - 2), len(parts)):
        tail = name[parts[index].start() :]
        unit = _UNITS.get(" ".join(re.sub(r"[_.()\[\]]", " ", tail).lower().split()))
        rest = re.sub(r"(?i)[\s_(\[]in$", "", name[: parts[index].start()].rstrip(" _-,([")).rstrip(" _")
        # In "(1000 km)" or "million tonnes" the last word is only part of the unit.
        if unit and not re.search(r"(?i)(\b|_)(of|per|num|no|n|thousand|[mb]illion)$|[(\[][^)\]]*$", rest):
            return rest, unit
    return name, None


def link_phrases(name: str, many: bool) -> RelationSpec:
    words = split_words(name)
    phrase, reverse = _link(words, many) if _is_english(words) else (f"has the relation {_quoted(name)} to {{}}", None)
    return RelationSpec(
        phrase=phrase,
        reverse_phrase=reverse,
        symmetric=(words[:1] == ["shares"] and words[-1] == "with") or None,
        transitive=words[-1:] == ["than"] or None,
    )


def number_phrase(name: str) -> str:
    words = split_words(name)
    if not _is_english(words):
        return f"has a value of {{}} for {_quoted(name)}"
    if "year" in (words[0], words[-1]) and {"a", "per"}.isdisjoint(words):
        return date_phrase(name)
    text = re.sub(r"^(has|is) (an? )?| of$", "", " ".join(words))
    if counted := re.fullmatch(r"(?:number|num|no|count|n|#)(?: of)? (.+)|(.+) count", text):
        *modifiers, head = (counted[1] or counted[2]).split()
        return f"has {{}} {' '.join([*modifiers, head if counted[1] else form(head, 'NNS')])}"
    words = text.split()
    # Here "reviews" and "stars" are things counted.
    if text in {"costs", "holds", "measures"} or (set(lemmas(text)) == {"VERB"} and text.endswith("s")):
        return f"{text} {{}}"
    if len(words) == 1 and past_of(text):
        return date_phrase(name)
    head = words[head_of(words)]
    if is_plural(head) or (len(words) > 1 and is_plural(words[0])):
        return f"has {text} of {{}}" if head in {"sales", "earnings", "assets", "profits"} else f"has {{}} {text}"
    return f"has {indefinite(text)} of {{}}"


def date_phrase(name: str) -> str:
    words = split_words(name)
    if not _is_english(words):
        return f"has a date {{}} for {_quoted(name)}"
    core = [word for word in words if word not in _TIME_WORDS | _BE | {"has", "in", "on", "at"}]
    if not core:
        return "is dated {}"
    if (verb := past_of(core[-1])) and all(map(is_adverb, core[:-1])):
        active = verb in _ACTIVE and core[-1] in forms(verb, "VBD")
        return f"{'' if active else 'was '}{' '.join(core)} {{}}"
    text = re.sub(r"^(has|is) (an? )?", "", " ".join(words))
    if words[-1] in PREPOSITIONS:
        return f"has {indefinite(_quoted(text))} date {{}}"
    return f"has {indefinite(text)}{' date' if _TIME_WORDS.isdisjoint(words) else ''} {{}}"


def role(name: str) -> tuple[str, bool] | None:
    """What a name shares with its inverse, and whether it is the plain one: "mentor" is, "mentor of" is not."""
    words = [word for word in split_words(name) if word not in ARTICLES]
    lead = words.pop(0) if words and words[0] in _BE | {"has"} else None
    if not words:
        return None
    if words[1:] == ["by"] and (verb := past_of(words[0])):
        return f"to {verb}", False
    if len(words) == 1 and not lead and (_is_verb(words[0]) or past_of(words[0])):
        return f"to {past_of(words[0]) or lemma_of(words[0], 'VERB')}", True
    if words[1:] and words[-1] == "of":
        return singular(words[:-1]), lead == "has"
    return singular(words), lead not in _BE


def _link(words: list[str], many: bool) -> tuple[str, str | None]:
    if len(words) > 1 and words[-1] in {"id", "ID", "name"}:
        return _link(words[:-1], many)
    first, *rest = words
    text = " ".join(words)
    if first in _MODALS and rest:
        return f"{text} {{}}", None
    if first in {"has", "have", "had"}:
        lead = "had" if first == "had" else "has"
        if not rest or (past_of(rest[0]) and (len(rest) == 1 or rest[-1] in PREPOSITIONS)):
            return " ".join([lead, *rest, "{}"]), None
        if rest[-1] in PREPOSITIONS - {"of"}:
            return f"{lead} {_with_indefinite(rest[:-1])} {rest[-1]} {{}}", None
        return _noun(rest[: -1 if rest[1:] and rest[-1] == "of" else None], many)
    if first in _BE and rest:
        be = "was" if first in {"was", "were"} else "is"
        if rest[-1] in PREPOSITIONS:
            return _complement(rest, be)
        if past_of(rest[-1]) or not lemma_of(rest[-1], "NOUN"):
            return f"has the relation {_quoted(text)} to {{}}", None
        return _complement([*rest, "of"], be)
    start = next((i for i, word in enumerate(words) if not is_adverb(word)), 0)
    verb, after = words[start], words[start + 1 :]
    ends_open = words[-1] in PREPOSITIONS
    if (lemma := past_of(verb)) and not (after and not ends_open and lemma not in _ACTIVE):
        # "wrote to" can only be active and "written to" only passive; "moved to" and "stored in" need the list.
        is_passive = verb not in forms(lemma, "VBD") or (
            verb in forms(lemma, "VBN") and (after == ["by"] or (lemma not in _ACTIVE and _follows_passive(after)))
        )
        if is_passive:
            return _complement(words if after else [*words, "by"], None)
        return _active(words, start, lemma, "was")
    if _is_verb(verb, after):
        lemma = lemma_of(verb, "VERB") or verb
        return _active([*words[:start], form(lemma, "VBZ"), *after], start, lemma, "is")
    return _complement(words, None) if ends_open else _noun(words, many)


def _follows_passive(words: list[str]) -> bool:
    return bool(words) and (words[0] in PREPOSITIONS or is_adverb(words[0]))


def _active(words: list[str], at: int, lemma: str, be: str) -> tuple[str, str | None]:
    """A verb, with any words around it: "owns", "plays for", "speaks language"."""
    before, after = words[: at + 1], words[at + 1 :]
    if not after:
        passive = " ".join([be, *words[:at], form(lemma, "VBN"), "by {}"])
        return " ".join([*words, "{}"]), None if lemma in _NO_PASSIVE else passive
    if after[-1] not in PREPOSITIONS:
        if after[0] in PREPOSITIONS:
            before, after = [*before, after[0]], after[1:]
        return f"{' '.join(before)} {{}} as {indefinite(singular(after))}", None
    is_idiom = after[0] in {"part", "place", "care", "use", "well"}
    return " ".join(
        [*before, *(after[:-1] if is_idiom else _with_indefinite(after[:-1]).split()), after[-1], "{}"]
    ), None


def _complement(words: list[str], be: str | None) -> tuple[str, str | None]:
    """What follows "is" and ends in a preposition: "made by", "famous for", "member of"."""
    *body, preposition = words
    verb = next((word for word in body if not is_adverb(word)), "")
    lemma = past_of(verb)
    if lemma and (verb == body[-1] or _follows_passive(words[words.index(verb) + 1 :])):
        is_event = lemma not in _STATES if preposition == "by" else lemma in _EVENTS
        be = be or ("was" if is_event else "is")
        reverse = [*body[:-1], form(lemma, "VBD" if be == "was" else "VBZ"), "{}"]
        has_reverse = preposition == "by" and verb == body[-1] and "not" not in body
        return " ".join([be, *words, "{}"]), " ".join(reverse) if has_reverse else None
    be = be or "is"
    if not body or body[0] in PREPOSITIONS or body[-1] in _BEARINGS or _is_adjective(body[-1], preposition):
        return " ".join([be, *words, "{}"]), None
    noun = " ".join(body) if body[0] in ARTICLES else indefinite(singular(body))
    reverse_of = f"{'has' if be == 'is' else 'had'} {{}} as {noun}" if preposition == "of" else None
    return f"{be} {noun} {preposition} {{}}", reverse_of


def _noun(words: list[str], many: bool) -> tuple[str, str | None]:
    words = words[1:] if words[0] in ARTICLES and words[1:] else words
    noun = singular(words)
    if many or noun != " ".join(words):
        return f"has {{}} as {indefinite(noun)}", f"is {indefinite(noun)} of {{}}"
    return f"has {{}} as {noun}", f"is the {noun} of {{}}"


def _with_indefinite(words: list[str]) -> str:
    """A bare singular noun with its article; any other words as they are."""
    text = " ".join(words)
    is_bare = words and lemma_of(words[-1], "NOUN") == words[-1] and not is_adverb(words[-1])
    return indefinite(text) if is_bare and words[0] not in ARTICLES | PREPOSITIONS | {"its", "up", "out"} else text


def _quoted(name: str) -> str:
    return '"' + " ".join(re.sub(r'[{}_"]', " ", name).split()) + '"'


def _is_english(words: list[str]) -> bool:
    content = [word for word in words if word not in PREPOSITIONS | ARTICLES]
    if not content:
        return bool(words)
    is_known = any(lemmas(word.removeprefix("co-")) or (word.isupper() and word.isalpha()) for word in content)
    return is_known or (words[-1] in {"of", "by", "with", "to", "from"} and "".join(words).isascii())


def _is_adjective(word: str, preposition: str) -> bool:
    parts = lemmas(word)
    if preposition == "of":
        return "ADJ" in parts and "NOUN" not in parts
    return preposition == "than" or "ADJ" in parts or "NOUN" not in parts or word.endswith(("ing", "ble"))


def _is_verb(word: str, after: list[str] | None = None) -> bool:
    """Whether a name that goes on with `after` starts with a verb in the present."""
    parts = lemmas(word)
    lemma = lemma_of(word, "VERB")
    if lemma is None or word in PREPOSITIONS or not (word == lemma or word.endswith("s")):
        return False
    if len(parts) == 1:
        return True
    if not after:
        return word != lemma and lemma in _VERBS_FIRST
    if after[0] == "of":
        return False
    if after[-1] in PREPOSITIONS - {"of"}:
        return word != lemma or (lemma in _ACTIVE and len(after) == 1)
    return word != lemma and lemma in _VERBS_FIRST
