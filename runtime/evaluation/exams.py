"""The sets of questions that agents are measured on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..messages import IMAGES_FOLDER
from ..pictures.files import encode, open_picture
from ..questions.question import Question
from ..storage.store import Store
from .benchmarks import Benchmark

_LONGEST_SIDE = 2048
_QUOTED_CHARS = 12
_QUOTED = re.compile(r"(?<=The last ends: ).*", re.DOTALL)


@dataclass(frozen=True)
class Exam:
    questions: Sequence[Question]
    facets: Sequence[Mapping[str, str]]
    """For each question, what its results are filed under."""
    benchmark: str | None = None
    """Its name, where it is one. Then no word of its questions or of their episodes may be written."""

    def withheld(self, message: str) -> str:
        """An error's message, less what a server or a model may have echoed of a benchmark."""
        if not self.benchmark:
            return message
        message = _QUOTED.sub("…", message)
        text = "\n".join(question.question for question in self.questions)
        shown = list(message)
        for start in range(len(message) - _QUOTED_CHARS + 1):
            if message[start : start + _QUOTED_CHARS] in text:
                shown[start : start + _QUOTED_CHARS] = "…" * _QUOTED_CHARS
        message = "".join(shown)
        for answer in (name for question in self.questions for name in (question.answer, *question.aliases)):
            if answer in message:
                message = re.sub(rf"(?<!\w){re.escape(answer)}(?!\w)", "…", message, flags=re.ASCII)
        return re.sub("…+", "…", message)


def held_out_exam(questions: Sequence[Question]) -> Exam:
    return Exam(questions, [{"mode": question.mode, "depth": str(question.depth)} for question in questions])


def benchmark_exam(benchmark: Benchmark, store: Store) -> Exam:
    questions, facets = [], []
    for row, item in benchmark.asked.items():
        images = []
        for picture in map(open_picture, benchmark.pictures_of(item)):
            picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            images.append(f"{IMAGES_FOLDER}/{store.keep_picture(*encode(picture))}")
        question = Question.unproven(
            id=f"{benchmark.name}:{row}",
            question=item.question,
            answer=item.answers[0],
            aliases=item.answers[1:],
            images=tuple(images),
            domain=benchmark.name,
            split="test",
            layers=(),
        )
        questions.append(question)
        facets.append({"mode": question.mode} | ({"group": item.group} if item.group else {}))
    return Exam(questions, facets, benchmark.name)
