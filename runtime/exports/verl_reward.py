"""verl's reward function. It is shipped in the export, and runs where unibrowse is not installed."""

import re
from collections.abc import Mapping
from typing import Any

from ..agent.answers import extracted, is_tagged, matches

FORMAT_WEIGHT = 0.2

# verl decodes an episode without its special tokens, which leaves the speaker's name.
_SPEAKER = re.compile(r"\A\s*assistant\n")


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Mapping[str, Any] | None = None, **_: object
) -> dict[str, float]:
    """`solution_str` is all that follows the prompt, tool replies included."""
    reply = _last_reply(solution_str)
    correct = matches(extracted(reply), [ground_truth, *(extra_info or {}).get("aliases", ())]) is True
    formatted = is_tagged(reply)
    return {"score": correct + FORMAT_WEIGHT * formatted, "acc": float(correct), "format": float(formatted)}


def _last_reply(episode: str) -> str:
    """Nothing where the episode ends in a call or in a tool's reply."""
    turn = _SPEAKER.sub("", episode.rpartition("</tool_response>")[2])
    return "" if "<tool_response>" in turn or "<tool_call>" in turn.rpartition("</think>")[2] else turn
