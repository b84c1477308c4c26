"""verl's SFT dataset, with what Parquet blurs put right. It is shipped in the export."""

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
