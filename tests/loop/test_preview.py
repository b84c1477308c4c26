from importlib.resources import files

import pytest
from outside import outside
from prompted import by_prompt
from replies import verify, wording
from standin import StandIn
from temperaments import TEMPERAMENTS, Temperament
from worlds import output_bytes, write_spec, write_table

import unibrowse


def plan_of(folder, *overrides, **spec):
    return unibrowse.compile(unibrowse.load(write_spec(folder, **spec), overrides))


def paid_in(results):
    return sum(calls["paid"] for calls in results.summary["calls"].values())


def test_it_shows_questions_and_the_full_run_pays_only_for_the_rest(tmp_path, worded, model, command):
    spec = write_spec(tmp_path, **worded)
    status, printed = command("preview", spec, "-n", 4)
    assert status == 0 and len(model.requests) == 8 and "the 8 that are paid for already" in printed
    assert not (tmp_path / "out").exists() and not (tmp_path / "spec.plan.json").exists()
    assert "calibrated by earlier runs" in command("compile", spec)[1]

    command("run", spec)
    results = unibrowse.read(tmp_path / "out" / "spec")
    assert results.summary["calls"]["model"] == {"paid": 52, "cached": 8}
    assert [question.id in printed for question in results.questions()] == [True] * 4 + [False] * 26
    assert "left to pay for: none.\nCalls in all, with the 60 that" in command("compile", spec)[1]


def test_the_default_goes_on_until_the_bill_is_close_and_says_so(tmp_path, worded, model, command):
    status, printed = command("preview", write_spec(tmp_path, **worded), "--set", "questions.count=300")
    assert status == 0 and printed.count("  answer  ") == 5
    assert printed.index("  answer  ") < printed.index("After 10 questions and 20 paid calls")
    assert "Going on to 40 (150 at most)" in printed and len(model.requests) == 80


def previewed_and_run(folder, temperament, **spec):
    replies = verify.REPLIES | wording.REPLIES
    with StandIn(by_prompt(replies)) as model:
        model.replies = replies
        temperament.take_over(model)
        plan = plan_of(folder, **spec, models={"main": {"base_url": model.url, "model": "m"}})
        places = {"store": folder / "store", "operators": model.operators}
        return unibrowse.preview(plan, **places), unibrowse.run(plan, out=folder / "out", **places)


def test_a_strict_model_is_billed_within_a_quarter_by_the_default_preview(tmp_path, company):
    spec = {"world": company, "questions": {"count": 160, "depth": 2}, "cold_start": {"agent": "main"}}
    spec |= {step: {"model": "main"} for step in ("verify", "wording")}
    made, results = previewed_and_run(tmp_path, TEMPERAMENTS["strict"], **spec)
    left, paid = made.bill.total.calls, paid_in(results)
    assert made.most == 80 and 0.75 * left.likely <= left.low <= paid <= left.high <= 1.25 * left.likely
    whole = made.bill.whole * (1 / (made.calls + paid))
    assert 0.75 <= whole.low <= 1 <= whole.high <= 1.25


def test_it_does_not_make_the_whole_run_to_meet_a_small_count(tmp_path, company):
    spec = {"world": company, "questions": {"count": 10, "depth": 2}, "select": {"keep": "pass_rate > 0", "count": 20}}
    spec |= {"rollouts": {"agent": "main", "per_question": 1}}
    made, results = previewed_and_run(tmp_path, Temperament(rejects=0, pass_rates=(0.3,), detours=(0,)), **spec)
    assert made.results.summary["rl"] < 20 == results.summary["rl"]


def test_the_entities_to_enrich_are_counted_on_the_stream_ahead(tmp_path):
    store, small = tmp_path / "store", ["train=null", "eval=null", "contact=tests@example.org", "enrich.max_rivals=0"]
    small += [f"{step}=null" for step in ("vision", "verify", "wording", "judge", "cold_start", "rollouts", "select")]
    small += ["questions={count: 40, depth: 2, spare_clues: 0}", "questions.modes=text"]
    with outside() as model:
        source = unibrowse.load(files("unibrowse.specs") / "unibrowse.yaml", [*small, *model.overrides])
        plan = unibrowse.compile(source)
        [_, enrich] = unibrowse.preview(plan, 10, store=store).bill.lines
        results = unibrowse.run(plan, out=tmp_path / "out", store=store)
    paid = results.summary["calls"]["model"]["paid"]
    assert enrich.model_calls.likely == pytest.approx(paid) and enrich.model_calls.high < 1.6 * paid


def test_cached_calls_are_measured_with_their_tokens(tmp_path, worded):
    store = tmp_path / "store"
    unibrowse.preview(plan_of(tmp_path, **worded), 10, store=store)
    second = unibrowse.preview(plan_of(tmp_path, "questions.count=1020", **worded), 20, store=store)
    [line] = second.bill.lines
    assert (second.calls, line.paid, line.sample) == (20, 40, 20)
    assert (line.model_calls.likely, line.tokens_in.likely, line.tokens_out.likely) == (2000, 200_000, 40_000)
    assert line.cost.likely == pytest.approx(40) and line.model_calls.spread < 0.15


