"""Whether words give a hidden entity away."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ..world.accents import fold
from ..world.world import CACHED, World
from .question import Question

_NAMES_SAMPLED = 20_000
_STEM = 4


def mentions(text: str, names: Iterable[str], inside_words: bool = True) -> bool:
    """A name counts even inside a word (Mali in Somalia), unless it is too short to be noticed there."""
    folded = fold(text)
    for name in names:
        if (wanted := fold(name)) in folded:
            is_unnoticed = wanted.isascii() and (len(wanted) < 3 or not inside_words)
            if not is_unnoticed or re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", folded):
                return True
    return False


def gives_away(text: str, question: Question, world: World) -> bool:
    """Whether other words for a finished question hold its answer, or a hidden entity's name or alias."""
    hidden = [name for layer in question.layers[1:] for name in layer]
    hidden += [item.subject for item in question.evidence if item.picture]
    aliases = (alias for name in hidden for entity in world.named(name) for alias in world.aliases(entity))
    # What is seen in a picture is an everyday word, and nobody reads "red" in "coloured".
    has_answer = mentions(text, [question.answer, *question.aliases], inside_words=not question.attribute)
    return has_answer or mentions(text, [*hidden, *aliases])


class Stems:
    """The telling parts of names: Novosibirsk hints at Novosibirsk Oblast, but one Oblast not at another."""

    def __init__(self, world: World) -> None:
        self._world = world
        sample = range(0, len(world.names), 1 + len(world.names) // _NAMES_SAMPLED)
        counts = Counter(word for number in sample for word in set(_words(world.names[number])))
        self._everyday = {word for word, count in counts.items() if count >= max(8, len(sample) // 300)}
        self.of = lru_cache(CACHED)(self._of)

    def _of(self, entity: int) -> frozenset[str]:
        name = self._world.name(entity)
        return frozenset([name, *(word[:_STEM] for word in _words(name) if word not in self._everyday)])


def _words(name: str) -> list[str]:
    return re.findall(rf"[^\W\d_]{{{_STEM},}}", fold(name))
