"""Lowers a checked spec to a plan. To plan a new step, add it in one of `_STAGES` and name it in `BUILT_IN`."""

import json
import re
from itertools import count
from typing import Any

from pydantic import BaseModel

from ..load import LoadedSpec
from ..sections.agent import JudgeSpec, SelectSpec
from ..sections.questions import ASKS_ABOUT_PICTURE, SHOWS_PICTURE, WHOLE_WORLD, DomainSpec
from ..sections.web import Browses
from ..spec import Spec
from .plan import Plan, Step, digest
from .quotas import quotas

BUILT_IN = (
    *("world", "graph", "web", "file", "walk", "split", "screen", "pictures", "explore", "vision", "enrich"),
    *("evolve", "overlap", "verify", "wording", "worded_overlap", "questions"),
    *("cold_start", "sft", "rollouts", "select", "export", "grpo", "eval"),
)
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
    if spec.export.graph and not (spec.world.is_empty or spec.questions.file):
        steps.add("graph", {}, "world")
    if spec.browsing():
        steps.add("web", _settings(spec, spec.web, "web"), "world")


def _questions(spec: Spec, steps: _Steps) -> None:
    asked = spec.questions
    domains = spec.domains or {WHOLE_WORLD: DomainSpec()}
    modes = asked.mix
    depth = asked.depth
    walk: dict[str, Any] = {
        "domains": {name: domain.model_dump() for name, domain in domains.items()},
        "depth": {key: share for key, share in sorted(depth.items()) if share} if isinstance(depth, dict) else depth,
        "modes": modes,
        "spare_clues": spec.spare_clues,
        "faces": asked.faces,
    }
    sees = spec.vision if any(mode in ASKS_ABOUT_PICTURE for mode in modes) else None
    walk |= {"vision": sees.web_in(spec.web)} if sees else {}
    walk |= {"explored": spec.explore.share} if spec.explore else {}
    last = steps.add("file", {"file": asked.file}) if asked.file else steps.add("walk", walk, "world", random=True)
    last = steps.add("split", spec.split.model_dump(), last, random=True)
    if spec.verify and spec.verify.closed_book and not (spec.explores_all or asked.file):
        last = steps.add("screen", _settings(spec, JudgeSpec(model=spec.verify.model), "verify"), last, random=True)
    if any(mode in SHOWS_PICTURE for mode in modes):
        last = steps.add("pictures", {}, last, "world", random=True)
    for name, section in (("explore", spec.explore), ("vision", sees), ("enrich", spec.enrich)):
        if section:
            last = steps.add(name, _settings(spec, section, name), last, "web", random=True)
    for operator in spec.operators:
        last = steps.add("user", operator.model_dump(), last, random=True, id=_user_id(operator.use, steps))
    if spec.evolve:
        last = steps.add("evolve", _settings(spec, spec.evolve, "evolve"), last, random=True)
    # Overlap is free, and a draft that fails `verify` costs one call, where wording it first would cost three.
    if spec.benchmarks:
        last = steps.add("overlap", _benchmarks(spec), last)
    if spec.verify:
        last = steps.add("verify", _settings(spec, spec.verify, "verify"), last, random=True)
    if spec.wording:
        wording = _settings(spec, spec.wording, "wording") | {"language": spec.language}
        last = steps.add("wording", wording, last, random=True)
        if spec.benchmarks:
            last = steps.add("overlap", _benchmarks(spec), last, id="worded_overlap")
    counted = {"count": None if asked.takes_every_row else asked.count}
    steps.add("questions", counted | ({} if asked.file else {"quotas": quotas(modes, asked.count)}), last)


def _agents(spec: Spec, steps: _Steps) -> None:
    train = spec.train
    training = train.model_dump(exclude={"sft", "grpo"}) if train else {}
    judged = {"judge": spec.judge and spec.models[spec.judge.model].shaping()}
    pooled = judged | {"half_pool": bool(spec.cold_start and spec.rollouts)}

    def planned(*ids: str) -> list[str]:
        return [id for id in ids if id in steps]

    def add_episodes(id: str, section: Browses, more: dict[str, Any], *inputs: str) -> None:
        steps.add(id, _settings(spec, section, "system", "judge") | more, *inputs, "web", random=True)

    if spec.cold_start:
        add_episodes("cold_start", spec.cold_start, pooled, "questions")
    if train and train.sft:
        steps.add("sft", training | train.sft.model_dump(), "cold_start", random=True)
    if spec.rollouts:
        add_episodes("rollouts", spec.rollouts, pooled, "questions", *planned(*{spec.rollouts.agent} & {"sft"}))
        steps.add("select", (spec.select or SelectSpec()).model_dump(), "rollouts")
    if spec.export.formats:
        steps.add("export", {"formats": sorted(set(spec.export.formats))}, *planned("cold_start", "select"))
    if train and train.grpo:
        add_episodes("grpo", train.grpo, training | judged, "select", *planned("sft"))
    if spec.eval:
        more = judged | _benchmarks(spec) | {"base": train and train.base}
        add_episodes("eval", spec.eval, more, "questions", *planned("sft", "grpo"))


def _benchmarks(spec: Spec) -> dict[str, Any]:
    return {"benchmarks": spec.model_dump(include={"benchmarks"})["benchmarks"]}


def _settings(spec: Spec, section: BaseModel, *prompted_as: str) -> dict[str, Any]:
    """A section's settings, with what shapes a model's replies in place of its name, and the prompts it overrides."""

    def shaped(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: shaped(name, inner) for name, inner in value.items()}
        if isinstance(value, tuple):
            return [shaped(key, item) for item in value]
        return (
            spec.models[value].shaping()
            if key in ("model", "agent", "agents", "without_tools") and value in spec.models
            else value
        )

    settings: dict[str, Any] = shaped("", section.model_dump())
    if isinstance(section, Browses):
        settings["web"] = section.web_in(spec.web)
    prompts = {name: file for name, file in spec.prompts.items() if name.partition("_")[0] in prompted_as}
    return settings | ({"prompts": prompts} if prompts else {})


def _user_id(use: str, steps: _Steps) -> str:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", use.rpartition(":")[2]).lower()
    ids = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(id for id in ids if id not in steps and id not in BUILT_IN)


_STAGES = (_world, _questions, _agents)
