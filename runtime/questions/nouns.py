"""What to call a hidden entity: one of its types, or a broad noun that its relations imply."""

import re
from collections import defaultdict
from functools import lru_cache

import numpy as np

from ..world.arrays import distinct
from ..world.english import word_set
from ..world.sets import Entities, set_of
from ..world.world import CACHED, World
from .chain import Layer, Noun

_MOST_WORDS = 3
_PEOPLE = word_set("""
    actor actress architect artist athlete author captain ceo child coach composer customer director doctor driver
    employee father footballer founder human king man manager mayor member mentor mother musician painter patient people
    person player poet politician president professor pupil queen researcher scientist singer student teacher woman
    writer
""")
_NOT_ONLY_PEOPLE = word_set("child customer founder member")
_PLAINER = {
    "big city": "city",
    "business": "company",
    "capital": "city",
    "human": "person",
    "metropolis": "city",
    "sovereign state": "country",
}
"""Each is as broad as its type or broader, so it gives a reader no more than the proof allows for."""


def names_person(role: str) -> bool:
    """Whether whatever has this role, such as "head coach", is a person."""
    word = re.split(r"[\s_]", role.lower())[-1]
    return not (_PEOPLE - _NOT_ONLY_PEOPLE).isdisjoint((word, word.removesuffix("s")))


class Nouns:
    def __init__(self, world: World) -> None:
        self._world = world
        self._type_steps = [2 * number for number, relation in enumerate(world.relations) if relation.is_type]
        self._implied_by = [
            noun if relation.kind == "link" else None
            for relation in world.relations
            for noun in (relation.subject_noun, relation.object_noun)
        ]
        """By step, the noun for the entity that it is taken from."""
        steps: dict[str, list[int]] = defaultdict(list)
        for step, noun in enumerate(self._implied_by):
            if noun:
                steps[noun].append(step)
        self._steps_implying = dict(steps)
        types = [world.name(type_) for step in self._type_steps for type_ in world.holders[step + 1][:1000].tolist()]
        self._types_are_capitalised = sum(name[:1].isupper() for name in types) > 0.8 * len(types)
        self._types_of = lru_cache(CACHED)(self._types)
        self._noun_of_type = lru_cache(CACHED)(self._type_noun)
        self._sole_noun = lru_cache(CACHED)(self._implied_for)
        self._everything_called = lru_cache(None)(self._called)

    def for_layer(self, layer: Layer) -> list[Noun]:
        """Best first."""
        steps = [self._world.reverse[clue.step] for clue in layer.clues if clue.kind != "range"]
        implied = {word: self._everything_called(word) for step in steps if (word := self._implied_by[step])}
        if not implied and not self._types_of(layer.entity) and (word := self._sole_noun(layer.entity)):
            implied = {word: self._everything_called(word)}
        narrowest_first = sorted(implied.items(), key=lambda item: len(item[1]))
        return [*self._types_of(layer.entity), *(Noun(word, matches) for word, matches in narrowest_first)]

    def implied_by(self, step: int) -> str | None:
        """The noun for any entity that the step can be taken from."""
        return self._implied_by[step]

    def shared_by(self, entities: tuple[int, ...]) -> str | None:
        """A type that they all have, so that saying it tells none of them apart."""
        shared = (noun for noun in self._types_of(entities[0]) if all(e in noun.matches for e in entities))
        return next((noun.word for noun in shared), None)

    def common_to(self, entities: tuple[int, ...]) -> str | None:
        """A type that they all have, or else the one noun that their relations imply."""
        implied = set(map(self._sole_noun, entities))
        return self.shared_by(entities) or (implied.pop() if len(implied) == 1 else None)

    def is_person(self, entity: int) -> bool:
        types = (self._world.name(t) for step in self._type_steps for t in self._world.reached(entity, step).tolist())
        steps = [step for step, _ in self._world.links(entity)]
        nouns = [*types, *(self._implied_by[step] or "" for step in steps)]
        roles = (self._world.relations[step // 2].name for step in steps if step % 2)
        return any(word in _PEOPLE for noun in nouns for word in noun.lower().split()[-1:]) or any(
            map(names_person, roles)
        )

    def _implied_for(self, entity: int) -> str | None:
        """The noun that its relations imply, unless they disagree."""
        words = {self._implied_by[step] for step, _ in self._world.links(entity)} - {None}
        return words.pop() if len(words) == 1 else None

    def _types(self, entity: int) -> list[Noun]:
        nouns = [
            noun
            for step in self._type_steps
            for type_ in self._world.reached(entity, step).tolist()
            if (noun := self._noun_of_type(type_, step))
        ]
        return sorted(nouns, key=lambda noun: (-len(noun.matches) / (1 + noun.word.count(" ")) ** 2, noun.word))[:2]

    def _type_noun(self, type_: int, step: int) -> Noun | None:
        """None for a type that is a clue in itself, such as "municipality of Finland"."""
        name = self._world.name(type_)
        words = name.split()
        if self._types_are_capitalised:
            words = [word if word.isupper() and len(word) < 4 else word.lower() for word in words]
        elif any(word[0].isupper() and not word.isupper() for word in words):
            return None
        if not 0 < len(words) <= _MOST_WORDS or "/" in name:
            return None
        word = " ".join(words).replace("_", " ")
        matches = self._world.neighbours_of_any(self._world.namesakes(type_), step + 1)
        return Noun(_PLAINER.get(word, word), matches, step, type_)

    def _called(self, word: str) -> Entities:
        return set_of(distinct(np.concatenate([self._world.holders[step] for step in self._steps_implying[word]])))
