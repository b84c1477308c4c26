"""Edits a proven question, and proves it again.

An edit writes the text, clues, query, layers and evidence afresh from the chain. All else stays, the id included.
Layers count from 1, as in `WordedClue.layer`.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random

from ....compiler.spec import Spec
from ...world.sets import common
from ...world.world import World
from ..chain import Chain, Clue, Proposal, Sight, Stated, with_layer
from ..composing import Composer
from ..nouns import Nouns
from ..options import Options
from ..proving import sparql
from ..proving.prover import MOST_LOOKED_UP, Prover
from ..question import Evidence, Question, Rewrite, Source, WordedClue
from .hardening import Hardening
from .reopening import Reopener, attribute_clue, paired


@dataclass(frozen=True, slots=True)
class Attribute:
    """What web pages state of a layer's entity.

    A missing attribute is unknown, never false. So in the query and in the proof it rules out only the entities that
    have another value, and it must be broad enough to fit many that nobody has looked up.
    """

    phrase: str
    """What follows the entity in a sentence, with no full stop: "was founded in the 1920s"."""
    predicate: str
    """Its IRI in graph.nt, without brackets."""
    pattern: str
    """A graph pattern that holds of `?entity`, which stands for the layer's variable. Other variables are its own."""
    relation: str
    value: str
    """As the pages state it."""
    sources: tuple[Source, ...]
    between: tuple[float, float] | None = None
    """The numbers or years that the phrase gives in place of the value."""
    differing: Collection[int] = ()
    """The entities that are shown to have another value. The caller puts their values in graph.nt as well."""


class Editor:
    """Every method wants a question that is proven, over this world."""

    def __init__(self, world: World, spec: Spec) -> None:
        options, nouns = Options(world), Nouns(world)
        self._world, self._prover = world, Prover(world)
        self._reopener, self._composer = Reopener(options, nouns), Composer(world, nouns)
        complete = spec.world.is_complete
        self._hardening = Hardening(options, nouns, spec.spare_clues, complete)

    def reopen(self, question: Question) -> Chain:
        return self._reopener.chain(question)

    def hidden(self, question: Question) -> list[int]:
        """Each layer's entity, the target last. Those that are pictured or described are not among them."""
        return [layer.entity for layer in self.reopen(question)]

    def rivals(self, question: Question, clue: WordedClue) -> list[int] | None:
        """All the entities that only this one of the question's clues rules out of its layer.

        None where no attribute could take its place: it is spare, a type, a link, a picture or part of a description,
        or the other clues leave more entities than a solver would look up.
        """
        chain = self.reopen(question)
        if not (own := _in_chain(question, chain, clue)) or own.kind not in ("named", "range", "described"):
            return None
        layer = chain[clue.layer - 1]
        others = [other for other in layer.clues if other is not own]
        if all(other.kind in ("range", "attribute") for other in others):
            return None
        rivals = sorted(set(common(other.matches for other in others)) - {layer.entity})
        return rivals if len(rivals) < MOST_LOOKED_UP else None

    def with_attribute(
        self, question: Question, layer: int, attribute: Attribute, instead_of: WordedClue | None = None
    ) -> Question | None:
        """With the attribute as a spare clue of the layer, or in the place of one of the layer's necessary clues.

        For that, `attribute.differing` must hold all the clue's `rivals`. None where it does not, or where the new
        clue gives a name away, repeats one, or lets a clue or a layer be skipped.
        """
        world, chain = self._world, self.reopen(question)
        old = chain[layer - 1]
        if any(clue.stated and clue.stated.phrase == attribute.phrase for clue in old.clues + old.spares):
            return None
        name = world.name(old.entity)
        differing = tuple(sorted({world.name(entity) for entity in attribute.differing} - {name}))
        fact = Evidence(layer, name, attribute.relation, attribute.value, None, None, attribute.sources, differing)
        pattern = sparql.attribute_pattern(attribute.pattern, attribute.predicate, sparql.variable(layer, len(chain)))
        clue = attribute_clue(world, Stated(attribute.phrase, pattern, attribute.between, fact))
        if instead_of is None:
            new = old._replace(spares=(*old.spares, clue))
        else:
            rivals = self.rivals(question, instead_of) if instead_of.layer == layer else None
            if rivals is None or not set(rivals) <= set(attribute.differing):
                return None
            dropped = _in_chain(question, chain, instead_of)
            new = old._replace(clues=(*(other for other in old.clues if other is not dropped), clue))
        return self._proven(question, with_layer(chain, layer - 1, new))

    def with_proposal(self, question: Question, proposal: Proposal) -> Question | None:
        """Ending with what a model proposes to ask about the target's picture.

        None where the proposal has no {} for the target, or the text would hold its answer or a hidden name.
        """
        chain = self.reopen(question)
        if "{}" not in proposal.asking or not (edited := self._written(question, chain, proposal)):
            return None
        edited = replace(edited, answer=proposal.answer, aliases=proposal.aliases, attribute=proposal.attribute)
        return replace(edited, mode="image_to_image" if chain[0].clues[0].picture else "text_to_image")

    def harder(self, question: Question, rng: Random) -> Question | None:
        """After one edit, which `rewrites` records. None where no edit can be proven.

        It widens a range, describes a given name, or removes a spare clue that an attribute stands in for.
        """
        for change, chain in self._hardening.edits(self.reopen(question), rng):
            if edited := self._proven(question, chain):
                return replace(edited, rewrites=(*question.rewrites, Rewrite("evolve", change, question.question)))
        return None

    def _proven(self, question: Question, chain: Chain) -> Question | None:
        return self._written(question, chain, self._reopener.sight(question)) if self._prover.proves(chain) else None

    def _written(self, question: Question, chain: Chain, sight: Sight | Proposal | None) -> Question | None:
        if not (new := self._composer.compose(chain, sight, question.mode, question.domain, Random(question.id))):
            return None
        fields = ("question", "asking", "layers", "clues", "sparql", "evidence")
        return replace(question, **{field: getattr(new, field) for field in fields})


def _in_chain(question: Question, chain: Chain, clue: WordedClue) -> Clue | None:
    """The same clue in the chain, if it is a necessary one of a layer."""
    needed = chain[clue.layer - 1].clues
    return next(
        (own for worded, _, own in paired(question, chain) if worded == clue and any(own is c for c in needed)), None
    )
