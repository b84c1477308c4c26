"""Which files a world is read from. Every run asks, so the imports are light."""

from pathlib import Path

from ....compiler.sections.world import WorldSpec
from .documents import DOCUMENT_SUFFIXES
from .files import files_under, format_of, require_file
from .images import listed_pictures, pictures_under


def input_files(world: WorldSpec, folder: Path) -> list[Path]:
    """Every file whose bytes shape the draft, in a stable order."""
    names = world.triples + world.tables + world.labels + world.aliases
    files = [require_file(folder / name) for name in names]
    for path in (folder / name for name in world.images):
        if path.is_dir():
            files += pictures_under(path)
        else:
            files += [path, *(picture.path for picture in listed_pictures(path, notes=[]) if picture.exists())]
    for name in world.documents:
        files += (path for path in files_under(folder / name) if format_of(path) in DOCUMENT_SUFFIXES)
    return list(dict.fromkeys(files))
