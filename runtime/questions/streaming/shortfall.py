"""Says which quotas starved, and why."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ....compiler.planning.quotas import quotas
from ....compiler.spec import Spec
from ..question import Question
from .slots import Quota


def shortfalls(spec: Spec, made: Sequence[Question], reasons: Mapping[Quota, str]) -> list[str]:
    asked, lines = spec.questions, []
    mixes: dict[str, Mapping[str, float]] = {"mode": dict(asked.modes.items())}
    if len(spec.domains) > 1 and not (spec.explore and spec.explore.seeds):
        mixes["domain"] = {name: domain.weight for name, domain in spec.domains.items()}
    for field, weights in mixes.items():
        counts = Counter(getattr(question, field) for question in made)
        for name, quota in quotas(weights, asked.count).items():
            if counts[name] < quota:
                lines.append(f"the quota of {field} {name} starved at {counts[name]:,} of {quota:,}")
    return lines + explained(reasons)


def explained(reasons: Mapping[Quota, str]) -> list[str]:
    depths: dict[tuple[str, str, str], list[int]] = {}
    for (mode, domain, depth), reason in reasons.items():
        depths.setdefault((mode, domain, reason), []).extend([depth] if depth else [])
    return [
        f"{mode} in domain {domain}{' at depth ' * bool(at)}{', '.join(map(str, sorted(at)))}: {reason}"
        for (mode, domain, reason), at in sorted(depths.items())
    ]
