"""How often the scripted solver solves a question, by mode: python benchmarks/solver.py GEO_FOLDER"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import unibrowse

MODES = ("text", "image_to_text", "text_to_image", "image_to_image")
SETTINGS = {
    "questions": {"count": 800, "depth": [1, 8], "modes": dict.fromkeys(MODES, 1 / len(MODES))},
    "split": {"train": 1},
    "rollouts": {"per_question": 8, "max_turns": 50},
}


def report(name: str, world: object, folder: Path) -> None:
    spec = folder / f"{name}.yaml"
    spec.write_text(json.dumps({"world": world, **SETTINGS}))
    results = unibrowse.run(unibrowse.compile(unibrowse.load(spec)), out=folder / name, store=folder / "store")
    modes = {question.id: question.mode for question in results.questions()}
    episodes = defaultdict(list)
    for row in results.rows("trajectories"):
        turns = sum(message["role"] == "assistant" for message in row["messages"])
        episodes[modes[row["question_id"]]].append((row["correct"], turns))
    for mode in MODES:
        solved, mean_turns = map(fmean, zip(*episodes[mode], strict=True))
        print(f"{name:6}{mode:16}{solved:7.1%} of {len(episodes[mode]):,} episodes, {mean_turns:.1f} turns", flush=True)


def main(geo: Path) -> None:
    files = {"triples": ["triples.tsv", "types.tsv"], "labels": ["labels.tsv"], "images": ["images.csv"]}
    world = {key: [str(geo / name) for name in names] for key, names in (files | {"documents": ["articles"]}).items()}
    with tempfile.TemporaryDirectory() as scratch:
        report("atlas", {"builtin": "atlas"}, Path(scratch))
        report("geo", world, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
