import pytest
from worlds import cli, write_spec

import unibrowse
from unibrowse.compiler.cost.spans import Span

MAIN = {"base_url": "http://127.0.0.1:9/v1", "model": "m"}
WORDED = {"world": {"builtin": "atlas"}, "questions": {"count": 1000}, "wording": {"model": "main"}}


def bill(folder, *overrides, **spec):
    return unibrowse.bill(unibrowse.compile(unibrowse.load(write_spec(folder, **spec), overrides)))


def test_the_cost_is_the_tokens_at_the_specs_prices(tmp_path):
    [line] = bill(tmp_path, **WORDED, models={"main": MAIN | {"price": {"input": 2, "output": 8}}}).lines
    assert (line.step, line.model_calls.low, line.model_calls.high) == ("wording", 2000, 3000)
    assert line.cost.points == pytest.approx(((line.tokens_in * 2 + line.tokens_out * 8) * 1e-6).points)


def test_searches_are_priced_and_a_frozen_web_is_free(tmp_path):
    spec = {"world": {"builtin": "atlas"}, "models": {"main": MAIN}, "cold_start": {"agent": "main"}}
    spec |= {"rollouts": {"agent": "main", "web": "frozen"}, "web": {"live": {"search": "serper"}}}
    assert bill(tmp_path, **spec).unpriced == ("main", "serper")
    live, frozen = bill(tmp_path, "web.live.serper.price=1", **spec).lines
    assert 0 < live.cost.high <= live.web_calls.high / 1000 and frozen.web_calls.high == frozen.cost.high == 0


def test_no_more_entities_are_enriched_than_the_world_has(tmp_path):
    spec = WORDED | {"models": {"main": MAIN}, "enrich": {"model": "main"}, "wording": None}
    [line] = bill(tmp_path, "questions.count=9000", **spec).lines
    assert line.model_calls.high == pytest.approx(2200)


def test_compile_prints_it_and_names_what_has_no_price(tmp_path):
    done = cli(tmp_path, "compile", write_spec(tmp_path, **WORDED, models={"main": MAIN}))
    assert "wording  2,200 (2,000 to 3,000)" in done.stdout and "The cost leaves out main" in done.stdout


@pytest.mark.parametrize(
    ("span", "printed"),
    [(Span(0.5, 1, 1.5), "1 (0 to 2)"), (Span.of(7), "7"), (Span(123_999, 1e6, 1_230_001), "1M (123,000 to 1.24M)")],
)
def test_a_printed_range_holds_the_true_one(span, printed):
    assert span.counted() == printed


def test_a_small_cost_does_not_read_as_none():
    assert Span(0.00481, 0.0123, 123.4).priced() == "0.012 (0.0048 to 124)"
