"""Shows that attribute clues give no entity away: real rivals fit them too, so every other clue is still needed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain as joined
from itertools import islice

from ..questions.chain import Chain, Clue, Layer, Stated
from ..questions.proving.prover import WITNESSES_TRIED, Prover
from ..world.world import World
from .attributes import Attribute
from .clues import fits

Known = Mapping[int, Sequence[Attribute]]


class _Sharing:
    """The entities that are known to fit a clue. It notes each unknown one that the prover asks about."""

    def __init__(self, world: World, layer: Layer, clue: Stated, known: Known, asked: list[int]) -> None:
        self._world, self._layer, self._clue, self._known, self._asked = world, layer, clue, known, asked

    def __len__(self) -> int:
        """So large that the prover asks only about entities that fit everything else."""
        return self._world.size

    def __iter__(self) -> Iterator[int]:
        """With nothing else to go by, the prover is offered entities of the same sort."""
        world = self._world
        steps = (world.reverse[clue.step] for clue in self._layer.clues if clue.kind not in ("range", "attribute"))
        alike = islice(world.holder_set(next(steps)), WITNESSES_TRIED)
        return filter(self.__contains__, joined(self._known, alike))

    def __contains__(self, entity: object) -> bool:
        assert isinstance(entity, int)
        if entity not in self._known:
            self._asked.append(entity)
        return fits(self._known.get(entity, ()), self._clue)


def wanting(world: World, chain: Chain, known: Known) -> list[int] | None:
    """None where the known attributes prove that there is no shortcut. Else the entities whose own might."""
    asked: list[int] = []

    def shown(layer: Layer, clues: tuple[Clue, ...]) -> tuple[Clue, ...]:
        return tuple(
            clue._replace(matches=_Sharing(world, layer, clue.stated, known, asked)) if clue.stated else clue
            for clue in clues
        )

    layers = (layer._replace(clues=shown(layer, layer.clues), spares=shown(layer, layer.spares)) for layer in chain)
    # The proof ends at the first clue that has no witness, so the last that it asked about are that clue's.
    return None if Prover(world).has_no_shortcut(tuple(layers)) else asked[::-1]
