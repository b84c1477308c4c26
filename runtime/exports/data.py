"""What every export is made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...compiler.sections.agent import Limits
from ..agent.policy import Task
from ..agent.prompting import opening
from ..messages import IMAGES_FOLDER, Message, picture_name
from ..output import Row


@dataclass(frozen=True)
class ExportData:
    name: str
    sft: Sequence[Row]
    """Rows of sft.jsonl."""
    rl: Sequence[Row]
    """Rows of rl.jsonl."""
    held_out: Sequence[Row]
    """Rows of questions.jsonl, of the validation and test splits."""
    tools: Sequence[dict[str, Any]]
    picture: Callable[[str], Path]
    """From a path such as images/NAME to a readable file."""
    credits: Sequence[str]
    """The world's sources and licences."""
    picture_credits: Sequence[str]
    limits: Limits
    instructions: str
    """The system prompt."""

    def questions(self) -> dict[str, Sequence[Row]]:
        """The RL and held-out questions by split. Loaders refuse an empty file, so an empty split is left out."""
        held_out = {split: [row for row in self.held_out if row["split"] == split] for split in ("validation", "test")}
        return {split: rows for split, rows in ({"train": self.rl} | held_out).items() if rows}

    def picture_bytes(self, name: str) -> bytes:
        return self.picture(f"{IMAGES_FOLDER}/{name}").read_bytes()

    def prompt_of(self, question: Row) -> list[Message]:
        names = tuple(picture_name(path) for path in question["images"])
        return opening(Task(question["id"], question["question"], names, instructions=self.instructions))


def has_pictures(rows: Sequence[Row]) -> bool:
    return any(row["images"] for row in rows)
