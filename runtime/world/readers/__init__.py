"""Reads a user's own files into a draft world."""

from pathlib import Path

from ....compiler.errors import BadInput, Problem
from ....compiler.sections.world import WorldSpec
from ..draft import Draft


def read_world(world: WorldSpec, folder: Path) -> Draft:
    """Everything that `world` names, with its paths taken from `folder`."""
    # `inputs` is imported on every run, and should not pay for these.
    from .documents import read_documents
    from .facts import read_facts
    from .gathered import Gathered
    from .images import read_images
    from .names import Directory, read_aliases, read_labels
    from .settle import settle
    from .wide import read_wide_tables

    gathered = Gathered(world)
    draft = gathered.draft
    for name in world.labels:
        read_labels(folder / name, draft)
    for name in world.triples:
        read_facts(folder / name, gathered)
    for name in world.tables:
        read_wide_tables(folder / name, gathered)
    settle(gathered)
    if not draft.links and not draft.values:
        files = [folder / name for name in world.triples + world.tables]
        raise BadInput(
            Problem("the world has no facts", files[0] if files else None, hint="; ".join(draft.notes[:3]) or None)
        )
    if world.labels and draft.labels.keys().isdisjoint(draft.entities):
        draft.notes.append("no label belongs to an entity in the facts: a labels table is id first, then name")
    directory = Directory(draft)
    for name in world.aliases:
        read_aliases(folder / name, draft, directory)
    for name in world.images:
        read_images(folder / name, draft, directory)
    for name in world.documents:
        read_documents(folder / name, draft, directory)
    return draft
