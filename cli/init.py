"""`unibrowse init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from .. import specs
from ..compiler.errors import BadInput, Problem
from ..compiler.hints import suggestion
from ..compiler.load import DEFAULT_SPEC
from ..compiler.secrets import quoted
from ..compiler.tables import table

_DEFAULT = Path(DEFAULT_SPEC)


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")] = Path(),
    template: Annotated[str, typer.Option(metavar="NAME", help="The shipped spec to start from.")] = _DEFAULT.stem,
    list_them: Annotated[bool, typer.Option("--list", help="List the templates, and write nothing.")] = False,
) -> None:
    """Write a spec to start from. The default one runs with no key and no network."""
    templates = specs.shipped()
    if list_them:
        rows = [(name, path.read_text("utf-8").removeprefix("# ").split("\n")[0]) for name, path in templates.items()]
        print("\n".join(table([(name, line.split(". ")[0].removesuffix(".")) for name, line in rows])))
        return
    if template not in templates:
        hint = f"{suggestion(template, templates)}\n    `unibrowse init --list` describes them"
        raise BadInput(Problem(f"no template is named {quoted(template)}", hint=hint))
    beside = (path for path in sorted(templates[template].parent.glob(f"{template}.*")) if path.suffix != ".json")
    copies = {folder / _DEFAULT.parent / path.name: path.read_bytes() for path in beside}
    for path, content in copies.items():
        if path.exists() and path.read_bytes() != content:
            raise BadInput(Problem("this has been edited, so it is left as it is", path, hint="name another folder"))
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    spec = f" {_DEFAULT.with_stem(template)}" * (template != _DEFAULT.stem)
    first = f"cd {shlex.quote(str(folder))} && " * (folder != Path())
    then = f"unibrowse preview{spec}" if spec else "unibrowse run"
    print(f"Wrote {', '.join(map(str, copies))}. Next: {first}unibrowse compile{spec} && {then}")
    if not spec:
        print(f"Other templates, for --template: {', '.join(name for name in templates if name != template)}")
