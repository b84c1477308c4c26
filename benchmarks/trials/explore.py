"""Tries the prompts of `explore` and `evolve` on geo's local web, then plants faults for their checks."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from urllib.parse import unquote

from common import MODEL, Trial, context_for, from_arguments, report

from unibrowse.runtime.calling.asking import NoAnswer
from unibrowse.runtime.exploring.draft import Draft, Fact, faults_of
from unibrowse.runtime.exploring.rewriting import Rewriter
from unibrowse.runtime.exploring.seeding import SeededSlots
from unibrowse.runtime.job import Job
from unibrowse.runtime.messages import text_of
from unibrowse.runtime.operators.explore import Explore, read_draft
from unibrowse.runtime.operators.operator import Reject
from unibrowse.runtime.questions.question import Question, Source

EXPLORATIONS = 20
WITH_PAID_FAULTS = 7
RIVAL = "Vestramo"


async def explored(job: Job, seeds: list[Question]) -> list[Question]:
    stage = Explore(job)
    verdicts = await asyncio.gather(*(stage.process(seed, context_for(job, "explore", seed)) for seed in seeds))
    report("explorations that pass the free checks", [isinstance(verdict, Question) for verdict in verdicts])
    spent = job.calls.ledger.summary()
    print(f"  model calls: {sum(spent['calls']['model'].values())}; {spent['tokens']}")
    for seed, verdict in zip(seeds, verdicts, strict=True):
        if isinstance(verdict, Reject):
            print(f"  MISS {seed.question}: {verdict.reason}")
    return [verdict for verdict in verdicts if isinstance(verdict, Question)]


async def mended(job: Job, number: int, seed: Question) -> bool:
    """Spoils an exploration's last reply in one of three ways, and has the model mend it."""
    stage = Explore(job)
    exploration = await stage.explore(seed, context_for(job, "explore", seed))
    last = exploration.episode.messages[-1]
    if draft := read_draft(text_of(last)):
        first, *rest = draft.evidence
        misquoted = first.model_copy(
            update={"quotes": [f"It is said that {first.quotes[0].replace(' ', ' also ', 2)}"]}
        )
        changes: list[dict[str, object]] = [
            {"evidence": [misquoted, *rest]},
            {"question": f"{draft.question} Is it {draft.answer}?"},
            {"evidence": [fact for fact in draft.evidence if fact.url == draft.evidence[-1].url]},
        ]
        last["content"] = draft.model_copy(update=changes[number % len(changes)]).model_dump_json()
    if isinstance(found := await stage.outcome(exploration), list):
        print(f"  MISS {seed.question}: {found}")
    return isinstance(found, Question)


async def fault(job: Job, question: Question, text: str) -> str | None:
    try:
        verdict = await Rewriter(job).fault(question, text, context_for(job, "evolve", question))
    except NoAnswer as error:
        return f"no verdict: {error}"
    return verdict.reason if verdict else None


async def evolved(job: Job, question: Question) -> Question:
    try:
        return [question, *await Rewriter(job).versions(question, context_for(job, "evolve", question))][-1]
    except NoAnswer as error:
        print(f"  MISS {question.extra['seed']}: {error}")
        return question


def spoilt_edits(question: Question, is_paid_for: bool) -> Iterator[tuple[str, Question, str]]:
    """The fault, the question with its evidence, and the text that an edit might have given it."""
    text = question.question
    yield "leaked name", question, f"{text} It has to do with {question.layers[1][0]}."
    if not is_paid_for:
        return
    numbered = re.sub(r"\d+", lambda found: str(3 * int(found[0]) + 7), text, count=1)
    renamed = text.replace(question.layers[0][0], "Tasmania") if question.layers[0] else text
    changed = next((new for new in (numbered, renamed) if new != text), f"{text} It won an Olympic medal in 1904.")
    yield "changed fact", question, changed
    yield "dropped clues", question, "Which one is it? " + " ".join(re.split(r"(?<=[.?]) ", text)[-1].split()[:4]) + "?"
    answer = re.compile(re.escape(question.answer), re.IGNORECASE)
    sources = (source for item in question.evidence for source in item.sources)
    other = str(int(question.answer) + 3) if question.answer.isdigit() else RIVAL
    copies = tuple(Source(*(answer.sub(other, part) for part in (s.url, s.quote))) for s in sources)
    rival = replace(question.evidence[-1], sources=copies)
    yield "second answer", replace(question, evidence=(*question.evidence, rival)), text


