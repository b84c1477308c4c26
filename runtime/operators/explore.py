"""Has a model browse from a seed and write a question, and checks its evidence against the pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import orjson

from ..agent.endpoint_policy import EndpointPolicy
from ..agent.episode import Episode
from ..agent.loop import play
from ..agent.policy import ContextFull, Outage, Task
from ..calling.asking import in_json
from ..calling.streaks import Failure, Weight
from ..exploring.draft import MOST_FACTS, Draft, Fault, faults_of, written
from ..exploring.examples import example_questions
from ..exploring.text_tools import TextTools
from ..job import Job
from ..messages import Message, said_in, text_of
from ..questions.question import Question
from ..web.web import Page
from .operator import Context, Reject

_EXAMPLES_SHOWN = 3
_UNREAD = "the reply to explore cannot be read"
_NO_PAGE = "it reached no page"
_CUT_OFF = "a reply was cut off"
_OUT_OF_TURNS = "it ran out of turns"
_OUT_OF_CONTEXT = "it ran out of context"
_OUTAGE = "it met an outage"
_ENDINGS = {"cut_off": _CUT_OFF, "context_limit": _OUT_OF_CONTEXT, "outage": _OUTAGE}
_ADVICE = {
    _UNREAD: "it must end with the JSON that the prompt asks for",
    _NO_PAGE: "see that its server has tool calls switched on, and that searches find something",
    _CUT_OFF: "raise its max_tokens",
    _OUT_OF_TURNS: "it went on calling tools when it was told to write",
}
"""For the failures that a working model hardly ever has."""

read_draft = in_json(Draft, Draft.is_filled)


@dataclass(frozen=True)
class Exploration:
    seed: Question
    sample: int
    episode: Episode


class Explore:
    def __init__(self, job: Job) -> None:
        assert job.spec.explore
        self._job, self._spec = job, job.spec.explore
        self._web_kind = self._spec.web_in(job.spec.web)
        self._endpoint = job.services.models[self._spec.model]
        self._tools = TextTools(job.webs.toolbox(self._web_kind))
        self._examples = example_questions(job.plan.source, job.notes)
        self._streaks = job.services.streaks

    async def process(self, question: Question, context: Context) -> Question | Reject:
        if question.is_proven:
            return question
        context.has_called = True
        attempt = self._streaks.start(self._spec.model, "explore")
        exploration = await self.explore(question, context)
        found = await self.outcome(exploration)
        if isinstance(found, Question):
            self._streaks.passed(attempt)
            return found
        self._streaks.failed(attempt, self._failure(found[0], exploration))
        return Reject(found[0].reason)

    async def explore(self, seed: Question, context: Context) -> Exploration:
        rng, job = context.random(), self._job
        sample = rng.getrandbits(48)  # So that a seed which comes again is explored afresh.
        shown = sorted(rng.sample(range(len(self._examples)), min(_EXAMPLES_SHOWN, len(self._examples))))
        examples = [self._examples[place] for place in shown]
        case = {"examples": examples, "language": job.spec.language, "most_turns": self._spec.max_turns, **seed.extra}
        task = Task(seed.id, orjson.dumps(case).decode(), instructions=job.plan.source.prompts["explore"])
        episode = await play(task, sample, EndpointPolicy(self._spec.model, self._endpoint), self._tools, self._spec)
        return Exploration(seed, sample, episode)

    async def outcome(self, exploration: Exploration) -> Question | list[Fault]:
        """Browsing is the costly part, so a model that has browsed gets one more reply to mend its draft."""
        episode = exploration.episode
        if episode.ended in _ENDINGS:
            return [Fault(_ENDINGS[episode.ended], episode.outage or "")]
        if not any(step.evidence for step in episode.steps):
            return [Fault(_NO_PAGE)]
        try:
            if isinstance(found := await self._checked(exploration), Question):
                return found
            faults = orjson.dumps(list(map(str, found))).decode()
            messages = episode.messages
            messages.append({"role": "user", "content": f"{self._job.plan.source.prompts['explore_mend']}\n\n{faults}"})
            reply = await self._endpoint.chat(messages, tools=self._tools.schemas, sample=exploration.sample)
            messages.append(reply.message)
            return [Fault(_CUT_OFF)] if reply.cut_off else await self._checked(exploration)
        except ContextFull:
            return [Fault(_OUT_OF_CONTEXT)]
        except Outage as outage:
            return [Fault(_OUTAGE, str(outage))]

    async def _checked(self, exploration: Exploration) -> Question | list[Fault]:
        last = exploration.episode.messages[-1]
        if last["role"] == "tool" or last.get("tool_calls"):
            return [Fault(_OUT_OF_TURNS)]
        if (draft := read_draft(said_in(last))) is None:
            return [Fault(_UNREAD)]
        seen = {address for step in exploration.episode.steps for address in step.evidence}
        pages: dict[str, Page] = {}
        for address in dict.fromkeys(fact.address for fact in draft.evidence[:MOST_FACTS]):
            if address in seen and (page := await self._job.webs.web(self._web_kind).page(address)):
                pages[address] = page
        return faults_of(draft, pages, self._job.world) or written(exploration.seed, draft, pages)

    def _failure(self, fault: Fault, exploration: Exploration) -> Failure:
        messages, advice = exploration.episode.messages, _ADVICE.get(fault.reason)
        cause = f"explorations in a row that failed. In the last, {str(fault)[:400]}{f': {advice}' if advice else ''}"
        weight, reply = (Weight.FAULT, text_of(messages[-1])) if advice else (Weight.MISTAKE, "")
        # Nothing is wrong with the replies before an outage or a limit.
        spoilt = () if fault.reason in (_OUTAGE, _OUT_OF_CONTEXT) else messages
        return Failure(exploration.sample, weight, cause, reply, partial(self._forget, spoilt, exploration.sample))

    def _forget(self, messages: Sequence[Message], sample: int) -> None:
        for place, message in enumerate(messages):
            if message["role"] == "assistant":
                self._endpoint.forget(messages[:place], sample, self._tools.schemas)
