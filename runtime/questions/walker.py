"""The layered walk. It goes forwards from a name or a picture, proves each layer as it adds it, and backtracks."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from ..pictures.gallery import Picture
from ..world.sets import both, common
from ..world.world import World
from .chain import Chain, Clue, Layer
from .hunches import Hunches
from .leaks import Stems
from .nouns import Nouns
from .options import Facts, Options, Routes
from .preferences import Preferences
from .prover import Prover, has_intersection, without
from .ranges import range_clues
from .sturdiness import Sturdiness, least_risk
from .variety import Variety

MOST_CLUES = 3
FEWEST_TARGETS = 5
_FEWEST_CANDIDATES = 3
_STEPS_DRAWN = 8
_SIDES_TRIED = 3
_EFFORT_PER_LAYER = 6
"""A walk may backtrack until it has tried this many steps for each layer of its depth."""

Marks = frozenset[str]
"""Parts of the names in a question so far, which no further name may have."""


@dataclass(slots=True)
class Walk:
    """What one question asks for, and what is left of the effort that it may take."""

    rng: Random
    depth: int
    starts: Facts
    shown: Mapping[int, Sequence[Picture]] | None
    """By entity, its pictures, where the walk starts from one."""
    routes: Routes
    can_end_at: Callable[[int], bool]
    preferences: Preferences
    variety: Variety
    hunches: Hunches
    relation_room: Mapping[int, int]
    """For the relations that are near their cap, how many clues may still use them."""
    effort: int = 0


class Walker:
    def __init__(self, world: World, spare_clues: int, complete: bool) -> None:
        self._world = world
        self._spare_clues = spare_clues
        self._sturdiness = None if complete else Sturdiness(world)
        self._stems = Stems(world)
        self._prover = Prover(world)
        self.options = Options(world)
        self.nouns = Nouns(world)

    def chain(self, walk: Walk) -> Chain | None:
        """A proven chain that meets the walk's preferences, or None where this try found none."""
        walk.effort = _EFFORT_PER_LAYER * walk.depth
        number, record = walk.hunches.start(walk.rng)
        step, anchors = walk.starts[number]
        if walk.relation_room.get(step // 2) == 0:
            return None
        record.note_try()
        anchor = walk.rng.choice(anchors)
        if walk.shown is None:
            lead = self.options.name_clue(anchor, step)
        elif walk.variety.allows_hidden(anchor, walk.preferences):
            lead = self.options.picture_clue(walk.rng.choice(walk.shown[anchor]), step)
        else:
            return None
        entity = walk.rng.choice(walk.routes.by_step(anchor, step, walk.depth))
        chain = lead and self._extend((), lead, entity, self._marks(anchor, walk), walk)
        if chain:
            record.note_win()
        return chain or None

    def _marks(self, entity: int, walk: Walk) -> Marks:
        return self._stems.of(entity) if walk.preferences.hard else frozenset([self._world.name(entity)])

    def _extend(self, chain: Chain, lead: Clue, entity: int, taken: Marks, walk: Walk) -> Chain | None:
        """Adds a layer for the entity, which `lead` ties to the one before, and then the rest of the chain."""
        is_lone, crossed = len(lead.matches) == 1, has_intersection(chain)
        if len(chain) + 1 < walk.depth:
            if not walk.variety.allows_hidden(entity, walk.preferences):
                return None
        elif (is_lone and not crossed) or not walk.can_end_at(entity):
            return None
        # How many clues each layer has is learned quickly, and which relations suit it slowly.
        pattern = walk.hunches.record((len(chain), "pattern"), (*(len(layer.clues) for layer in chain), is_lone))
        record = walk.hunches.record((len(chain), is_lone, crossed), lead.step)
        if walk.rng.random() > pattern.chance() * record.chance():
            return None
        pattern.note_try()
        record.note_try()
        walk.effort -= 1
        marks = self._marks(entity, walk)
        if not taken.isdisjoint(marks) or self._skips_a_layer(chain, lead, entity, walk):
            return None
        longer = self._complete(chain, entity, (lead,), taken | marks, walk)
        finished = longer and self._finish(longer, taken | marks, walk)
        if finished:
            pattern.note_win()
            record.note_win()
        return finished

    def _finish(self, chain: Chain, taken: Marks, walk: Walk) -> Chain | None:
        if len(chain) == walk.depth:
            return chain
        last = chain[-1]
        taken = taken.union(*(self._marks(c.anchor, walk) for c in last.clues + last.spares if c.kind == "named"))
        onward = walk.routes.onward(last.entity, walk.depth - len(chain))
        if full := _full_relations(chain, (), walk):
            onward = [facts for facts in onward if facts[0] // 2 not in full]
        random, drawn = walk.rng.random, set()
        # Each relation is as likely as another, however many facts it has.
        for _ in range(_STEPS_DRAWN if onward else 0):
            step, entities = onward[int(random() * len(onward))]
            entity = entities[int(random() * len(entities))]
            if (step, entity) not in drawn and walk.effort > 0:
                drawn.add((step, entity))
                link = self.options.link_clue(last.entity, step)
                if link and (finished := self._extend(chain, link, entity, taken, walk)):
                    return finished
        return None

    def _skips_a_layer(self, chain: Chain, lead: Clue, entity: int, walk: Walk) -> bool:
        """A town's region's country is just the town's country: the layer between adds nothing."""
        if not chain or not walk.preferences.hard:
            return False
        return entity in self._world.neighbours(chain[-1].clues[0].anchor, lead.step)

    def _complete(self, chain: Chain, entity: int, clues: tuple[Clue, ...], taken: Marks, walk: Walk) -> Chain | None:
        """Adds side clues until only the entity is left."""
        candidates = clues[0].matches if len(clues) == 1 else both(clues[0].matches, clues[1].matches)
        if len(candidates) == 1:
            return self._proven(chain, entity, clues, taken, walk)
        full = _full_relations(chain, clues, walk)
        enough, not_enough = [], []
        for side in self.options.sides(entity):
            if side.step // 2 not in full and min(len(candidates), len(side.matches)) <= walk.preferences.longest_list:
                left = len(both(candidates, side.matches))
                if left < len(candidates):
                    (enough if left == 1 else not_enough).append(side)
        if numbers := [relation for relation in self.options.numbers(entity) if relation not in full]:
            relation = walk.rng.choice(numbers)
            if self._prover.can_narrow(candidates, relation):
                ranges = range_clues(self._world, entity, relation)
                enough += islice((side for side in ranges if len(both(candidates, side.matches)) == 1), 1)

        for side in self._some(enough, _SIDES_TRIED, taken, walk):
            if longer := self._proven(chain, entity, (*clues, side), taken, walk):
                return longer
        record = walk.hunches.record("third clue", len(chain))
        if len(clues) + 2 <= MOST_CLUES and walk.rng.random() < 4 * record.win_rate():
            for side in self._some(not_enough, 1, taken, walk):
                record.note_try()
                marks = taken | self._marks(side.anchor, walk)
                if longer := self._complete(chain, entity, (*clues, side), marks, walk):
                    record.note_win()
                    return longer
        return None

    def _some(self, sides: list[Clue], most: int, taken: Marks, walk: Walk) -> Iterator[Clue]:
        """Draws from the list, and uses it up."""
        while sides and most:
            side = sides.pop(int(walk.rng.random() * len(sides)))
            if side.kind == "range" or taken.isdisjoint(self._marks(side.anchor, walk)):
                most -= 1
                yield side

    def _proven(self, chain: Chain, entity: int, clues: tuple[Clue, ...], taken: Marks, walk: Walk) -> Chain | None:
        sturdiness, most_risk = self._sturdiness, walk.preferences.risk * walk.depth
        layer = Layer(entity, clues, None, (), sturdiness.unknown_rivals(entity, clues) if sturdiness else 0)
        if least_risk((*chain, layer), walk.depth) > most_risk:
            return None
        if self._spare_clues:
            layer = layer._replace(spares=self._spares(chain, layer, taken, walk))
        chain = (*chain, layer)
        if not (self._is_hard(chain, len(chain) - 1, walk) and self._prover.is_unique(layer)):
            return None
        if not self._prover.has_no_shortcut(chain):
            return None
        if len(chain) < walk.depth:
            return chain
        return None if sturdiness and sturdiness.risk(chain) > most_risk else self._with_nouns(chain, walk)

    def _with_nouns(self, chain: Chain, walk: Walk) -> Chain | None:
        """Gives each layer, the target's first, the best noun that makes no clue needless."""
        for position in reversed(range(len(chain))):
            nouns = self.nouns.for_layer(chain[position])
            for noun in nouns:
                named = (*chain[:position], chain[position]._replace(noun=noun), *chain[position + 1 :])
                if self._is_hard(named, position, walk) and self._prover.has_no_shortcut(named):
                    chain = named
                    break
            else:
                if nouns and walk.preferences.nouns:
                    return None
        return chain

    def _spares(self, chain: Chain, layer: Layer, taken: Marks, walk: Walk) -> tuple[Clue, ...]:
        taken = taken.union(*(self._marks(clue.anchor, walk) for clue in layer.clues if clue.kind == "named"))
        full = _full_relations(chain, layer.clues, walk)
        sides = [side for side in self.options.sides(layer.entity) if side.step // 2 not in full]
        return tuple(self._some(sides, self._spare_clues, taken, walk))

    def _is_hard(self, chain: Chain, position: int, walk: Walk) -> bool:
        """Whether skipping all that leads to a layer leaves too many candidates to guess among."""
        layer, fewest = chain[position], FEWEST_TARGETS if position + 1 == walk.depth else _FEWEST_CANDIDATES
        if layer.clues[0].kind == "named" or not walk.preferences.hard:
            return True
        kept, kind = without(self._world, layer, layer.clues[0])
        return len(list(islice(common(kept + kind), fewest))) == fewest


def _full_relations(chain: Chain, more: tuple[Clue, ...], walk: Walk) -> Collection[int]:
    """Those that no further clue of this question may use."""
    if not walk.relation_room:
        return ()
    used = [clue.step // 2 for clues in (more, *(layer.clues for layer in chain)) for clue in clues]
    return [relation for relation, room in walk.relation_room.items() if used.count(relation) >= room]
