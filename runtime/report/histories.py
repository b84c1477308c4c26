"""What became of each question, gathered from the files of a run."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from ..agent.episode import Step
from ..agent.exploration import exploration_degree
from ..output import Row
from ..results import Results
from .episodes import Place, places_by_question, scan

Fate = Literal["rl", "sft", "dropped", "unused"]


@dataclass(frozen=True)
class History:
    fate: Fate
    """`dropped` was tried for training and not kept. `unused` was not tried, as a held-out question is not."""
    rejections: list[Row]
    episodes: list[tuple[Row, Place]]
    """Less their messages."""

    def measures(self) -> dict[str, float]:
        """As selection saw them. rl.jsonl has them only for the questions that were kept."""
        judged = [row for row, _ in self.episodes if row["step"] == "rollouts" and row["correct"] is not None]
        if not judged:
            return {}
        attempts = (([Step(step["tool"], step["evidence"]) for step in row["steps"]], row["correct"]) for row in judged)
        return {
            "pass_rate": sum(row["correct"] for row in judged) / len(judged),
            "exploration": exploration_degree(attempts),
        }


class Histories:
    def __init__(self, results: Results) -> None:
        self._places = places_by_question(results)
        self._kept: dict[str, Fate] = {}
        if results.has("sft.jsonl"):
            self._kept |= {question_id: "sft" for question_id, _ in scan(results.folder / "sft.jsonl")}
        if results.has("rl.jsonl"):
            self._kept |= {row["id"]: "rl" for row in results.rows("rl")}
        self._rejections = defaultdict(list)
        for row in results.rows("rejected"):
            self._rejections[row["id"]].append({key: row[key] for key in ("step", "reason")})

    def of(self, question_id: str) -> History:
        episodes = [(place.without_messages(), place) for place in self._places.get(question_id, ())]
        was_tried = any(row["step"] != "eval" for row, _ in episodes)
        fate = self._kept.get(question_id, "dropped" if was_tried else "unused")
        return History(fate, self._rejections.get(question_id, []), episodes)
