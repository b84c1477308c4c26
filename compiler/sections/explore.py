"""The sections of a spec that follow WebExplorer."""

from typing import Annotated

from pydantic import Field

from .agent import Limits
from .fields import WHOLE, Weight
from .marks import File, ModelName
from .section import Section
from .web import Browses


class ExploreSpec(Limits, Browses):
    """Has a model browse from a seed entity and write a question. Such a question has no graph proof."""

    model: ModelName
    """A name under `models`."""
    share: Annotated[Weight, Field(le=1)] = 1.0
    """The share of text questions that are made this way."""
    seeds: File | None = None
    """Names to start from: one on each line, or a table's `name` column. Left out, the domains' entities."""
    examples: File | None = None
    """Questions that show what is wanted: one on each line, or a table's `question` column. Left out, three of ours."""
    max_turns: Annotated[int, Field(ge=2, le=1000), WHOLE] = 20
    """Replies by the model, the question included. A faulty draft gets one more."""


class EvolveSpec(Section):
    """Makes each question harder, and keeps the last version that passes its checks."""

    model: ModelName | None = None
    """A name under `models`, for explored questions. Left out, the one that explored. A graph question needs none."""
    rounds: Annotated[int, Field(ge=1, le=5), WHOLE] = 5
    """The most edits to one question."""
