"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

SpecPath = Annotated[Path, typer.Argument(metavar="SPEC", help="The spec to read.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY.PATH=YAML", help="Change one setting. May be repeated.")
]
StoreFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where calls and indexes are kept.", show_default=".unibrowse")
]
