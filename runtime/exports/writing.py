"""Writes each trainer's export under exports/FORMAT/."""

from collections.abc import Sequence

from ...compiler.sections.export import Format
from ..output import Output
from .data import ExportData


def write_exports(formats: Sequence[Format], data: ExportData, output: Output) -> None:
    # Arrow is slow to import, and most runs export nothing.
    from . import llamafactory, swift, trl, verl
    from .folder import Folder

    writers = {"trl": trl.write, "verl": verl.write, "llamafactory": llamafactory.write, "swift": swift.write}
    for name in sorted(set(formats)):
        writers[name](data, Folder(name, data, output))
