"""Reads which picture shows which entity, from a table or from the names of files. No picture is opened."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ....compiler.errors import BadInput, Problem
from ..draft import Draft, PictureSource
from .files import Problems, files_under, find_file, nearest_file, tidy, title_of
from .names import ID_WORDS, Directory
from .tables import Table, read_tables, used_width

_ROLES = {
    "entity": ("entity", *ID_WORDS, "name", "label", "title"),
    "file": ("file", "path", "filename", "file name", "file path", "image", "image file", "image path", "picture"),
    "kind": ("kind", "type", "category"),
    "credit": ("credit", "credits", "attribution", "author", "source"),
    "licence": ("licence", "license"),
}
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
_DEFAULT_KIND = "photo"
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


def pictures_under(folder: Path) -> list[Path]:
    return [file for file in files_under(folder) if file.suffix.lower() in _PICTURE_SUFFIXES]


def listed_pictures(path: Path, notes: list[str]) -> Iterator[ListedPicture]:
    for table in read_tables(path, notes):
        columns = table.find_header(_ROLES, needed=("entity", "file")) or _columns_by_position(table)
        with Problems() as problems:
            for line, cells in table.rows(problems):
                row = {role: tidy(cells[column]) for role, column in columns.items()}
                if not (written := cells[columns["file"]].strip()):
                    continue
                credit = ", ".join(row[role] for role in ("credit", "licence") if row.get(role))
                kind = row.get("kind", "").lower() or _DEFAULT_KIND
                file = find_file(path.parent, written.replace("\\", "/"))
                yield ListedPicture(row["entity"], written, file, kind, credit, table.file, line)


def _columns_by_position(table: Table) -> dict[str, int]:
    table.skip_title()
    names_file = [bool(_FILE_NAME.search("".join(cells[1:2]))) for _, cells in table.sample]
    if not any(names_file):
        line, cells = table.sample[0]
        hint = 'head the columns "entity" and "file"'
        raise BadInput(Problem("found no column of file names", table.file, line, shown=" | ".join(cells), hint=hint))
    if not names_file[0] and used_width(table.sample[0][1]) < table.width:
        table.skip_title(1)
        return _columns_by_position(table)
    if not names_file[0]:
        table.note(table.sample[0][0], "this row names no file, and was taken for a header")
        table.take_header()
    return dict(zip(_ROLES, range(table.width), strict=False))


def read_images(path: Path, draft: Draft, directory: Directory) -> None:
    (_read_folder if path.is_dir() else _read_table)(path, draft, directory)


def _read_folder(folder: Path, draft: Draft, directory: Directory) -> None:
    files, unmatched = pictures_under(folder), []
    for file in files:
        if len(entities := directory.find(file.stem) or directory.find(title_of(file))) == 1:
            draft.pictures.append(PictureSource(entities[0], file, _DEFAULT_KIND, file=file))
        else:
            unmatched.append(title_of(file))
    if len(unmatched) == len(files):
        hint = 'name each file by its entity\'s id or name, or list them in a table of "entity" and "file"'
        raise BadInput(Problem("no picture in this folder is named after an entity", folder, hint=hint))
    if unmatched:
        draft.notes.append(
            f'{folder.name}: pictures that name no entity, or several: {len(unmatched)}, such as "{unmatched[0]}"'
        )


def _read_table(path: Path, draft: Draft, directory: Directory) -> None:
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
