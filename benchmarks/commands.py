"""The wall time of each command, and of the same call from Python: python benchmarks/commands.py SPEC [--set ...]

Each way has an empty store of its own. The calls from Python share one process, as they would in a notebook.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

import unibrowse

_EXPORTS = "export.formats=[trl, verl, swift, llamafactory]"
_EDIT = "questions.depth=3"


def seconds(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{time.perf_counter() - start:.2f}"


def main(spec: Path, settings: list[str]) -> None:
    def plan(*more: str) -> unibrowse.Plan:
        return unibrowse.compile(unibrowse.load(spec, [*settings[1::2], *more]))

    def command(*words: str | Path) -> Callable[[], object]:
        return lambda: subprocess.run([sys.executable, "-m", "unibrowse", *words], check=True, capture_output=True)

    def explain() -> object:
        return command("explain", next(unibrowse.read("own").rows("questions"))["id"], "--out", "out")()

    given, own = [spec, *settings], {"store": "own store"}
    features: dict[str, tuple[Callable[[], object], Callable[[], object] | None]] = {
        "compile": (command("compile", *given), lambda: unibrowse.bill(plan())),
        "diff": (command("diff", *given, "--set", _EDIT), lambda: unibrowse.diff(plan(), plan(_EDIT), ())),
        "run": (command("run", *given, "--out", "out"), lambda: unibrowse.run(plan(), out="own", **own)),
        "run again": (command("run", *given, "--out", "out"), lambda: unibrowse.run(plan(), out="own", **own)),
        "check": (command("check", *given), lambda: unibrowse.check(plan(), **own)),
        "cache": (command("cache"), None),
        "cache pack": (command("cache", "pack", *given), lambda: unibrowse.pack(plan(), "own.zip", **own)),
        "explain": (explain, None),
        "preview": (command("preview", *given), lambda: unibrowse.preview(plan(), **own)),
        "run again, with four exports": (
            command("run", *given, "--set", _EXPORTS, "--out", "out"),
            lambda: unibrowse.run(plan(_EXPORTS), out="own", **own),
        ),
    }
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name, (typed, called) in features.items():
            print(f"| {name} | {seconds(typed)} | {seconds(called) if called else ''} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
