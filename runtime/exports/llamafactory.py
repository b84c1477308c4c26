"""Trajectories in LLaMA-Factory's ShareGPT layout."""

import json

from ..output import Row
from .card import card
from .data import ExportData, has_pictures
from .folder import Folder
from .turns import Turn, as_json, turns_of, with_results_merged

_FILE = "sft.jsonl"
_SPEAKERS = {"user": "human", "assistant": "gpt", "tool": "observation"}
_USAGE = """
Add these to your training file. LLaMA-Factory cuts a trajectory at `cutoff_len` without a warning.

```yaml
dataset_dir: PATH/TO/THIS/FOLDER
dataset: unibrowse_sft
cutoff_len: {tokens}
```
"""


def write(data: ExportData, folder: Folder) -> None:
    datasets = {}
    if data.sft:
        folder.json_lines(_FILE, data.sft, lambda row: _row(row, data))
        columns = {"messages": "conversations", "system": "system", "tools": "tools"}
        columns |= {"images": "images"} if has_pictures(data.sft) else {}
        datasets["unibrowse_sft"] = {"file_name": _FILE, "formatting": "sharegpt", "columns": columns}
    folder.text("dataset_info.json", json.dumps(datasets, indent=2) + "\n")
    usage = _USAGE.format(tokens=data.limits.max_context)
    folder.text("README.md", card(data, {_FILE: data.sft} if data.sft else {}, usage))


def _row(row: Row, data: ExportData) -> Row:
    # The loader skips a row in which the two sides do not take turns.
    system, *turns = with_results_merged(turns_of(row["messages"]))
    return {"conversations": [_entry(turn) for turn in turns], "system": system.text, "tools": as_json(data.tools)}


def _entry(turn: Turn) -> dict[str, str]:
    if not turn.calls:
        return {"from": _SPEAKERS[turn.role], "value": turn.flat}
    calls = as_json(turn.calls[0] if len(turn.calls) == 1 else turn.calls)
    # The tags tell the calls from the words before them. The template then writes the calls in its model's way.
    value = f"{turn.before_calls}<tool_call>{calls}</tool_call>" if turn.flat else calls
    return {"from": "function_call", "value": value}
