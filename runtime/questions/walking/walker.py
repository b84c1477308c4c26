"""The layered walk. It starts at what is hardest to come by, a link into an intersection.

From there it goes back by lone hops to a name or a picture, and then forwards to a target, backtracking where a
clue becomes needless. The prover has the last word.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..chain import Chain, Clue, Layer
from ..nouns import Nouns
from ..options import Options
from ..planning.census import Census
from ..planning.hunches import Knacks, Record
from ..planning.links import Links
from ..planning.routes import Pivots, Planner, Ways
from ..preferences import Preferences
from ..proving.hardness import Hardness, Marks
from ..proving.prover import Prover
from ..proving.sturdiness import PASSED_BY_A_HOP, PASSED_BY_AN_INTERSECTION, Sturdiness, usual_risk
from .dressing import Dressing
from .layering import Layering
from .rivals import Rivals, after_step, fitting, of_clues
from .walk import Walk

_STEPS_DRAWN = 6
_LAYERS_FOLLOWED = 2
_EFFORT_PER_LAYER = 5
"""A walk may backtrack until it has tried this many steps for each layer of its depth."""


class _Begun(NamedTuple):
    chain: Chain
    taken: Marks
    rivals: Rivals


class Walker:
    def __init__(self, options: Options, nouns: Nouns, links: Links, spare_clues: int, complete: bool) -> None:
        self.options, self.links, world = options, links, options.world
        self._census = census = None if complete else Census(links)
        self.planner = Planner(links, census)
        self._sturdiness = Sturdiness(world, census) if census else None
        self.knacks: Knacks = defaultdict(Record)
        self._prover = Prover(world)
        self._hardness = Hardness(world)
        self._layering = Layering(options, self._prover, self._hardness, self._sturdiness)
        self._dressing = Dressing(options, nouns, self._prover, self._hardness, spare_clues)

    def chain(self, walk: Walk, may_reuse: bool) -> Chain | None:
        """A proven chain that meets the walk's preferences, or None where this try found none.

        Where fresh pivots are slow to pay, one that has paid before can be tried with another way in and out.
        """
        hunches, allowed = walk.hunches, _EFFORT_PER_LAYER * walk.depth
        walk.effort = allowed
        if may_reuse and hunches.proven:
            kind, at = walk.pick(hunches.proven)
            return self._through(walk.routes.pivots[kind], at, walk)
        kind, at = hunches.draw(walk.rng, walk.barred)
        chain = self._through(walk.routes.pivots[kind], at, walk)
        hunches.note_pivot(kind, 1 + allowed - walk.effort, bool(chain))
        if chain:
            hunches.proven.append((kind, at))
            hunches.triples.wins += any(len(layer.clues) > 2 for layer in chain)
        return chain

    def judge(self, chain: Chain, preferences: Preferences) -> dict[str, bool]:
        """By preference, whether a finished chain meets it."""
        lists = (min(len(clue.matches) for clue in layer.clues if clue.kind != "range") for layer in chain)
        return {
            "risk": self._is_sturdy(chain, preferences),
            "spares": not preferences.spares or all(self._dressing.has_spares(chain, layer) for layer in chain),
            "hard": not preferences.hard or self._hardness.is_hard(chain),
            "nouns": not preferences.nouns or all(map(self._dressing.has_noun, chain)),
            "longest_list": max(lists) <= preferences.longest_list,
        }

    def _through(self, pivots: Pivots, at: int, walk: Walk) -> Chain | None:
        anchor, entity, position, slack = pivots.anchors[at], pivots.entities[at], pivots.position, pivots.slack[at]
        if pivots.step // 2 in walk.barred or not self._can_hold(entity, position, walk):
            return None
        taken = self._hardness.marks(entity, walk.preferences.hard)
        if approach := self._approach(anchor, pivots.step, position, taken, slack, PASSED_BY_AN_INTERSECTION, walk):
            chain, lead, taken = approach
            return self._extend(_Begun(chain, taken, []), lead, entity, walk)
        return None

    def _can_hold(self, entity: int, position: int, walk: Walk) -> bool:
        if position + 1 == walk.depth:
            return walk.can_end_at(entity)
        return walk.variety.allows_hidden(entity, walk.preferences)

    def _approach(
        self, anchor: int, step: int, position: int, taken: Marks, slack: float, passed_on: float, walk: Walk
    ) -> tuple[Chain, Clue, Marks] | None:
        """The lone hops up to an anchor, and the clue that leads from it to the layer at a position."""
        marks = self._hardness.marks(anchor, walk.preferences.hard)
        if not taken.isdisjoint(marks):
            return None
        if (position or walk.shown) and not walk.variety.allows_hidden(anchor, walk.preferences):
            return None
        taken |= marks
        if position == 0:
            if walk.shown:
                lead = self.options.picture_clue(walk.pick(walk.shown[anchor]), step)
            else:
                lead = self.options.name_clue(anchor, step)
            return ((), lead, taken) if lead else None
        if lead := self.options.link_clue(anchor, step):
            for ways, earlier in self._draw(
                walk.routes.approaches.ways(anchor, position, passed_on), (slack, slack), walk
            ):
                walk.effort -= 1
                left = slack - passed_on * (self._census.alone(anchor, ways.step) if self._census else 0)
                if approach := self._approach(earlier, ways.step, position - 1, taken, left, PASSED_BY_A_HOP, walk):
                    chain, clue, all_taken = approach
                    if len(clue.matches) == 1 and not self._is_detour(chain, ways.step, anchor, walk):
                        layer = self._layering.layer(anchor, (clue,))
                        if self._is_hard(layer, False, walk):
                            return (*chain, layer), lead, all_taken
        return None

    def _draw(self, all_ways: list[Ways], slack: tuple[float, float], walk: Walk) -> Iterator[tuple[Ways, int]]:
        """Some entities within the slack for an intersection or for a hop. One relation is as likely as another."""
        open_ways = [
            (ways, count)
            for ways in all_ways
            if ways.step // 2 not in walk.barred and (count := bisect_right(ways.costs, slack[ways.is_lone]))
        ]
        drawn = set()
        for _ in range(_STEPS_DRAWN):
            if not open_ways or walk.effort <= 0:
                return
            at = int(walk.rng.random() * len(open_ways))
            ways, count = open_ways[at]
            if count == 1:
                del open_ways[at]
            entity = ways.entities[int(walk.rng.random() * count)]
            if (ways.step, entity) not in drawn:
                drawn.add((ways.step, entity))
                yield ways, entity

    def _extend(self, begun: _Begun, lead: Clue, entity: int, walk: Walk) -> Chain | None:
        """Adds a layer for the entity, which `lead` ties to the one before, and then the rest of the chain."""
        is_last, followed = len(begun.chain) + 1 == walk.depth, 0
        if is_last and not walk.variety.allows_chain(begun.chain, entity, walk.preferences):
            return None
        if len(lead.matches) > 1 and not walk.variety.allows_crossing(lead.anchor, entity, walk.preferences):
            return None
        if self._is_detour(begun.chain, lead.step, entity, walk):
            return None
        slack = walk.routes.most_risk - usual_risk(begun.chain, len(lead.matches) == 1)
        for clues, taken in self._layering.clues(entity, lead, is_last, begun.taken, walk):
            if (rivals := fitting(begun.rivals, entity, clues[1:])) is None:
                continue
            layer = self._layering.layer(entity, clues)
            if layer.unknown_rivals * (1 if is_last else PASSED_BY_AN_INTERSECTION) > slack:
                continue
            if self._is_hard(layer, is_last, walk):
                longer = _Begun((*begun.chain, layer), taken, rivals + of_clues(layer, with_lead=not begun.rivals))
                walk.effort -= 1
                if finished := self._finish(longer.chain, walk) if is_last else self._go_on(longer, slack, walk):
                    return finished
                if (followed := followed + 1) == _LAYERS_FOLLOWED:
                    break
        return None

    def _go_on(self, begun: _Begun, slack: float, walk: Walk) -> Chain | None:
        last, position = begun.chain[-1], len(begun.chain)
        left = slack - last.unknown_rivals * PASSED_BY_AN_INTERSECTION, slack - last.unknown_rivals * PASSED_BY_A_HOP
        moved: dict[int, Rivals | None] = {}
        for ways, entity in self._draw(walk.routes.departures.ways(last.entity, walk.depth - 1 - position), left, walk):
            kind = position, ways.is_lone, ways.step
            if walk.rng.random() > walk.hunches.chance(*kind) or not self._can_hold(entity, position, walk):
                continue
            marks = self._hardness.marks(entity, walk.preferences.hard)
            if not begun.taken.isdisjoint(marks) or not (link := self.options.link_clue(last.entity, ways.step)):
                continue
            if ways.step not in moved:
                moved[ways.step] = after_step(self.options.world, begun.rivals, ways.step)
            effort, finished = walk.effort, None
            walk.effort -= 1
            if rivals := moved[ways.step]:
                finished = self._extend(_Begun(begun.chain, begun.taken | marks, rivals), link, entity, walk)
            walk.hunches.note_step(*kind, effort - walk.effort, bool(finished))
            if finished:
                return finished
        return None

    def _finish(self, chain: Chain, walk: Walk) -> Chain | None:
        if self._is_sturdy(chain, walk.preferences) and walk.is_wanted(chain) and self._prover.proves(chain):
            return self._dressing.dress(chain, walk)
        return None

    def _is_hard(self, layer: Layer, is_last: bool, walk: Walk) -> bool:
        return not walk.preferences.hard or self._hardness.cannot_be_guessed(layer, is_last)

    def _is_sturdy(self, chain: Chain, preferences: Preferences) -> bool:
        return not self._sturdiness or self._sturdiness.risk(chain) <= preferences.risk * len(chain)

    def _is_detour(self, chain: Chain, step: int, entity: int, walk: Walk) -> bool:
        return bool(chain) and walk.preferences.hard and self._hardness.is_detour(chain[-1].clues[0], step, entity)
