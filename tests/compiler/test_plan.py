import json
from pathlib import Path

from unibrowse.compiler.planning.lower import BUILT_IN, lower

FULL = """\
world: {triples: facts.tsv, images: images.csv}
domains: {towns: {where: 'type == "city"', weight: 2}, rest: {}}
questions: {count: 100, modes: {text: 0.7, image_to_text: 0.3, text_to_image: 0}}
operators: [{use: mine:KeepURLShort, settings: {limit: 3}}, {use: mine:KeepURLShort}, {use: mine:Select}]
models:
  main: {base_url: "http://127.0.0.1:8000/v1", model: m, api_key_env: MY_KEY}
wording: {model: main}
cold_start: {count: 20}
rollouts: {agent: main}
select: {keep: pass_rate < 1}
"""


def test_the_least_spec(loaded):
    plan = lower(loaded("world: {builtin: atlas}"))
    assert plan.file == Path("spec.plan.json")
    assert [step.id for step in plan.steps] == ["world", "graph", "walk", "split", "questions"]
    assert plan.step("walk").settings == {
        "domains": {"all": {"where": None, "weight": 1}},
        "depth": [2, 4],
        "modes": {"text": 1},
        "spare_clues": 0,
        "faces": False,
    }


def test_every_step(loaded):
    asking = [f"{step}.model=main" for step in ("explore", "vision", "enrich", "evolve", "verify")]
    more = [
        "web.live.search=serper",
        "benchmarks.mine.file=facts.tsv",
        "train={base: tiny, sft: {}, grpo: {}}",
        "eval={}",
    ]
    modes = "questions.modes={text: 0.7, image_to_image: 0.3}"
    plan = lower(loaded(FULL, "export.formats=trl", *asking, *more, modes))
    assert [(step.id, *step.inputs) for step in plan.steps] == [
        ("world",),
        ("graph", "world"),
        ("web", "world"),
        ("walk", "world"),
        ("split", "walk"),
        ("screen", "split"),
        ("pictures", "screen", "world"),
        ("explore", "pictures", "web"),
        ("vision", "explore", "web"),
        ("enrich", "vision", "web"),
        ("keep_url_short", "enrich"),
        ("keep_url_short_2", "keep_url_short"),
        ("select_2", "keep_url_short_2"),
        ("evolve", "select_2"),
        ("overlap", "evolve"),
        ("verify", "overlap"),
        ("wording", "verify"),
        ("worded_overlap", "wording"),
        ("questions", "worded_overlap"),
        ("cold_start", "questions", "web"),
        ("sft", "cold_start"),
        ("rollouts", "questions", "web"),
        ("select", "rollouts"),
        ("export", "cold_start", "select"),
        ("grpo", "select", "sft", "web"),
        ("eval", "questions", "sft", "grpo", "web"),
    ]
    assert {step.id for step in plan.steps if step.operator != "user"} == set(BUILT_IN) - {"file"}
    assert plan.step("keep_url_short").settings == {"use": "mine:KeepURLShort", "settings": {"limit": 3}}
    assert plan.step("cold_start").settings.items() >= {"agent": "scripted", "count": 20}.items()
    assert plan.step("rollouts").settings["agent"]["model"] == "m"
    assert plan.step("questions").settings["quotas"] == {"image_to_image": 30, "text": 70}


def test_the_json_holds_nothing_of_this_machine(loaded, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "SECRET")
    plan = lower(loaded(FULL, f"world.triples={tmp_path}/facts.tsv", "runtime.concurrency=3"))
    text = plan.to_json()
    assert text == lower(loaded(FULL)).to_json()
    assert not any(word in text for word in ("SECRET", str(tmp_path), "concurrency"))
    assert json.loads(text) | {"steps": []} == {"version": 1, "name": "spec", "seed": 0, "hash": plan.hash, "steps": []}


def test_writing_out_a_default_changes_nothing(loaded):
    spelt = ["domains.all={weight: 1}", "questions.modes=text", "split={train: 0.80, test: 0.1, validation: 1e-1}"]
    assert lower(loaded("world: {builtin: atlas}", *spelt)).hash == lower(loaded("world: {builtin: atlas}")).hash


def test_describe_shows_steps_and_quotas(loaded):
    plan = lower(loaded(FULL))
    rows = [" ".join(line.split()) for line in plan.describe().splitlines()]
    assert f"questions wording {plan.step('questions').hash[:8]} count: 100" in rows
    assert "quotas: image_to_text=30, text=70" in rows
