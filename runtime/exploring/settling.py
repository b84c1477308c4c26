"""What can be decided only once a question is finished: whether it repeats another, and an explored answer's split.

Questions come here in the order of the output, so the earlier one stays, whatever the count and the concurrency.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import lru_cache

from ..agent.answers import normalised
from ..evaluation.likeness import Features, likeness, phrases, words
from ..operators.operator import Reject
from ..questions.question import Question

DUPLICATE = Reject("it nearly repeats an earlier question")
TWO_SPLITS = Reject("its answer's names are in two splits")
_LEAST_LIKENESS = 0.8


class Settling:
    def __init__(self, explores: bool) -> None:
        self._explores = explores
        self._by_puzzle: defaultdict[Hashable, list[str]] = defaultdict(list)
        self._by_answer: defaultdict[str, list[Question]] = defaultdict(list)
        self._texts: set[str] = set()
        self._split_of: dict[str, str] = {}

    def __call__(self, question: Question) -> Question | Reject:
        asked = self._by_puzzle[_puzzle(question)] if question.is_proven else []
        if any(_are_alike(question.attribute or "", attribute) for attribute in asked):
            return DUPLICATE
        verdict = self._among_explored(question) if self._explores else question
        if isinstance(verdict, Question):
            asked.append(question.attribute or "")
        return verdict

    def _among_explored(self, question: Question) -> Question | Reject:
        answers = _keys([question.answer, *question.aliases])
        texts = set() if question.is_proven else _keys(_versions(question))
        rivals = (other for answer in answers for other in self._by_answer[answer])
        if texts & self._texts or any(_repeats(question, other) for other in rivals):
            return DUPLICATE
        # The split was drawn for the seed. It stands unless an earlier question has the same target.
        targets = _keys(question.layers[-1]) if question.attribute else answers
        splits = {self._split_of[target] for target in targets if target in self._split_of} or {question.split}
        if len(splits) > 1:
            return TWO_SPLITS
        question = replace(question, split=splits.pop())
        self._split_of |= dict.fromkeys(targets, question.split)
        self._texts |= texts
        for answer in answers:
            self._by_answer[answer].append(question)
        return question


def _puzzle(question: Question) -> Hashable:
    """Other nouns, spare clues, bounds or words do not make another question."""
    needed = (clue for clue in question.clues if clue.kind != "type" and not clue.spare)
    clues = frozenset((clue.layer, clue.kind, clue.relation, clue.role, clue.given, clue.value) for clue in needed)
    pictured = tuple(item.subject for item in question.pictured)
    return question.target, question.answer, question.layers[1:], clues, pictured


def _keys(texts: Iterable[str]) -> set[str]:
    return {normalised(text) or text for text in texts}


def _versions(question: Question) -> list[str]:
    return [*(rewrite.before for rewrite in question.rewrites[:1]), question.question]


def _repeats(question: Question, other: Question) -> bool:
    """They have the same answer. Two proven ones go by their clues alone, since all their words are a template's."""
    if question.is_proven and other.is_proven:
        return False
    if any(_are_alike(text, others) for text in _versions(question) for others in _versions(other)):
        return True
    # Short quotes from pages of one pattern share most of their words, but not their phrases.
    return not (question.is_proven or other.is_proven) and _are_alike(_quotes(question), _quotes(other), True)


def _quotes(question: Question) -> str:
    return " ".join(source.quote for item in question.evidence for source in item.sources)


def _are_alike(one: str, other: str, in_order: bool = False) -> bool:
    return one == other or likeness(_features(one, in_order), _features(other, in_order)) >= _LEAST_LIKENESS


@lru_cache(100_000)
def _features(text: str, in_order: bool) -> Features:
    return phrases(text) if in_order else words(text)
