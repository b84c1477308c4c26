"""Stand-in models that run up other bills than the one in outside.py, which accepts nearly all and hardly varies.

with outside() as model:
    TEMPERAMENTS["strict"].take_over(model)
"""

import json
import random
from dataclasses import dataclass

from outside import REPLIES, Agent
from prompted import as_json, case_of
from replies.verify import named
from replies.wording import verdict
from standin import text, tool_call


@dataclass(frozen=True)
class Temperament:
    rejects: float
    """The share of questions that each check drops."""
    pass_rates: tuple[float, ...]
    detours: tuple[int, ...]
    """The most needless searches in an episode. Each question has one of these, and one of `pass_rates`."""

    def take_over(self, model):
        agent = _Wanderer(self)
        checks = {"verify_screen": self._screen, "wording_check": self._wording, "verify_evidence": self._evidence}
        model.replies.update(checks, system=agent)
        model.operators = [agent.operator]

    def _drops(self, *case):
        return random.Random(json.dumps(case)).random() < self.rejects

    def _screen(self, body):
        answers = (named("Elsewhere") if self._drops(asked["question"]) else None for asked in case_of(body).values())
        return as_json(guesses=[{"subject": answer, "answer": answer, "sure": True} for answer in answers])

    def _wording(self, body):
        return verdict(body, adds_nothing=not self._drops(case_of(body)["clues"]))

    def _evidence(self, body):
        if self._drops(case_of(body)["evidence"]):
            return as_json(unsupported=["the first clue"], answers=[])
        return REPLIES["verify_evidence"](body)


class _Wanderer(Agent):
    """Its detours are searches that the episodes of one question share in part, and that no other question makes."""

    def __init__(self, temperament):
        super().__init__()
        self._temperament = temperament

    def __call__(self, body):
        opening = body["messages"][1]["content"]
        asked, *pictures = (opening if isinstance(opening, str) else opening[0]["text"]).split("\nPicture: ")
        question = self._questions[asked]
        calls = [call for message in body["messages"] for call in message.get("tool_calls") or ()]
        episode = int(calls[0]["id"].split("_")[1]) if calls else next(self._turns[asked])
        of_question, rng = random.Random(question.id), random.Random(f"{question.id} {episode}")
        pass_rate, most = (of_question.choice(one) for one in (self._temperament.pass_rates, self._temperament.detours))
        steps = [("reverse_image_search", {"image": name}) for name in pictures]
        for place in range(rng.randint(0, most)):
            steps.append(("search", {"queries": [f"{rng.choice(['harbour', 'market'])} q{question.id}x{place}"]}))
        steps += self._way_to(question)
        if len(calls) < len(steps):
            return tool_call(*steps[len(calls)], id=f"call_{episode}_{len(calls)}")
        return text(f"<answer>{question.answer if rng.random() < pass_rate else 'Nowhere'}</answer>")


TEMPERAMENTS = {
    "strict": Temperament(rejects=0.35, pass_rates=(0.2, 0.6, 0.6, 1), detours=(1, 2)),
    "wandering": Temperament(rejects=0.05, pass_rates=(0.7,), detours=(4, 8, 14)),
}
