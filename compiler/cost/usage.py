"""The calls that each step of a spec is expected to make, before anything is known of its models.

The low end has every question accepted and every episode at its shortest. The high end is pessimistic, not a
guarantee: `budget` is the guarantee.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from ..load import LoadedSpec
from ..planning.quotas import quotas
from ..sections.agent import Limits
from ..sections.marks import CHECKPOINTS, SCRIPTED
from ..sections.questions import ASKS_ABOUT_PICTURE, SHOWS_PICTURE
from ..sections.verify import SCREENED_AT_ONCE
from ..sections.web import Browses
from .amounts import Amounts, share_of
from .spans import Span

_TOKENS_PER_CHARACTER = Span(1 / 5, 1 / 4, 1 / 3)
_PICTURE = Span(80, 500, 1500)
_CASE = Span(20, 300, 900)
_REPLY = Span(5, 350, 2000)
"""Tokens. The high end allows for reasoning."""
_TOOL_SCHEMAS = Span(100, 600, 800)
_TURNS = Span(1, 12, 1000)
_JUDGED = Span(0, 0.3, 1)
_BENCHMARK = Span(1, 600, 2500)
"""Questions in a file, which the compiler does not read."""
_ATLAS_ENTITIES = 2200
_WITH_RIVALS = Span(1, 2, 10)
"""The entities that are looked up, for each that a Wikidata import lets a question hide."""
_KINDS_OF_PICTURE = Span(1, 1, 3)
_TRIES = {
    "explore": Span(1, 1.4, 3),
    "vision": Span(1, 1.5, 3),
    "screen": Span(1, 4, 15),
    "verify": Span(1, 1.3, 2.5),
    "wording": Span(1, 1.1, 1.5),
}
"""Questions that go into a step for each that it keeps."""


@dataclass(frozen=True)
class Use:
    """A step's calls to one model, or to one of the web's services."""

    step: str
    name: str
    is_model: bool
    calls: Span
    tokens_in: Span = field(default_factory=Span)
    tokens_out: Span = field(default_factory=Span)

    def __mul__(self, times: Span | float) -> Self:
        scaled = {name: getattr(self, name) * times for name in ("calls", "tokens_in", "tokens_out")}
        return replace(self, **scaled)


class Usage:
    def __init__(self, source: LoadedSpec, amounts: Amounts) -> None:
        self._spec, self._prompts = source.spec, source.prompts
        self.questions, self._tried = amounts.questions, amounts.tried

    def __iter__(self) -> Iterator[Use]:
        spec = self._spec
        if spec.world.wikidata:
            low, high = spec.world.wikidata.requests(any(mode != "text" for mode in self._modes))
            yield Use("world", "wikidata", False, Span(low, (low + high) / 2, high))
        yield from self._question_steps()
        yield from self._agent_steps()

    @property
    def _modes(self) -> dict[str, float]:
        count = self._spec.questions.count
        shares = self._spec.questions.mix
        return {mode: number / count for mode, number in quotas(shares, count).items()}

    def _question_steps(self) -> Iterator[Use]:
        spec = self._spec
        if spec.questions.file:
            if verify := spec.verify:  # Rows are not screened, and any may have a picture.
                checks = Span(0, 0, verify.without_picture + verify.picture_alone) + verify.closed_book
                tries = Span.of(1) if spec.questions.takes_every_row else _TRIES["screen"]
                yield self._asks("verify", verify.model, "verify_closed_book") * (self.questions * tries * checks)
            return
        for mode, share in self._modes.items():
            explored = spec.explore.share if spec.explore and mode == "text" else 0
            if explored:
                yield from (use * (self.questions * share * explored) for use in self._explored())
            if share and explored < 1:
                yield from (use * (self.questions * share * (1 - explored)) for use in self._proven(mode))

    def _proven(self, mode: str) -> Iterator[Use]:
        """For one accepted question, from the last step back to the first."""
        spec, entering = self._spec, Span.of(1)
        versions = Span(1, 1.1, 2) if spec.evolve else Span.of(1)
        if spec.wording:
            entering *= _TRIES["wording"]
            for prompt in ("wording", "wording_check"):
                yield self._asks("wording", spec.wording.model, prompt) * (entering * versions)
        shows, is_proposed = mode in SHOWS_PICTURE, bool(spec.vision) and mode in ASKS_ABOUT_PICTURE
        if verify := spec.verify:
            entering *= _TRIES["verify"] if shows or is_proposed or spec.enrich else 1
            # Closed book comes here only for what `screen` could not settle.
            alone = Span(0, 0.5 if spec.enrich or is_proposed else 0.05, 1) * verify.closed_book
            pictured = Span(verify.without_picture, 1.1, 1.5) * (verify.without_picture + verify.picture_alone > 0)
            checks = alone + (pictured + Span(0, 0.5, 1) * verify.picture_alone) * shows
            asks = self._asks("verify", verify.model, "verify_closed_book", _CASE + _PICTURE * shows)
            yield asks * (entering * versions * checks)
        if enrich := spec.enrich:
            depths = spec.questions.depth
            # Questions share entities, and one that no page is found for costs no model call.
            entities = entering * Span(0, 0.4 * (min(depths) + max(depths)), max(depths) + enrich.max_rivals)
            entities = self._within_the_world(entities, _WITH_RIVALS if spec.world.wikidata else 1)
            pages = _TOKENS_PER_CHARACTER * enrich.page_chars * Span(0.1, 0.8 * enrich.sources, enrich.sources)
            yield self._asks("enrich", enrich.model, "enrich", pages, _REPLY * 3) * entities
            yield from self._web("enrich", enrich, entities, entities * Span(0, enrich.sources, 2 * enrich.sources))
        if spec.vision and is_proposed:
            entering *= _TRIES["vision"]
            pictures = _PICTURE * Span(0.5, 1.5, spec.web.pictures)
            targets = self._within_the_world(entering * Span(0, 1, 1), _KINDS_OF_PICTURE * (1 / self._modes[mode]))
            yield self._asks("vision", spec.vision.model, "vision", _CASE + pictures) * (targets * 3)
            yield from self._web("vision", spec.vision, targets * Span(0, 1, 3), targets * Span(0, 4, 15))
        elif verify and verify.closed_book:
            drafts = entering * _TRIES["screen"]
            case = (_CASE * 0.3 + _PICTURE * shows) * SCREENED_AT_ONCE
            asks = self._asks("screen", verify.model, "verify_screen", case, _REPLY * (SCREENED_AT_ONCE / 2))
            yield asks * (drafts * (1 / SCREENED_AT_ONCE) + Span(0, 0, 0.25))
            yield self._asks("screen", spec.judge.model if spec.judge else verify.model, "judge") * (
                drafts * Span(0, 0.03, 0.1)
            )

    def _within_the_world(self, entities: Span, times: Span | float) -> Span:
        """One question's part of the entities, of which each is paid for once. A world in files is not counted."""
        world = self._spec.world
        if not (size := world.wikidata.entities if world.wikidata else _ATLAS_ENTITIES if world.builtin else 0):
            return entities
        return entities.at_most(Span(*(size / max(1, questions) for questions in self.questions.points)) * times)

    def _explored(self) -> Iterator[Use]:
        spec, entering = self._spec, Span.of(1)
        assert spec.explore
        rounds = Span(1, 0.8 * spec.evolve.rounds, spec.evolve.rounds) if spec.evolve else Span()
        evidence = _CASE * 3
        if verify := spec.verify:
            entering *= _TRIES["verify"]
            checks = (verify.closed_book + verify.from_evidence) * Span(0.5, 1.1, 1.5)
            yield self._asks("verify", verify.model, "verify_evidence", evidence) * (
                entering * checks * (rounds + Span(0, 1, 1)).at_least(1)
            )
        if spec.evolve:
            checks = Span.of(1) if verify and verify.from_evidence else Span(1, 2, 3)
            yield self._asks("evolve", spec.evolve.model or spec.explore.model, "evolve", evidence) * (
                entering * rounds * checks
            )
        limits = Limits(max_turns=spec.explore.max_turns + 1, max_context=spec.explore.max_context)
        yield from self._episodes(
            "explore", spec.explore.model, spec.explore, limits, entering * _TRIES["explore"], "explore"
        )

    def _agent_steps(self) -> Iterator[Use]:
        spec = self._spec
        tried = self._tried["rollouts"]
        if teacher := spec.cold_start:
            episodes = self._tried["cold_start"] * Span(1, min(teacher.tries, 1.5), teacher.tries)
            yield from self._judged_episodes("cold_start", teacher.agent, teacher, teacher, episodes)
        if student := spec.rollouts:
            yield from self._judged_episodes("rollouts", student.agent, student, student, tried * student.per_question)
            if spec.verify and spec.verify.second_answers:
                wrong = tried * student.per_question * Span(0, 0.15, 1)
                yield self._asks("rollouts", spec.verify.model, "verify_second_answer", _CASE * 6) * wrong
        if spec.train and (grpo := spec.train.grpo):
            selected = Span.of(spec.select.count) if spec.select and spec.select.count else tried * Span(0, 0.4, 1)
            for stage in grpo.stages:
                questions = (
                    Span.of(stage.steps * grpo.batch_size) if stage.steps else selected.at_least(grpo.batch_size)
                )
                yield from self._judged_episodes("grpo", "grpo", grpo, stage, questions * grpo.group_size)
        if exam := spec.eval:
            asked = share_of(self.questions, getattr(spec.split, exam.split))
            asked = asked.at_most(exam.limit) if exam.limit else asked
            for benchmark in spec.benchmarks.values():
                asked += (
                    _BENCHMARK
                    if benchmark.limit is None
                    else Span(1, benchmark.limit, benchmark.limit).at_most(benchmark.limit)
                )
            trained = ["base", *(name for name in ("sft", "grpo") if getattr(spec.train, name, None))]
            for agent in exam.agents or trained:
                yield from self._judged_episodes("eval", agent, exam, exam, asked * exam.runs)
            for agent in exam.without_tools:
                yield from self._judged_episodes(
                    "eval", agent, Browses(web="local"), Limits(max_turns=2), asked * exam.runs
                )

    def _judged_episodes(self, step: str, agent: str, section: Browses, limits: Limits, count: Span) -> Iterator[Use]:
        if agent != SCRIPTED:
            yield from self._episodes(step, agent, section, limits, count, "system")
        if self._spec.judge:
            yield self._asks(step, self._spec.judge.model, "judge") * (count * _JUDGED)

    def _episodes(
        self, step: str, agent: str, section: Browses, limits: Limits, count: Span, prompt: str
    ) -> Iterator[Use]:
        web = self._spec.web
        opening = self._tokens_of(prompt) + _TOOL_SCHEMAS + _CASE
        growth = _REPLY * Span(1, 0.6, 0.5) + _TOKENS_PER_CHARACTER * web.page_chars * Span(0, 0.6, 1)
        turns = _TURNS.at_most(limits.max_turns)
        calls = turns + -1
        if agent not in CHECKPOINTS:
            # Each turn sends all the turns before it again.
            context = (opening + growth * calls * 0.5).at_most(limits.max_context)
            yield Use(step, agent, True, turns, context * turns, _REPLY * Span(1, 0.6, 0.5) * turns) * count
        # Episodes of one question ask much the same of the web, and that is paid for once.
        searches, pages = count * calls * Span(0, 0.6, 2), count * calls * Span(0, 0.5, 2)
        yield from self._web(step, section, searches, pages)
        if web.live and (summary := web.live.summary) and section.web_in(web) != "local":
            page = _TOKENS_PER_CHARACTER * summary.page_chars * Span(0, 0.3, 1)
            yield self._asks(step, summary.model, "web_summary", page) * (pages * Span(0, 0.8, 0.5))

    def _web(self, step: str, section: Browses, searches: Span, pages: Span) -> Iterator[Use]:
        if (live := self._spec.web.live) and section.web_in(self._spec.web) == "live":
            yield Use(step, live.search, False, searches)
            yield Use(step, "jina" if live.browse == "jina" else "sites", False, pages)

    def _asks(self, step: str, model: str, prompt: str, case: Span = _CASE, reply: Span = _REPLY) -> Use:
        return Use(step, model, True, Span.of(1), self._tokens_of(prompt) + case, reply)

    def _tokens_of(self, prompt: str) -> Span:
        return _TOKENS_PER_CHARACTER * len(self._prompts[prompt])
