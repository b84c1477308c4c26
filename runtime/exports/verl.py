"""Parquet files for verl, with the code and the commands that train on them."""

import json
from importlib.resources import files

import pyarrow as pa
import yaml

from ..output import Row
from ..tools.address import DEFAULT_PORT, address
from .card import card
from .data import ExportData, has_pictures
from .folder import Folder
from .turns import Turn, as_json, pictures_in, turns_of, with_results_merged
from .verl_launch import PACKAGE, grpo_script, sft_script

# They keep their places in the package, so their relative imports hold.
_SHIPPED = ("agent/answers", "exports/verl_reward", "exports/verl_sft", "exports/verl_tool", "world/accents")
_USAGE = """
```sh
bash sft.sh MODEL [OVERRIDE ...]
unibrowse serve SPEC  # in another terminal, with the spec that made this folder
bash grpo.sh MODEL [OVERRIDE ...]
```

The reward is 1 for a right answer, plus 0.2 for giving just one between answer tags.
"""
_IMAGES = pa.list_(pa.struct({"bytes": pa.binary()}))
_TEXT = {"role": pa.string(), "content": pa.string()}
_CALL = pa.struct({"type": pa.string(), "function": pa.struct({"name": pa.string(), "arguments": pa.string()})})
_ABOUT = {"split": pa.string(), "index": pa.int64(), "id": pa.string(), "aliases": pa.list_(pa.string())}
_RL = {
    "data_source": pa.string(),
    "agent_name": pa.string(),
    "prompt": pa.list_(pa.struct(_TEXT)),
    "images": _IMAGES,
    "ability": pa.string(),
    "reward_model": pa.struct({"style": pa.string(), "ground_truth": pa.string()}),
    "extra_info": pa.struct(_ABOUT),
}


def write(data: ExportData, folder: Folder) -> None:
    written = {f"rl_{split}.parquet": rows for split, rows in data.questions().items()}
    for name, rows in written.items():
        folder.parquet(name, pa.schema(_RL), (_question(row, index, data) for index, row in enumerate(rows)))
    if data.rl:
        folder.text("grpo.sh", grpo_script(data))
    if data.sft:
        written["sft.parquet"] = data.sft
        folder.parquet("sft.parquet", _sft_schema(data), (_trajectory(row, data) for row in data.sft))
        folder.text("sft.sh", sft_script(data))
    _write_code(data, folder)
    folder.text("README.md", card(data, written, _USAGE))


def _question(row: Row, index: int, data: ExportData) -> Row:
    turns = turns_of(data.prompt_of(row))
    return {
        "data_source": f"unibrowse/{row['mode']}",  # verl reports its scores by source.
        "agent_name": "tool_agent",
        "prompt": [_message(turn) for turn in turns],
        "images": _images(turns, data),
        "ability": "browsing",
        "reward_model": {"style": "rule", "ground_truth": row["answer"]},
        "extra_info": {"split": row["split"], "index": index, "id": row["id"], "aliases": row["aliases"]},
    }


def _sft_schema(data: ExportData) -> pa.Schema:
    messages = pa.list_(pa.struct(_TEXT | {"tool_calls": pa.list_(_CALL)}))
    columns = {"messages": messages, "tools": pa.scalar(list(data.tools)).type}
    # With this column, verl's SFT loader refuses a text model.
    return pa.schema(columns | {"images": _IMAGES} if has_pictures(data.sft) else columns)


def _trajectory(row: Row, data: ExportData) -> Row:
    turns = turns_of(row["messages"])
    # verl renders each message alone, and stops unless that equals rendering them together.
    messages = [_message(turn) for turn in with_results_merged(turns)]
    return {"messages": messages, "tools": list(data.tools), "images": _images(turns, data)}


def _message(turn: Turn) -> Row:
    calls = [{"type": "function", "function": call | {"arguments": as_json(call["arguments"])}} for call in turn.calls]
    return {"role": turn.role, "content": turn.flat, "tool_calls": calls}


def _images(turns: list[Turn], data: ExportData) -> list[Row]:
    return [{"bytes": data.picture_bytes(name)} for name in pictures_in(turns)]


def _write_code(data: ExportData, folder: Folder) -> None:
    runtime = files(__name__.rsplit(".", 2)[0])
    for package in ("", "/agent", "/exports", "/world"):
        folder.text(f"{PACKAGE}{package}/__init__.py", "")
    for module in _SHIPPED:
        folder.text(f"{PACKAGE}/{module}.py", runtime.joinpath(f"{module}.py").read_text("utf-8"))
    folder.text(f"{PACKAGE}/exports/schemas.json", json.dumps(list(data.tools), indent=2) + "\n")
    url = f'${{oc.env:UNIBROWSE_URL,"{address(DEFAULT_PORT)}"}}'
    tools = [
        {
            "class_name": f"{PACKAGE}.exports.verl_tool.WebTool",
            "config": {"type": "native", "name": tool["function"]["name"], "url": url},
        }
        for tool in data.tools
    ]
    folder.text("tools.yaml", yaml.safe_dump({"tools": tools}, sort_keys=False))
