"""Makes the questions of one mode, domain and depth, and loosens their preferences no more than the world requires."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from ..chain import Chain, Sight
from ..composing import Composer
from ..planning.hunches import Hunches
from ..planning.memos import memoised
from ..planning.routes import Routes
from ..preferences import LOOSE, NOTCHES, STRICT, Preferences
from ..question import Question
from ..walking.variety import Variety
from ..walking.walk import Walk
from ..walking.walker import Walker
from .briefs import Brief

_MOST_PATIENCE = 2000
"""Walks that may fail before a preference gives way. They are used up, and each question earns some back."""
_PATIENCE_EARNED = 200
_TRIAL = 400
"""Walks in which a preference must be met to be won back."""
_LAST_PATIENCE = 6000
"""Walks in a row that may fail, with every preference given way, before the cell is given up."""
_FRESH_WALKS = 12
_WALKS_PER_THRIFT = 4
_THRIFT = (0.85, 0.9, 0.94, 0.97, 1)
"""A question's first walks stay well below the cap on relations, and so leave room for the cells that need it."""
_REPEATS_PER_QUESTION = 20
_MOST_REPEATS_OWED = 2000
_FEWEST_COLOURS = 4


@dataclass(frozen=True)
class _Found:
    question: Question
    chain: Chain
    sight: Sight | None


class Cell:
    def __init__(self, brief: Brief, depth: int, walker: Walker, composer: Composer, variety: Variety) -> None:
        self._brief, self._depth = brief, depth
        self._walker, self._composer, self._variety = walker, composer, variety
        answers = {(sight.attribute, sight.colour) for seen in (brief.sights or {}).values() for sight in seen}
        colours = Counter(attribute for attribute, _ in answers)
        self._guessable = {attribute for attribute, count in colours.items() if count < _FEWEST_COLOURS}
        self._preferences = STRICT
        self._patience = _MOST_PATIENCE
        self._made = self._repeats_owed = self._strict_again_at = 0
        self._pause = 1
        self.walks = 0

    def next(self, rng: Random) -> Question | str:
        """Or why it can give no more."""
        # Caps grow with a run, so what had to give way early is tried again, ever more rarely.
        if self._made == self._strict_again_at:
            self._preferences = STRICT
        walks_before = self.walks
        found = self._search(self._preferences, self._patience, rng)
        self._patience = min(_MOST_PATIENCE, self._patience - (self.walks - walks_before) + _PATIENCE_EARNED)
        if not (found := found or self._negotiate(rng)):
            return self._why_starved()
        question = found.question
        if self._preferences != STRICT:
            missed = {NOTCHES[field][0] for field, met in self._judge(found, STRICT).items() if not met}
            question = replace(question, gave_way=tuple(sorted(missed)))
        self._made += 1
        self._repeats_owed = max(0, self._repeats_owed - _REPEATS_PER_QUESTION)
        self._variety.add(found.chain, found.sight)
        return question

    def _negotiate(self, rng: Random) -> _Found | None:
        """Finds that a question can be made at all, then wins back each preference in turn, the weightiest first."""
        found, agreed = self._search(LOOSE, _LAST_PATIENCE, rng), LOOSE
        if found is None:
            return None
        for field, (_, notches) in NOTCHES.items():
            for notch in notches[notches.index(getattr(self._preferences, field)) : -1]:
                stricter = replace(agreed, **{field: notch})  # type: ignore[arg-type]
                if better := found if self._judge(found, stricter)[field] else self._search(stricter, _TRIAL, rng):
                    found, agreed = better, stricter
                    break
        if self._strict_again_at <= self._made and agreed != STRICT:
            self._pause *= 4
            self._strict_again_at = self._made + self._pause
        self._preferences, self._patience = agreed, _TRIAL
        return found

    def _judge(self, found: _Found, preferences: Preferences) -> dict[str, bool]:
        met = self._walker.judge(found.chain, preferences) | self._variety.judge(found.chain, found.sight, preferences)
        return met | {"colour_share": not found.sight or self._is_fair(found.sight, preferences)}

    def _why_starved(self) -> str:
        if self._brief.sights and not any(self._askable(target, LOOSE) for target in self._brief.sights):
            return "its targets' pictures have too few colours, so guessing the commonest would pay"
        if self._made:
            return f"it gave {self._made:,}, and walks now find next to nothing but those"
        return (
            "no walk could be proven; that takes a chain of links in which every clue is needed, "
            "and a layer where two clues that each fit several entities leave just one"
        )

    def _askable(self, target: int, preferences: Preferences) -> list[Sight]:
        seen, variety = self._brief.sights[target] if self._brief.sights else (), self._variety
        return [s for s in seen if variety.allows_answer(target, s, preferences) and self._is_fair(s, preferences)]

    def _is_fair(self, sight: Sight, preferences: Preferences) -> bool:
        """Whether guessing its colour would not pay."""
        if sight.attribute in self._guessable and preferences.colour_share == STRICT.colour_share:
            return False
        return self._variety.allows_sight(sight, preferences)

    @memoised
    def _plan(self, risk: float, hard: bool) -> tuple[Routes, Hunches]:
        brief, planner = self._brief, self._walker.planner
        routes = planner.routes(brief.givens, brief.targets, self._depth, risk * self._depth, hard, not brief.shown)
        return routes, Hunches(routes.pivots, self._walker.knacks)

    def _search(self, preferences: Preferences, patience: int, rng: Random) -> _Found | None:
        brief, variety = self._brief, self._variety

        @cache
        def can_end_at(target: int) -> bool:
            if brief.sights:
                return bool(self._askable(target, preferences))
            return variety.allows_answer(target, None, preferences)

        def unasked(chain: Chain) -> list[Sight | None]:
            sights = self._askable(chain[-1].entity, preferences) if brief.sights else [None]
            return [sight for sight in sights if not variety.has_seen(chain, sight)]

        def is_wanted(chain: Chain) -> bool:
            if not variety.allows_shape(chain, preferences):
                return False
            is_new = bool(unasked(chain))
            self._repeats_owed += not is_new and preferences == LOOSE
            return is_new

        routes, hunches = self._plan(preferences.risk, preferences.hard)
        walk = Walk(rng, self._depth, brief.shown, routes, hunches, preferences, variety, can_end_at, is_wanted)
        for number in range(patience if routes.pivots else 0):
            if self._repeats_owed > _MOST_REPEATS_OWED:
                break
            if number < len(_THRIFT) * _WALKS_PER_THRIFT and number % _WALKS_PER_THRIFT == 0:
                walk.barred = variety.full_relations(preferences.relation_share, _THRIFT[number // _WALKS_PER_THRIFT])
            self.walks += 1
            if chain := self._walker.chain(walk, may_reuse=number >= _FRESH_WALKS and number % 2 == 0):
                # Rare colours come first, so that guessing the commonest does not pay.
                sight = min(unasked(chain), key=lambda sight: variety.uses_of(sight) + rng.random() / 5 if sight else 0)
                if question := self._composer.compose(chain, sight, brief.mode, brief.domain, rng):
                    return _Found(question, chain, sight)
        return None
