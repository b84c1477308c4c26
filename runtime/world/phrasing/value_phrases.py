"""English phrases for a number or a date that is known only by its relation's name."""

import re

from ..english import (
    PREPOSITIONS,
    form,
    forms,
    head_of,
    indefinite,
    is_adverb,
    is_plural,
    lemmas,
    past_of,
    word_set,
)
from .relation_names import is_english, quoted, split_words
from .verbs import ACTIVE, BE

_TIME_WORDS = word_set("date year time")


def number_phrase(name: str) -> str:
    words = split_words(name)
    if not is_english(words):
        return f"has a value of {{}} for {quoted(name)}"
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
    if not is_english(words):
        return f"has a date {{}} for {quoted(name)}"
    core = [word for word in words if word not in _TIME_WORDS | BE | {"has", "in", "on", "at"}]
    if not core:
        return "is dated {}"
    if (verb := past_of(core[-1])) and all(map(is_adverb, core[:-1])):
        active = verb in ACTIVE and core[-1] in forms(verb, "VBD")
        return f"{'' if active else 'was '}{' '.join(core)} {{}}"
    text = re.sub(r"^(has|is) (an? )?", "", " ".join(words))
    if words[-1] in PREPOSITIONS:
        return f"has {indefinite(quoted(text))} date {{}}"
    return f"has {indefinite(text)}{' date' if _TIME_WORDS.isdisjoint(words) else ''} {{}}"
