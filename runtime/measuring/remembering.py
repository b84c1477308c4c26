"""Leaves the records of a finished run in the store."""

from collections.abc import Iterable, Mapping

from ...compiler.cost.fingerprints import counts_of, fingerprints
from ...compiler.cost.measures import LOOKAHEAD, Measure, Outlook, Tally, decider_of, payee_of
from ..job import Job
from ..questions.slots import Quota
from ..records import keep_keys, keep_measure
from .sample import Sample
from .tallies import StepSample


def remember(job: Job, tried: Mapping[Quota, int], kept_ids: Iterable[str]) -> None:
    """Call it once the funnel is whole, while the stream is open. `tried` counts each quota's candidates."""
    plan, funnel, meter = job.plan, job.funnel, job.calls.meter
    keep_keys(job.store.folder, plan, meter.keys())
    if not (meter.accounts or job.spec.models or job.spec.world.wikidata):
        return
    prints, stages, sample = fingerprints(plan), list(funnel), Sample(job.candidates, tried, kept_ids)
    drawn = funnel[stages[stages.index("questions") - 1]]["out"]
    rows = funnel["file"]["in"] if "file" in funnel else 0
    for step in (planned.id for planned in plan.steps if planned.id != LOOKAHEAD):
        if (decider := decider_of(step, plan)) == "questions":
            entered, kept = funnel.get(step, {}).get("in", funnel[stages[0]]["out"]), drawn
        else:
            entered, kept = (funnel.get(decider, {}).get(end, 0) for end in ("in", "out"))
        hashes = prints[step].own, prints[step].whole, prints[decider].whole
        amounts = counts_of(job.spec), entered, kept, drawn, rows
        calls = _calls_of(job, step, entered, kept, sample)
        keep_measure(job.store.folder, Measure(step, *hashes, plan.seed, *amounts, *calls))


def _calls_of(job: Job, step: str, entered: int, kept: int, sample: Sample) -> tuple[tuple[Tally, ...], Outlook | None]:
    meter, tallies = job.calls.meter, []
    accounts = {key: account for key, account in sorted(meter.accounts.items()) if key[0] == step}
    measured = StepSample(step, {user for one in accounts.values() for user in one.users}, entered, kept, sample)
    for (_, kind, name), account in accounts.items():
        model = job.spec.models.get(name) if kind == "model" else None
        payee = payee_of(model) if model else name or ("wikidata" if step == "world" else "")
        tallies.append(measured.tally(payee, kind == "model", account, len(meter.borrowed[step, kind, name])))
    horizon = job.plan.step(LOOKAHEAD).settings["questions"] if job.has(LOOKAHEAD) else 0
    return tuple(tallies), measured.outlook(horizon, len(job.world.iris))
