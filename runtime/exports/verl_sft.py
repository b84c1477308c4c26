"""verl's SFT dataset, mended where it would blur the tools or fail on a template. It is shipped in the export."""

import json
from typing import Any

from verl.utils.dataset.multiturn_sft_dataset import MultiTurnSFTDataset

from .verl_tool import SCHEMAS


class Trajectories(MultiTurnSFTDataset):  # type: ignore[misc]
    def _read_files_and_process(self) -> None:
        super()._read_files_and_process()
        # One Parquet type for all the tools gives each of them the others' parameters, as nulls.
        self.tools = [SCHEMAS] * len(self)

    def _build_messages(self, example: dict[str, Any]) -> list[dict[str, Any]]:
        messages: list[dict[str, Any]] = super()._build_messages(example)
        for message in messages:
            for call in message["tool_calls"]:  # Some templates, such as Qwen3.5's, take no JSON string.
                call["function"]["arguments"] = json.loads(call["function"]["arguments"])
        return messages

    def _process_single_message(self, index: int, message: dict[str, Any], **options: Any) -> Any:
        if message["role"] != "system":
            return super()._process_single_message(index, message, **options)
        # Qwen3.5's template renders no system message alone, so a user's turn is added and cut off again.
        user = {"role": "user", "content": [{"type": "text", "text": ""}] if self.processor else ""}
        added = super()._process_single_message(1, user, [])[0]
        settings = {"tools": SCHEMAS, "tokenize": True, "return_dict": True, **self.apply_chat_template_kwargs}
        both = (self.processor or self.tokenizer).apply_chat_template([message, user], return_tensors="pt", **settings)
        ids = both["input_ids"][0, : -len(added)]
        return ids, ids.new_zeros(len(ids)), ids.new_ones(len(ids)), {}
