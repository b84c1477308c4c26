"""A spec as it was at a git revision, with all that it extends and names."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..compiler.errors import BadInput, Problem
from ..compiler.load import LoadedSpec, load
from ..compiler.secrets import quoted


def spec_in(argument: str) -> tuple[str, Path | None]:
    """Splits `REV:path`. As in git, the path is from the top of the repository unless it starts with a dot."""
    revision, colon, path = argument.partition(":")
    if not (colon and revision and path):
        return argument, None
    return revision, Path(path) if path.startswith(("./", "../")) else _top(Path(), argument) / path


def is_committed(spec: Path) -> bool:
    return bool(_git(spec.parent, "ls-tree", "--name-only", "HEAD", "--", f"./{spec.name}", check=False))


@contextmanager
def loaded_at(revision: str, spec: Path, overrides: Sequence[str] = ()) -> Iterator[LoadedSpec]:
    """A file that git does not track is taken as it is now."""
    spec = spec.parent.resolve() / spec.name
    top = _top(next(folder for folder in spec.parents if folder.is_dir()), revision)
    found = _git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", check=False)
    if len(found.split()) != 1 or not found.strip().isalnum():
        raise BadInput(Problem(f"{quoted(revision)} is neither a spec file nor a git revision"))
    commit = found.decode().strip()
    tracked = _paths(top, _git(top, "ls-tree", "-r", "-z", "--name-only", commit))
    if spec not in tracked:
        raise BadInput(Problem(f"the revision {quoted(revision)} has no {spec.relative_to(top)}"))
    changed = _paths(top, _git(top, "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--"))
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "root"
        _link(root, {spec, *(path for path in tracked if path.suffix in (".yaml", ".yml"))}, changed)
        names = b"\0".join(os.fsencode(path.relative_to(top)) for path in changed & tracked)
        index = f"{scratch}/index"  # The repository's own is left alone.
        _git(top, "read-tree", commit, GIT_INDEX_FILE=index)
        _git(
            top, "checkout-index", f"--prefix={_under(root, top)}/", "-z", "--stdin", given=names, GIT_INDEX_FILE=index
        )
        try:
            source = load(_under(root, spec), overrides)
        except BadInput as error:
            start = f"{_under(root, top)}/"
            named = (replace(one, file=str(one.file).replace(start, f"{revision}:")) for one in error.problems)
            raise BadInput(*named) from None
        yield source


def _link(root: Path, specs: set[Path], changed: set[Path]) -> None:
    """Mirrors the file system in links, less what has changed. A spec's folder is real, so that its `..` stays here."""
    opened = {folder for path in specs | changed for folder in path.parents}
    for folder in sorted(opened):
        _under(root, folder).mkdir()
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            for entry in folder.iterdir():
                if entry not in opened and entry not in changed:
                    _under(root, entry).symlink_to(entry)


def _under(root: Path, path: Path) -> Path:
    return root / path.relative_to(path.anchor)


def _top(folder: Path, revision: str) -> Path:
    if not (top := _git(folder, "rev-parse", "--show-toplevel", check=False)):
        raise BadInput(
            Problem(f"{quoted(revision)} is not a spec file, and {folder.resolve()} is in no git repository")
        )
    return Path(os.fsdecode(top.removesuffix(b"\n")))


def _paths(top: Path, listing: bytes) -> set[Path]:
    return {top / os.fsdecode(name) for name in listing.split(b"\0") if name}


def _git(folder: Path, *arguments: str, given: bytes = b"", check: bool = True, **variables: str) -> bytes:
    command, environment = ["git", *arguments], os.environ | {"GIT_OPTIONAL_LOCKS": "0"} | variables
    try:
        done = subprocess.run(command, cwd=folder, input=given, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise BadInput(Problem("there is no such spec file, and to read a revision git must be installed")) from None
    if done.returncode and check:
        raise BadInput(Problem(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}"))
    return b"" if done.returncode else done.stdout
