"""Where the questions of a mode and a domain may start and end."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....compiler.sections.fields import Mode
from ....compiler.sections.questions import ASKS_ABOUT_PICTURE, SHOWS_PICTURE
from ....compiler.spec import Spec
from ...pictures.gallery import Picture
from ...world.arrays import Array
from ..chain import Sight
from ..looks import Looks
from ..nouns import Nouns
from ..options import Options
from ..sights import showable, sights


@dataclass(frozen=True)
class Brief:
    mode: Mode
    domain: str
    givens: Array
    targets: Array
    """By entity, whether a chain may start from it, and whether it may end there."""
    shown: Mapping[int, Sequence[Picture]] | None
    """By entity, the pictures to start from. None in the modes that show none."""
    sights: Mapping[int, Sequence[Sight]] | None
    """By target, what can be asked about its pictures. None where a name is asked for, or `vision` will ask."""


class Briefing:
    def __init__(self, options: Options, nouns: Nouns, spec: Spec) -> None:
        self._world, self._named, self._nouns, self._faces = options.world, options.named, nouns, spec.questions.faces
        self._looks = Looks(self._world, nouns, spec) if spec.vision else None

    def brief(self, mode: Mode, domain: str, members: Array) -> Brief | str:
        """Or why there can be no such question."""
        shows, asks = mode in SHOWS_PICTURE, mode in ASKS_ABOUT_PICTURE
        looks = self._looks if asks else None
        seen = {e: seen for e, seen in self._sights.items() if members[e]} if asks and not looks else None
        targets = members & looks.targets if looks else members if seen is None else self._mask(seen)
        if not members.any():
            return "no entity meets the domain's condition"
        if shows and not self._shown:
            return "no picture may be shown: pictures of people need `questions.faces: true`"
        if looks and not targets.any():
            return f"none of the domain's {members.sum():,} entities has {looks.wanted}"
        if not targets.any():
            return (
                f"none of the domain's {members.sum():,} entities has a flag, logo, cover or painting "
                "with a clear colour that no page states; with `vision`, a model can ask about any picture"
            )
        return Brief(
            mode, domain, self._pictured if shows else self._named, targets, self._shown if shows else None, seen
        )

    @cached_property
    def _sights(self) -> dict[int, list[Sight]]:
        return sights(self._world)

    @cached_property
    def _shown(self) -> dict[int, list[Picture]]:
        return showable(self._world, self._nouns, self._faces)

    @cached_property
    def _pictured(self) -> Array:
        return self._mask(self._shown)

    def _mask(self, entities: Iterable[int]) -> Array:
        mask = np.zeros(self._world.size, bool)
        mask[list(entities)] = True
        return mask
