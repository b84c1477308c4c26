"""How the solver works without `browse`: one search a clue, in the clue's own words, and no choice left to chance.

Every query is copied from the question and from earlier replies, so a very small model can learn it.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from ...questions.question import WordedClue
from ...tools.reading import AND_MORE, LISTED, NONE_LISTED
from ...tools.schemas import LONGEST_QUERY, MOST_QUERIES
from ...web.values import number_or_year
from .browsing import Browser, Script, Stuck, call
from .finding import Topic

_IS_PARTIAL = re.compile(rf"(?:; [\d,]+{AND_MORE}|…)\Z")


def skim(browser: Browser, layers: Sequence[Sequence[WordedClue]]) -> Script[str]:
    """The name of the last layer's entity."""
    known: dict[str, str] = {}
    before = ""
    for clues in layers:
        for about, group in groupby((clue for clue in clues if clue.kind != "type"), lambda clue: clue.about):
            if not (needed := [clue for clue in group if not clue.spare]):
                continue
            for mention, name in list(known.items())[-1:]:
                browser.voice.say("named", letter=mention[-1], name=name)
            known[about] = yield from _one(browser, needed, known, before)
        before = known[about]
    return before


def _one(browser: Browser, clues: Sequence[WordedClue], known: Mapping[str, str], before: str) -> Script[str]:
    """`known` has the names that are found by now, by what the clues call them."""
    if any(clue.kind in ("picture", "attribute") for clue in clues):
        raise Stuck("I need `browse` for pictures and articles")
    asked = []
    for clue in (clue for clue in clues if clue.kind == "relation"):
        other_end = clue.given or known.get(clue.described or "", before)
        asked.append((_query(clue, known), Topic(other_end, None, clue.relation, clue.role == "object")))
    candidates = yield from _candidates(browser, asked)
    for clue in clues:
        if clue.between:
            candidates = yield from _in_range(browser, candidates, clue.relation, *clue.between)
    if len(set(candidates)) != 1:
        raise Stuck("the clues do not leave just one candidate")
    return candidates[0]


def _candidates(browser: Browser, asked: list[tuple[str, Topic]]) -> Script[list[str]]:
    """The first list that is shown whole, less what the other clues' lists lack."""
    for number, (query, topic) in enumerate(asked):
        if not _IS_PARTIAL.search(text := (yield from _excerpt(browser, query, topic))):
            for other in asked[number + 1 :] + asked[:number]:
                text = (yield from _excerpt(browser, *other, text)).removeprefix(LISTED)
                if text == NONE_LISTED:
                    raise Stuck("no candidate fits all the clues")
            return text.split("; ")
    raise Stuck("every list that I could start from is too long to be shown")


def _query(clue: WordedClue, known: Mapping[str, str]) -> str:
    """The clue, with the entities that are known named, and the one that is sought left out."""
    names = {about[-1]: name for about, name in {**known, clue.about: ""}.items()}
    mentions = (rf"(?i:{re.escape(about[:-1])})?(?<![\w'’-]){about[-1]}(?![\w'’-])" for about in (*known, clue.about))
    # A given name is matched first, so that the letter in "Vitamin A" stays.
    pattern = "|".join([f"({re.escape(clue.given) if clue.given else '(?!)'})", *mentions])
    return " ".join(re.sub(pattern, lambda found: found[1] or names[found[0][-1]], clue.text.removesuffix(".")).split())


def _excerpt(browser: Browser, query: str, topic: Topic, candidates: str = "") -> Script[str]:
    """Of the topic's page. Where the clue's words do not find that, its title does."""
    for words in (query, *topic.titles()):
        asked = f"{words}; {candidates}" if candidates else words
        [seen] = yield from browser.send([call("search", queries=[asked[:LONGEST_QUERY]])], "silent")
        if found := [text for title, text in seen.excerpts if title in topic.titles()]:
            return found[0]
    raise Stuck(f"I found no page on {topic.name} ({topic.relation})")


def _in_range(browser: Browser, candidates: list[str], relation: str, low: float, high: float) -> Script[list[str]]:
    queries = [f"{name} {relation}" for name in candidates]
    calls = [call("search", queries=queries[at : at + MOST_QUERIES]) for at in range(0, len(queries), MOST_QUERIES)]
    values = dict(excerpt for seen in (yield from browser.send(calls, "silent")) for excerpt in seen.excerpts)

    def fits(name: str) -> bool:
        numbers = map(number_or_year, values.get(Topic(name, None, relation, True).titles()[0], "").split("; "))
        return any(number is not None and low <= number <= high for number in numbers)

    return list(filter(fits, candidates))