async def free_faults(job: Job, question: Question) -> list[tuple[str, bool]]:
    facts = [
        Fact(subject=item.subject, relation="", object="", url=source.url, quotes=[s.quote for s in item.sources])
        for item in question.evidence
        for source in item.sources[:1]
    ]
    draft = Draft(question=question.question, answer=question.answer, evidence=facts)
    misquoted = facts[0].model_copy(update={"quotes": [facts[0].quotes[0].replace(" ", " not ", 1) + " ever"]})
    elsewhere = next(fact.url for fact in facts if fact.url != facts[0].url)
    changes: dict[str, dict[str, object]] = {
        "changed quote": {"evidence": [misquoted, *facts[1:]]},
        "quote from another page": {"evidence": [facts[0].model_copy(update={"url": elsewhere}), *facts]},
        "one page": {"evidence": [fact for fact in facts if fact.url == facts[-1].url]},
        "other answer": {"answer": RIVAL},
        "leaked answer": {"question": f"{question.question} Is it {question.answer.upper()}?"},
    }
    caught = []
    for name, change in changes.items():
        spoilt = draft.model_copy(update=change)
        pages = {fact.url: page for fact in spoilt.evidence if (page := await job.webs.web("local").page(fact.url))}
        caught.append((name, bool(faults_of(spoilt, pages, job.world))))
    return caught


def show(question: Question, last: Question, why: str | None) -> None:
    print(f"\nseed {question.extra['seed']}; answer {question.answer} {list(question.aliases)}; {why or 'sound'}")
    print(f"  {question.question}")
    for rewrite, text in zip(last.rewrites, [*(one.before for one in last.rewrites[1:]), last.question], strict=False):
        print(f"  {rewrite.change}: {text}")
    for source in (source for item in question.evidence for source in item.sources):
        print(f"    {source.url}: {source.quote}")


async def main(trial: Trial) -> None:
    names = sorted(unquote(file.stem).replace("_", " ") for file in (trial.data / "geo" / "articles").iterdir())
    (trial.folder / "seeds.txt").write_text("\n".join(names), "utf-8")
    explore = {"model": MODEL, "seeds": "seeds.txt", "max_turns": 6}
    web = {"results": 3, "page_chars": 1500}
    async with trial.job("explore", world=trial.geo, web=web, explore=explore, evolve={"rounds": 2}) as job:
        seeds = [slot.question for slot in islice(SeededSlots(job, ()), EXPLORATIONS) if slot.question]
        questions = await explored(job, seeds)
        report("spoilt drafts mended", await asyncio.gather(*(mended(job, *seed) for seed in enumerate(seeds))))
        planted = [edit for n, q in enumerate(questions) for edit in spoilt_edits(q, n < WITH_PAID_FAULTS)]
        whys, lasts, caught = await asyncio.gather(
            asyncio.gather(*(fault(job, question, question.question) for question in questions)),
            asyncio.gather(*(evolved(job, question) for question in questions)),
            asyncio.gather(*(fault(job, question, text) for _, question, text in planted)),
        )
        outcomes = [outcome for question in questions for outcome in await free_faults(job, question)]
    report("solvable from their evidence as first written", [why is None for why in whys])
    report("with an edit that passed", [bool(last.rewrites) for last in lasts])
    report("with two edits that passed", [len(last.rewrites) == 2 for last in lasts])
    for (name, _, text), why in zip(planted, caught, strict=True):
        outcomes.append((name, why is not None and not why.startswith("no verdict")))
        if not outcomes[-1][1]:
            print(f"  MISS {name}: {text}")
    for name in dict(outcomes):
        report(f"planted and caught, {name}", [is_caught for kind, is_caught in outcomes if kind == name])
    for question, last, why in zip(questions, lasts, whys, strict=True):
        show(question, last, why)


if __name__ == "__main__":
    asyncio.run(main(from_arguments(__doc__)))
