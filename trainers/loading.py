"""Loads a checkpoint, in the precision that the spec and the hardware allow."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText
from transformers.utils import logging

from ..compiler.sections.train import Precision
from .configs import ModelConfig


def dtype_of(precision: Precision) -> torch.dtype:
    if precision != "auto":
        return torch.bfloat16 if precision == "bf16" else torch.float32
    # Where bf16 is only emulated, it is many times slower than fp32.
    if torch.cuda.is_available():
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if is_native else torch.float32


def load_model(folder: Path, dtype: torch.dtype) -> Any:
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return _loader(folder).from_pretrained(folder, dtype=dtype, trust_remote_code=False)


def try_loading(folder: Path) -> None:
    """Raises most of what `load_model` would, without reading the weights."""
    with torch.device("meta"):
        _loader(folder).from_config(AutoConfig.from_pretrained(folder, trust_remote_code=False))
    for file in folder.glob("*.safetensors"):
        safe_open(file, "pt")


def _loader(folder: Path) -> Any:
    return AutoModelForImageTextToText if ModelConfig.of(folder).sees else AutoModelForCausalLM
