import subprocess

import pytest
from worlds import write_spec

import unibrowse

MAIN = {"base_url": "http://127.0.0.1:9/v1", "model": "m"}
SPEC = {"world": {"builtin": "atlas"}, "questions": {"count": 1000}, "models": {"main": MAIN}}
SPEC |= {"wording": {"model": "main"}, "cold_start": {"agent": "main"}, "rollouts": {"agent": "main"}}
AGENTS = dict.fromkeys(("cold_start", "rollouts", "select"), "follows")


def diff(folder, *overrides, store="nowhere", **spec):
    path = write_spec(folder, **spec)
    old, new = (unibrowse.compile(unibrowse.load(path, changes)) for changes in ((), overrides))
    return unibrowse.diff(old, new, unibrowse.measures(folder / store))


@pytest.mark.parametrize(
    ("edit", "verdicts"),
    [
        ("models.main.concurrency=2", {}),
        ("select.keep=pass_rate > 0", {"select": "changed"}),
        ("rollouts.max_turns=9", {"rollouts": "changed", "select": "follows"}),
        ("web.results=3", {"web": "changed", **AGENTS}),
        ("wording=null", {"questions": "follows", **AGENTS, "wording": "removed"}),
        ("cold_start=null", {"rollouts": "changed", "select": "follows", "cold_start": "removed"}),
        (
            "questions.depth=3",
            {"walk": "changed", **dict.fromkeys(("split", "wording", "questions"), "follows"), **AGENTS},
        ),
        (
            "verify.model=main",
            {"screen": "new", "verify": "new", "wording": "follows"}
            | {"questions": "follows", "cold_start": "follows", "rollouts": "follows", "select": "follows"},
        ),
    ],
)
def test_it_names_the_steps_and_the_setting(tmp_path, edit, verdicts):
    found = diff(tmp_path, edit, **SPEC)
    [made] = found.edits
    assert {rerun.step: rerun.verdict for rerun in found.reruns} == verdicts
    assert edit.startswith(made.key) and all(rerun.because == (made.key,) for rerun in found.reruns)


def test_more_data_trains_again_and_more_rollouts_leave_grpo_its_size(tmp_path):
    trained = SPEC | {"train": {"base": "tiny", "sft": {}, "grpo": {}}, "judge": {"model": "main"}}
    trained |= {"cold_start": {"agent": "main", "count": 50}, "rollouts": {"agent": "sft"}}
    found = diff(tmp_path, "cold_start.count=60", **trained)
    verdicts = {rerun.step: rerun.verdict for rerun in found.reruns}
    assert [verdicts[step] for step in ("cold_start", "sft", "rollouts", "grpo")] == ["goes on", *["follows"] * 3]
    assert "Training runs again (sft, grpo)" in found.describe()
    grpo = [diff(tmp_path, f"rollouts.per_question={more}", **trained).reruns[-1].cost for more in (9, 80)]
    assert grpo[0] == grpo[1] and grpo[0].step == "grpo"


def test_a_stricter_filter_may_draw_more_questions_only_where_it_has_a_count(tmp_path):
    found = diff(tmp_path, "select.keep=pass_rate > 0", **SPEC, select={"count": 900})
    [wording] = (rerun for rerun in found.reruns if rerun.step == "wording")
    assert wording.verdict == "goes on" and wording.cost.calls.low == 0 < wording.cost.calls.high


def test_each_step_names_only_the_edits_that_reach_it(tmp_path):
    found = diff(tmp_path, "models.main.temperature=1", "split={train: 1}", "runtime.concurrency=2", **SPEC)
    because = {rerun.step: set(rerun.because) for rerun in found.reruns}
    assert because["split"] == {"split.train", "split.validation", "split.test"} and "walk" in found.unchanged
    assert because["wording"] == because["split"] | {"models.main.temperature"}
    assert "runtime.concurrency: 64 -> 2  (changes no step)" in found.describe()


@pytest.mark.parametrize(
    ("edit", "calls"),
    [
        ("questions.count=1500", (1000, 1500)),
        ("questions.count=10", (0, 0)),
        ("questions.depth=3", (0, 3000)),
        ("seed=1", (2000, 3000)),
        ("models.main.model=other", (2000, 3000)),
    ],
)
def test_the_cost_leaves_out_what_may_be_replayed(tmp_path, edit, calls):
    [cost] = (rerun.cost for rerun in diff(tmp_path, edit, **SPEC).reruns if rerun.step == "wording")
    assert (cost.model_calls.low, cost.model_calls.high) == calls


