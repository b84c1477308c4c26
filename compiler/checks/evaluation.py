"""Evaluations that have nothing to measure."""

from collections.abc import Iterator

from ..sections.marks import CHECKPOINTS, SCRIPTED
from ..spec import Spec
from .conflict import Conflict

COMMONEST_ANSWER, WITHOUT_TOOLS = "commonest_answer", "_without_tools"
"""How eval.json names the controls."""


def checkpoints_of(spec: Spec) -> list[str]:
    return [name for name in CHECKPOINTS if spec.train and (name == "base" or getattr(spec.train, name))]


def eval_conflicts(spec: Spec) -> Iterator[Conflict]:
    if not (section := spec.eval):
        return
    if not (section.agents or spec.train):
        yield Conflict(("eval",), "eval has no agent to measure", "add agents: [NAME], or train")
    controls = {COMMONEST_ANSWER, *(name + WITHOUT_TOOLS for name in section.without_tools)}
    for key in ("agents", "without_tools"):
        for name in getattr(section, key):
            if name in CHECKPOINTS and name not in checkpoints_of(spec):
                hint = f"add train.{name}" if spec.train else "add train, with a base model"
                yield Conflict(("eval", key), f'there is no "{name}" checkpoint', hint)
            elif name in controls:
                yield Conflict(("eval", key), f'"{name}" is the name of a control', "rename the model")
    if SCRIPTED in section.without_tools:
        yield Conflict(("eval", "without_tools"), "the scripted solver knows nothing without its tools", "remove it")
    if not getattr(spec.split, section.split) and all(each.limit == 0 for each in spec.benchmarks.values()):
        hint = f"give split.{section.split} a share, or add benchmarks"
        yield Conflict(("eval",), f"eval has no questions, as the {section.split} split is empty", hint)
