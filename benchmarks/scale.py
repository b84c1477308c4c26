"""Makes questions with scripted rollouts on a generated graph, and gives the time and memory that they take.

python benchmarks/scale.py FOLDER [--facts 20000000] [--questions 100000] [--rollouts 1]

Each run is a fresh process. Its memory is that of all its processes together, with mapped files, and with each shared
page counted once. That takes Linux.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import yaml
from generated_graph import write_graph

import unibrowse
from unibrowse.runtime.web.local import LocalWeb
from unibrowse.runtime.world.world import World

_MARKS = 4


def watched(spec: Path, *overrides: str) -> dict[str, object]:
    process, peak = subprocess.Popen([sys.executable, __file__, "run", spec, *overrides], stdout=subprocess.PIPE), 0
    while process.poll() is None:
        peak = max(peak, _kilobytes(process.pid))
        time.sleep(0.5)
    assert process.stdout and process.returncode == 0
    return json.load(process.stdout) | {"peak MB": peak // 1024}


def _kilobytes(process: int) -> int:
    with suppress(OSError, IndexError):  # It has just ended.
        own = Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return int(own) + sum(_kilobytes(int(child)) for child in children)
    return 0


def run(spec: Path, overrides: list[str]) -> None:
    """Notes when each quarter of a step is done."""
    marks: dict[str, list[float]] = {"questions": [], "select": []}
    start = time.perf_counter()

    def note(step: str, done: int, total: int | None) -> None:
        if step in marks and total and done * _MARKS >= total * len(marks[step]):
            marks[step].append(time.perf_counter() - start)

    plan = unibrowse.compile(unibrowse.load(spec, overrides))
    results = unibrowse.run(plan, out=spec.parent / "out", store=spec.parent / "store", on_progress=note)
    summary, solved = results.summary, [row["pass_rate"] for row in results.rows("rl")]
    quarters = {step: [round(b - a, 1) for a, b in pairwise(at)] for step, at in marks.items()}
    figures = {key: summary["questions"][key] for key in ("made", "gave_way")}
    figures |= {key: summary[key] for key in ("trajectories", "seconds", "runtime")}
    figures |= {"solved": sum(solved) / len(solved), "seconds by quarter": quarters}
    print(json.dumps(figures | {"whole run s": round(time.perf_counter() - start, 1)}))


def seconds_to_open(store: Path) -> float:
    start = time.perf_counter()
    LocalWeb(World(next(store.glob("worlds/*/"))), next(store.glob("webs/*/")))
    return round(time.perf_counter() - start, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name, default in (("facts", 20_000_000), ("questions", 100_000), ("rollouts", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    asked = parser.parse_args()
    print(f"{write_graph(asked.facts, asked.folder):,} facts", flush=True)
    shutil.rmtree(asked.folder / "store", ignore_errors=True)
    settings = {
        "world": {"triples": "triples.tsv", "labels": "labels.tsv"},
        "questions": {"count": asked.questions, "depth": [2, 4], "modes": {"text": 1}},
        "rollouts": {"agent": "scripted", "per_question": asked.rollouts},
    }
    (spec := asked.folder / "scale.yaml").write_text(yaml.safe_dump(settings))
    print("indexing:", watched(spec, "questions.count=3", "export.graph=false", "seed=1"), flush=True)
    print("opening:", seconds_to_open(asked.folder / "store"), "s", flush=True)
    print("the run:", watched(spec))


if __name__ == "__main__":
    if sys.argv[1:2] == ["run"]:
        run(Path(sys.argv[2]), sys.argv[3:])
    else:
        main()
