"""Lowers a checked spec to a plan. To plan a new step, add it in one of `_STAGES` and name it in `BUILT_IN`."""

import json
import re
from itertools import count
from typing import Any

from .agent_spec import SCRIPTED, SelectSpec
from .load import LoadedSpec
from .plan import Plan, Step, digest
from .quotas import quotas
from .spec import SHOWS_PICTURE, WHOLE_WORLD, DomainSpec, Spec

BUILT_IN: tuple[str, ...] = ("world", "graph", "walk", "split", "pictures", "wording", "questions")
BUILT_IN += ("web", "cold_start", "rollouts", "select", "export")
"""Ids that a user's operator never gets, whether or not those steps are planned."""


class _Steps:
    def __init__(self, seed: int) -> None:
        import networkx  # a spec with faults is refused without waiting for this import

        self._graph: networkx.DiGraph[str] = networkx.DiGraph()
        self._seed = seed

    def __contains__(self, id: str) -> bool:
        return id in self._graph

    def add(self, operator: str, settings: dict[str, Any], *inputs: str, random: bool = False, id: str = "") -> str:
        """Plans a step, and gives its id. The seed is in the hash of a `random` step."""
        id, nodes = id or operator, self._graph.nodes
        settings = json.loads(json.dumps(settings))
        hashed = [operator, settings, [nodes[name]["step"].hash for name in inputs], self._seed if random else None]
        self._graph.add_node(id, step=Step(id, operator, settings, inputs, digest(hashed)), position=len(nodes))
        self._graph.add_edges_from((name, id) for name in inputs)
        return id

    def in_order(self) -> tuple[Step, ...]:
        from networkx import lexicographical_topological_sort

        nodes = self._graph.nodes
        order = lexicographical_topological_sort(self._graph, key=lambda id: nodes[id]["position"])
        return tuple(nodes[id]["step"] for id in order)


def lower(loaded: LoadedSpec) -> Plan:
    spec = loaded.spec
    steps = _Steps(spec.seed)
    for stage in _STAGES:
        stage(spec, steps)
    return Plan(spec.name, spec.seed, steps.in_order(), loaded)


def _world(spec: Spec, steps: _Steps) -> None:
    relations = {name: relation.model_dump(exclude_none=True) for name, relation in spec.relations.items()}
    steps.add("world", {"world": spec.world.model_dump(), "relations": relations})
    if spec.export.graph:
        steps.add("graph", {}, "world")


def _questions(spec: Spec, steps: _Steps) -> None:
    asked = spec.questions
    domains = spec.domains or {WHOLE_WORLD: DomainSpec()}
    modes = {mode: share for mode, share in asked.modes.items() if share}
    depth = asked.depth
    walk = {
        "domains": {name: domain.model_dump() for name, domain in domains.items()},
        "depth": {key: share for key, share in sorted(depth.items()) if share} if isinstance(depth, dict) else depth,
        "modes": modes,
        "spare_clues": asked.spare_clues,
        "faces": asked.faces,
    }
    last = steps.add("walk", walk, "world", random=True)
    last = steps.add("split", spec.split.model_dump(), last, random=True)
    if any(mode in SHOWS_PICTURE for mode in modes):
        last = steps.add("pictures", {}, last, "world", random=True)
    for operator in spec.operators:
        last = steps.add("user", operator.model_dump(), last, random=True, id=_user_id(operator.use, steps))
    if spec.wording:
        wording = {"model": spec.models[spec.wording.model].shaping(), "language": spec.language}
        last = steps.add("wording", wording, last, random=True)
    steps.add("questions", {"count": asked.count, "quotas": quotas(modes, asked.count)}, last)


def _trajectories(spec: Spec, steps: _Steps) -> None:
    if not (spec.cold_start or spec.rollouts):
        return
    steps.add("web", spec.web.model_dump(), "world")
    shared = {
        "judge": spec.judge and spec.models[spec.judge.model].shaping(),
        "half_pool": bool(spec.cold_start and spec.rollouts),
    }
    for operator, section in (("cold_start", spec.cold_start), ("rollouts", spec.rollouts)):
        if section:
            agent = SCRIPTED if section.agent == SCRIPTED else spec.models[section.agent].shaping()
            steps.add(operator, section.model_dump() | {"agent": agent} | shared, "questions", "web", random=True)
    if spec.rollouts:
        steps.add("select", (spec.select or SelectSpec()).model_dump(), "rollouts")
    if spec.export.formats:
        kept = [step for step in ("cold_start", "select") if step in steps]
        steps.add("export", {"formats": sorted(set(spec.export.formats))}, *kept)


def _user_id(use: str, steps: _Steps) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", use.rpartition(":")[2]).lower()
    ids = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(id for id in ids if id not in steps and id not in BUILT_IN)


_STAGES = (_world, _questions, _trajectories)
