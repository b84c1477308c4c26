"""Holds the one checkpoint that is in memory."""

import asyncio
import gc
from pathlib import Path
from typing import TYPE_CHECKING

from ..compiler.sections.train import TrainSpec
from .vllm_server import VllmServer

if TYPE_CHECKING:
    from .sampling import Sampler


class Residence:
    def __init__(self, train: TrainSpec, store_folder: Path) -> None:
        self._train, self._store_folder = train, store_folder
        self._held: tuple[Path, Sampler] | None = None
        self._server: VllmServer | None = None
        self._lock = asyncio.Lock()

    async def sampler(self, folder: Path) -> "Sampler":
        async with self._lock:
            if self._held is None or self._held[0] != folder:
                self.clear()
                self._held = folder, await self._loaded(folder)
            return self._held[1]

    def clear(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
        if self._held:
            import torch

            self._held = None
            gc.collect()
            torch.cuda.empty_cache()

    async def _loaded(self, folder: Path) -> "Sampler":
        import torch

        from .chat import Chat
        from .loading import dtype_of, load_model
        from .sampling import sampler_for

        chat = Chat(folder, self._store_folder / "pictures")
        if self._train.vllm:
            from .vllm_sampler import VllmSampler

            self._server = VllmServer(folder, self._train, self._store_folder / "vllm.txt")
            return VllmSampler(await self._server.ready(), chat)
        model = load_model(folder, dtype_of(self._train.precision))
        return sampler_for(model.cuda() if torch.cuda.is_available() else model, chat)
