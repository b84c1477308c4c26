"""What holds for every run, over random graphs and specs."""

import asyncio
import os
import random
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import Oracle
from worlds import THREE_MODES, cli, names, output_bytes, run, write_spec, write_table

import unibrowse

RELATIONS = ["borders", "located in", "capital", "capital of", "owns", "likes", "supplies", "type"]


class Unsteady(unibrowse.Operator):
    """Takes a different time in each run, and rejects a third."""

    async def process(self, question, context):
        async def pay():
            for _ in range(random.randrange(20)):
                await asyncio.sleep(0)
            return question.id

        await context.call(question.id, pay)
        return unibrowse.Reject("unlucky") if context.random().random() < 1 / 3 else question


@st.composite
def cases(draw):
    rng = random.Random(draw(st.integers(0, 10**6)))
    entities = names(rng, draw(st.integers(25, 70)), set())
    facts = []
    for relation in draw(st.lists(st.sampled_from(RELATIONS), min_size=3, max_size=6, unique=True)):
        objects = ["town", "firm", "ship"] if relation == "type" else entities
        count = len(entities) * rng.choice([1, 2, 4]) // (4 if relation == "located in" else 2)
        facts += [(rng.choice(entities), relation, rng.choice(objects)) for _ in range(count)]
    facts += [(entity, "height", rng.randint(1, 900)) for entity in entities if rng.random() < 0.8]
    depth = sorted(draw(st.lists(st.integers(1, 4), min_size=2, max_size=2)))
    questions = {"count": draw(st.integers(1, 25)), "depth": depth, "spare_clues": draw(st.sampled_from([0, 0, 1]))}
    return facts, {"seed": draw(st.integers(-9, 9)), "questions": questions}


def made(folder, facts, spec, *overrides, **options):
    try:
        return run(folder, *overrides, world={"triples": write_table(folder / "facts.csv", facts)}, **spec, **options)
    except unibrowse.ShortCount as short:
        return short.results


@settings(max_examples=30)
@given(cases())
def test_every_question_on_any_graph_is_proven(case):
    with tempfile.TemporaryDirectory() as folder:
        results = made(Path(folder), *case)
        oracle, asked = Oracle(results.folder / "graph.nt"), case[1]["questions"]
        for question in results.questions():
            oracle.check(question)
            assert asked["depth"][0] <= question.depth <= asked["depth"][1]
        assert (len(results.questions()) == asked["count"]) == (not results.summary["shortfalls"])


@settings(max_examples=10)
@given(cases(), st.integers(2, 100), st.integers(1, 15))
def test_concurrency_changes_no_byte_and_a_larger_count_keeps_the_earlier_questions(case, concurrency, more):
    with tempfile.TemporaryDirectory() as name:
        folder, count = Path(name), case[1]["questions"]["count"]
        one, many, larger = (
            made(folder, *case, setting, out=out, store=folder / f"{out}-store", operators=[Unsteady()])
            for out, setting in [
                ("one", "runtime.concurrency=1"),
                ("many", f"runtime.concurrency={concurrency}"),
                ("larger", f"questions.count={count + more}"),
            ]
        )
        assert output_bytes(one.folder) == output_bytes(many.folder)
        assert one.summary["calls"] == many.summary["calls"]
        assert larger.questions()[: len(one.questions())] == one.questions()


def test_the_hash_seed_and_the_folder_change_no_byte(tmp_path):
    outputs = []
    for hash_seed in ("1", "2"):
        (folder := tmp_path / hash_seed).mkdir()
        spec = {"questions": {"count": 60, "modes": THREE_MODES}, "cold_start": {}, "rollouts": {"per_question": 3}}
        write_spec(folder, world={"builtin": "atlas"}, export={"formats": ["trl"]}, **spec)
        done = cli(folder, "run", "spec.yaml", env=os.environ | {"PYTHONHASHSEED": hash_seed})
        assert done.returncode == 0, done.stderr
        outputs.append(output_bytes(folder / "out") | {"plan": (folder / "spec.plan.json").read_bytes()})
    assert outputs[0].keys() == outputs[1].keys()
    assert [name for name in outputs[0] if outputs[0][name] != outputs[1][name]] == []
