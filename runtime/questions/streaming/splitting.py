"""Train, validation and test splits that share no target."""

from collections import Counter

from ....compiler.sections.questions import SplitSpec
from ..question import Question


class Splitter:
    """A new target goes to the split that is furthest below its share. Namesakes go together."""

    def __init__(self, spec: SplitSpec) -> None:
        self._shares: dict[str, float] = {name: share for name, share in spec.model_dump().items() if share}
        self._split_of: dict[str, str] = {}
        self._counts: Counter[tuple[str | None, str]] = Counter()

    def __call__(self, question: Question) -> str:
        def fullness(split: str) -> float:
            # The mode's own count is in it, so that every split gets every mode.
            return (self._counts[None, split] + 2 * self._counts[question.mode, split] + 1.5) / self._shares[split]

        target = question.layers[-1][0].casefold()
        if target not in self._split_of:
            self._split_of[target] = min(self._shares, key=fullness)
        split = self._split_of[target]
        self._counts.update([(None, split), (question.mode, split)])
        return split
