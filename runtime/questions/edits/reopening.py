"""Reads a written question back into its chain."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ....compiler.errors import UnibrowseError
from ...messages import picture_name
from ...pictures.gallery import Picture
from ...world.sets import LazySet, common
from ...world.world import World
from ..chain import Chain, Clue, Layer, Noun, Proposal, Sight, Stated, all_layers
from ..nouns import Nouns
from ..options import Options
from ..question import Evidence, Question, WordedClue
from ..ranges import range_clue


def attribute_clue(world: World, stated: Stated) -> Clue:
    differing = {entity for name in stated.evidence.differing for entity in world.named(name)}
    return Clue("attribute", -1, LazySet(range(world.size), lambda entity: entity not in differing), stated=stated)


def paired(question: Question, chain: Chain) -> Iterator[tuple[WordedClue, Layer, Clue]]:
    """Each clue but the types: as it is written, the layer or description that it is in, and as it is proven."""
    told = (worded for worded in question.clues if worded.kind != "type")
    proven = ((part, clue) for part in all_layers(chain) for clue in part.clues + part.spares)
    return ((worded, *own) for worded, own in zip(told, proven, strict=True))


class Reopener:
    def __init__(self, options: Options, nouns: Nouns) -> None:
        self._world, self._options, self._nouns = options.world, options, nouns

    def chain(self, question: Question) -> Chain:
        try:
            return self._chain(question)
        except (StopIteration, LookupError, ValueError):
            raise UnibrowseError(
                f"the clues and evidence of question {question.id} prove nothing in this world: "
                "an operator of your own must leave them as they are, or empty `sparql` too"
            ) from None

    def _chain(self, question: Question) -> Chain:
        facts = iter(item for item in question.evidence if not item.picture)
        shown = next((self._picture(item) for item in question.pictured), None)
        chain: list[Layer] = []
        for _, in_layer in groupby(question.clues, lambda clue: clue.layer):
            parts: dict[str | None, Layer] = {}
            for about, group in groupby(in_layer, lambda clue: clue.about):
                worded = list(group)
                told = [clue for clue in worded if clue.kind != "type"]
                before = chain[-1].entity if chain else shown
                clues = [self._clue(clue, next(facts), before, parts.get(clue.described)) for clue in told]
                # All the clues that describe a spare one's name are spare, but their own entity needs them.
                needed = sum(not clue.spare for clue in told) or len(told)
                parts[about] = layer = self._layer(clues[:needed], clues[needed:], worded[-1])
            chain.append(layer)
        return tuple(chain)

    def sight(self, question: Question) -> Sight | Proposal | None:
        if not question.attribute:
            return None
        seen = question.evidence[-1]
        if not question.asking:
            return Sight(self._picture(seen), question.attribute, question.answer)
        asked = question.asking, question.answer, question.aliases, question.attribute
        return Proposal(*asked, seen.relation, picture_name(str(seen.picture)), seen.credit, seen.sources)

    def _picture(self, item: Evidence) -> Picture:
        own = (picture for entity in self._world.named(item.subject) for picture in self._world.gallery.of(entity))
        return next(p for p in own if (p.kind, p.file.name) == (item.relation, picture_name(str(item.picture))))

    def _clue(self, clue: WordedClue, fact: Evidence, before: int | Picture | None, described: Layer | None) -> Clue:
        world, options = self._world, self._options
        if clue.kind == "attribute":
            phrase = clue.text[len(clue.about) + 1 :].removesuffix(".")
            return attribute_clue(world, Stated(phrase, clue.sparql, clue.between, fact))
        relation = self._relation(clue)
        step = 2 * relation + (clue.role == "subject" and not world.relations[relation].symmetric)
        if clue.between:
            return range_clue(world, relation, *clue.between)
        if clue.given:
            found = options.name_clue(world.named(clue.given)[0], step)
        elif described:
            link = options.link_clue(described.entity, step)
            found = link and link._replace(kind="described", description=described)
        elif isinstance(before, Picture):
            found = options.picture_clue(before, step)
        else:
            found = None if before is None else options.link_clue(before, step)
        if not found:
            raise LookupError(clue.text)
        return found

    def _relation(self, clue: WordedClue) -> int:
        relations = enumerate(self._world.relations)
        return next(n for n, it in relations if it.name == clue.relation and f"<{it.iri}>" in clue.sparql)

    def _layer(self, clues: Sequence[Clue], spares: Sequence[Clue], last: WordedClue) -> Layer:
        [entity] = common(clue.matches for clue in clues)
        layer = Layer(entity, self._anchored(clues, entity), None, self._anchored(spares, entity))
        return layer._replace(noun=self._noun(layer, last))

    def _anchored(self, clues: Iterable[Clue], entity: int) -> tuple[Clue, ...]:
        """Each from the namesake of which it is true."""
        world = self._world

        def anchor(clue: Clue) -> int:
            return next(one for one in world.namesakes(clue.anchor) if entity in world.neighbours(one, clue.step))

        return tuple(clue._replace(anchor=anchor(clue)) if clue.kind == "named" else clue for clue in clues)

    def _noun(self, layer: Layer, last: WordedClue) -> Noun | None:
        own = tuple(clue for clue in layer.clues if not clue.stated)
        # The clue that implied the noun may since have given way to an attribute.
        for clues in (own, tuple(self._options.sides(layer.entity)), ()):
            for noun in self._nouns.for_layer(layer._replace(clues=clues)):
                type_ = self._world.name(noun.type) if noun.type >= 0 else None
                if noun.word == last.about[:-2] and type_ == (last.given if last.kind == "type" else None):
                    return noun
        return None
