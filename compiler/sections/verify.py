"""The sections of a spec in which a model looks at questions and pictures."""

from typing import Annotated

from pydantic import Field

from .fields import WHOLE, Flag
from .marks import ModelName
from .section import Section
from .web import Browses

SCREENED_AT_ONCE = 10
"""Drafts in one closed-book call."""


class VisionSpec(Browses):
    """Has a vision model propose what to ask about a picture, in place of its measured colours."""

    model: ModelName
    """A name under `models`."""
    proposals: Annotated[int, Field(ge=1, le=12), WHOLE] = 6
    """Questions that one call proposes about a picture."""


class VerifySpec(Section):
    """Drops questions that a model can answer without browsing, or that have a second answer."""

    model: ModelName
    """A name under `models`. In the image modes it must take pictures."""
    closed_book: Flag = True
    """Whether to drop a question that the model answers with no tools."""
    without_picture: Flag = True
    """Whether to drop a question whose target the model finds without the picture that comes with it."""
    picture_alone: Flag = True
    """Whether to drop a question whose picture shows or spells its target."""
    from_evidence: Flag = True
    """Whether an explored question must follow from its quotes, with one answer only."""
    second_answers: Flag = True
    """Whether each wrong answer in the rollouts is tested as a second right one."""
