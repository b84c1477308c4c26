"""The spec's domains, as sets of the world's entities."""

from dataclasses import dataclass

import numpy as np

from ....compiler.conditions.expressions import parse
from ....compiler.errors import BadInput
from ....compiler.load import LoadedSpec
from ....compiler.sections.questions import WHOLE_WORLD, DomainSpec
from ...world.arrays import Array
from ...world.conditions import Conditions
from ...world.world import World


@dataclass(frozen=True)
class Domain:
    weight: float
    members: Array
    """For each entity, whether it is in the domain."""


def find_domains(world: World, source: LoadedSpec) -> dict[str, Domain]:
    domains, problems = {}, []
    for name, domain in sorted((source.spec.domains or {WHOLE_WORLD: DomainSpec()}).items()):
        conditions = Conditions(world)
        members = conditions.mask(parse(domain.where)) if domain.where else np.ones(world.size, bool)
        domains[name] = Domain(domain.weight, members & world.excerpt.studied if world.excerpt else members)
        for fault in dict.fromkeys(conditions.faults):
            problems.append(source.problem(("domains", name, "where"), fault.message, fault.hint, fault.offset))
    if problems:
        raise BadInput(*sorted(problems, key=lambda problem: (problem.line or 0, problem.column or 0)))
    return domains
