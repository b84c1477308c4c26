"""From the meter's accounts of one step, how its calls vary between questions and how they are shared."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from ...compiler.cost.measures import SIEVES, Outlook, Tally
from ..meter import Account
from ..questions.question import Question
from .sample import Sample, variance_within

_LOOKED_UP: dict[str, Callable[[Question], Iterable[str]]] = {
    "enrich": lambda question: (names[0] for names in question.layers[1:]),
    "vision": lambda question: question.layers[-1][:1],
}
"""The steps that pay by the entity, with the entities that a candidate is known to need."""


class StepSample:
    def __init__(self, step: str, users: set[str], entered: int, kept: int, sample: Sample) -> None:
        """`users` are the questions that needed a call, of those that `entered` the step."""
        self._step, self._users, self._entered, self._kept, self._sample = step, users, entered, kept, sample
        self._came = [question for question in sample.tried if question.id in users]
        came = self._came if step in _LOOKED_UP else []
        self._entities = Counter(name for question in came for name in _LOOKED_UP[step](question))
        self._unshared = {one.id: sum(self._entities[name] == 1 for name in _LOOKED_UP[step](one)) for one in came}

    def tally(self, payee: str, is_model: bool, account: Account, borrowed: int) -> Tally:
        unshared = account.unshared()
        return Tally(
            payee,
            is_model,
            calls=len(account.first_users),
            tokens_in=account.tokens_in,
            tokens_out=account.tokens_out,
            users=len(account.users),
            once=unshared.total(),
            twice=sum(len(users) == 1 for users in account.later_users.values()),
            borrowed=borrowed,
            squares=sum(calls**2 for calls in unshared.values()),
            variance=self._variance(unshared) if unshared else 0,
        )

    def outlook(self, questions: int, world_size: int) -> Outlook | None:
        """It reads the stream as far as that many questions."""
        if not self._entities:
            return None
        entities, new = self._entities.copy(), []
        for came in self._sample.ahead(questions, self._users):
            entities.update(name for question in came for name in _LOOKED_UP[self._step](question))
            new.append(len(entities) - len(self._entities))
        by_users = Counter(entities.values())
        return Outlook(
            entities=len(self._entities),
            once=sum(self._unshared.values()),
            new=new,
            last_once=by_users[1],
            last_twice=by_users[2],
            most=world_size,
            missed=self._sample.missed_share(self._users),
            variance=self._sample.variance_of(dict.fromkeys(self._users, 1)),
        )

    def _variance(self, calls: Mapping[str, int]) -> float:
        total = sum(calls.values())
        if entities := sum(self._unshared.values()):
            unexplained = (calls.get(id_, 0) / total - own / entities for id_, own in self._unshared.items())
            return entities * sum(share**2 for share in unexplained)
        is_sieve = self._step in SIEVES
        if len(self._came) < (self._entered if is_sieve else len(self._users)):  # Not all their modes are known.
            among_all = variance_within([[*calls.values(), *[0] * (self._entered - len(calls))]])
            return among_all + (0 if is_sieve else max(0, 1 - self._kept / max(1, self._entered)))
        if not is_sieve:
            return self._sample.variance_of(calls)
        by_mode = defaultdict(list)
        for question in self._came:
            by_mode[question.mode].append(calls.get(question.id, 0))
        return variance_within(by_mode.values())
