"""Reads tables that say which picture shows which entity. The pictures themselves are not opened."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from ....compiler.errors import BadInput, Problem
from ..draft import Draft, PictureSource
from .files import Problems, nearest_file, tidy
from .names import ID_WORDS, Directory
from .tables import Table, read_tables

_ROLES = {
    "entity": ("entity", *ID_WORDS, "name", "label", "title"),
    "file": ("file", "path", "filename", "file name", "file path", "image", "image file", "image path", "picture"),
    "kind": ("kind", "type", "category"),
    "credit": ("credit", "credits", "attribution", "author", "source"),
    "licence": ("licence", "license"),
}
_FILE_NAME = re.compile(r"\.[a-z]{3,4}\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class ListedPicture:
    entity: str
    written: str
    path: Path
    kind: str
    credit: str
    table: Path
    line: int

    def exists(self) -> bool:
        return os.path.isfile(self.path)  # noqa: PTH113 - Path.is_file raises on a name that is too long.


def listed_pictures(path: Path, notes: list[str]) -> Iterator[ListedPicture]:
    for table in read_tables(path, notes):
        columns = table.find_header(_ROLES, needed=("entity", "file")) or _columns_by_position(table)
        with Problems() as problems:
            for line, cells in table.rows(problems):
                row = {role: tidy(cells[column]) for role, column in columns.items()}
                if not (written := cells[columns["file"]].strip()):
                    continue
                credit = ", ".join(row[role] for role in ("credit", "licence") if row.get(role))
                kind = row.get("kind", "").lower() or "photo"
                file = _locate(path.parent, written.replace("\\", "/"))
                yield ListedPicture(row["entity"], written, file, kind, credit, table.file, line)


def _locate(folder: Path, name: str) -> Path:
    """macOS splits accents from their letters in file names, so a table and a disk may disagree."""
    spellings = [folder / name, *(folder / normalize(form, name) for form in ("NFC", "NFD"))]
    return next(filter(os.path.isfile, spellings), spellings[0])


def _columns_by_position(table: Table) -> dict[str, int]:
    table.skip_title()
    names_file = [bool(_FILE_NAME.search("".join(cells[1:2]))) for _, cells in table.sample]
    if not any(names_file):
        line, cells = table.sample[0]
        hint = 'head the columns "entity" and "file"'
        raise BadInput(Problem("found no column of file names", table.file, line, shown=" | ".join(cells), hint=hint))
    if not names_file[0]:
        table.note(table.sample[0][0], "this row names no file, and was taken for a header")
        table.take_header()
    return dict(zip(_ROLES, range(table.width), strict=False))


def read_images(path: Path, draft: Draft, directory: Directory) -> None:
    with Problems() as problems:
        for picture in listed_pictures(path, draft.notes):
            entities = directory.find(picture.entity)
            hint: str | None
            if not entities:
                message, hint = f'no entity is called "{picture.entity}"', directory.suggest(picture.entity)
            elif len(entities) > 1:
                message = f'{len(entities)} entities are called "{picture.entity}"'
                hint = "give its id: " + " or ".join(sorted(entities)[:5])
            elif "://" in picture.written:
                message, hint = f'"{picture.written}" is an address', "download the picture, and give its path"
            elif not picture.exists():
                message, hint = f'no such file: "{picture.written}"', nearest_file(picture.path)
            else:
                draft.pictures.append(
                    PictureSource(entities[0], picture.path, picture.kind, picture.credit, picture.table, picture.line)
                )
                continue
            problems.add(Problem(message, picture.table, picture.line, hint=hint))
