"""The sections of a spec about benchmarks and evaluation."""

from typing import Annotated, Literal

from pydantic import Field

from .agent import Limits
from .fields import LISTED, WHOLE, Amount, Count, Flag, Text
from .marks import AgentName, FileOrFolder, Files
from .section import Section
from .web import Browses

BenchmarkFormat = Literal[
    "browsecomp",
    "browsecomp_zh",
    "mm_browsecomp",
    "browsecomp_vl",
    "mmsearch",
    "mmsearch_plus",
    "fvqa",
    "gaia",
    "frames",
    "webwalkerqa",
    "xbench",
    "hle",
    "table",
]
_Columns = Annotated[tuple[Text, ...], LISTED]
_Agents = Annotated[tuple[AgentName, ...], LISTED]


class ColumnsSpec(Section):
    """Columns by name, in place of the format's own. A dot goes into a nested value: `reward_model.ground_truth`."""

    question: Text | None = None
    answer: _Columns = ()
    """Whatever any of these holds is a right answer. A cell may hold a list."""
    images: _Columns = ()
    """Pictures that go with the question: as bytes, data URLs or paths."""
    group: Text | None = None
    """Results are also given for each of its values, such as a level."""


class BenchmarkSpec(Section):
    """A benchmark of your own. Questions that overlap with it are dropped, and `eval` runs it."""

    file: Annotated[Files, Field(min_length=1)]
    """CSV, TSV, XLSX, JSON, JSON Lines or Parquet. Several are read as one."""
    format: BenchmarkFormat | None = None
    """Left out, it is recognised from the columns."""
    columns: ColumnsSpec = ColumnsSpec()
    canary: Text | None = None
    """The password of an encoded file that has no canary column."""
    pictures: FileOrFolder | None = None
    """The folder that holds its pictures. Left out, the file's own."""
    limit: Annotated[int, Field(ge=0), WHOLE] | None = None
    """The most of its questions that `eval` asks, drawn at random. With 0 it serves only to drop overlaps."""


class EvalSpec(Limits, Browses):
    """Measures agents on the held-out questions and on the benchmarks."""

    agents: _Agents = ()
    """Checkpoints, names under `models`, or `scripted`. Left out, every checkpoint."""
    split: Literal["test", "validation"] = "test"
    """The held-out questions to ask."""
    limit: Count | None = None
    """The most of them to ask, from the first."""
    runs: Annotated[int, Field(ge=1, le=256), WHOLE] = 1
    """Episodes for each question. Accuracy is their mean."""
    temperature: Amount | None = None
    """For checkpoints. Left out, 0 for one run and 0.6 for several. An endpoint has its own, under `models`."""
    commonest_answer: Flag = False
    """A control: always give the commonest answer of the held-out questions of that mode."""
    without_tools: _Agents = ()
    """A control: these agents also answer from memory, with their tools off."""
