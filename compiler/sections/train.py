"""The section of a spec that trains the agent."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from .agent import Limits
from .fields import WHOLE, Amount, Count, Weight, read_number
from .marks import FolderOrName
from .section import Section
from .web import Browses

TINY = "tiny"
"""The base that is made on the spot, with random weights."""

Precision = Literal["auto", "bf16", "fp32"]
_Rate = Annotated[float, Field(gt=0, lt=1), BeforeValidator(read_number)]
_Small = Annotated[int, Field(ge=1, le=1024), WHOLE]


class LoraSpec(Section):
    """Trains low-rank adapters on the language model's linear layers. They are merged when it is saved."""

    rank: _Small = 16
    alpha: Weight | None = None
    """Left out, twice the rank."""


class VllmSpec(Section):
    """Samples from checkpoints with a vLLM server, which the run starts and stops."""

    gpus: _Small = 1
    """The server takes this many GPUs, after those that train."""
    arguments: tuple[str, ...] = ()
    """More arguments for `vllm serve`."""


class SftSpec(Section):
    """Fine-tuning on the cold-start trajectories."""

    epochs: Annotated[float, Field(gt=0, le=1000), BeforeValidator(read_number)] = 4.0
    batch_size: Count = 32
    """Trajectories in one step, over all processes."""
    learning_rate: _Rate | None = None
    """Left out, 1e-5, or 1e-4 with `lora`."""
    max_context: Count | None = None
    """A trajectory with more tokens is dropped and counted. Left out, the most that the model can read."""


class StageSpec(Limits):
    """A stretch of GRPO under one pair of limits."""

    steps: Count | None = None
    """Left out, as many as go through the selected questions once."""


class GrpoSpec(Browses):
    """Reinforcement learning on the selected questions."""

    stages: Annotated[tuple[StageSpec, ...], Field(min_length=1, max_length=100)] = (StageSpec(),)
    """In order. No limit may be lower than the one before it."""
    batch_size: Count = 64
    """Questions in one step, over all processes."""
    group_size: Annotated[int, Field(ge=2, le=256), WHOLE] = 8
    """Episodes of each question."""
    learning_rate: _Rate | None = None
    """Left out, 1e-6, or 1e-5 with `lora`."""
    format_weight: Amount = 0.2
    """The reward for sound calls and one tagged answer. A right answer earns 1."""
    kl: Amount = 0.0
    """The weight of the penalty for straying from the model that GRPO starts with."""


class TrainSpec(Section):
    """Trains a model on the run's data."""

    base: FolderOrName
    """The model to start from: its name on the Hugging Face Hub, a folder, or `tiny`, which has random weights."""
    sft: SftSpec | None = None
    grpo: GrpoSpec | None = None
    lora: LoraSpec | None = None
    """Left out, the whole language model is trained."""
    precision: Precision = "auto"
    """`auto` is bf16 where the hardware has it, and else fp32."""
    temperature: Weight = 1.0
    """For the checkpoints' rollouts, in selection and in GRPO."""
    max_reply_tokens: Count = 4096
    """The most tokens that a checkpoint may write in one turn."""
    yarn: Annotated[float, Field(gt=1, le=64), BeforeValidator(read_number)] | None = None
    """Stretches the base's context by this factor, with YaRN."""
    processes: _Small = 1
    """Training processes on this machine: one for each GPU."""
    sharding: Literal["fsdp", "deepspeed"] | None = None
    """Spreads the weights and the optimiser over the processes. Left out, each holds them whole."""
    vllm: VllmSpec | None = None
    save_every: Count = 20
    """Steps between the saves that a killed run resumes from."""
