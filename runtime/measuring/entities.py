"""The entities that a step's questions need, in the sample and further on in the stream."""

from collections import Counter
from collections.abc import Collection, Iterable

from ...compiler.cost.measures import BY_THE_ENTITY, SIEVES, Outlook
from ..questions.question import Question
from .sample import Sample


class Entities:
    def __init__(self, step: str, users: Collection[str], sample: Sample) -> None:
        """`users` are the questions that needed a call. The agent steps share the web, so all questions count there."""
        self._step, self._sample = step, sample
        self._users = sample.kept if step in SIEVES else users if step in BY_THE_ENTITY else ()
        came = [question for question in sample.tried if question.id in self._users]
        self._counts = Counter(name for question in came for name in self._of(question))
        self.unshared = {one.id: sum(self._counts[name] == 1 for name in self._of(one)) for one in came}
        """By question, how many no other one has."""

    def outlook(self, questions: int, world_size: int) -> Outlook | None:
        """It reads the stream as far as that many questions."""
        if not self._counts:
            return None
        counts, new = self._counts.copy(), []
        for came in self._sample.ahead(questions, self._users):
            counts.update(name for question in came for name in self._of(question))
            new.append(len(counts) - len(self._counts))
        by_users = Counter(counts.values())
        return Outlook(
            entities=len(self._counts),
            once=sum(self.unshared.values()),
            new=tuple(new),
            last_once=by_users[1],
            last_twice=by_users[2],
            most=world_size,
            missed=self._sample.missed_share(self._users),
            variance=self._sample.variance_of(dict.fromkeys(self._users, 1)),
        )

    def _of(self, question: Question) -> Iterable[str]:
        """All the hidden ones, or just the target."""
        hidden = question.layers[1:]
        return (names[0] for names in (hidden if self._step == "enrich" else hidden[-1:]))
