"""Leaves the records of a finished run in the store."""

from collections.abc import Iterable, Mapping

from ...compiler.cost.fingerprints import counts_of, fingerprints
from ...compiler.cost.measures import BY_THE_ENTITY, LOOKAHEAD, Measure, decider_of
from ..job import Job
from ..questions.streaming.slots import Quota
from ..storage.records import keep_keys, keep_measure
from .sample import Sample
from .tallies import Tallies


def remember(job: Job, tried: Mapping[Quota, int], kept_ids: Iterable[str]) -> None:
    """Call it once the funnel is whole, while the stream is open. `tried` counts each quota's candidates."""
    plan, funnel, meter = job.plan, job.funnel, job.calls.meter
    keep_keys(job.store.folder, plan, meter.keys())
    if not (meter.accounts or job.spec.models or job.spec.world.wikidata):
        return
    prints, stages, sample = fingerprints(plan), list(funnel), Sample(job.candidates, tried, kept_ids)
    drawn = funnel[stages[stages.index("questions") - 1]]["out"]
    rows = funnel["file"]["in"] if "file" in funnel else 0
    horizon = plan.step(LOOKAHEAD).settings["questions"] if job.has(LOOKAHEAD) else 0
    for step in (planned.id for planned in plan.steps if planned.id != LOOKAHEAD):
        if (decider := decider_of(step, plan)) == "questions":
            entered, kept = funnel.get(step, {}).get("in", funnel[stages[0]]["out"]), drawn
        else:
            entered, kept = (funnel.get(decider, {}).get(end, 0) for end in ("in", "out"))
        tallies = Tallies(job, step, entered, kept, sample)
        calls = tallies.all()
        is_shared = any(step in BY_THE_ENTITY or not tally.is_model for tally in calls)
        measure = Measure(
            step=step,
            own=prints[step].own,
            whole=prints[step].whole,
            outcome=prints[decider].whole,
            seed=plan.seed,
            counts=counts_of(job.spec),
            entered=entered,
            kept=kept,
            drawn=drawn,
            rows=rows,
            tallies=calls,
            outlook=tallies.entities.outlook(horizon, len(job.world.iris)) if is_shared else None,
        )
        keep_measure(job.store.folder, measure)
