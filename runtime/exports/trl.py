"""A Hugging Face dataset with its pictures inside, in the layout of TRL's trainers."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import yaml

from ..messages import Message
from ..output import Row
from .card import card
from .data import ExportData, has_pictures
from .folder import Folder
from .turns import Turn, as_json, pictures_in, turns_of

_USAGE = """
```python
from datasets import load_dataset

sft = load_dataset("PATH/TO/THIS/FOLDER", "sft", split="train")  # for SFTTrainer, with max_length=None
rl = load_dataset("PATH/TO/THIS/FOLDER", "rl")  # for GRPOTrainer, which passes `answer` and `aliases` to rewards
```

`images` holds a question's pictures. One that a tool returned is a data URL inside its message, where TRL reads it.
"""
_MESSAGES = pa.list_(pa.json_())
_IMAGES = pa.list_(pa.struct({"bytes": pa.binary(), "path": pa.string()}))
_ABOUT = {"mode": pa.string(), "domain": pa.string(), "depth": pa.int64(), "answer": pa.string()}
_SFT = {"question_id": pa.string(), "agent": pa.string(), **_ABOUT, "messages": _MESSAGES, "tools": pa.string()}
_RL = {"id": pa.string(), **_ABOUT, "aliases": pa.list_(pa.string()), "prompt": _MESSAGES}
_RL |= {"pass_rate": pa.float64(), "exploration": pa.float64()}


def write(data: ExportData, folder: Folder) -> None:
    configs = {"sft": {"train": data.sft} if data.sft else {}, "rl": data.questions()}
    contents = hashlib.sha256()
    for config, splits in configs.items():
        schema = _schema(_SFT if config == "sft" else _RL, any(map(has_pictures, splits.values())))
        for split, rows in splits.items():
            path = folder.parquet(_file(config, split), schema, (_row(row, config, data) for row in rows))
            with path.open("rb") as file:
                contents.update(hashlib.file_digest(file, "sha256").digest())
    header = {
        "pretty_name": data.name,
        "task_categories": ["question-answering"],
        "tags": ["agent", "tool-use", "synthetic", "unibrowse"],
        "configs": [
            {
                "config_name": config,
                # `datasets` caches a folder by its name and its configs, so without this it would load an earlier run.
                "description": f"Contents {contents.hexdigest()[:16]}",
                "data_files": [{"split": split, "path": _file(config, split)} for split in splits],
            }
            for config, splits in configs.items()
            if splits
        ],
    }
    files = {_file(config, split): rows for config, splits in configs.items() for split, rows in splits.items()}
    # Double quotes keep any name on one line, so that it cannot end the header.
    front = yaml.safe_dump(header, sort_keys=False, default_style='"', width=float("inf"))
    folder.text("README.md", f"---\n{front}---\n\n{card(data, files, _USAGE)}")


def _file(config: str, split: str) -> str:
    return f"{config}/{split}.parquet"


def _schema(columns: dict[str, pa.DataType], pictures: bool) -> pa.Schema:
    """TRL refuses an `images` column for a text model, and without one it gives a vision model no pixels."""
    if not pictures:
        return pa.schema(columns)
    features = {"images": {"_type": "List", "feature": {"_type": "Image"}}}
    return pa.schema(columns | {"images": _IMAGES}, {"huggingface": as_json({"info": {"features": features}})})


def _row(row: Row, config: str, data: ExportData) -> Row:
    turns = turns_of(row["messages"] if config == "sft" else data.prompt_of(row))
    shown = pictures_in(turn for turn in turns if turn.role != "tool")
    return row | {
        "messages" if config == "sft" else "prompt": [as_json(_message(turn, data)) for turn in turns],
        "tools": as_json(data.tools),
        "images": [{"bytes": data.picture_bytes(name), "path": name} for name in shown],
    }


def _message(turn: Turn, data: ExportData) -> Message:
    message: Message = {"role": turn.role, "content": turn.text}
    if turn.pictures:
        message["content"] = [*_picture_parts(turn, data), {"type": "text", "text": turn.text}]
    if turn.reasoning:
        message["reasoning_content"] = turn.reasoning
    if turn.calls:
        message["tool_calls"] = [{"type": "function", "function": call} for call in turn.calls]
    return message


def _picture_parts(turn: Turn, data: ExportData) -> Sequence[dict[str, Any]]:
    if turn.role != "tool":
        return [{"type": "image"}] * len(turn.pictures)
    # TRL fills no placeholder in a tool's message.
    return [{"type": "image", "image": _data_url(name, data.picture_bytes(name))} for name in turn.pictures]


def _data_url(name: str, content: bytes) -> str:
    kind = name.rpartition(".")[2].replace("jpg", "jpeg")
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
