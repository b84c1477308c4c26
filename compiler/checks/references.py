"""Checks that span keys. They read the tree, not the Spec, so a fault in one section hides none in another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import get_args

from ..conditions.expressions import Expression, ExpressionError, Fault, Kind, check, check_where, parse
from ..errors import Problem
from ..hints import suggestion
from ..secrets import quoted
from ..sections.fields import Mode, Refusal, read_number
from ..sections.marks import CHECKPOINTS, SCRIPTED, NamesModel, marked
from ..sections.questions import ASKS_ABOUT_PICTURE, SHOWS_PICTURE, WHOLE_WORLD
from ..sections.world import FACT_FILES, WORLD_FILES, WorldSpec
from ..source.tree import Node
from ..spec import Spec

KEEP_FIELDS: dict[str, Kind] = {
    "pass_rate": "number",
    "exploration": "number",
    "answer_step": "number",
    "turns": "number",
    "tool_calls": "number",
    "rollouts": "number",
    "successes": "number",
    "depth": "number",
    "mode": "text",
    "domain": "text",
}
_WORLDS = "give builtin: atlas, wikidata: {}, or your own triples or tables"


def expression_problems(tree: Node, complete: bool) -> Iterator[Problem]:
    domains = tree.at("domains").entries
    for domain in domains.values():
        yield from _condition(domain.at("where"), check_where)
    choices = {"mode": get_args(Mode)}
    if complete:
        choices["domain"] = tuple(domains) or (WHOLE_WORLD,)
    yield from _condition(tree.at("select", "keep"), lambda keep: check(keep, KEEP_FIELDS, choices))


def cross_problems(tree: Node) -> Iterator[Problem]:
    world = tree.at("world")
    # A misspelt key has its own message, and may be the very one that seems to be missing.
    if isinstance(world.value, dict) and world.entries.keys() <= WorldSpec.model_fields.keys():
        given = {key: node for key, node in world.entries.items() if node.value != []}
        yield from _world(world, given)
        sees_the_web = "vision" in tree.entries and "live" in tree.at("web").entries
        if not given.keys() & {"builtin", "wikidata", "images"}:
            yield from _picture_modes(tree.at("questions", "modes"), sees_the_web)
    if (
        "world" not in tree.entries
        and not (tree.at("explore", "seeds").value or tree.at("questions", "file").value)
        and tree.entries.keys() <= Spec.model_fields.keys()
    ):
        yield tree.problem('the spec is missing the key "world"', _WORLDS)
    yield from _models(tree)
    if "select" in tree.entries and "rollouts" not in tree.entries:
        yield tree.at("select").problem("select needs rollouts to choose by", "add rollouts: {agent: scripted}")
    if tree.at("export", "formats").value and not tree.entries.keys() & {"cold_start", "rollouts"}:
        hint = "add cold_start for SFT data, or rollouts for RL questions"
        yield tree.at("export", "formats").problem("there is nothing to export", hint)
    if "cost" in tree.at("budget").entries:
        yield from _prices(tree)


def _condition(node: Node, faults_in: Callable[[Expression], list[Fault]]) -> Iterator[Problem]:
    if isinstance(node.value, str):
        try:
            faults = faults_in(parse(node.value))
        except ExpressionError as error:
            faults = [error.fault]
        yield from (node.problem(fault.message, fault.hint, fault.offset) for fault in faults)


def _world(world: Node, given: dict[str, Node]) -> Iterator[Problem]:
    if "wikidata" in given:
        for key in given.keys() - {"wikidata", "language"}:
            if given[key].value != WorldSpec.model_fields[key].default:
                yield given[key].problem(f"world.{key} does not go with world.wikidata", "remove one of them")
    elif "builtin" not in given:
        if not any(key in given for key in FACT_FILES):
            yield world.problem("world has no facts", _WORLDS)
    elif files := [key for key in WORLD_FILES if key in given]:
        yield world.problem(f"world has both builtin and {files[0]}", "keep builtin or your own files, not both")
    else:
        for key, node in given.items():
            if key != "builtin" and node.value != WorldSpec.model_fields[key].default:
                yield node.problem(f"world.{key} applies only to your own files", "remove it")


def _picture_modes(modes: Node, sees_the_web: bool) -> Iterator[Problem]:
    used = [modes]
    for share in modes.entries.values():
        with suppress(Refusal):
            if read_number(share.value) > 0:
                used.append(share.key or share)
    for mode in used:
        if mode.text in SHOWS_PICTURE + (() if sees_the_web else ASKS_ABOUT_PICTURE):
            hint = "add world.images, a folder of pictures or a table of entity and file; or leave this mode out"
            yield mode.problem(f"{mode.text} needs pictures, and this world has no images", hint)


def _models(tree: Node) -> Iterator[Problem]:
    models = tree.at("models").entries
    reserved = {SCRIPTED: "the built-in agent"} | dict.fromkeys(CHECKPOINTS, "a checkpoint of `train`")
    for name in models.keys() & reserved:
        yield models[name].problem(f'a model cannot be named "{name}", which is {reserved[name]}', "rename it")
    for _, node, mark in marked(NamesModel, Spec, tree):
        if node.text not in (*models, *mark.built_in):
            known = [*models, *(name for name in mark.built_in if name == SCRIPTED or "train" in tree.entries)]
            hint = suggestion(node.text, known) if known else "define it under models, with a base_url and a model"
            yield node.problem(f"undefined model {quoted(node.text)}", hint)


def _prices(tree: Node) -> Iterator[Problem]:
    for _, node, _ in marked(NamesModel, Spec, tree):
        model = tree.at("models").entries.get(node.text)
        if model and "price" not in model.entries:
            hint = "add price: {input: ..., output: ...}, per million tokens"
            yield model.problem("budget.cost cannot count this model, which has no price", hint)
