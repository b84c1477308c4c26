from collections import Counter
from fractions import Fraction
from math import ceil, floor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unibrowse.compiler.planning.quotas import Apportioner, quotas

weights = st.dictionaries(
    st.sampled_from("abcdefghij"),
    st.integers(0, 12) | st.floats(0.001, 1) | st.sampled_from([0.1, 0.33, 1e-7, 0.02]),
    min_size=1,
).filter(lambda drawn: any(drawn.values()))


def assert_within_a_seat(held, weights, count):
    total = sum(Fraction(str(weight)) for weight in weights.values())
    assert sum(held.values()) == count
    for key, weight in weights.items():
        share = count * Fraction(str(weight)) / total
        assert floor(share) <= held[key] <= ceil(share)


@given(weights)
def test_quotas_equal_seats_taken_one_by_one(weights):
    apportioner, held = Apportioner(dict(reversed(weights.items()))), Counter()
    for count in range(120):
        assert Counter(quotas(weights, count)) == held
        key = apportioner.ranked()[0]
        apportioner.take(key)
        held[key] += 1


@given(weights, st.randoms(use_true_random=True))
def test_every_prefix_is_fair_however_ties_break(weights, random):
    apportioner, held = Apportioner(weights), Counter()
    for count in range(1, 120):
        key = apportioner.ranked(lambda _: random.random())[0]
        apportioner.take(key)
        held[key] += 1
        assert_within_a_seat(held, weights, count)


@given(weights, st.integers(0, 10**7))
def test_large_quotas_add_up_and_never_shrink(weights, count):
    before, after = quotas(weights, count), quotas(weights, count + 1)
    assert_within_a_seat(before, weights, count)
    assert all(before[key] <= after[key] for key in weights)


def test_decimals_are_exact():
    assert quotas({"a": 0.1, "b": 0.2, "c": 0.7, "d": 0}, 10**7) == {"a": 10**6, "b": 2 * 10**6, "c": 7 * 10**6, "d": 0}


def test_ranking_and_lead():
    apportioner = Apportioner({"c": 1, "b": 1, "a": 2, "never": 0})
    assert apportioner.ranked() == ["a", "b", "c"]
    assert apportioner.ranked(lambda key: key != "c") == ["a", "c", "b"]
    apportioner.take("a")
    assert apportioner.ranked() == ["b", "c", "a"]
    assert [apportioner.lead(key) for key in ("a", "b", "never")] == [0, -0.5, 0]


@pytest.mark.parametrize("weights", [{}, {"a": 0}, {"a": 2, "b": -1}])
def test_weights_must_allow_a_choice(weights):
    with pytest.raises(ValueError, match="positive"):
        Apportioner(weights)
