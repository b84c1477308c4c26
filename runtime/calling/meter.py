"""Counts a run's distinct calls, paid or cached, and how its questions share them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from ..messages import BYTES_PER_TOKEN
from ..models.budget import Bill
from ..storage.store import key_of

_Trail = set[tuple["Meter", bytes]]

_question = ContextVar("question", default="")
_trails = ContextVar[tuple[_Trail, ...]]("trails", default=())
_LATER_USERS = 2
"""Enough to tell a call that two questions share from one that more do."""


@contextmanager
def working_on(question_id: str) -> Iterator[None]:
    """The calls made in here, and in the tasks started in here, are this question's."""
    token = _question.set(question_id)
    try:
        yield
    finally:
        _question.reset(token)


class Trails:
    """For code that keeps results in memory, which would hide from the meter that questions share their calls."""

    def __init__(self) -> None:
        self._by_topic: dict[int, _Trail] = {}

    @contextmanager
    def of(self, topic: Hashable) -> Iterator[None]:
        """The calls that were made under this topic before are counted as needed again."""
        trail = self._by_topic.get(hash(topic), set())
        for meter, key in list(trail):
            meter.need(key)
        token = _trails.set((*_trails.get(), trail))
        try:
            yield
        finally:
            _trails.reset(token)
        if trail:
            self._by_topic[hash(topic)] = trail


@dataclass(slots=True)
class Account:
    """The calls to one model or service that one step was the first to need."""

    first_users: dict[bytes, str] = field(default_factory=dict)
    later_users: defaultdict[bytes, set[str]] = field(default_factory=lambda: defaultdict(set))
    users: set[str] = field(default_factory=set)
    tokens_in: int = 0
    tokens_out: int = 0

    def unshared(self) -> Counter[str]:
        """By question."""
        return Counter(user for key, user in self.first_users.items() if key not in self.later_users)


class Meter:
    def __init__(self, step: Callable[[], str]) -> None:
        self._step = step
        self.accounts: dict[tuple[str, str, str], Account] = {}
        """By step, kind, and the name of the model or service."""
        self.borrowed: defaultdict[tuple[str, str, str], set[bytes]] = defaultdict(set)
        """Likewise, the calls that another step had made for another question."""
        self._failed: set[bytes] = set()

    def count_failure(self, key: bytes) -> None:
        """Under a key that no store has: a replay cannot repeat a failure, even if the call went well later."""
        self._failed.add(key_of("failed", key.hex()))

    def count(self, kind: str, key: bytes, estimate: Bill, reply: object, size: int) -> None:
        if self.need(key):
            return
        step, question = self._step(), _question.get()
        if (account := self.accounts.get((step, kind, estimate.model))) is None:
            account = self.accounts[step, kind, estimate.model] = Account()
        account.first_users[key] = question
        account.users.add(question)
        if estimate.prompt and isinstance(reply, dict):
            account.tokens_in += reply.get("prompt_tokens") or estimate.prompt
            account.tokens_out += reply.get("completion_tokens") or size // BYTES_PER_TOKEN

    def need(self, key: bytes) -> bool:
        """Whether the run has had this call before."""
        for trail in _trails.get():
            trail.add((self, key))
        for (step, kind, name), account in self.accounts.items():
            if (first := account.first_users.get(key)) is None:
                continue
            if first == (question := _question.get()):
                return True
            if step != self._step():
                self.borrowed[self._step(), kind, name].add(key)
                return True
            account.users.add(question)
            if len(account.later_users[key]) < _LATER_USERS:
                account.later_users[key].add(question)
            return True
        return False

    def keys(self) -> set[bytes]:
        """Of every call that the run asked for."""
        return self._failed.union(*(account.first_users for account in self.accounts.values()))
