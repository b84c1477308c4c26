"""Whether an answer that was marked wrong meets every clue all the same."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from ..agent.answers import matches, normalised, says
from ..agent.episode import Episode
from ..agent.judging import answer_of, is_right
from ..calling.asking import in_json
from ..job import Job
from ..messages import picture_name, pictures_of, text_of
from ..questions.question import Question
from .forms import Words
from .graph import rules_out

NO_SECOND_ANSWER = "no_second_answer"
"""Its name in a question's `checks`."""

_LONGEST_ANSWER = 200
_FINDINGS_CHARS = 24_000
_REPLY_CHARS = 6000
_PICTURES = 3


class _Finding(BaseModel):
    unmet: list[Words]
    fits: bool


def wrong_answers(episodes: Iterable[Episode]) -> dict[str, Episode]:
    """Each distinct short answer, with the first episode that gave it."""
    first: dict[str, tuple[str, Episode]] = {}
    for episode in episodes:
        if (answer := (answer_of(episode) or "").strip()) and len(answer) <= _LONGEST_ANSWER:
            first.setdefault(normalised(answer), (answer, episode))
    return dict(first.values())


async def second_answer(question: Question, wrong: Mapping[str, Episode], model: str, job: Job) -> str | None:
    """The first of the wrong answers that is confirmed. Raises NoAnswer."""
    is_complete = job.spec.world.is_complete
    for answer, episode in wrong.items():
        is_hedged = matches(answer, (question.answer, *question.aliases)) is False
        if is_hedged or rules_out(answer, question, job.world, is_complete):
            continue
        case = {"question": question.question, "proposed": answer, "findings": _findings(episode, answer)}
        pictures = [*map(picture_name, question.images), *(_last_pictures(episode) if question.attribute else ())]
        finding = await job.services.asker.ask(model, "verify_second_answer", case, in_json(_Finding), pictures)
        if not finding.fits or finding.unmet:
            continue
        # With no judge in the spec, it may be the right answer in other words.
        if job.spec.judge or not await is_right(answer, question, job.services, model):
            return answer
    return None


def _findings(episode: Episode, answer: str) -> list[str]:
    """What the tools showed, without the agent's thoughts. Replies that name the answer, or are late, go first."""
    replies = list(dict.fromkeys(text_of(m)[:_REPLY_CHARS] for m in episode.messages if m["role"] == "tool"))
    kept, room = set(), _FINDINGS_CHARS
    for _, _, reply in sorted(((says(reply, [answer]), n, reply) for n, reply in enumerate(replies)), reverse=True):
        if len(reply) <= room:
            kept.add(reply)
            room -= len(reply)
    return [reply for reply in replies if reply in kept]


def _last_pictures(episode: Episode) -> list[str]:
    found = (name for message in episode.messages if message["role"] == "tool" for name in pictures_of(message))
    return list(dict.fromkeys(found))[-_PICTURES:]
