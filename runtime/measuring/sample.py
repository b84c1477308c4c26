"""A run's questions as a sample of a larger run's, and the candidates that would come next."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from statistics import fmean, variance

from ..candidates import Candidates
from ..questions.question import Question
from ..questions.streaming.slots import Quota


def variance_within(modes: Collection[list[int]]) -> float:
    """Over the squared mean. The mix of modes is exact, so only the differences within a mode count."""
    count, total = sum(map(len, modes)), sum(map(sum, modes))
    if not total:
        return 0
    mean = total / count
    return sum(len(one) * variance(one) if len(one) > 1 else mean**2 for one in modes) / count / mean**2


class Sample:
    def __init__(self, candidates: Candidates, tried: Mapping[Quota, int], kept_ids: Iterable[str]) -> None:
        self._candidates, self._places, self.kept = candidates, tried, set(kept_ids)
        self._tries: defaultdict[str, list[list[Question]]] = defaultdict(list)
        """By mode, each question that was kept, after the candidates that were dropped on the way to it."""
        for quota, number in tried.items():
            pending = []
            for _, question in filter(None, (candidates.nth(quota, place) for place in range(number))):
                pending.append(question)
                if question.id in self.kept:
                    self._tries[quota[0]].append(pending)
                    pending = []
        self.tried = [question for tries in self._tries.values() for one in tries for question in one]
        """An explored question is not among them, since it gets another id once it is written."""

    def variance_of(self, amounts: Mapping[str, int]) -> float:
        """Of what it takes to keep one question. `amounts` are by candidate."""
        return variance_within(self._by_mode(lambda question: amounts.get(question.id, 0)).values())

    def missed_share(self, users: Collection[str]) -> float:
        """Of the candidates of the modes that a step works on, those that never came to it."""
        modes = {question.mode for question in self.tried if question.id in users}
        return fmean([question.id not in users for question in self.tried if question.mode in modes] or [0])

    def ahead(self, questions: int, users: Collection[str]) -> Iterator[list[Question]]:
        """For each further question up to that many, the candidates that would come to a step with these `users`.

        Which ones will be dropped is unknown, so it takes them evenly, at the sample's rates.
        """
        tried, coming = self._by_mode(lambda _: 1), self._by_mode(lambda question: question.id in users)
        rates = {mode: fmean(came) for mode, came in coming.items()}
        strides = {mode: fmean(tried[mode]) / rate for mode, rate in rates.items() if rate}
        places = defaultdict[Quota, float](int, self._places)
        owed = defaultdict[str, float](lambda: 0.5)
        for quota in islice(self._quotas_from(len(self.kept)), max(0, questions - len(self.kept))):
            mode, came = quota[0], []
            owed[mode] += rates.get(mode, 0)
            while owed[mode] >= 1:
                owed[mode] -= 1
                if numbered := self._candidates.nth(quota, int(places[quota])):
                    came.append(numbered[1])
                places[quota] += strides[mode]
            yield came

    def _by_mode(self, amount: Callable[[Question], int]) -> dict[str, list[int]]:
        """For each kept question, the sum over its candidates."""
        return {mode: [sum(map(amount, one)) for one in tries] for mode, tries in self._tries.items()}

    def _quotas_from(self, slot: int) -> Iterator[Quota]:
        while quota := self._candidates.quota_of(slot):
            yield quota
            slot += 1
