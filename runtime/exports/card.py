"""The README of an export: what it holds, how to load it, and whose work it rests on."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ...compiler.sections.marks import SCRIPTED
from ..output import Row
from .data import ExportData

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|#&~$!]|^[-+]")


def card(data: ExportData, files: Mapping[str, Sequence[Row]], usage: str) -> str:
    table = (
        f"| `{name}` | {len(rows)} | {sum(bool(row['images']) for row in rows)} | {_counted(rows, 'mode')} |"
        for name, rows in files.items()
    )
    sections = [
        f"# {_plain(data.name)}",
        "Multi-hop questions and browsing trajectories for web agents, made with unibrowse.",
        "\n".join(["| File | Rows | With pictures | Modes |", "|---|---|---|---|", *table])
        if files
        else "It is empty.",
        _authors(data.sft),
        f"## Use\n\n{usage.strip()}" if files else "",
        "## Sources and licences",
        _listed(data.credits) or "The world names no source or licence. Check yours before you share this data.",
        f"### Pictures\n\n{pictures}" if (pictures := _listed(data.picture_credits)) else "",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _authors(trajectories: Sequence[Row]) -> str:
    scripted = sum(row["agent"] == SCRIPTED for row in trajectories)
    by_models = _counted([row for row in trajectories if row["agent"] != SCRIPTED], "agent")
    statement = (
        f"**{scripted} of the {len(trajectories)} trajectories are scripted.** A program wrote them from each "
        "question's clues. They hold real tool calls and replies, but no model's reasoning."
    )
    return " ".join([statement] * bool(scripted) + [f"Trajectories by models: {by_models}."] * bool(by_models))


def _counted(rows: Iterable[Row], column: str) -> str:
    counts = Counter(row[column] for row in rows)
    return ", ".join(f"{_plain(value)} {count}" for value, count in sorted(counts.items()))


def _listed(credits: Iterable[str]) -> str:
    return "\n".join(f"- {_plain(credit)}" for credit in dict.fromkeys(credits) if credit.strip())


def _plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
