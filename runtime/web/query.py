"""A query as weighted terms. The rarer a term is among names, the more it weighs. A set of terms is a mask of bits."""

from collections.abc import Collection, Mapping, Sequence

from .keys import WAYS_TO_MATCH, query_keys
from .lexicon import Lexicon
from .terms import MOST_TERMS, STOP_WORDS, name_terms, signs, telling, terms

UNTITLED = 2 * WAYS_TO_MATCH
"""The closeness of a page that neither a query nor its part before a ";" is a title of."""


def fit_of(share: float) -> float:
    """What the terms of a name or a wording count for, where they are only this share of it."""
    return (1 + share) / 2


class RelationWords:
    def __init__(self, ways_to_ask: Mapping[int, Sequence[str]]) -> None:
        self.wordings = {
            step: [frozenset(terms(way)).difference(STOP_WORDS) for way in ways] for step, ways in ways_to_ask.items()
        }
        self.steps: dict[str, list[int]] = {}
        """By term. Under the empty one are those that can be asked for in stop words alone."""
        for step, wordings in self.wordings.items():
            for term in frozenset().union(*(said or {""} for said in wordings)):
                self.steps.setdefault(term, []).append(step)


class Query:
    def __init__(self, text: str, lexicon: Lexicon, words: RelationWords) -> None:
        self.text, self.found, self._words = text, terms(text), words
        self._keys = query_keys(text, self.found)
        wanted = telling(self.found)[:MOST_TERMS]
        self.is_cut, self.word_mask = len(wanted) == MOST_TERMS, 2 ** len(wanted) - 1
        its_signs = dict.fromkeys(signs(text) if wanted else name_terms(text))
        wanted += [sign for sign in its_signs if lexicon.number(sign) is not None][: MOST_TERMS - len(wanted)]
        self._bits = {term: 1 << place for place, term in enumerate(wanted)}

        numbers = {term: lexicon.number(term) for term in (*wanted, *set(STOP_WORDS).intersection(self.found))}
        known = {term: number for term, number in numbers.items() if number is not None}
        self.in_names = {known[term]: bit for term, bit in self._bits.items() if term in known}
        """The bits of the terms that some name has, by their number in the lexicon."""
        self.stop_words = [number for number in known.values() if number not in self.in_names]

        self.weights = {t: lexicon.weight(known[t]) or 1 if t in known else lexicon.greatest_weight for t in wanted}
        self.by_step = {step: 0 for term in dict.fromkeys(["", *self.found]) for step in words.steps.get(term, ())}
        """The steps that it may ask for, each with the mask of its words."""
        self.relation_mask = 0
        for term, bit in self._bits.items():
            if term and term in words.steps:
                # A word of a relation says less than its rarity among names would have it.
                self.weights[term] = min(self.weights[term], lexicon.greatest_weight // 2)
                self.relation_mask |= bit
                for step in words.steps[term]:
                    self.by_step[step] |= bit
        self._weighed, self._fits = {0: 0}, dict[int, float]()

    def closeness(self, keys: Collection[str]) -> int:
        """The place of the first of its keys that a title has."""
        return next((place for place, key in enumerate(self._keys) if key in keys), UNTITLED)

    def weight(self, mask: int) -> int:
        if mask not in self._weighed:
            self._weighed[mask] = sum(self.weights[term] for term, bit in self._bits.items() if mask & bit)
        return self._weighed[mask]

    def score_of_step(self, step: int, taken: int) -> float:
        """For its words, apart from the terms that are taken."""
        if not (mask := self.by_step.get(step, 0) & ~taken):
            return 0
        if step not in self._fits:
            shares = (len(self._bits.keys() & said) / len(said) for said in self._words.wordings[step] if said)
            self._fits[step] = fit_of(max(shares))
        return self.weight(mask) * self._fits[step]
