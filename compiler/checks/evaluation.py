"""Evaluations that have nothing to measure, and tools that an agent cannot work with."""

from collections.abc import Iterator

from ..sections.evaluation import EvalSpec
from ..sections.marks import CHECKPOINTS, SCRIPTED
from ..spec import Spec
from .conflict import Conflict

COMMONEST_ANSWER, WITHOUT_TOOLS = "commonest_answer", "_without_tools"
"""How eval.json names the controls."""


def checkpoints_of(spec: Spec) -> list[str]:
    return [name for name in CHECKPOINTS if spec.train and (name == "base" or getattr(spec.train, name))]


def eval_conflicts(spec: Spec) -> Iterator[Conflict]:
    yield from _solver_tools(spec)
    if spec.eval:
        yield from _evaluation(spec, spec.eval)


def _evaluation(spec: Spec, section: EvalSpec) -> Iterator[Conflict]:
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


def _solver_tools(spec: Spec) -> Iterator[Conflict]:
    agents = [step.agent for step in (spec.cold_start, spec.rollouts) if step]
    if SCRIPTED not in (*agents, *(spec.eval.agents if spec.eval else ())):
        return
    needed = {"search"}
    if not (is_text := not spec.questions.picture_modes):
        needed |= {"browse", "image_search", "reverse_image_search", "crop"}
    if missing := sorted(needed.difference(spec.web.tools)):
        why = "" if is_text else " for questions with pictures"
        yield Conflict(("web", "tools"), f"the scripted solver needs {', '.join(missing)}{why}", "add to the tools")
    elif "browse" not in spec.web.tools and not spec.web.excerpt_chars:
        hint = "add web.excerpt_chars: 200, or the browse tool"
        yield Conflict(("web", "tools"), "the scripted solver cannot work from snippets alone", hint)
