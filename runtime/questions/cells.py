"""Makes the questions of one mode, domain and depth, and loosens their preferences no more than the world requires."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from ...compiler.spec import Mode
from ..pictures.gallery import Picture
from .chain import Chain, Sight
from .composing import Composer
from .hunches import Hunches
from .options import Facts, Routes
from .preferences import LOOSE, NOTCHES, STRICT, Preferences, given_way
from .question import Question
from .variety import Variety
from .walker import Walk, Walker

_PATIENCE = 1500
"""Walks in a row that may fail before a preference gives way."""
_LAST_PATIENCE = 6000
"""Walks in a row that may fail, with every preference given way, before the cell is given up."""
_REPEATS_PER_QUESTION = 5
_MOST_REPEATS_OWED = 500
_FEWEST_COLOURS = 4


@dataclass(frozen=True)
class _Found:
    question: Question
    chain: Chain
    sight: Sight | None
    preferences: Preferences


@dataclass(frozen=True)
class Brief:
    """What a cell's questions are to be, and where their walks can start and end."""

    mode: Mode
    domain: str
    depth: int
    starts: Facts
    routes: Routes
    shown: Mapping[int, Sequence[Picture]] | None
    """By entity, the pictures to start from. None in the modes that show none."""
    sights: Mapping[int, Sequence[Sight]] | None
    """By target, what can be asked about its pictures. None in the modes that ask for a name."""


class Cell:
    def __init__(self, brief: Brief, walker: Walker, composer: Composer, variety: Variety) -> None:
        self._brief, self._walker, self._composer, self._variety = brief, walker, composer, variety
        answers = {(sight.attribute, sight.colour) for seen in (brief.sights or {}).values() for sight in seen}
        colours = Counter(attribute for attribute, _ in answers)
        self._guessable = {attribute for attribute, count in colours.items() if count < _FEWEST_COLOURS}
        self._preferences = STRICT
        self._hunches: dict[tuple[float, bool], Hunches] = defaultdict(lambda: Hunches(len(brief.starts)))
        self._made = self._repeats_owed = 0
        self.walks = 0
        self.starved: str | None = None
        """Why it can give no more."""

    def next(self, rng: Random) -> Question | None:
        # Caps grow with a run, so what had to give way early is tried again, ever more rarely.
        if self._made >= 16 and self._made.bit_count() == 1:
            self._preferences = STRICT
        found = self._search(self._preferences, _PATIENCE, rng) or self._negotiate(rng)
        if found is None:
            return None
        self._preferences = found.preferences
        self._made += 1
        self._repeats_owed = max(0, self._repeats_owed - _REPEATS_PER_QUESTION)
        self._variety.add(found.chain, found.sight)
        return found.question

    def _negotiate(self, rng: Random) -> _Found | None:
        """Finds that a question can be made at all, then wins back each preference in turn, the weightiest first."""
        found = self._search(LOOSE, _LAST_PATIENCE, rng)
        if found is None:
            self.starved = self._why_starved()
            return None
        for field, (_, notches) in NOTCHES.items():
            for notch in notches[notches.index(getattr(self._preferences, field)) : -1]:
                if better := self._search(replace(found.preferences, **{field: notch}), _PATIENCE, rng):  # type: ignore[arg-type]
                    found = better
                    break
        return found

    def _why_starved(self) -> str:
        if self._repeats_owed > _MOST_REPEATS_OWED or self._made:
            return f"after {self._made:,} questions, walks find next to nothing but those made already"
        return (
            f"none of {_LAST_PATIENCE:,} walks could be proven; that takes a chain of links in which every clue is "
            "needed, and a layer where two clues that each fit several entities leave just one"
        )

    def _search(self, preferences: Preferences, patience: int, rng: Random) -> _Found | None:
        brief, variety = self._brief, self._variety

        def can_end_at(target: int) -> bool:
            return variety.allows_target(target, preferences) and not (brief.sights and not askable(target))

        def askable(target: int) -> list[Sight]:
            barred = self._guessable if preferences.colour_share == STRICT.colour_share else ()
            seen = brief.sights[target] if brief.sights else ()
            return [s for s in seen if s.attribute not in barred and variety.allows_sight(s, preferences)]

        hunches = self._hunches[preferences.risk, preferences.hard]
        room = variety.relation_room(preferences)
        walk = Walk(
            rng, brief.depth, brief.starts, brief.shown, brief.routes, can_end_at, preferences, variety, hunches, room
        )
        for _ in range(patience):
            self.walks += 1
            chain = self._walker.chain(walk)
            if chain is None or not variety.allows_chain(chain, preferences):
                continue
            # Rare colours come first, so that guessing the commonest does not pay.
            sights = askable(chain[-1].entity)
            sight = min(sights, key=lambda sight: variety.uses_of(sight) + rng.random() / 5, default=None)
            if variety.has_seen(chain, sight):
                self._repeats_owed += 1
                if self._repeats_owed > _MOST_REPEATS_OWED:
                    return None
            elif question := self._composer.compose(
                chain, sight, brief.mode, brief.domain, given_way(preferences), rng
            ):
                return _Found(question, chain, sight, preferences)
        return None
