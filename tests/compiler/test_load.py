from pathlib import Path

import pytest

from unibrowse import specs
from unibrowse.compiler.load import load
from unibrowse.compiler.sections.questions import DomainSpec, SplitSpec
from unibrowse.compiler.sections.world import WorldSpec
from unibrowse.compiler.spec import Spec

ATLAS = "world: {builtin: atlas}\n"
BASE = """\
name: base
seed: 3
world: {triples: facts.tsv, images: images.csv}
domains: {towns: 'type == "city"', rest: {where: has(x), weight: 3}}
questions: {count: 10, depth: {2: 0.5, 3: 0.5}, modes: {text: 0.5, image_to_text: 0.5}}
split: {train: 0.5, test: 0.5}
operators: [{use: a:B, settings: {x: 1, y: 2}}]
rollouts: {}
"""


@pytest.mark.parametrize(
    ("override", "value"),
    [
        ("name=2024", "2024"),
        ("name=1.10", "1.10"),
        ("seed=010", 10),
        ("seed=0x10", 16),
        ("questions.count=1e3", 1000),
        ("questions.count=10_000", 10_000),
        ("questions.depth=3", (3, 3)),
        ("questions.depth=[3]", (3, 3)),
        ("questions.depth={2: 0.33, 3: 0.33, 4: 0.33}", {2: 0.33, 3: 0.33, 4: 0.33}),
        ("questions.modes=text", {"text": 1}),
        ("questions.modes={text: 1, text_to_image: 0}", {"text": 1, "text_to_image": 0}),
        ("questions.faces=yes", True),
        ("export.graph=No", False),
        ("world.language=no", "no"),
        ("world.labels=facts.tsv", ("facts.tsv",)),
        ("split={test: 1}", SplitSpec(train=0, validation=0, test=1)),
        ("split={}", SplitSpec(train=0.8, validation=0.1, test=0.1)),
        ("domains={no: has(x), b: {weight: 1e-5}}", {"no": DomainSpec(where="has(x)"), "b": DomainSpec(weight=1e-5)}),
    ],
)
def test_values_are_read_as_people_mean_them(loaded, override, value):
    found = loaded("world: {triples: facts.tsv}", override).spec
    for key in override.partition("=")[0].split("."):
        found = getattr(found, key)
    assert found == value


