"""How often a question made from part of a graph has a second answer on all of it.

python benchmarks/second_answers.py GEO_FOLDER [SAMPLES]
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import fmean

import pyoxigraph

import unibrowse

KEPT = 0.8
QUESTIONS = 1000
DEPTHS = (2, 3, 4)


def made_from(facts: list[str], labels: Path, count: int, seed: int, folder: Path) -> unibrowse.Results:
    (folder / "facts.tsv").write_text("\n".join(facts))
    spec = {"seed": seed, "world": {"triples": "facts.tsv", "labels": str(labels)}, "questions": {"count": count}}
    (folder / "spec.yaml").write_text(json.dumps(spec))
    plan = unibrowse.compile(unibrowse.load(folder / "spec.yaml"))
    return unibrowse.run(plan, out=folder / "out", store=folder / "store")


def has_second_answer(question: unibrowse.Question, graph: pyoxigraph.Store) -> bool:
    """Without the type clues, which is the harsher reading."""
    patterns = " ".join(clue.sparql for clue in question.clues if clue.kind != "type")
    return len(list(graph.query(f"SELECT DISTINCT ?target WHERE {{ {patterns} }} LIMIT 2"))) > 1


def main(geo: Path, samples: int) -> None:
    facts = [line for name in ("triples.tsv", "types.tsv") for line in (geo / name).read_text().splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        whole = pyoxigraph.Store()
        whole.bulk_load(path=made_from(facts, geo / "labels.tsv", 1, 0, Path(scratch)).folder / "graph.nt")
        print("sample", *(f"depth {depth}" for depth in DEPTHS), "all", sep="\t")
        for seed in range(100, 100 + samples):
            rng = Random(seed)
            part = [fact for fact in facts if rng.random() < KEPT]
            questions = made_from(part, geo / "labels.tsv", QUESTIONS, seed, Path(scratch)).questions()
            spoilt = [(question.depth, has_second_answer(question, whole)) for question in questions]
            shares = (fmean(is_spoilt for at, is_spoilt in spoilt if depth in (at, None)) for depth in (*DEPTHS, None))
            print(seed, *(f"{share:.1%}" for share in shares), sep="\t", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 10)
