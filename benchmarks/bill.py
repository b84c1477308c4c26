"""How well the bill foretells the calls that a shipped spec pays, against the tests' stand-in servers.

python benchmarks/bill.py SPEC [KEY.PATH=YAML ...]

For each stand-in model it compiles, previews with no options, and runs. A cell has the calls that were paid, and the
ends of the range against them. A miss is marked with "!".
"""

import os
import shutil
import sys
import tempfile
from importlib.resources import files
from math import ceil, floor
from pathlib import Path
from typing import Any

import unibrowse
from unibrowse.compiler.cost.spans import Span

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from internet import KEYS
from outside import outside
from temperaments import TEMPERAMENTS

DATA_ALONE = ["train=null", "eval=null", "budget=null", "contact=tests@example.org"]


def main(name: str, *overrides: str) -> None:
    os.environ.update(KEYS)
    with tempfile.TemporaryDirectory() as scratch, outside() as model:
        spec = Path(str(files("unibrowse.specs") / f"{name}.yaml"))
        plan = unibrowse.compile(unibrowse.load(spec, [*DATA_ALONE, *model.overrides, *overrides]))
        streams = Path(scratch, "streams")  # They cost no call and most of the time, so the stores share them.
        streams.mkdir()
        for called, temperament in {"usual": None, **TEMPERAMENTS}.items():
            if temperament:
                temperament.take_over(model)
            store = Path(scratch, called)
            shutil.copytree(streams, store / "streams")
            print(f"{called:10}", _trial(plan, store, model.operators), flush=True)
            shutil.copytree(store / "streams", streams, dirs_exist_ok=True)
            model.requests.clear()


def _trial(plan: unibrowse.Plan, store: Path, operators: list[Any]) -> str:
    made = unibrowse.preview(plan, store=store, operators=operators)
    calls = unibrowse.run(plan, out=store / "out", store=store, operators=operators).summary["calls"]
    model, web, left = calls["model"]["paid"], calls["web"]["paid"], made.bill.total
    cells = {
        "no preview": (unibrowse.bill(plan).whole, made.calls + model + web),
        "whole run": (made.bill.whole, made.calls + model + web),
        "left": (left.calls, model + web),
        "model": (left.model_calls, model),
        "web": (left.web_calls, web),
    }
    sample = made.results.summary["questions"]["made"]
    return " | ".join([f"sample {sample}", *(f"{name} {_against(*cell)}" for name, cell in cells.items())])


def _against(said: Span, paid: int) -> str:
    low, high = floor(said.low), ceil(said.high)
    ends = f"{low / paid - 1:+.0%} {high / paid - 1:+.0%}" if paid else f"{low} to {high}"
    return f"{paid:,} {ends}{'!' * (not low <= paid <= high)}"


if __name__ == "__main__":
    main(*sys.argv[1:])
