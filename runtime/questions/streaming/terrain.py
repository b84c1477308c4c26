"""The cells of a stream, in the region of the graph that it has come to. A huge graph is walked a region at a time."""

from collections.abc import Mapping
from random import Random

from ....compiler.sections.fields import Mode
from ....compiler.spec import Spec
from ...seeds import random_for
from ...world.world import World
from ..composing import Composer
from ..nouns import Nouns
from ..options import Options
from ..planning.links import Links
from ..planning.regions import is_one_region, region_around
from ..question import Question
from ..walking.variety import Variety
from ..walking.walker import Walker
from .briefs import Brief, Briefing
from .cells import Cell
from .domains import Domain

Kind = tuple[Mode, str, int]
"""A mode, a domain and a depth."""

QUESTIONS_PER_REGION = 2500
_REGIONS_TRIED = 3
"""In a row, before a huge graph is taken to have no more of a kind."""


class Terrain:
    def __init__(self, world: World, spec: Spec, domains: Mapping[str, Domain], deepest: int) -> None:
        self._world, self._spec, self._deepest = world, spec, deepest
        self._nouns, self._options = Nouns(world), Options(world)
        self._composer, briefing = Composer(world, self._nouns), Briefing(self._options, self._nouns, spec)
        self._varieties = {mode: Variety(world) for mode in spec.questions.mix}
        self._briefs = {
            (mode, name): briefing.brief(mode, name, domain.members)
            for mode in spec.questions.mix
            for name, domain in domains.items()
        }
        self._walker: Walker | None = None
        self._cells: dict[Kind, Cell] = {}
        self._region = self._made_here = 0
        self.walks = 0

    def next(self, kind: Kind, rng: Random) -> Question | str:
        """Or why the world can give no more of that kind."""
        if isinstance(brief := self._briefs[kind[:2]], str):
            return brief
        if is_one_region(self._world):
            return self._next_here(brief, kind, rng)
        if self._made_here == QUESTIONS_PER_REGION:
            self._move_on()
        for tried in range(_REGIONS_TRIED):
            if tried:
                self._move_on()
            if isinstance(found := self._next_here(brief, kind, rng), Question):
                self._made_here += 1
                return found
        return f"{found} (in {_REGIONS_TRIED} regions of the graph)"

    def _next_here(self, brief: Brief, kind: Kind, rng: Random) -> Question | str:
        if not (cell := self._cells.get(kind)):
            walker = self._walker = self._walker or self._new_walker()
            if not walker.links.connect(brief.givens, brief.targets, kind[2]):
                return f"no chain of that many links leads from {'a picture' if brief.shown else 'a name'} to a target"
            cell = self._cells[kind] = Cell(brief, kind[2], walker, self._composer, self._varieties[brief.mode])
        walks_before, found = cell.walks, cell.next(rng)
        self.walks += cell.walks - walks_before
        return found

    def _new_walker(self) -> Walker:
        spec, options = self._spec, self._options
        briefs = [brief for brief in self._briefs.values() if isinstance(brief, Brief)]
        ends = [brief.targets for brief in briefs] + [brief.givens for brief in briefs if brief.shown]
        distinct = list({id(end): end for end in ends}.values())
        region = region_around(options, distinct, self._deepest, random_for(spec.seed, "region", self._region))
        return Walker(options, self._nouns, Links(options, region), spec.spare_clues, spec.world.is_complete)

    def _move_on(self) -> None:
        self._region, self._made_here, self._walker = self._region + 1, 0, None
        self._cells.clear()
