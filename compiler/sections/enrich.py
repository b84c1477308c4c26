"""The section of a spec about attributes from the web."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from .fields import WHOLE, Refusal
from .marks import ModelName
from .web import Browses

_Sources = Annotated[int, Field(ge=1, le=10), WHOLE]


class EnrichSpec(Browses):
    """Finds attributes of hidden entities on the web, and makes clues of them."""

    model: ModelName
    """A name under `models`."""
    min_support: _Sources = 2
    """Independent sources that must state an attribute."""
    sources: _Sources = 5
    """Independent pages that are read for each entity, at most."""
    page_chars: Annotated[int, Field(ge=200, le=100_000), WHOLE] = 2500
    """Characters of each page that the model reads."""
    max_rivals: Annotated[int, Field(ge=0, le=100), WHOLE] = 4
    """Entities besides its hidden ones that may be enriched for one question, to show that a clue is sound."""

    @model_validator(mode="after")
    def _support_can_be_met(self) -> Self:
        if self.min_support > self.sources:
            message = f"reads {self.sources} sources, and min_support asks for {self.min_support}"
            raise Refusal(message, f"set sources to {self.min_support} or more")
        return self
