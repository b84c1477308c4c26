"""What a spec's steps need of each model."""

from collections import defaultdict
from typing import Literal

from ..sections.questions import SHOWS_PICTURE
from ..spec import Spec

Need = Literal["tools", "pictures"]


def model_needs(spec: Spec) -> dict[str, set[Need]]:
    """By the name of a model or an agent. One that needs only text is left out."""
    modes = set(spec.questions.mix)
    needs: defaultdict[str, set[Need]] = defaultdict(set)
    agents = [section.agent for section in (spec.cold_start, spec.rollouts) if section]
    for agent in (*agents, *(spec.eval.agents if spec.eval else ())):
        needs[agent] |= {"tools"} if modes == {"text"} else {"tools", "pictures"}
    if spec.explore:
        needs[spec.explore.model].add("tools")
    if spec.vision:
        needs[spec.vision.model].add("pictures")
    if spec.verify and modes.intersection(SHOWS_PICTURE):
        needs[spec.verify.model].add("pictures")
    return dict(needs)
