"""English phrases for a link that is known only by its relation's name."""

from ....compiler.sections.world import RelationSpec
from ..english import (
    ARTICLES,
    PREPOSITIONS,
    form,
    forms,
    indefinite,
    is_adverb,
    lemma_of,
    lemmas,
    past_of,
    singular,
    word_set,
)
from .relation_names import is_english, quoted, split_words
from .verbs import ACTIVE, BE, EVENTS, MODALS, NO_PASSIVE, STATES, is_verb

_BEARINGS = word_set("""
    north south east west northeast northwest southeast southwest upstream downstream left right ahead home
""")


def link_phrases(name: str, many: bool) -> RelationSpec:
    words = split_words(name)
    phrase, reverse = _link(words, many) if is_english(words) else (f"has the relation {quoted(name)} to {{}}", None)
    return RelationSpec(
        phrase=phrase,
        reverse_phrase=reverse,
        symmetric=(words[:1] == ["shares"] and words[-1] == "with") or None,
        transitive=words[-1:] == ["than"] or None,
    )


def role(name: str) -> tuple[str, bool] | None:
    """What a name shares with its inverse, and whether it is the plain one: "mentor" is, "mentor of" is not."""
    words = [word for word in split_words(name) if word not in ARTICLES]
    lead = words.pop(0) if words and words[0] in BE | {"has"} else None
    if not words:
        return None
    if words[1:] == ["by"] and (verb := past_of(words[0])):
        return f"to {verb}", False
    if len(words) == 1 and not lead and (is_verb(words[0]) or past_of(words[0])):
        return f"to {past_of(words[0]) or lemma_of(words[0], 'VERB')}", True
    if words[1:] and words[-1] == "of":
        return singular(words[:-1]), lead == "has"
    return singular(words), lead not in BE


def _link(words: list[str], many: bool) -> tuple[str, str | None]:
    if len(words) > 1 and words[-1] in {"id", "ID", "name"}:
        return _link(words[:-1], many)
    first, *rest = words
    text = " ".join(words)
    if first in MODALS and rest:
        return f"{text} {{}}", None
    if first in {"has", "have", "had"}:
        lead = "had" if first == "had" else "has"
        if not rest or (past_of(rest[0]) and (len(rest) == 1 or rest[-1] in PREPOSITIONS)):
            return " ".join([lead, *rest, "{}"]), None
        if rest[-1] in PREPOSITIONS - {"of"}:
            return f"{lead} {_with_indefinite(rest[:-1])} {rest[-1]} {{}}", None
        return _noun(rest[: -1 if rest[1:] and rest[-1] == "of" else None], many)
    if first in BE and rest:
        be = "was" if first in {"was", "were"} else "is"
        if rest[-1] in PREPOSITIONS:
            return _complement(rest, be)
        if past_of(rest[-1]) or not lemma_of(rest[-1], "NOUN"):
            return f"has the relation {quoted(text)} to {{}}", None
        return _complement([*rest, "of"], be)
    start = next((i for i, word in enumerate(words) if not is_adverb(word)), 0)
    verb, after = words[start], words[start + 1 :]
    ends_open = words[-1] in PREPOSITIONS
    if (lemma := past_of(verb)) and not (after and not ends_open and lemma not in ACTIVE):
        # "wrote to" can only be active and "written to" only passive; "moved to" and "stored in" need the list.
        is_passive = verb not in forms(lemma, "VBD") or (
            verb in forms(lemma, "VBN") and (after == ["by"] or (lemma not in ACTIVE and _follows_passive(after)))
        )
        if is_passive:
            return _complement(words if after else [*words, "by"], None)
        return _active(words, start, lemma, "was")
    if is_verb(verb, after):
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
        return " ".join([*words, "{}"]), None if lemma in NO_PASSIVE else passive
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
        is_event = lemma not in STATES if preposition == "by" else lemma in EVENTS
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


def _is_adjective(word: str, preposition: str) -> bool:
    parts = lemmas(word)
    if preposition == "of":
        return "ADJ" in parts and "NOUN" not in parts
    return preposition == "than" or "ADJ" in parts or "NOUN" not in parts or word.endswith(("ing", "ble"))
