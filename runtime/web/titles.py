"""What the local web calls its pages. The scripted solver knows these conventions, as any regular visitor would."""

from typing import Literal

Direction = Literal["forward", "backward", "mutual"]

SO_NAMED = "so named"
"""Ends the note on a link to an entity that has namesakes, or to one of its pages."""
CLOSE_MATCH = "Matches its"
WEAK_MATCH = "Less like its"
LOOK_ALIKES = "Entries whose pictures look alike"


def of_facts(name: str, relation: str, direction: Direction) -> str:
    if direction == "backward":
        return f"List by {relation}: {name}"
    return f"{name}: {relation}" + " (mutual)" * (direction == "mutual")


def of_namesakes(name: str) -> str:
    return f"{name} (disambiguation)"


def of_picture(name: str, kind: str) -> str:
    return f"{name}: {kind} (picture)"
