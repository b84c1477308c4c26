"""Starts a vLLM server on a checkpoint, with the settings that TRL needs to send it new weights."""

import asyncio
import socket
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import aiohttp
from packaging.version import Version

from ..compiler.sections.train import TrainSpec, VllmSpec
from .configs import ModelConfig
from .processes import Process

_SECONDS_BETWEEN_LOOKS = 0.5
_DTYPES = {"auto": "auto", "bf16": "bfloat16", "fp32": "float32"}


class VllmServer:
    def __init__(self, model: Path, train: TrainSpec, log: Path) -> None:
        spec = train.vllm or VllmSpec()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._url = f"http://127.0.0.1:{port}"
        options = {
            "host": "127.0.0.1",
            "port": port,
            "tensor-parallel-size": spec.gpus,
            "dtype": _DTYPES[train.precision],
            "generation-config": "vllm",  # The model's own would add penalties that the trainer knows nothing of.
            "logprobs-mode": "processed_logprobs",
            "weight-transfer-config": '{"backend": "nccl"}',
        }
        if ModelConfig.of(model).whole["model_type"] in ("idefics3", "smolvlm"):
            options["mm-processor-kwargs"] = '{"do_image_splitting": false}'
        arguments = ["-m", "vllm.entrypoints.cli.main", "serve", str(model)]
        arguments += [word for name, value in options.items() for word in (f"--{name}", str(value))]
        arguments += ["--enable-scale-out"] * (Version(version("vllm")) >= Version("0.30"))
        gpus = slice(train.processes, train.processes + spec.gpus)
        self._process = Process("vLLM", [*arguments, *spec.arguments], gpus, {"VLLM_SERVER_DEV_MODE": "1"}, log)

    async def ready(self) -> str:
        """Waits for it, and gives its address."""
        async with aiohttp.ClientSession() as session:
            while self._process.status is None:
                with suppress(aiohttp.ClientError, TimeoutError):
                    async with session.get(f"{self._url}/health", raise_for_status=True):
                        return self._url
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        raise self._process.failure()

    def close(self) -> None:
        self._process.close()
