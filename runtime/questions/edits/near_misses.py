"""For each clue, what is true of a real rival in its place. A wording that lets such a rival in has a second answer."""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import inf

from ...world.draft import unpack_date
from ...world.sets import common
from ...world.world import World
from ..chain import Clue, Layer
from ..composing import spell_value
from ..grammar import LETTERS, Statement, sentence
from ..leaks import gives_away
from ..nouns import Nouns
from ..options import Options
from ..proving.prover import WITNESSES_TRIED, Witnesses, without
from ..question import Question, WordedClue
from .reopening import Reopener, paired

_FACTS_OF_A_KIND = 2


class NearMisses:
    def __init__(self, world: World) -> None:
        self._world = world
        self._options = Options(world)
        self._reopener = Reopener(self._options, Nouns(world))

    def of(self, question: Question) -> list[tuple[WordedClue, list[str]]]:
        """Each clue but the types, with sentences that give no hidden name. A spare clue has no rival, and so none."""
        chain = self._reopener.chain(question)
        clues, witnesses = list(paired(question, chain)), Witnesses(self._world, chain)
        hidden = {clue.anchor: LETTERS[0] for _, _, clue in clues if clue.picture}
        hidden |= {part.entity: worded.about for worded, part, _ in clues}
        found = []
        for worded, part, clue in clues:
            is_described = part is not chain[worded.layer - 1]
            rivals = self._of_description(part, clue) if is_described else witnesses.rivals(worded.layer - 1, clue)
            tried = () if worded.spare else [rival for rival in islice(rivals, WITNESSES_TRIED) if rival not in hidden]
            nearest = min(tried, key=lambda rival: self._distance(rival, clue), default=None)
            facts = () if nearest is None else self._facts(nearest, clue, worded, hidden)
            found.append((worded, [fact for fact in facts if not gives_away(fact, question, self._world)]))
        return found

    def _of_description(self, description: Layer, clue: Clue) -> Iterator[int]:
        kept, kind = without(self._world, description, clue)
        return common(kept + kind)

    def _distance(self, rival: int, clue: Clue) -> float:
        """The nearest is just out of the range, or is tied to the same entity in another way."""
        if clue.kind == "range":
            values = self._world.values(rival).get(clue.step // 2, ())
            figures = (self._figure(value, clue) for value in values)
            return min((abs(figure - bound) for figure in figures for bound in clue.bounds), default=inf)
        return not self._ties(rival, clue.anchor)

    def _figure(self, value: float, clue: Clue) -> float:
        return unpack_date(value)[0] if self._world.relations[clue.step // 2].kind == "date" else value

    def _ties(self, rival: int, anchor: int) -> list[int]:
        steps = (step for step, _ in self._world.links(rival) if self._options.usable[step])
        return [step for step in steps if anchor in self._world.neighbours(rival, step)]

    def _facts(self, rival: int, clue: Clue, worded: WordedClue, hidden: Mapping[int, str]) -> Iterator[str]:
        world, about = self._world, worded.about
        if clue.stated:
            yield sentence(f"{about} has another {worded.relation}")
        elif clue.kind == "range":
            relation = world.relations[clue.step // 2]
            for value in world.values(rival).get(clue.step // 2, ())[:_FACTS_OF_A_KIND]:
                spelt = spell_value(value, relation.kind == "date")
                yield sentence(f"the {relation.name} of {about} is {spelt} {relation.unit or ''}".strip())
        else:
            back = world.reverse[clue.step]
            links = [(back, other) for other in world.reached(rival, back)[:_FACTS_OF_A_KIND].tolist()]
            for step, other in (
                links + [(step, clue.anchor) for step in self._ties(rival, clue.anchor)][:_FACTS_OF_A_KIND]
            ):
                if (name := hidden.get(other) or world.name(other)) and name != about:
                    subject, object_ = (name, about) if step % 2 else (about, name)
                    yield sentence(str(Statement(subject, world.relations[step // 2].phrase, object_)))
