"""Refuses, before the first step, training that would fail after its data is paid for."""

from collections.abc import Iterator
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from ..compiler.checks.conflict import Conflict
from ..compiler.checks.training import picture_conflicts
from ..compiler.errors import BadInput
from ..compiler.secrets import quoted
from ..compiler.sections.train import TINY, TrainSpec
from ..compiler.spec import Spec
from ..runtime.services import Services
from ..runtime.storage.store import Store, key_of
from .bases import base_folder, hash_of_model
from .configs import ModelConfig
from .processes import visible_gpus
from .tiny import TINY_CONTEXT

LIBRARIES = ("torch", "transformers", "trl", "peft", "accelerate", "datasets")


def require_training(services: Services) -> None:
    source = services.source
    if not (train := source.spec.train):
        return
    found = [*_missing(train), *_hardware(train)]
    if not found and train.base == TINY:
        found += _contexts(train, TINY_CONTEXT)
    elif not found:
        folder = base_folder(train, services)
        found += list(_unfit(source.spec, train, ModelConfig.of(folder))) or _unloadable(train, folder, services.store)
    if found:
        raise BadInput(*(source.problem(*conflict) for conflict in found))


def _missing(train: TrainSpec) -> Iterator[Conflict]:
    if absent := [name for name in LIBRARIES if not find_spec(name)]:
        message = f"training needs the train extra, and this environment lacks {', '.join(absent)}"
        yield Conflict(("train",), message, "pip install 'unibrowse[train]'")
    if train.vllm and not find_spec("vllm"):
        yield Conflict(("train", "vllm"), "vLLM is not installed", "pip install 'unibrowse[train,vllm]'")
    if train.sharding == "deepspeed" and not find_spec("deepspeed"):
        yield Conflict(("train", "sharding"), "DeepSpeed is not installed", "pip install 'unibrowse[train,deepspeed]'")


def _hardware(train: TrainSpec) -> Iterator[Conflict]:
    wanted, gpus = train.processes + (train.vllm.gpus if train.vllm else 0), len(visible_gpus())
    if train.sharding == "deepspeed" and not gpus:
        yield Conflict(("train", "sharding"), "DeepSpeed needs GPUs, and this machine has none", "use fsdp")
    if 0 < gpus < wanted:
        hint = "each training process takes one, and vLLM takes train.vllm.gpus more"
        yield Conflict(("train", "processes"), f"training needs {wanted} GPUs, and this machine has {gpus}", hint)


def _unfit(spec: Spec, train: TrainSpec, config: ModelConfig) -> Iterator[Conflict]:
    if not config.sees:
        yield from picture_conflicts(spec, train)
    elif config.whole["model_type"].startswith("qwen") and not find_spec("torchvision"):
        message = f"the processor of {quoted(train.base)} needs torchvision"
        yield Conflict(("train", "base"), message, "pip install torchvision, from the same index as torch")
    yield from _contexts(train, config.context)


def _unloadable(train: TrainSpec, folder: Path, store: Store) -> Iterator[Conflict]:
    """Tried once for each base, so that a run with nothing left to do need not import torch."""
    key = key_of("loads", hash_of_model(folder, store), version("transformers"))
    if store.reply(key) is None:
        from .chat import Chat
        from .loading import try_loading

        try:
            try_loading(folder)
            Chat(folder, folder)
        except Exception as error:  # These libraries raise all kinds.
            reason = str(error).strip().partition("\n")[0][:300]
            yield Conflict(("train", "base"), f"transformers cannot load {quoted(train.base)}: {reason}")
        else:
            store.keep(key, "base", True)


def _contexts(train: TrainSpec, most: int) -> Iterator[Conflict]:
    """A limit that was left out gives way to the model's."""
    stages = enumerate(train.grpo.stages if train.grpo else ())
    for keys, section in [(("sft",), train.sft), *((("grpo", "stages", at), stage) for at, stage in stages)]:
        if section and "max_context" in section.model_fields_set and (section.max_context or 0) > most:
            message = f"{quoted(train.base)} reads at most {most:,} tokens"
            yield Conflict(("train", *keys, "max_context"), message, "lower this, or stretch it with train.yarn")
