"""What holds for every spec, over random ones."""

import json
from typing import get_args

import networkx
import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from unibrowse.compiler.describing.schema import json_schema
from unibrowse.compiler.errors import BadInput
from unibrowse.compiler.planning.lower import lower
from unibrowse.compiler.sections.fields import Mode

SCHEMA = Draft202012Validator(json_schema())


def section(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def one_of(*values):
    return st.sampled_from(values)


def mixes(*keys):
    parts = st.dictionaries(one_of(*keys), st.integers(0, 9), min_size=1).filter(lambda drawn: any(drawn.values()))
    return parts.map(lambda drawn: {key: round(part / sum(drawn.values()), 3) for key, part in drawn.items()})


names = st.text("abcé_ 1", min_size=1, max_size=4).filter(str.strip)
flags = one_of(True, False, "yes", "no")
counts = st.integers(1, 10**7) | one_of("1e3", "10_000")
depths = st.integers(1, 8)
agents = one_of("scripted", "a", "b")
conditions = one_of("has(x)", 'type == "city" and 1 < size < 1e6', "`a b` not in ['c', 2]")
model = section({"base_url": st.just("http://127.0.0.1/v1"), "model": names}, revision=st.integers(0, 99))
specs = section(
    {
        "world": st.just({"builtin": "atlas"})
        | section({"triples": one_of("facts.tsv", ["facts.tsv"]), "images": st.just("images.csv")}),
        "models": section({"a": model, "b": model}),
    },
    version=st.just(1),
    name=one_of("geo", 2024, None),
    seed=st.integers(-5, 2**63),
    relations=st.dictionaries(names, section(symmetric=flags, phrase=st.just("is in {}")), max_size=3),
    domains=st.dictionaries(names, conditions | section(where=conditions, weight=st.floats(0.01, 100)), max_size=4),
    questions=section(
        count=counts,
        depth=depths | st.lists(depths, min_size=1, max_size=2).map(sorted) | mixes(*range(1, 9)),
        modes=one_of(*get_args(Mode)) | mixes(*get_args(Mode)),
        spare_clues=st.integers(0, 1),
    ),
    split=mixes("train", "validation", "test"),
    operators=st.lists(
        section({"use": one_of("m:A", "m.n:A", "m:Walk")}, settings=st.dictionaries(names, flags | depths, max_size=3)),
        max_size=3,
    ),
    wording=section({"model": one_of("a", "b")}),
    cold_start=section(agent=agents, count=counts),
    rollouts=section(agent=agents),
    select=section({"keep": st.just("pass_rate < 1")}, count=counts),
    export=section(graph=flags),
    runtime=section(concurrency=st.integers(1, 99)),
).map(lambda spec: {"rollouts": {}} | spec if "select" in spec else spec)


def shuffled(value, random):
    if isinstance(value, dict):
        return {key: shuffled(value[key], random) for key in random.sample(list(value), len(value))}
    return [shuffled(item, random) for item in value] if isinstance(value, list) else value


def graph_of(plan):
    return networkx.DiGraph([(name, step.id) for step in plan.steps for name in step.inputs])


@given(spec=specs)
def test_a_spec_lowers_to_an_acyclic_plan_with_exact_quotas(loaded, spec):
    plan = lower(loaded(yaml.safe_dump(spec)))
    ids = [step.id for step in plan.steps]
    assert len(set(ids)) == len(ids)
    assert all(set(step.inputs) <= set(ids[:at]) for at, step in enumerate(plan.steps))
    asked = plan.step("questions").settings
    assert sum(asked["quotas"].values()) == asked["count"]
    assert [step["settings"] for step in json.loads(plan.to_json())["steps"]] == [step.settings for step in plan.steps]


@given(spec=specs, random=st.randoms(use_true_random=True))
def test_key_order_comments_and_style_change_nothing(loaded, spec, random):
    commented = yaml.safe_dump(shuffled(spec, random), sort_keys=False).replace("\n", "  # note\n\n")
    assert lower(loaded(commented)).to_json() == lower(loaded(json.dumps(spec))).to_json()


@pytest.mark.parametrize(
    ("override", "owners"),
    [
        ("relations.new.unit=m", ["world"]),
        ("questions.spare_clues=2", ["walk"]),
        ("domains.new=has(y)", ["walk"]),
        ("seed=-6", ["walk"]),
        ("split={train: 0.1234, test: 0.8766}", ["split"]),
        ("operators.0.settings.new=1", ["first"]),
        ("models.w.revision=new", ["wording"]),
        ("questions.count=77", ["questions"]),
        ("cold_start.count=77", ["cold_start"]),
        ("rollouts.per_question=3", ["rollouts"]),
        ("select.keep=turns > 1", ["select"]),
        ("name=other", []),
        ("runtime.concurrency=100", []),
        ("models.unused={base_url: 'http://127.0.0.1', model: m}", []),
    ],
)
@settings(max_examples=10)
@given(spec=specs)
def test_a_setting_changes_its_step_and_those_after_it(loaded, override, owners, spec):
    spec = {"cold_start": {}, "rollouts": {}, "select": {"keep": "depth > 1"}} | spec
    spec["models"] = spec["models"] | {"w": spec["models"]["a"]}
    spec |= {"wording": {"model": "w"}, "operators": [{"use": "m:First"}, *spec.get("operators", [])]}
    before, after = lower(loaded(json.dumps(spec))), lower(loaded(json.dumps(spec), override))
    assume(not owners or before.source.spec != after.source.spec)
    changed = {step.id for step in after.steps if step.hash != before.step(step.id).hash}
    assert changed == set(owners).union(*(networkx.descendants(graph_of(after), owner) for owner in owners))
    assert (before.hash == after.hash) == (not owners)


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | one_of("text", "atlas", ".", "~"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(one_of("use", "where", "text", "1", "[key]"), inner),
    max_leaves=4,
)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def compile_or_refuse(loaded, text, *overrides):
    try:
        plan = lower(loaded(text, *overrides))
    except BadInput as error:
        assert error.problems
        assert all(problem.line >= 1 and problem.column >= 1 for problem in error.problems)
        assert not any("valid value" in problem.message for problem in error.problems)
        return False
    json.loads(plan.to_json().encode(), parse_constant=pytest.fail)
    assert plan.hash[:8] in plan.describe()
    return True


@given(spec=specs, value=junk, data=st.data())
def test_a_wrong_value_is_refused_or_fits_the_schema(loaded, spec, value, data):
    spec = json.loads(json.dumps(spec))
    holder, key = data.draw(one_of(*slots(spec)))
    holder[key] = value
    if compile_or_refuse(loaded, yaml.safe_dump(spec).encode()):
        SCHEMA.validate(spec)


@given(spec=specs, insert=st.text("{}[]:,-&*!|>'\"%@`#?\\ \t\n<a1é\x85\ufeff", max_size=5), data=st.data())
def test_damaged_text_raises_only_bad_input(loaded, spec, insert, data):
    text = yaml.safe_dump(spec, default_flow_style=data.draw(one_of(False, None)))
    at = data.draw(st.integers(0, len(text)))
    compile_or_refuse(loaded, (text[:at] + insert + text[at + data.draw(st.integers(0, 5)) :]).encode())


@given(text=st.binary() | st.text().map(str.encode))
def test_any_bytes_raise_only_bad_input(loaded, text):
    compile_or_refuse(loaded, text)


@given(
    spec=specs,
    keys=st.lists(one_of("world", "triples", "operators", "0", "settings", "domains", "questions", "depth", "split")),
    value=junk.map(json.dumps) | st.text(),
)
def test_any_override_raises_only_bad_input(loaded, spec, keys, value):
    compile_or_refuse(loaded, json.dumps(spec), f"{'.'.join(keys[:4])}={value}")


@given(spec=specs)
def test_the_schema_accepts_specs_and_their_parts(spec):
    SCHEMA.validate(spec)
    for key, value in spec.items():
        SCHEMA.validate({"extends": ["default"], key: value})
        SCHEMA.validate({"extends": "default", key: dict.fromkeys(value) if isinstance(value, dict) else None})


def test_the_schema_is_a_schema():
    Draft202012Validator.check_schema(SCHEMA.schema)


@pytest.mark.parametrize(
    "text",
    [
        "questons: {}",
        "world: {tripels: a}",
        "domains: {a: {wieght: 1}}",
        "operators: [{uses: a}]",
        "models: {a: {api_key: a}}",
        "questions: {modes: {txt: 1}}",
        "questions: {modes: txt}",
        "questions: {depth: {deep: 1}}",
        "questions: {depth: 9}",
        "questions: {count: true}",
        "questions: {count: 2.5}",
        "questions: {count: many}",
        "export: {graph: maybe}",
    ],
)
def test_the_schema_rejects(text):
    assert not SCHEMA.is_valid(yaml.safe_load(text))
