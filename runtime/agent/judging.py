"""Whether an episode's answer is right: by matching where that can tell, and by a model where it cannot."""

import re

from ..calling.asking import NoAnswer
from ..messages import text_of
from ..questions.question import Question
from ..services import Services
from .answers import extracted, matches
from .episode import Episode

_VERDICT = re.compile(r"\bcorrect\W*:\W*(yes|no)[^\w}]*\Z", re.IGNORECASE)


def answer_of(episode: Episode) -> str | None:
    return extracted(text_of(episode.messages[-1])) if episode.ended == "answered" else None


async def judge(question: Question, episode: Episode, services: Services) -> bool | None:
    """None is neither right nor wrong: the episode died of an outage, or the judge gave no verdict."""
    if (answer := answer_of(episode)) is None:
        return None if episode.ended == "outage" else False
    spec = services.source.spec.judge
    try:
        return await is_right(answer, question, services, spec.model if spec else None)
    except NoAnswer:
        return None


async def is_right(answer: str, question: Question, services: Services, model: str | None) -> bool:
    """Without a model, what matching cannot decide is wrong. Raises NoAnswer."""
    matched = matches(answer, (question.answer, *question.aliases))
    if matched is not None or model is None:
        return bool(matched)
    case = {"question": question.question, "right_answer": question.answer, "other_names": question.aliases}
    return await services.asker.ask(model, "judge", case | {"response": answer}, _verdict_in)


def _verdict_in(reply: str) -> bool | None:
    verdict = _VERDICT.search(reply)
    return verdict[1].lower() == "yes" if verdict else None
