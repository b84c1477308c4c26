"""Whether an episode's answer is right: by matching where that can tell, and by a model where it cannot."""

import re

from ..messages import text_of
from ..models.endpoint import Endpoint
from ..prompting import asking
from ..questions.question import Question
from .answers import extracted, matches
from .episode import Episode
from .policy import ContextFull, Outage

_VERDICT = re.compile(r"\bcorrect\W*:\W*(yes|no)\W*\Z", re.IGNORECASE)


def answer_of(episode: Episode) -> str | None:
    return extracted(text_of(episode.messages[-1])) if episode.ended == "answered" else None


async def judge(question: Question, episode: Episode, model: Endpoint | None) -> bool | None:
    """None is neither right nor wrong: the episode died of an outage, or the judge gave no verdict."""
    if (answer := answer_of(episode)) is None:
        return None if episode.ended == "outage" else False
    matched = matches(answer, (question.answer, *question.aliases))
    if matched is not None or model is None:
        return bool(matched)
    case = {"question": question.question, "right_answer": question.answer, "other_names": question.aliases}
    try:
        reply = await model.chat(asking("judge", **case, response=answer))
    except (Outage, ContextFull):
        return None
    verdict = _VERDICT.search(text_of(reply.message))
    return verdict[1].lower() == "yes" if verdict else None
