"""The section of a spec about what is written for other tools."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from .fields import Flag, listed
from .section import Section

Format = Literal["trl", "verl", "llamafactory", "swift"]


class ExportSpec(Section):
    """What is written beside the questions."""

    graph: Flag = True
    """Whether to write graph.nt, the facts that the proofs range over."""
    formats: Annotated[tuple[Format, ...], BeforeValidator(listed, json_schema_input_type=Format | list[Format])] = ()
    """The trainers to write sft.jsonl and rl.jsonl for, under exports/."""