def test_operator_settings_follow_the_core_schema(loaded):
    text = "operators: [{use: a:B, settings: {a: no, b: 1e-5, c: 010, d: '5', e: [true, ~], f: 2024-01-02, g: 1_2}}]"
    [operator] = loaded(ATLAS + text).spec.operators
    assert operator.settings == {
        "a": "no",
        "b": 1e-5,
        "c": 10,
        "d": "5",
        "e": [True, None],
        "f": "2024-01-02",
        "g": "1_2",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_and_line_ends(loaded, encoding):
    found = loaded("%YAML 1.2\r\n---\r\nworld:\r\n  builtin: atlas\r\nname:\tcafé\r\n---\r\n".encode(encoding))
    assert found.spec.name == "café"
    assert str(found.problem(["name"], "here", offset=3)).startswith("spec.yaml:5:10: here")


def test_anchors_and_merge_keys(loaded):
    text = """\
    world: {builtin: atlas}
    relations:
      a: &a {unit: m, symmetric: yes}
      b: &b {unit: km, clue: no}
      c: {symmetric: no, <<: [*a, *b]}
    """
    assert loaded(text).spec.relations["c"].model_dump(exclude_none=True) == {
        "unit": "m",
        "symmetric": False,
        "clue": False,
    }


def test_a_dumped_spec_reads_back(loaded):
    spec = loaded(BASE).spec
    assert Spec.model_validate(spec.model_dump()) == spec == loaded(spec.model_dump_json()).spec


def test_extends_merges_mappings_and_replaces_mixes(write, loaded):
    write("base.yaml", BASE)
    spec = loaded(
        """\
        extends: base.yaml
        domains: {towns: {weight: 2}, rest: has(y)}
        questions: {depth: {4: 1}, modes: {text: 1}}
        split: {validation: 1}
        rollouts: null
        """
    ).spec
    assert (spec.name, spec.seed, spec.rollouts) == ("spec", 3, None)
    assert spec.domains == {
        "towns": DomainSpec(where='type == "city"', weight=2),
        "rest": DomainSpec(where="has(y)", weight=3),
    }
    assert (spec.questions.count, spec.questions.depth, spec.questions.modes) == (10, {4: 1}, {"text": 1})
    assert spec.split == SplitSpec(validation=1)


def test_a_world_of_another_kind_replaces(loaded):
    assert loaded(BASE, "world.builtin=atlas").spec.world == WorldSpec(builtin="atlas")
    assert loaded(ATLAS, "world.tables=facts.tsv").spec.world == WorldSpec(tables="facts.tsv")
    assert loaded(BASE, "world={triples: images.csv}").spec.world.images == ("images.csv",)


def test_a_shared_base_is_applied_once(write, loaded):
    write("base.yaml", BASE)
    write("a.yaml", "extends: base.yaml\nseed: 4\nquestions: {count: 1}")
    write("b.yaml", "extends: base.yaml\nquestions: {count: 2}")
    spec = loaded("extends: [a.yaml, b.yaml]").spec
    assert (spec.seed, spec.questions.count) == (4, 2)


def test_a_shipped_spec_is_extended_by_name(loaded):
    shipped = load(Path(specs.__file__).with_name("default.yaml")).spec
    assert loaded("extends: default\nseed: 99").spec == shipped.model_copy(update={"name": "spec", "seed": 99})


@pytest.mark.parametrize(
    ("base", "place", "message"),
    [
        ("extends: spec.yaml", "base.yaml:1:10", "makes a cycle"),
        ("extends: [gone.yaml]", "base.yaml:1:11", "no such file"),
        ("extends: defualt", "base.yaml:1:10", "no shipped spec"),
        ("extends: {a: b}", "base.yaml:1:1", "extends takes a path"),
        ("seed: [", "base.yaml:1:8", "not valid YAML"),
    ],
)
def test_a_broken_base_brings_no_false_faults(write, refused, base, place, message):
    write("base.yaml", base)
    own, broken = refused("extends: base.yaml\nwording: {model: main}\nseed: x")
    assert str(own).startswith("spec.yaml:3:7: seed must be")
    assert str(broken).startswith(place)
    assert message in broken.message


def test_extends_is_limited(write, refused):
    for number in range(40):
        write(f"{number}.yaml", f"extends: {number + 1}.yaml")
    assert [problem.message for problem in refused("extends: 0.yaml")] == ["extends cannot join more than 32 files"]


def test_overrides_reach_into_mixes_and_lists(loaded):
    spec = loaded(
        BASE,
        "questions.modes.image_to_text=null",
        "questions.modes.text_to_image=0.5",
        "operators.0.settings.x=null",
        "domains.rest=null",
        "domains.towns.weight=5",
        "seed=1",
        "seed=2",
    ).spec
    assert spec.questions.modes == {"text": 0.5, "text_to_image": 0.5}
    assert spec.operators[0].settings == {"y": 2}
    assert spec.domains == {"towns": DomainSpec(where='type == "city"', weight=5)}
    assert spec.seed == 2


@pytest.mark.parametrize(
    ("override", "start"),
    [
        ("seed", "1: an override is written"),
        ("seed=", "1: an override is written"),
        ("a..b=1", "1: an override is written"),
        ("extends=default", "1: extends cannot"),
        ("seed=x", "6: seed must be a whole number"),
        ("seed=[1", "6: this is not valid YAML"),
        ("questions.cont=1", '11: unknown key "cont"'),
        ("operators.1.use=a:B", "11: operators is a list of 1"),
        ("domains.twons=null", "9: domains.twons has no value"),
    ],
)
def test_a_fault_in_an_override_is_placed_there(refused, override, start):
    [problem] = refused(BASE, "name=first", override)
    assert str(problem).startswith(f"--set:2:{start}")


def test_paths_become_relative_to_the_top_spec(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("common/op.py")
    write("common/base.yaml", "world: {triples: ../facts.tsv, documents: .}\noperators: [{use: 'op.py:A'}]")
    top = write(
        "specs/top.yaml", f"extends: ../common/base.yaml\nworld: {{labels: [~/facts.tsv, {tmp_path}/facts.tsv]}}"
    )
    spec = load(top, ["world.images=../images.csv"]).spec
    assert spec.world == WorldSpec(
        triples="../facts.tsv", labels=["../facts.tsv"] * 2, documents="../common", images="../images.csv"
    )
    assert spec.operators[0].use == "../common/op.py:A"


def test_paths_through_linked_folders(write):
    write("far/up.tsv")
    write("far/data/in.tsv")
    write("far/data/top.yaml", "world: {triples: ../up.tsv}")
    Path("link").symlink_to("far/data")
    top = write("top.yaml", "extends: link/top.yaml\nworld: {labels: link/in.tsv}")
    assert load(top).spec.world == WorldSpec(triples="far/up.tsv", labels="link/in.tsv")
    assert load("link/top.yaml").spec.world.triples == ("../up.tsv",)


def test_a_later_problem_is_placed_where_the_value_was_written(write, loaded):
    write("base.yaml", BASE)
    found = loaded("extends: base.yaml\nquestions:\n  count: 5", "domains.rest.where=has(y)")

    def place(*keys, offset=0):
        return str(found.problem(keys, "here", offset=offset)).partition(": here")[0]

    assert place("domains", "towns", "where", offset=8) == "base.yaml:4:27"
    assert place("domains", "rest", "where", offset=4) == "--set:1:24"
    assert place("world", "triples", 0) == "base.yaml:3:18"
    assert place("questions", "depth", 3) == "base.yaml:5:43"
    assert place("questions", "faces") == "spec.yaml:2:1"
