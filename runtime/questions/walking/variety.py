"""Caps on what repeats. They grow with the questions made so far, so every prefix of a run is varied."""

from collections import Counter
from collections.abc import Hashable

from ...world.world import World
from ..chain import Chain, Sight
from ..preferences import Preferences

_FEW_CROSSINGS = 3
_QUESTIONS_BEFORE_CAPPING = 40
_CLUES_BEFORE_CAPPING = 40


class Spread:
    """How often each answer is given to each kind of question about a picture."""

    def __init__(self) -> None:
        self._asked: Counter[str | None] = Counter()
        self._answers: Counter[tuple[str | None, str]] = Counter()

    def allows(self, kind: str, answer: str, share: float) -> bool:
        """The cap holds for each kind, and for all of them together."""
        return all(self._answers[key, answer] + 1 <= max(2, share * (self._asked[key] + 1)) for key in (kind, None))

    def share_of(self, kind: str, answer: str) -> float:
        return self._answers[kind, answer] / (self._asked[kind] + 1)

    def add(self, kind: str, answer: str) -> None:
        for key in (kind, None):
            self._asked[key] += 1
            self._answers[key, answer] += 1


class Variety:
    """The tallies of one mode."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._questions = self._clues = 0
        self._answers: Counter[Hashable] = Counter()
        self._hidden: Counter[int] = Counter()
        self._crossings: Counter[tuple[int, int]] = Counter()
        self._relations: Counter[int] = Counter()
        self._chains: Counter[Hashable] = Counter()
        self._shapes: Counter[Hashable] = Counter()
        self._colours = Spread()
        self._seen: set[int] = set()

    def _has_room(self, count: int, share: float) -> bool:
        return count <= share * max(self._questions, _QUESTIONS_BEFORE_CAPPING)

    def allows_answer(self, target: int, sight: Sight | None, preferences: Preferences) -> bool:
        return self._has_room(self._answers[self._answer(target, sight)], preferences.answer_share)

    def allows_hidden(self, entity: int, preferences: Preferences) -> bool:
        return self._has_room(self._hidden.get(entity, 0), preferences.hidden_share)

    def allows_crossing(self, anchor: int, entity: int, preferences: Preferences) -> bool:
        """One missing fact spoils every question through an intersection, so few may share one."""
        count = self._crossings.get((anchor, entity), 0)
        return count < _FEW_CROSSINGS or self._has_room(count, preferences.hidden_share**2)

    def allows_sight(self, sight: Sight, preferences: Preferences) -> bool:
        return self._colours.allows(sight.attribute, sight.colour, preferences.colour_share)

    def uses_of(self, sight: Sight) -> float:
        """The share of its attribute's questions that have its colour."""
        return self._colours.share_of(sight.attribute, sight.colour)

    def full_relations(self, share: float, thrift: float = 1) -> frozenset[int]:
        """Those past the cap, or past a part of it."""
        most = (share * thrift if share < 1 else 1) * max(self._clues, _CLUES_BEFORE_CAPPING)
        return frozenset(relation for relation, count in self._relations.items() if count > most)

    def allows_chain(self, inner: Chain, target: int, preferences: Preferences) -> bool:
        return self._chains.get((*_hidden(inner), target), 0) < preferences.chain_uses

    def allows_shape(self, chain: Chain, preferences: Preferences) -> bool:
        return self._has_room(self._shapes[_shape(chain)], preferences.shape_share)

    def judge(self, chain: Chain, sight: Sight | None, preferences: Preferences) -> dict[str, bool]:
        """By preference, whether a question would keep to its cap."""
        full = self.full_relations(preferences.relation_share)
        return {
            "answer_share": self.allows_answer(chain[-1].entity, sight, preferences),
            "relation_share": all(clue.step // 2 not in full for layer in chain for clue in layer.clues + layer.spares),
            "hidden_share": all(self.allows_hidden(entity, preferences) for entity in _passed(chain))
            and all(self.allows_crossing(*crossing, preferences) for crossing in _crossings(chain)),
            "chain_uses": self.allows_chain(chain[:-1], chain[-1].entity, preferences),
            "shape_share": self.allows_shape(chain, preferences),
        }

    def has_seen(self, chain: Chain, sight: Sight | None) -> bool:
        return self._identity(chain, sight) in self._seen

    def add(self, chain: Chain, sight: Sight | None) -> None:
        clues = [clue for layer in chain for clue in layer.clues + layer.spares]
        self._questions += 1
        self._clues += len(clues)
        self._answers[self._answer(chain[-1].entity, sight)] += 1
        self._hidden.update(_passed(chain))
        self._crossings.update(_crossings(chain))
        self._relations.update(clue.step // 2 for clue in clues)
        self._chains[_hidden(chain)] += 1
        self._shapes[_shape(chain)] += 1
        self._seen.add(self._identity(chain, sight))
        if sight:
            self._colours.add(sight.attribute, sight.colour)

    def _answer(self, target: int, sight: Sight | None) -> Hashable:
        return self._world.name(target), sight and sight.attribute

    def _identity(self, chain: Chain, sight: Sight | None) -> int:
        """Other nouns, other spare clues or other bounds do not make another question."""
        clues = (
            (position, layer.entity, clue.step, "" if clue.kind == "range" else self._world.name(clue.anchor))
            for position, layer in enumerate(chain)
            for clue in layer.clues
        )
        return hash((*sorted(clues), sight and sight.attribute))


def _passed(chain: Chain) -> list[int]:
    """The hidden entities on the way to the target."""
    return [layer.entity for layer in chain[:-1]] + [clue.anchor for clue in chain[0].clues if clue.picture]


def _crossings(chain: Chain) -> list[tuple[int, int]]:
    return [(layer.clues[0].anchor, layer.entity) for layer in chain if len(layer.clues) > 1]


def _hidden(chain: Chain) -> tuple[int, ...]:
    return tuple(layer.entity for layer in chain)


def _shape(chain: Chain) -> Hashable:
    return tuple(tuple(sorted(clue.step for clue in layer.clues)) for layer in chain)
