"""Leaves the records of a finished run in the store."""

from collections.abc import Iterable, Iterator

from ..compiler.cost.fingerprints import counts_of, fingerprints
from ..compiler.cost.measures import Measure, Tally, decider_of, payee_of
from .job import Job
from .records import keep_keys, keep_measure


def remember(job: Job, kept_ids: Iterable[str] = ()) -> None:
    """Call it once the funnel is whole."""
    plan, funnel, meter = job.plan, job.funnel, job.calls.meter
    keep_keys(job.store.folder, plan, meter.keys())
    if not (meter.accounts or job.spec.models or job.spec.world.wikidata):
        return
    prints, stages = fingerprints(plan), list(funnel)
    drawn = funnel[stages[stages.index("questions") - 1]]["out"]
    rows = funnel["file"]["in"] if "file" in funnel else 0
    for step in plan.steps:
        decider, tallies = decider_of(step.id, plan), tuple(_tallies(job, step.id))
        if decider == "questions":
            entered, kept = funnel.get(step.id, {}).get("in", funnel[stages[0]]["out"]), drawn
        else:
            entered, kept = (funnel.get(decider, {}).get(end, 0) for end in ("in", "out"))
        own, outcome = prints[step.id], prints[decider].whole
        amounts = counts_of(job.spec), entered, kept, drawn, rows
        keep_measure(job.store.folder, Measure(step.id, own.own, own.whole, outcome, plan.seed, *amounts, tallies))


def _tallies(job: Job, step: str) -> Iterator[Tally]:
    for (charged, kind, name), account in sorted(job.calls.meter.accounts.items()):
        if charged == step:
            model, unshared = job.spec.models.get(name) if kind == "model" else None, account.unshared()
            yield Tally(
                payee=payee_of(model) if model else name or ("wikidata" if step == "world" else ""),
                is_model=kind == "model",
                calls=len(account.first_users),
                tokens_in=account.tokens_in,
                tokens_out=account.tokens_out,
                users=len(account.users),
                once=unshared.total(),
                twice=sum(len(users) == 1 for users in account.later_users.values()),
                borrowed=len(job.calls.meter.borrowed[step, kind, name]),
                squares=sum(calls**2 for calls in unshared.values()),
            )
