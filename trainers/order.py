"""What the run tells its training processes."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from ..compiler.sections.train import TrainSpec

Step = Literal["sft", "grpo"]


class Order(BaseModel):
    step: Step
    train: TrainSpec
    seed: int
    start: Path
    """The model to begin with."""
    folder: Path
    """Where the work is done."""
    pictures: Path
    instructions: str = ""
    tools: list[dict[str, Any]] = []
    concurrency: int = 1
    tools_are_local: bool = True
    vllm_url: str | None = None

    @property
    def rows(self) -> Path:
        return self.folder / "rows.jsonl"

    @property
    def saves(self) -> Path:
        return self.folder / "saves"

    @property
    def result(self) -> Path:
        """Gets `model` and `record.json`."""
        return self.folder / "result"
