"""The eval step: each agent on the held-out questions and on the benchmarks."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import orjson

from ...compiler.checks.evaluation import COMMONEST_ANSWER, WITHOUT_TOOLS, checkpoints_of
from ...compiler.errors import UnibrowseError
from ...compiler.sections.evaluation import EvalSpec
from ...compiler.sections.marks import SCRIPTED
from ..agent.judging import judge
from ..agent.loop import play
from ..agent.policy import Task
from ..job import Job
from ..messages import IMAGES_FOLDER, pictures_of
from ..operators.attempts import trajectory
from ..questions.question import Question
from ..spool import Spool
from ..tasks import for_each
from .benchmarks import read_benchmarks
from .controls import CommonestAnswer, play_without_tools
from .exams import Exam, benchmark_exam, held_out_exam
from .scores import Outcome, scores

_TEMPERATURE_OF_RUNS = 0.6
_WITHOUT_TEXT = ("question_id", "sample", "agent", "step", "correct", "ended", "tokens")


async def evaluate(job: Job, spec: EvalSpec, questions: Sequence[Question]) -> dict[str, Any]:
    """Writes eval.json and eval_trajectories.jsonl, and gives each agent's accuracy. `questions` are of all splits."""
    held_out = held_out_exam([question for question in questions if question.split == spec.split][: spec.limit])
    benchmarks = _benchmark_exams(job, spec)
    if not (held_out.questions or benchmarks):
        job.notes.append(f"eval had nothing to ask: no question fell in the {spec.split} split")
    entrants = [(agent, True) for agent in spec.agents or checkpoints_of(job.spec)]
    results: dict[str, dict[str, Any]] = {}
    spool = job.spool()
    for agent, has_tools in dict.fromkeys(entrants + [(agent, False) for agent in spec.without_tools]):
        sitting = _Sitting(job, spec, agent, has_tools, spool)
        result = results[sitting.name] = await sitting.sit(held_out) | {"split": spec.split, "runs": spec.runs}
        if benchmarks and agent != SCRIPTED:
            result["benchmarks"] = {exam.benchmark: await sitting.sit(exam) for exam in benchmarks}
    job.output.write("eval_trajectories.jsonl", spool.lines())
    if spec.commonest_answer:
        guess = CommonestAnswer(held_out.questions)
        asked = zip(held_out.questions, held_out.facets, strict=True)
        outcomes = [Outcome(question.id, facets, guess.is_right(question)) for question, facets in asked]
        results[COMMONEST_ANSWER] = scores(outcomes) | {"split": spec.split, "answers": guess.by_mode}
    job.output.write("eval.json", [orjson.dumps(results, option=orjson.OPT_INDENT_2), b"\n"])
    return {name: _headline(result) for name, result in results.items()}


def _headline(result: dict[str, Any]) -> dict[str, Any]:
    benchmarks = {name: _headline(part) for name, part in result.get("benchmarks", {}).items()}
    return {key: result[key] for key in ("accuracy", "n")} | ({"benchmarks": benchmarks} if benchmarks else {})


def _benchmark_exams(job: Job, spec: EvalSpec) -> list[Exam]:
    exams = []
    for benchmark in read_benchmarks(job.services):
        if job.spec.benchmarks[benchmark.name].limit == 0:
            continue
        exams.append(benchmark_exam(benchmark, job.store))
        if left_out := sum(item.needs_a_file for item in benchmark.items):
            job.notes.append(
                f"{benchmark.name}: {left_out:,} questions need a file that no tool reads, and are not asked"
            )
    caveats = {
        "the scripted solver is not run on benchmarks, which have no clues": SCRIPTED in spec.agents,
        "the benchmarks were run on the local web, which holds only your world": spec.web_in(job.spec.web) == "local",
        "with no judge, a benchmark's answer counts only if it matches word for word": not job.spec.judge,
    }
    job.notes += [caveat for caveat, holds in caveats.items() if holds and exams]
    return exams


class _Sitting:
    """One agent's episodes."""

    def __init__(self, job: Job, spec: EvalSpec, agent: str, has_tools: bool, spool: Spool) -> None:
        self.name = agent if has_tools else agent + WITHOUT_TOOLS
        self._job, self._spec, self._spool = job, spec, spool
        temperature = _TEMPERATURE_OF_RUNS * (spec.runs > 1) if spec.temperature is None else spec.temperature
        self._policy = job.policy(agent, temperature)
        self._tools = (
            job.webs.toolbox("local" if agent == SCRIPTED else spec.web_in(job.spec.web)) if has_tools else None
        )

    async def sit(self, exam: Exam) -> dict[str, Any]:
        job, title = self._job, f"eval {self.name}" + (f" on {exam.benchmark}" if exam.benchmark else "")
        wanted = list(product(range(len(exam.questions)), range(self._spec.runs)))
        outcomes: dict[tuple[int, int], Outcome] = {}

        async def attempt(which: tuple[int, int]) -> None:
            outcomes[which] = await self._attempt(exam, *which)
            job.on_progress(title, len(outcomes), len(wanted))

        try:
            await for_each(wanted, attempt, job.spec.runtime.concurrency)
        except UnibrowseError as error:
            if (message := exam.withheld(str(error))) == str(error):
                raise
            raise UnibrowseError(message) from None
        result = scores([outcomes[which] for which in wanted])
        if unjudged := result["unjudged"]:
            told = f"{title}: {unjudged:,} of {len(wanted):,} episodes met an outage or got no verdict"
            (job.notes if result["n"] else job.shortfalls).append(f"{told}, and are in no score")
        return result

    async def _attempt(self, exam: Exam, place: int, sample: int) -> Outcome:
        job, question = self._job, exam.questions[place]
        task = Task.of(question, job.plan.source.prompts["system"])
        if self._tools:
            episode = await play(task, sample, self._policy, self._tools, self._spec)
        else:
            episode = await play_without_tools(task, sample, self._policy, self._spec)
        correct = await judge(question, episode, job.services)
        row = trajectory(question, sample, self.name, "eval", episode, correct)
        if exam.benchmark:
            row = {key: row[key] for key in _WITHOUT_TEXT} | {"benchmark": exam.benchmark}
        else:
            for name in (name for message in episode.messages for name in pictures_of(message)):
                job.output.copy(f"{IMAGES_FOLDER}/{name}", job.store.picture(name))
        self._spool.add((self.name, exam.benchmark or "", place, sample), row)
        return Outcome(question.id, exam.facets[place], correct, len(episode.steps), episode.ended)
