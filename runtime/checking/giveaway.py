"""Whether the picture that a question is shown with gives its target away."""

from pydantic import BaseModel

from ..agent.answers import normalised, says
from ..calling.asking import in_json
from ..job import Job
from ..operators.operator import Context
from ..questions.question import Question
from .forms import Words
from .graph import about_target


class _Seen(BaseModel):
    description: Words
    names: list[str]
    writing: list[str]


async def picture_gives_away(question: Question, picture: str, model: str, context: Context) -> bool:
    """The call is not shown the question, so every question with this picture shares it."""
    seen = await context.ask(model, "verify_picture", {}, in_json(_Seen), [picture])
    asked = about_target(question, context.world)
    wanted = (asked.answer, *asked.aliases)
    pictured = [normalised(item.subject) for item in question.pictured]
    for words in map(normalised, seen.names + seen.writing):
        for name in filter(None, pictured):  # The flag of Equatorial Guinea does not name Guinea.
            words = f" {words} ".replace(f" {name} ", " ")
        if says(words, wanted):
            return True
    return False


def originals_of(question: Question, job: Job) -> list[str]:
    """The pictures that it is shown with, in the store. They hold all that their disguised copies do."""
    files = (job.evidence_file(item.picture) for item in question.pictured if item.picture)
    return [job.store.keep_picture(file.read_bytes(), file.suffix) for file in files]
