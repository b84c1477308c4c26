"""Training that cannot work with the rest of its spec."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..secrets import quoted
from ..sections.questions import ASKS_ABOUT_PICTURE, SHOWS_PICTURE, QuestionsSpec
from ..sections.train import TINY, GrpoSpec, TrainSpec
from ..spec import Spec
from .conflict import Conflict

_TEXT_MODELS = re.compile(
    r"HuggingFaceTB/SmolLM\d?-.*|Qwen/(Qwen(2|2\.5|3)-(\d|Coder|Next)|QwQ-).*|meta-llama/(Meta-)?Llama-[23](?!.*Vision).*"
    r"|mistralai/Mi[sx]tral-(7B|8x).*|google/gemma-2-.*|openai/gpt-oss-.*|(openai-community|distilbert)/(distil)?gpt2.*",
    re.IGNORECASE,
)


def train_conflicts(spec: Spec) -> Iterator[Conflict]:
    if not (train := spec.train):
        return
    if train.sft and not spec.cold_start:
        yield Conflict(("train", "sft"), "train.sft has no trajectories to learn from", "add cold_start")
    if train.grpo and not spec.rollouts:
        yield Conflict(("train", "grpo"), "train.grpo has no questions to learn from", "add rollouts")
    if (train.sft or train.grpo) and not spec.split.train:
        yield Conflict(("split",), "training needs a training split", "give split.train a share")
    if _TEXT_MODELS.fullmatch(train.base):
        yield from picture_conflicts(spec, train)
    if train.base == TINY and train.yarn:
        yield Conflict(("train", "yarn"), "the tiny model has no context to stretch", "remove train.yarn")
    if train.grpo:
        yield from _stages(train.grpo, spec.questions)
    yield from _processes(train)


def base_conflicts(spec: Spec, folder: Path) -> Iterator[Conflict]:
    """For a base that is a folder. One that cannot be read is reported before the first step runs."""
    with suppress(OSError, ValueError, TypeError):
        if spec.train and "vision_config" not in json.loads((folder / spec.train.base / "config.json").read_bytes()):
            yield from picture_conflicts(spec, spec.train)


def picture_conflicts(spec: Spec, train: TrainSpec) -> Iterator[Conflict]:
    """For a base that is known to read only text."""
    if modes := spec.questions.picture_modes:
        message = f"{quoted(train.base)} is a text model, and cannot see the pictures of {' and '.join(modes)}"
        yield Conflict(("train", "base"), message, "name a vision model, or set questions.modes to text")


def _stages(grpo: GrpoSpec, questions: QuestionsSpec) -> Iterator[Conflict]:
    depth = questions.depth
    deepest = max(key for key, share in depth.items() if share) if isinstance(depth, dict) else depth[1]
    modes = questions.mix
    # Each layer needs the one before it, each picture takes a look, and the answer is a turn too.
    needed = deepest + 1 + max((mode in SHOWS_PICTURE) + (mode in ASKS_ABOUT_PICTURE) for mode in modes)
    for at, stage in enumerate(grpo.stages):
        if stage.max_turns < needed and not questions.file:
            message = f"questions of depth {deepest} need {needed} turns or more, so this stage could not reward them"
            yield Conflict(("train", "grpo", "stages", at, "max_turns"), message, f"allow at least {needed} turns")
    for at, (earlier, stage) in enumerate(pairwise(grpo.stages), 1):
        for limit in ("max_turns", "max_context"):
            if (now := getattr(stage, limit)) < (before := getattr(earlier, limit)):
                message = f"stages may only grow, and {limit} falls from {before:,} to {now:,}"
                yield Conflict(("train", "grpo", "stages", at, limit), message, f"give every stage its {limit}")


def _processes(train: TrainSpec) -> Iterator[Conflict]:
    if train.sharding and train.processes == 1:
        message = "one process has nobody to share the weights with"
        yield Conflict(("train", "sharding"), message, "set train.processes to the number of GPUs that train")
    episodes = {
        "sft": train.sft and train.sft.batch_size,
        "grpo": train.grpo and train.grpo.batch_size * train.grpo.group_size,
    }
    for step, number in episodes.items():
        if number and number % train.processes:
            message = f"a step's {number:,} episodes cannot be shared evenly by {train.processes} processes"
            yield Conflict(("train", step, "batch_size"), message, f"make it a multiple of {train.processes}")
