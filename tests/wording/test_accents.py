import pytest

from unibrowse.runtime.agent.answers import matches
from unibrowse.runtime.enrichment.quotes import holds
from unibrowse.runtime.questions.leaks import mentions
from unibrowse.runtime.web.paths import slugs
from unibrowse.runtime.web.terms import terms


def verdicts(one, other):
    """Whether they are one name as answers, as quotes, as leaks, as search terms and as addresses."""
    is_same_page = slugs([one, other])[1].endswith("~2")
    return {
        matches(one, [other]) is True,
        holds(one, other),
        mentions(one, [other]),
        terms(one) == terms(other),
        is_same_page,
    }


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("São Tomé", "SAO TOME"), ("Αθήνα", "ΑΘΗΝΑ"), ("Ｔｏｋｙｏ", "Tokyo"), ("Sheﬃeld", "Sheffield"),
        ("Cafe\u0301", "Café"), ("مِصْر", "مصر"), ("חֵיפָה", "חיפה"),
    ],
)  # fmt: skip
def test_accents_count_nowhere(one, other):
    assert verdicts(one, other) == {True}


@pytest.mark.parametrize(("one", "other"), [("ガス", "カス"), ("한국", "하")])
def test_a_mark_that_makes_another_word_counts_everywhere(one, other):
    assert verdicts(one, other) == {False}
