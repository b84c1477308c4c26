"""From the meter's accounts of one step, how its calls vary between questions and how they are shared."""

from collections import defaultdict
from collections.abc import Mapping

from ...compiler.cost.measures import BY_THE_ENTITY, SIEVES, Tally, payee_of
from ..calling.meter import Account
from ..job import Job
from .entities import Entities
from .sample import Sample, variance_within


class Tallies:
    def __init__(self, job: Job, step: str, entered: int, kept: int, sample: Sample) -> None:
        self._job, self._step, self._entered, self._kept, self._sample = job, step, entered, kept, sample
        self._accounts = {key[1:]: one for key, one in sorted(job.calls.meter.accounts.items()) if key[0] == step}
        self._users = {user for account in self._accounts.values() for user in account.users}
        self.entities = Entities(step, self._users, sample)

    def all(self) -> tuple[Tally, ...]:
        return tuple(self._tally(kind, name, account) for (kind, name), account in self._accounts.items())

    def _tally(self, kind: str, name: str, account: Account) -> Tally:
        job, unshared = self._job, account.unshared()
        model = job.spec.models.get(name) if kind == "model" else None
        return Tally(
            payee=payee_of(model) if model else name or ("wikidata" if self._step == "world" else ""),
            is_model=kind == "model",
            calls=len(account.first_users),
            tokens_in=account.tokens_in,
            tokens_out=account.tokens_out,
            users=len(account.users),
            once=unshared.total(),
            twice=sum(len(users) == 1 for users in account.later_users.values()),
            borrowed=len(job.calls.meter.borrowed[self._step, kind, name]),
            squares=sum(calls**2 for calls in unshared.values()),
            variance=self._variance(unshared) if unshared else 0,
        )

    def _variance(self, calls: Mapping[str, int]) -> float:
        own, is_sieve = self.entities.unshared, self._step in SIEVES
        if self._step in BY_THE_ENTITY and (entities := sum(own.values())):
            total = sum(calls.values())
            return entities * sum((calls.get(id_, 0) / total - own[id_] / entities) ** 2 for id_ in own)
        came = [question for question in self._sample.tried if question.id in self._users]
        if len(came) < (self._entered if is_sieve else len(self._users)):  # Not all their modes are known.
            among_all = variance_within([[*calls.values(), *[0] * (self._entered - len(calls))]])
            return among_all + (0 if is_sieve else max(0, 1 - self._kept / max(1, self._entered)))
        if not is_sieve:
            return self._sample.variance_of(calls)
        by_mode = defaultdict(list)
        for question in came:
            by_mode[question.mode].append(calls.get(question.id, 0))
        return variance_within(by_mode.values())