@pytest.mark.parametrize(
    ("edit", "paid", "sample", "is_rough"),
    [
        ("models.main.price.input=1", 20, 10, False),
        ("questions.depth=3", 0, 10, True),
        ("seed=1", 0, 10, True),
        ("models.main.temperature=1", 0, None, False),
    ],
)
def test_a_measure_holds_only_for_its_settings(tmp_path, worded, edit, paid, sample, is_rough):
    unibrowse.preview(plan_of(tmp_path, **worded), 10, store=tmp_path / "store")
    [line] = unibrowse.bill(plan_of(tmp_path, edit, **worded), unibrowse.measures(tmp_path / "store")).lines
    assert (line.paid, line.sample, line.is_rough) == (paid, sample, is_rough)


def test_nothing_counts_as_paid_once_an_input_has_changed_or_a_record_is_spoilt(tmp_path, worded):
    store = tmp_path / "store"
    unibrowse.preview(plan_of(tmp_path, **worded), 5, store=store)
    with (tmp_path / "facts.csv").open("a") as facts:
        facts.write("Anna,born in,Bergen\n")
    assert unibrowse.bill(plan_of(tmp_path, **worded), unibrowse.measures(store)).total.paid == 0
    for record in store.glob("runs/*.json"):
        record.write_text("[1")
    assert unibrowse.measures(store) == []


def test_it_never_trains_and_keeps_to_the_teachers_half_of_the_questions(tmp_path, worded, model):
    spec = worded | {"wording": None, "cold_start": {"agent": "main"}, "split": {"train": 1}}
    trained = spec | {"rollouts": {"agent": "sft"}, "train": {"base": "tiny", "sft": {}}}
    assert unibrowse.preview(plan_of(tmp_path, **trained), 8, agents=False, store=tmp_path / "store").calls == 0
    assert unibrowse.preview(plan_of(tmp_path, **trained), 8, store=tmp_path / "store").calls == 4
    assert not (tmp_path / "store" / "models").exists()
    full = plan_of(tmp_path, "rollouts.per_question=1", **spec)
    results = unibrowse.run(full, out=tmp_path / "out", store=tmp_path / "store")
    assert results.summary["calls"]["model"] == {"paid": 11, "cached": 4}


def test_the_budget_covers_all_of_its_rounds(tmp_path, worded, model):
    with pytest.raises(unibrowse.UnibrowseError, match=r"budget\.calls"):
        unibrowse.preview(plan_of(tmp_path, "budget.calls=25", **worded), store=tmp_path / "store")
    assert len(model.requests) == 25


def test_a_file_of_questions_is_counted_by_a_preview(tmp_path, model):
    rows = [(f"Who keeps gate {number}?", f"Keeper{number}") for number in range(500)]
    file = write_table(tmp_path / "own.csv", rows, ("question", "answer"))
    models = {"main": {"base_url": model.url, "model": "m"}}
    plan = plan_of(tmp_path, questions={"file": file}, verify={"model": "main"}, models=models)
    assert "for each 200 rows" in unibrowse.bill(plan).describe()
    assert unibrowse.preview(plan, 20, store=tmp_path / "store").bill.total.calls.likely == pytest.approx(480)


def test_a_shipped_spec_is_billed_closely_and_replays_from_a_pack(tmp_path):
    store, small = tmp_path / "store", ["train=null", "eval=null", "contact=tests@example.org", "evolve.rounds=1"]
    small += ["questions.count=24", "rollouts.per_question=2", "runtime.concurrency=4", "world.wikidata.classes=Q515"]
    with outside() as model:
        source = unibrowse.load(files("unibrowse.specs") / "webexplorer.yaml", [*small, *model.overrides])
        plan = unibrowse.compile(source)
        made = unibrowse.preview(plan, 12, store=store, operators=model.operators)
        results = unibrowse.run(plan, out=tmp_path / "out", store=store, operators=model.operators)
    left = made.bill.total.calls
    assert left.low <= paid_in(results) <= left.high < 2 * paid_in(results)

    # The run found its world indexed, yet the pack has the import. And the run used all that the preview paid for.
    assert unibrowse.pack(plan, tmp_path / "pack.zip", store=store) == {"calls": made.calls + paid_in(results)}
    unibrowse.unpack(tmp_path / "pack.zip", store=tmp_path / "other")
    places = {"out": tmp_path / "again", "store": tmp_path / "other"}
    again = unibrowse.run(plan, **places, offline=True, operators=model.operators)
    assert output_bytes(again.folder) == output_bytes(results.folder)
