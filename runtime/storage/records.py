"""The small files that runs leave in the store: what each step measured, and which calls each plan used.

`compile` reads the measures, so the imports are light.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from ...compiler.atomic import write_atomically
from ...compiler.cost.measures import Measure
from ...compiler.planning.plan import Plan, digest

DEFAULT_STORE = ".unibrowse"
FOLDER = "runs"
_FORMAT_VERSION = 1
_KEY_BYTES = 32


def measures(store: str | Path | None = None) -> list[Measure]:
    """What the finished runs in a store measured, for `bill` and `diff`."""
    return [measure for _, measure in measure_files(Path(store or DEFAULT_STORE))]


def measure_files(store: Path, pattern: str = "*") -> Iterator[tuple[Path, Measure]]:
    for file in sorted((store / FOLDER).glob(f"{pattern}.json")):
        with suppress(OSError, ValueError, TypeError, KeyError):  # Without it, the estimate is only wider.
            fields = json.loads(file.read_bytes())
            if fields["format"] == _FORMAT_VERSION:
                yield file, _reader().validate_python(fields["measure"])


@cache
def _reader() -> TypeAdapter[Measure]:
    return TypeAdapter(Measure)


def keep_measure(store: Path, measure: Measure) -> None:
    """A larger run's measure of the same settings stands."""
    name = digest([measure.step, measure.whole, measure.outcome])[:24]
    if all((old.entered, old.calls) <= (measure.entered, measure.calls) for _, old in measure_files(store, name)):
        _write(
            store / FOLDER / f"{name}.json",
            json.dumps({"format": _FORMAT_VERSION, "measure": asdict(measure)}).encode(),
        )


def keys_file(store: Path, plan: Plan) -> Path:
    return store / FOLDER / f"{plan.hash[:24]}.keys"


def keep_keys(store: Path, plan: Plan, keys: Iterable[bytes]) -> None:
    _write(keys_file(store, plan), b"".join(sorted(keys)))


def keys_in(file: Path) -> set[bytes]:
    joined = file.read_bytes()
    return {joined[at : at + _KEY_BYTES] for at in range(0, len(joined), _KEY_BYTES)}


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    write_atomically(file, content)
