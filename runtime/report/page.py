"""Writes report.html: one page with its style, its script and the run's figures inside it."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

import orjson

from ...compiler.conditions.expressions import Compare, leaves, parse
from ...compiler.spec import Spec
from ..output import Output, Row
from ..results import Results
from .listing import MOST_LISTED, Listing

PAGE = "report.html"
_SCRIPTS = ("dom", "charts", "overview", "graph", "episodes", "detail", "list", "main")
_AXES = ("pass_rate", "exploration")
_OF_BENCHMARKS = ("accuracy", "n", "interval", "solved_at_least_once", "tool_calls")
"""Numbers alone, so that nothing of a benchmark's text is in the page."""


def write_report(output: Output, spec: Spec) -> None:
    """It tells of the files written so far, so it comes after them all."""
    results = Results(output.path(PAGE).parent)
    keep = spec.select.keep if spec.select else None
    data = {
        "summary": results.summary,
        "keep": keep,
        "thresholds": _thresholds(keep) if keep else [],
        "curves": list(results.rows("training")) if results.has("training.jsonl") else [],
        "scores": _scores(results) if results.has("eval.json") else {},
        "most_listed": MOST_LISTED,
        "entries": Listing(results, output).write(),
    }
    style = _asset("style.css")
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    page = Template(_asset("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        data=orjson.dumps(data).replace(b"<", rb"\u003c").decode(),  # So no text can end the element that holds it.
    )
    output.write(PAGE, [page.encode()])


def _thresholds(keep: str) -> list[Row]:
    compared = (leaf for leaf in leaves(parse(keep)) if isinstance(leaf, Compare) and leaf.name.text in _AXES)
    return [{"name": leaf.name.text, "op": leaf.op, "value": leaf.value.value} for leaf in compared]


def _scores(results: Results) -> dict[str, Any]:
    scores: dict[str, Any] = orjson.loads((results.folder / "eval.json").read_bytes())
    for score in scores.values():
        benchmarks = score.get("benchmarks", {}).items()
        score["benchmarks"] = {name: {key: part[key] for key in _OF_BENCHMARKS} for name, part in benchmarks}
    return scores


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    return b64encode(sha256(source.encode()).digest()).decode()