def test_a_new_price_does_not_bill_the_old_calls_again(tmp_path):
    found = diff(tmp_path, "models.main.price={input: 0, output: 1000000}", "questions.count=1001", **SPEC)
    assert found.total.cost.likely == pytest.approx(found.total.tokens_out.likely)


@pytest.mark.parametrize("edit", ["questions.count=45", "questions.depth=3", "rollouts.per_question=3"])
def test_the_run_then_pays_what_it_said(tmp_path, worded, edit):
    spec, places = worded | {"rollouts": {"agent": "main", "per_question": 2}}, {"store": tmp_path / "store"}
    path = write_spec(tmp_path, **spec)
    unibrowse.run(unibrowse.compile(unibrowse.load(path)), out=tmp_path / "out", **places)
    said = diff(tmp_path, edit, store="store", **spec).total.model_calls
    results = unibrowse.run(unibrowse.compile(unibrowse.load(path, [edit])), out=tmp_path / "out", **places)
    paid = results.summary["calls"]["model"]["paid"]
    assert said.low <= paid <= said.high and said.likely == pytest.approx(paid, rel=0.15)


@pytest.fixture
def project(tmp_path, company):
    """Committed, but for the graph. The spec extends a file in another folder, which names a prompt in a third."""
    for folder in ("specs", "shared", "prompts"):
        (tmp_path / folder).mkdir()
    (tmp_path / "prompts" / "mine.txt").write_text("Word it well.")
    base = SPEC | {"world": {"triples": "../facts.csv"}, "prompts": {"wording": "../prompts/mine.txt"}}
    write_spec(tmp_path / "shared", "base", **base)
    write_spec(tmp_path / "specs", "default", extends="../shared/base.yaml")
    author = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    for arguments in (["init"], ["add", "specs", "shared", "prompts"], [*author, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    return base


@pytest.mark.parametrize(
    "arguments",
    [[], ["HEAD"], ["HEAD", "specs/default.yaml"], ["HEAD:specs/default.yaml"], ["specs/default.yaml"]],
    ids=" ".join,
)
def test_a_revision_brings_its_own_bases_and_prompts(tmp_path, project, command, arguments):
    assert command("diff", *arguments) == (0, "The two specs have the same settings and inputs.\n")
    write_spec(tmp_path / "shared", "base", **project | {"questions": {"count": 1200}})
    (tmp_path / "prompts" / "mine.txt").write_text("Word it better.")
    assert command("diff", *arguments)[1].splitlines()[:2] == [
        "questions.count: 1000 -> 1200",
        "prompts.wording: the contents of ../prompts/mine.txt have changed",
    ]


def test_with_no_commit_it_says_what_else_to_compare(tmp_path, command):
    status, printed = command("diff", write_spec(tmp_path, **SPEC))
    assert status == 2 and "in no git commit" in printed and "--set KEY=VALUE" in printed and "HEAD" not in printed


def test_files_are_compared_by_their_contents(tmp_path, company, command):
    (tmp_path / "copy.csv").write_bytes((tmp_path / "facts.csv").read_bytes())
    for name in ("facts", "copy"):
        (tmp_path / f"{name}.yaml").write_text(f"name: same\nworld: {{triples: {name}.csv}}")
    assert "the same settings" in command("diff", "facts.yaml", "copy.yaml")[1]
    (tmp_path / "copy.csv").write_text("a,b,c")
    printed = command("diff", "facts.yaml", "copy.yaml")[1]
    assert "world.triples.0: facts.csv -> copy.csv" in printed and "There is nothing to pay" in printed


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--output=made", "neither a spec file nor a git revision"),
        ("HEAD; touch made", "neither a spec file nor a git revision"),
        ("HEAD:specs/other.yaml", "has no specs/other.yaml"),
        ("HEAD:prompts/mine.txt", "HEAD:prompts/mine.txt:1:1: a spec must be a mapping"),
        ("specs/defualt.yaml", "defualt.yaml"),
    ],
)
def test_a_bad_revision_is_refused_and_stays_text(tmp_path, project, command, argument, message):
    status, printed = command("diff", "--", argument)
    assert status == 2 and message in printed and not (tmp_path / "made").exists()
