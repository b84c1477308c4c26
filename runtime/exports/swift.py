"""Trajectories and GRPO questions in ms-swift's agent layout."""

from collections.abc import Iterable, Iterator

from ..messages import Message
from ..output import Row
from .card import card
from .data import ExportData
from .folder import Folder
from .turns import as_json, turns_of

_USAGE = """
Pictures' paths are relative to this folder, so run ms-swift here or set `ROOT_IMAGE_DIR` to it.

```sh
swift sft --model MODEL --dataset sft.jsonl --max_length {tokens}
```

`swift rlhf --rlhf_type grpo` reads the `rl_` files, and passes `solution` and `accepted` (the answer and its aliases)
to rewards. It needs a multi-turn scheduler of your own, which can call `unibrowse serve`.
"""


def write(data: ExportData, folder: Folder) -> None:
    tools = as_json(data.tools)

    def trajectory(row: Row) -> Row:
        return {"messages": list(_messages(row["messages"])), "tools": tools}

    def question(row: Row) -> Row:
        # A column called `answer` would be taken for the model's reply.
        right = {"solution": row["answer"], "accepted": [row["answer"], *row["aliases"]]}
        return {"messages": list(_messages(data.prompt_of(row))), "tools": tools, "question_id": row["id"], **right}

    trajectories = {"sft.jsonl": data.sft} if data.sft else {}
    questions = {f"rl_{split}.jsonl": rows for split, rows in data.questions().items()}
    for files, convert in ((trajectories, trajectory), (questions, question)):
        for name, rows in files.items():
            folder.json_lines(name, rows, convert)
    folder.text("README.md", card(data, trajectories | questions, _USAGE.format(tokens=data.limits.max_context)))


def _messages(messages: Iterable[Message]) -> Iterator[Message]:
    for turn in turns_of(messages):
        if not turn.calls:
            yield {"role": "tool_response" if turn.role == "tool" else turn.role, "content": turn.flat}
        elif turn.flat:
            yield {"role": turn.role, "content": turn.before_calls}
        yield from ({"role": "tool_call", "content": as_json(call)} for call in turn.calls)
