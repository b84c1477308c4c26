"""Gives each layer of a proven question a clue from the web, where one is sound."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...compiler.sections.marks import SCRIPTED
from ...compiler.spec import Spec
from ..enrichment.attributes import Attribute
from ..enrichment.clues import as_clue, blurrings, is_outside
from ..enrichment.lookups import Lookups
from ..enrichment.quotes import words
from ..enrichment.witnesses import wanting
from ..job import Job
from ..questions.edits.editing import Editor
from ..questions.leaks import Stems
from ..questions.question import Question, Rewrite
from .operator import Context

CHECK = "attributes_supported"
SCOPE = ", with attributes from the web"


class Enrich:
    def __init__(self, job: Job) -> None:
        assert job.spec.enrich
        self._world, self._enricher, self._max_rivals = job.world, job.enricher, job.spec.enrich.max_rivals
        self._editor, self._stems = Editor(job.world, job.spec), Stems(job.world)
        self._may_narrow = _agents_can_read_sources(job.spec)

    async def process(self, question: Question, context: Context) -> Question:
        if not question.is_proven:
            return question
        lookups = self._lookups(question, context)
        for layer in range(question.depth, 0, -1):
            attributes = await self._usable(question, layer, lookups, context)
            clues = (as_clue(one, bounds) for one in attributes for bounds in blurrings(one.value)[:1])
            spared = (self._editor.with_attribute(question, layer, clue) for clue in clues)
            if with_spare := await self._first_sound(spared, lookups):
                question = _marked(await self._swapped(question, layer, attributes, lookups) or with_spare)
        return question

    async def swap_in(self, question: Question, context: Context) -> Question | None:
        """With one more attribute in the place of a necessary clue. None where no such swap is shown to be sound."""
        if not (question.is_proven and self._may_narrow):
            return None
        lookups = self._lookups(question, context)
        for layer in range(1, question.depth + 1):
            attributes = await self._usable(question, layer, lookups, context)
            if swapped := await self._swapped(question, layer, attributes, lookups):
                rewrite = Rewrite("evolve", "swapped in an attribute", question.question)
                return replace(_marked(swapped), rewrites=(*question.rewrites, rewrite))
        return None

    async def stands(self, question: Question, context: Context) -> bool:
        """Whether, after an edit, rivals that share its attributes still show every clue to be needed."""
        if not any(clue.kind == "attribute" for clue in question.clues):
            return True
        return await self._first_sound([question], self._lookups(question, context)) is not None

    def _lookups(self, question: Question, context: Context) -> Lookups:
        # Whichever question paid for an entity, each that uses it is on record as having cost a call.
        context.has_called = True
        return Lookups(self._enricher, question.id, self._max_rivals)

    async def _usable(self, question: Question, layer: int, lookups: Lookups, context: Context) -> list[Attribute]:
        """The attributes of a layer's entity that hint at none of the question's names."""
        pictured = (item.subject for item in question.evidence if item.picture)
        names = (*pictured, *(name for names in question.layers for name in names))
        stems = tuple(stem for name in names for entity in self._world.named(name) for stem in self._stems.of(entity))
        found = await lookups.of_hidden(self._editor.hidden(question)[layer - 1])
        attributes = [one for one in found if not any(word.startswith(stems) for word in words(one.value.text))]
        context.random().shuffle(attributes)
        return sorted(attributes, key=lambda attribute: attribute.value.kind == "text")  # A range fits more rivals.

    async def _swapped(
        self, question: Question, layer: int, attributes: Sequence[Attribute], lookups: Lookups
    ) -> Question | None:
        # Two names may mean one thing, or one place may lie in the other, so text never shows a rival to differ.
        telling = [one for one in attributes if self._may_narrow and one.is_single and one.value.kind != "text"]
        needed = [clue for clue in question.clues if clue.layer == layer and not clue.spare]
        telling = [one for one in telling if not any(one.is_in(clue.sparql) for clue in needed)]
        for clue in needed if telling else ():
            if not (rivals := self._editor.rivals(question, clue)) or not lookups.can_afford(rivals):
                continue
            ranges = [(one, bounds) for one in telling for bounds in blurrings(one.value) if bounds]
            for rival in rivals:
                theirs = (
                    {one.iri: one.value for one in await lookups.of_rival(rival) if one.is_single} if ranges else {}
                )
                ranges = [(one, b) for one, b in ranges if one.iri in theirs and is_outside(theirs[one.iri], b)]
            edits = (
                self._editor.with_attribute(_without(question, layer, one), layer, as_clue(one, bounds, rivals), clue)
                for one, bounds in ranges
            )
            if swapped := await self._first_sound(edits, lookups):
                return swapped
        return None

    async def _first_sound(self, edits: Iterable[Question | None], lookups: Lookups) -> Question | None:
        """Rivals are enriched one by one, until they show of some edit that it lets no clue be skipped."""
        pending = [(edit, self._editor.reopen(edit)) for edit in edits if edit]
        while True:
            wanted: list[int] = []
            for edit, chain in pending:
                if (entities := wanting(self._world, chain, lookups.known)) is None:
                    return edit
                wanted += entities
            if not (wanted and lookups.can_afford(wanted[:1])):
                return None
            await lookups.of_rival(wanted[0])


def _without(question: Question, layer: int, attribute: Attribute) -> Question:
    """Less the spare clue that this attribute may be already. Its text and query are left for the editor to write."""
    clues = tuple(clue for clue in question.clues if not (clue.layer == layer and attribute.is_in(clue.sparql)))
    evidence = tuple(
        item
        for item in question.evidence
        if (item.layer, item.relation, item.sources) != (layer, attribute.name, attribute.sources)
    )
    return replace(question, clues=clues, evidence=evidence)


def _marked(question: Question) -> Question:
    if CHECK in question.checks:
        return question
    return replace(question, checks=question.checks | {CHECK: True}, scope=question.scope + SCOPE)


def _agents_can_read_sources(spec: Spec) -> bool:
    """If not, a question that needs an attribute could not be solved. The scripted solver reads no prose."""
    sections = spec.browsing().values()
    is_local = {section.web_in(spec.web) == "local" for section in sections}
    agents = (agent for s in sections for agent in (getattr(s, "agent", None), *(getattr(s, "agents", None) or ())))
    return len(is_local) == 1 and SCRIPTED not in agents
