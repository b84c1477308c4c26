"""Which weights are trained, and how they get from the trainer's model, sharded or with adapters, to a plain one."""

from typing import Any

import torch
from peft import LoraConfig, PeftModel
from torch.distributed.tensor import DTensor

from ..compiler.sections.train import LoraSpec

_WRAPPED = ".base_layer"


def freeze_vision(model: Any) -> None:
    """Only the language model learns, so processes stay in step whether or not their episodes hold pictures."""
    model.requires_grad_(False)
    model.get_decoder().requires_grad_(True)
    model.get_output_embeddings().requires_grad_(True)


def prepare_for_fsdp(model: Any) -> None:
    decoder = model.get_decoder()
    # FSDP shards by these classes. The vision layers stay with the root, which every process calls.
    model._no_split_modules = {type(layer).__name__ for layer in getattr(decoder, "layers", ())}

    def call_head(_: object, __: object, output: Any) -> None:
        """TRL reads the head's weights without calling it. FSDP would then never average their gradients."""
        model.get_output_embeddings()(output.last_hidden_state[:, :1])

    decoder.register_forward_hook(call_head)


def adapters(model: Any, lora: LoraSpec | None) -> LoraConfig | None:
    if lora is None:
        return None
    inside = set(model.get_decoder().modules())
    layers = [
        name for name, module in model.named_modules() if module in inside and isinstance(module, torch.nn.Linear)
    ]
    return LoraConfig(r=lora.rank, lora_alpha=lora.alpha or 2 * lora.rank, target_modules=layers)  # type: ignore[arg-type]


@torch.no_grad()
def copy_weights(trained: Any, plain: Any | None) -> None:
    """Every process must call this, since shards are gathered. One that needs no copy gives None."""
    model: Any = trained.get_base_model() if isinstance(trained, PeftModel) else trained
    for name, parameter in model.named_parameters():
        if ".lora_" in name:
            continue
        weight = _whole(parameter)
        if name.endswith(f"{_WRAPPED}.weight"):
            layer = model.get_submodule(name.removesuffix(f"{_WRAPPED}.weight"))
            down, up = (_whole(half["default"].weight).float() for half in (layer.lora_A, layer.lora_B))
            weight = weight + layer.scaling["default"] * up @ down
        if plain is not None:
            plain.get_parameter(name.replace(_WRAPPED, "").replace("._checkpoint_wrapped_module", "")).copy_(weight)


def _whole(parameter: torch.Tensor) -> torch.Tensor:
    if hasattr(parameter, "ds_id"):
        from deepspeed import zero

        with zero.GatheredParameters([parameter]):
            return parameter.clone()
    return parameter.full_tensor() if isinstance(parameter, DTensor) else parameter
