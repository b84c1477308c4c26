"""Training where there is no GPU."""

import ctypes
import platform
from typing import Any

import torch
import trl.trainer.utils
from accelerate import DistributedType, PartialState

_TRIM_THRESHOLD, _MMAP_MAX = -1, -4
_LONGEST_EAGER = 768


def allow_fsdp() -> None:
    """FSDP works between CPUs, but accelerate silently leaves it off unless it takes them for accelerators."""
    PartialState().distributed_type = DistributedType.MULTI_GPU


def tune_for_cpu(model: Any, dtype: torch.dtype) -> None:
    # TRL would take logits at every place, and not just the labelled ones. This name decides nothing else there.
    trl.trainer.utils._use_triton = lambda device: True  # type: ignore[attr-defined]
    if platform.libc_ver()[0] == "glibc":
        # Freed memory is kept, or each large tensor is paid for again in page faults.
        libc = ctypes.CDLL(None)
        libc.mallopt(_MMAP_MAX, 0)
        libc.mallopt(_TRIM_THRESHOLD, -1)
    config = model.get_decoder().config

    def choose_attention(_: object, inputs: tuple[torch.Tensor]) -> None:
        # The fused kernel makes little use of bf16 instructions, and wins only on long episodes.
        config._attn_implementation = "eager" if inputs[0].shape[1] <= _LONGEST_EAGER else "sdpa"

    if dtype == torch.bfloat16 and config._attn_implementation == "sdpa":
        model.get_input_embeddings().register_forward_pre_hook(choose_attention)
