import pytest
from hypothesis import given
from hypothesis import strategies as st

from unibrowse.runtime.agent.episode import Step
from unibrowse.runtime.agent.exploration import exploration_degree


def path(*steps):
    """Each step as "tool page page ..."."""
    return [Step(step.split()[0], tuple(step.split()[1:])) for step in steps]


def degree(*paths):
    return exploration_degree((steps, True) for steps in paths)


DIRECT = path("search a b", "browse a")
DETOUR = path("search a b", "browse b", "browse c")
ELSEWHERE = path("search x", "browse y")

steps = st.builds(
    Step, st.sampled_from(["search", "browse"]), st.lists(st.sampled_from("abcde"), max_size=3).map(tuple)
)
paths = st.lists(steps, max_size=6)
several = st.lists(paths, max_size=6)


def test_worked_examples():
    # Two of three steps differ, and one of three pages is not shared.
    assert degree(DIRECT, DETOUR) == pytest.approx((2 / 3 + 1 / 3) / 2)
    assert degree(DIRECT, ELSEWHERE) == 1
    assert degree(DIRECT, DETOUR, ELSEWHERE) == pytest.approx((0.5 + 1 + 1) / 3, abs=1e-6)
    # The same pages in another order.
    assert degree(DIRECT, DIRECT[::-1]) == 0.5
    assert degree(DIRECT) == degree() == 0


@given(several, st.randoms())
def test_it_is_within_bounds_and_free_of_order(successes, random):
    assert 0 <= degree(*successes) == degree(*random.sample(successes, len(successes))) <= 1


@given(paths, st.integers(0, 5))
def test_copies_score_nothing(one, copies):
    assert degree(*[one] * copies) == 0


@given(several, st.lists(st.tuples(paths, st.sampled_from([False, None])), max_size=4))
def test_failures_and_outages_do_not_move_it(successes, others):
    assert exploration_degree([*others, *((steps, True) for steps in successes)]) == degree(*successes)


@given(several, st.randoms())
def test_rewording_repeating_and_finding_nothing_do_not_move_it(successes, random):
    def padded(steps):
        for number, step in enumerate(steps):
            yield Step(step.tool, tuple(random.sample(step.evidence, len(step.evidence))))
            yield random.choice([*steps[: number + 1], Step("search", ())])

    assert degree(*(list(padded(steps)) for steps in successes)) == degree(*successes)
