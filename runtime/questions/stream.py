"""The free stream of candidates. Mode, domain, depth and every cap are settled here, in order, slot by slot.

Nothing in it depends on `count` or on what later steps accept, so a longer run starts with the shorter one's questions.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, product
from random import Random

import numpy as np

from ...compiler.planning.plan import digest
from ...compiler.planning.quotas import Apportioner
from ...compiler.spec import ASKS_ABOUT_PICTURE, SHOWS_PICTURE, Mode, Spec
from ..pictures.gallery import Picture
from ..seeds import random_for
from ..world.arrays import Array
from ..world.world import World
from .cells import Brief, Cell
from .chain import Sight
from .composing import Composer
from .domains import Domain
from .looks import Looks
from .question import Question
from .sights import showable, sights
from .slots import Slot
from .variety import Variety
from .walker import Walker

_MOST_BORROWED = 2
_QUESTIONS_PER_FACT = 5
_QUESTIONS_IN_ANY_WORLD = 10_000
"""Chains multiply, so even a tiny world could go on for hours before it ran dry."""


class Stream:
    def __init__(self, world: World, spec: Spec, domains: Mapping[str, Domain]) -> None:
        asked, seed, complete = spec.questions, spec.seed, spec.world.is_complete
        self._world, self._domains, self._seed = world, domains, seed
        self._modes = asked.mix
        self._depth_is_quota = isinstance(asked.depth, dict)
        self._depths: Mapping[int, float] = (
            {depth: share for depth, share in asked.depth.items() if share}
            if isinstance(asked.depth, dict)
            else dict.fromkeys(range(asked.depth[0], asked.depth[1] + 1), 1)
        )
        self._walker = Walker(world, spec.spare_clues, complete)
        self._walks = 0
        self._faces = asked.faces
        self._looks = Looks(world, self._walker.nouns, spec) if spec.vision else None
        self._composer = Composer(world, self._walker.nouns)
        self._varieties = {mode: Variety(world) for mode in self._modes}
        self._cells: dict[tuple[Mode, str, int], Cell] = {}
        self._starved: dict[tuple[Mode, str, int], str] = {}
        """By mode, domain and depth, why the world can give no more."""

    def __iter__(self) -> Iterator[Slot]:
        """Ends only when everything has starved."""
        modes, depths = Apportioner(self._modes), Apportioner(self._depths)
        domains = Apportioner({name: domain.weight for name, domain in self._domains.items()})
        # Equal claims go to the rarest pairing, or each mode would fall into step with one domain and one depth.
        pairs: Counter[tuple[str, str | int]] = Counter()
        made = 0
        cells = list(product(self._modes, self._domains, self._depths))
        facts = self._world.facts
        most = max(_QUESTIONS_IN_ANY_WORLD, _QUESTIONS_PER_FACT * facts)
        for number in count():
            self._walks, starved_before = 0, len(self._starved)
            if made == most:
                reason = f"a world of {facts:,} facts gives {most:,} questions at most: more would only reshuffle them"
                self._starved |= {key: self._starved.get(key, reason) for key in cells}
            mode = modes.ranked()[0]
            by_claim = domains.ranked(lambda name: pairs[mode, name] / self._domains[name].weight)  # noqa: B023
            depths_by_claim = depths.ranked(lambda depth: pairs[mode, depth] + pairs[by_claim[0], depth])  # noqa: B023
            if self._depth_is_quota:
                del depths_by_claim[1:]
            rng = random_for(self._seed, "walk", number)
            question = self._fill(mode, by_claim[:1], depths_by_claim, rng)
            if question is None and self._lives_in_another_mode(by_claim[0]):
                # Such as towns, which have no flags: another domain stands in, and is paid back in other modes.
                lenders = [name for name in by_claim[1:] if domains.lead(name) < _MOST_BORROWED]
                question = self._fill(mode, lenders, depths_by_claim, rng)
            domain, depth = (question.domain, question.depth) if question else (by_claim[0], depths_by_claim[0])
            made += question is not None
            modes.take(mode)
            domains.take(domain)
            depths.take(depth)
            pairs.update([(mode, domain), (mode, depth), (domain, depth)])
            starved = tuple(islice(self._starved.items(), starved_before, None))
            is_last = len(self._starved) == len(cells)
            yield Slot((mode, domain, depth if self._depth_is_quota else None), question, self._walks, starved, is_last)
            if is_last:
                return

    def _lives_in_another_mode(self, domain: str) -> bool:
        return any((mode, domain, depth) not in self._starved for mode in self._modes for depth in self._depths)

    def _fill(self, mode: Mode, domains: Sequence[str], depths: Sequence[int], rng: Random) -> Question | None:
        for key in ((mode, domain, depth) for domain in domains for depth in depths):
            if key not in self._starved and (cell := self._cells.get(key) or self._open(*key)):
                walks_before, question = cell.walks, cell.next(rng)
                self._walks += cell.walks - walks_before
                if question and self._looks and mode in ASKS_ABOUT_PICTURE:
                    # Until `vision` has been, it may be the very question that another mode has.
                    return replace(question, id=digest([question.id, mode])[:16])
                if question:
                    return question
                self._starved[key] = str(cell.starved)
        return None

    @cached_property
    def _sights(self) -> dict[int, list[Sight]]:
        return sights(self._world)

    @cached_property
    def _shown(self) -> dict[int, list[Picture]]:
        return showable(self._world, self._walker.nouns, self._faces)

    def _mask(self, entities: Iterable[int]) -> Array:
        mask = np.zeros(self._world.size, bool)
        mask[list(entities)] = True
        return mask

    def _open(self, mode: Mode, domain: str, depth: int) -> Cell | None:
        members, shows, asks = self._domains[domain].members, mode in SHOWS_PICTURE, mode in ASKS_ABOUT_PICTURE
        looks = self._looks if asks else None
        seen = {e: seen for e, seen in self._sights.items() if members[e]} if asks and not looks else None
        givens = self._mask(self._shown) if shows else self._walker.options.named
        targets = members & looks.targets if looks else members if seen is None else self._mask(seen)
        if self._walker.links.connect(givens, targets, depth):
            brief = Brief(mode, domain, depth, givens, targets, self._shown if shows else None, seen)
            cell = self._cells[mode, domain, depth] = Cell(brief, self._walker, self._composer, self._varieties[mode])
            return cell
        if not members.any():
            reason = "no entity meets the domain's condition"
        elif shows and not self._shown:
            reason = "no picture may be shown: pictures of people need `questions.faces: true`"
        elif looks and not targets.any():
            reason = f"none of the domain's {members.sum():,} entities has {looks.wanted}"
        elif asks and not targets.any():
            reason = (
                f"none of the domain's {members.sum():,} entities has a flag, logo, cover or painting "
                "with a clear colour that no page states; with `vision`, a model can ask about any picture"
            )
        else:
            reason = f"no chain of that many links leads from {'a picture' if shows else 'a name'} to a target"
        self._starved[mode, domain, depth] = reason
        return None
