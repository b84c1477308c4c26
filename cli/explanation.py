"""All that a run's files tell of one question, as lines for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..runtime.output import Row
from ..runtime.questions.question import Question
from ..runtime.report.candidates import CannotCountError, narrowings
from ..runtime.report.finding import Found
from ..runtime.report.histories import Histories, History
from .terminal import brief, printable, wrapped

_FATES = {"rl": "kept for RL", "sft": "kept for SFT", "dropped": "not kept", "unused": "not used in training"}
_VERDICTS = {True: "right", False: "wrong", None: "not judged"}
_LONGEST_ANSWER = 80


def explanation(found: Found) -> Iterator[str]:
    folder, question = found.results.folder, found.question
    if question is None:
        yield from _rejected(found.row)
    else:
        yield brief(question)
        if question.aliases:
            yield wrapped(", ".join(question.aliases), "  or      ")
        yield from _section("Layers", _layers(question))
        yield from _section("Candidates", _candidates(question, folder / "graph.nt"))
        yield from _section("Evidence", _evidence(question))
        yield from _section("Rewrites", _rewrites(question))
        yield from _section("Checks", _checks(question))
        history = Histories(found.results).of(question.id)
        yield from _section("Trajectories", _trajectories(history))
        yield from _section("Outcome", _outcome(history))
    yield "\n" + printable(f"From {folder}")


def _section(title: str, lines: Iterable[str]) -> list[str]:
    made = list(lines)
    return made and [f"\n{title}", *made]


def _rejected(row: Row) -> Iterator[str]:
    yield printable(f"{row['id']}: {row['mode']}, rejected by {row['step']}")
    yield wrapped(row["question"] or "Its text is withheld.")
    if row["answer"]:
        yield wrapped(row["answer"], "  answer  ")
    yield wrapped(row["reason"], "  reason  ")


def _layers(question: Question) -> Iterator[str]:
    for layer, names in enumerate(question.layers if question.depth else ()):
        yield wrapped(", ".join(names) or "none", f"  {layer or 'given':<8}")


def _candidates(question: Question, graph: Path) -> Iterator[str]:
    if not question.is_proven:
        return
    try:
        counted = narrowings(question, graph)
    except CannotCountError as error:
        yield wrapped(f"They are not counted: {error}.")
        yield from (wrapped(clue.text, f"  {clue.layer:<8}") for clue in question.clues)
        return
    yield "  How many fit each clue alone, with the earlier layers known, and how many are left."
    for (layer, about), steps in groupby(counted, lambda step: (step.clue.layer, step.clue.about)):
        yield f"\n  {'alone':>7} {'left':>7}  {printable(f'layer {layer}, {about}')}"
        before = None
        for step in steps:
            alone = "-" if step.alone is None else f"{step.alone:,}"
            yield wrapped(step.clue.text + " (spare)" * step.clue.spare, f"  {alone:>7} {step.left:7,}  ")
            if step.left and step.left != before:
                more = step.left - len(step.names)
                yield wrapped(", ".join(step.names) + f" and {more:,} more" * bool(more), f"{'> ':>21}")
            before = step.left


def _evidence(question: Question) -> Iterator[str]:
    for fact in question.evidence:
        parts = fact.subject, fact.relation, fact.object or fact.picture, fact.credit
        yield wrapped(" | ".join(filter(None, parts)), f"  {fact.layer or 'given':<8}")
        yield from (wrapped(f'"{source.quote}" {source.url}', " " * 12) for source in fact.sources)


def _rewrites(question: Question) -> Iterator[str]:
    for number, rewrite in enumerate(question.rewrites, 1):
        yield wrapped(f"{rewrite.step}: {rewrite.change}", f"  {number:<8}")
        yield wrapped(rewrite.before, "  before  ")


def _checks(question: Question) -> Iterator[str]:
    parts = {
        "passed": ", ".join(name for name, passed in question.checks.items() if passed),
        "unmet": ", ".join(name for name, passed in question.checks.items() if not passed),
        "scope": question.scope,
        "eased": ", ".join(question.gave_way),
    }
    return (wrapped(text, f"  {name:8}") for name, text in parts.items() if text)


def _trajectories(history: History) -> Iterator[str]:
    for (step, agent), group in groupby((row for row, _ in history.episodes), lambda row: (row["step"], row["agent"])):
        rows = list(group)
        yield wrapped(f"{step} by {agent}: {sum(bool(row['correct']) for row in rows)} of {len(rows)} right")
        for row in rows:
            ending = row["answer"] if row["ended"] == "answered" else f"({row['outage'] or row['ended']})"
            size = f"{len(row['steps']):3} tool calls {row['tokens']:8,} tokens"
            yield wrapped(ending[:_LONGEST_ANSWER], f"  {row['sample']:3}  {_VERDICTS[row['correct']]:10} {size}  ")


def _outcome(history: History) -> Iterator[str]:
    measures = (f"{name} {value:.2f}" for name, value in history.measures().items())
    yield wrapped(", ".join([_FATES[history.fate], *measures]))
    yield from (wrapped(f"dropped by {row['step']}: {row['reason']}") for row in history.rejections)
