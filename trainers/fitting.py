"""What SFT and GRPO share: the trainer's settings, resuming, and saving the result."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson
import torch
from transformers import GenerationConfig, TrainerCallback
from transformers.integrations.deepspeed import unset_hf_deepspeed_config

from ..compiler.atomic import write_atomically
from ..compiler.errors import UnibrowseError
from .chat import Chat
from .cpu import allow_fsdp, tune_for_cpu
from .link import Link
from .loading import dtype_of, load_model
from .order import Order
from .weights import copy_weights, freeze_vision, prepare_for_fsdp

_LAST_SAVE = "last"
_LORA_RATE = 10


def settings(order: Order, chat: Chat, episodes: int, rate: float | None, usual_rate: float) -> dict[str, Any]:
    """`episodes` make one step. Each goes through the model alone, so none is padded."""
    train, on_gpu = order.train, torch.cuda.is_available()
    return {
        "output_dir": str(order.saves),
        "seed": order.seed % 2**32,
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": episodes // train.processes,
        "learning_rate": rate or usual_rate * (_LORA_RATE if train.lora else 1),
        "bf16": dtype_of(train.precision) == torch.bfloat16,
        "use_cpu": not on_gpu,
        "activation_checkpointing": on_gpu,
        "pad_to_multiple_of": None,
        "remove_unused_columns": False,
        "dataloader_pin_memory": False,
        "ddp_find_unused_parameters": False,
        "ddp_timeout": 24 * 3600,  # A process waits while another's episodes browse.
        "logging_steps": 1,
        "logging_nan_inf_filter": False,
        "save_steps": train.save_every,
        "disable_tqdm": True,
        "report_to": "none",
    } | _sharding(order, chat)


def _sharding(order: Order, chat: Chat) -> dict[str, Any]:
    if order.train.sharding == "deepspeed":
        taken = ("train_micro_batch_size_per_gpu", "gradient_accumulation_steps", "gradient_clipping")
        # Stage 3 gathers a layer when it is called, and so hangs when only some processes have a picture.
        own = {"bf16": {"enabled": "auto"}, "zero_optimization": {"stage": 2 if chat.config.sees else 3}}
        return {"deepspeed": dict.fromkeys(taken, "auto") | own}
    if order.train.sharding == "fsdp":
        return {"fsdp": True, "fsdp_config": {"version": 2, "state_dict_type": "SHARDED_STATE_DICT"}}
    return {}


def model_to_train(order: Order) -> Any:
    """Weights that are trained stay in fp32, where a small step is not rounded away."""
    dtype = dtype_of(order.train.precision)
    model = load_model(order.start, dtype if order.train.lora else torch.float32)
    freeze_vision(model)
    if not torch.cuda.is_available():
        tune_for_cpu(model, dtype)
        if order.train.sharding == "fsdp":
            allow_fsdp()
    if order.train.sharding == "fsdp":
        prepare_for_fsdp(model)
    return model


def plain_model(order: Order) -> Any:
    unset_hf_deepspeed_config()  # type: ignore[no-untyped-call]
    return load_model(order.start, dtype_of(order.train.precision))


def fit(trainer: Any, order: Order, link: Link, chat: Chat, curves: Mapping[str, str], summary: dict[str, Any]) -> None:
    """`curves` gives our name for each of the trainer's measures that is kept."""
    trainer.add_callback(_Keeper(order.saves, link, trainer.accelerator))
    last = order.saves / _LAST_SAVE
    trainer.train(resume_from_checkpoint=str(order.saves / last.read_text()) if last.exists() else None)
    if not order.train.sharding:
        _require_agreement(trainer)
    plain = plain_model(order) if trainer.accelerator.is_main_process else None
    copy_weights(trainer.accelerator.unwrap_model(trainer.model), plain)
    if plain is not None:
        _save(plain, chat, order.result / "model")
        (order.result / "record.json").write_bytes(orjson.dumps(_record(trainer, curves, summary)))
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.end_training()


def _save(model: Any, chat: Chat, folder: Path) -> None:
    ends, pad = list(dict.fromkeys([chat.end, chat.tokenizer.eos_token_id])), chat.tokenizer.pad_token_id
    model.generation_config = GenerationConfig(eos_token_id=ends, pad_token_id=pad)  # type: ignore[no-untyped-call]
    model.save_pretrained(folder)
    chat.processor.save_pretrained(folder)
    for file in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", file)  # They are written for their owner alone.


def _record(trainer: Any, curves: Mapping[str, str], summary: dict[str, Any]) -> dict[str, Any]:
    curve = [
        {"step": entry["step"]} | {ours: _short(entry[theirs]) for theirs, ours in curves.items() if theirs in entry}
        for entry in trainer.state.log_history
        if "loss" in entry
    ]
    how = {
        "steps": len(curve),
        "processes": trainer.accelerator.num_processes,
        "distribution": trainer.accelerator.distributed_type.value.lower(),
        "precision": "bf16" if trainer.args.bf16 else "fp32",
    }
    return {"summary": summary | how, "curve": curve}


def _require_agreement(trainer: Any) -> None:
    sums = torch.stack([weight.detach().sum(dtype=torch.float64) for weight in trainer.model.parameters()])
    if not (trainer.accelerator.gather(sums[None]) == sums).all():
        raise UnibrowseError("the training processes ended with different weights")


def _short(number: float | None) -> float | None:
    return number and float(f"{number:.6g}")


class _Keeper(TrainerCallback):
    def __init__(self, saves: Path, link: Link, accelerator: Any) -> None:
        self._saves, self._link, self._accelerator = saves, link, accelerator

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_save &= state.global_step < state.max_steps
        if state.is_world_process_zero:
            self._link.ask("progress", state.global_step, state.max_steps)

    def on_log(self, args: Any, state: Any, control: Any, **more: Any) -> None:
        if not torch.tensor(more["logs"].get("grad_norm") or 0.0).isfinite():
            raise UnibrowseError(f"training diverged at step {state.global_step}: lower the learning rate")

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        """A save counts only once every process has written its part."""
        self._accelerator.wait_for_everyone()
        if state.is_world_process_zero:
            name = f"checkpoint-{state.global_step}"
            write_atomically(self._saves / _LAST_SAVE, name.encode())
            for older in set(self._saves.glob("checkpoint-*")) - {self._saves / name}:
                shutil.rmtree(older)
