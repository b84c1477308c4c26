"""What the steps of one run share."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..compiler.planning.plan import Plan
from ..compiler.sections.marks import SCRIPTED
from ..compiler.spec import Spec
from .agent.endpoint_policy import EndpointPolicy
from .agent.policy import Policy
from .calling.calls import Calls, charged_to
from .execution.bench import Bench
from .execution.crew import Launcher
from .execution.processes import Processes
from .execution.workers import Workers
from .output import Output
from .services import Services
from .spool import Spool
from .storage.store import Store
from .versions import code_hash
from .web.webs import Webs
from .world.world import World

if TYPE_CHECKING:
    from .candidates import Candidates
    from .enrichment.enricher import Enricher

OnProgress = Callable[[str, int, int | None], None]
"""Told of a step's name, how much of it is done, and how much there is where that is known."""


@dataclass
class Job:
    plan: Plan
    world: World
    services: Services
    output: Output
    on_progress: OnProgress
    launcher: Launcher = field(default_factory=Processes)
    funnel: dict[str, Any] = field(default_factory=dict)
    """By step, what went in, what came out and why the rest did not."""
    rejected: list[dict[str, Any]] = field(default_factory=list)
    """The questions that agent steps paid for and dropped."""
    shortfalls: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    added_facts: set[bytes] = field(default_factory=set)
    """Lines of graph.nt that the world does not hold."""
    checkpoints: dict[str, Callable[[float | None], Policy]] = field(default_factory=dict)
    """The local models that exist by now."""
    ending: ExitStack = field(default_factory=ExitStack)
    """What is closed when the steps end, however they do."""

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def calls(self) -> Calls:
        return self.services.calls

    @cached_property
    def webs(self) -> Webs:
        return Webs(self.world, self.services)

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.world, self.store, lambda: self.webs.toolbox("local"))

    @cached_property
    def workers(self) -> Workers:
        return Workers(self, self.launcher)

    @cached_property
    def candidates(self) -> "Candidates":
        from .candidates import Candidates

        return Candidates(self)

    @cached_property
    def enricher(self) -> "Enricher":
        from .enrichment.enricher import Enricher

        return Enricher(self)

    @property
    def spec(self) -> Spec:
        return self.plan.source.spec

    @cached_property
    def code(self) -> str:
        """A hash of the code and the libraries that shape whatever a step keeps whole."""
        return code_hash(self.store)

    def policy(self, agent: str, temperature: float | None = None) -> Policy:
        """`temperature` is for a checkpoint, in place of `train.temperature`."""
        if agent == SCRIPTED:
            from .agent.solver.policy import ScriptedPolicy

            return ScriptedPolicy(self.store, self.spec.seed)
        if agent in self.checkpoints:
            return self.checkpoints[agent](temperature)
        return EndpointPolicy(agent, self.services.models[agent])

    def spool(self) -> Spool:
        return self.ending.enter_context(closing(Spool(self.store.folder)))

    def evidence_file(self, path: str) -> Path:
        return self.bench.evidence_file(path)

    def has(self, step: str) -> bool:
        return any(planned.id == step for planned in self.plan.steps)

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        """The time and the calls in here are counted under this step. A model that gave only nonsense stops it."""
        start = time.perf_counter()
        with charged_to(step):
            yield
        self.services.streaks.require_sense()
        self.seconds[step] = round(self.seconds.get(step, 0) + time.perf_counter() - start, 3)
