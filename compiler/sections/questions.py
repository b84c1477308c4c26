"""The sections of a spec that say which questions to make, and what becomes of them."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from .fields import WHOLE, Count, Depths, Flag, Mode, Modes, OperatorAddress, Share, Weight, check_total
from .marks import File
from .section import Section

WHOLE_WORLD = "all"
"""The one domain of a spec that names none."""
SHOWS_PICTURE: tuple[Mode, ...] = ("image_to_text", "image_to_image")
ASKS_ABOUT_PICTURE: tuple[Mode, ...] = ("text_to_image", "image_to_image")


class DomainSpec(Section):
    """A set of entities that answers are drawn from."""

    where: str | None = None
    """A condition on an entity's relations. Left out, every entity fits."""
    weight: Weight = 1.0
    """Its share of the questions, relative to the other domains."""


def _condition_alone(given: object) -> object:
    return {"where": given} if isinstance(given, str) else given


DomainOrCondition = Annotated[DomainSpec, BeforeValidator(_condition_alone, json_schema_input_type=str | DomainSpec)]


class QuestionsSpec(Section):
    """How many questions to make, and of what kind."""

    file: File | None = None
    """A table or JSON Lines of your own questions, with `question` and `answer`. They need no world."""
    count: Count = 200
    """Exactly this many are accepted. Left out with a `file`, every row is tried."""
    depth: Depths = (2, 4)
    """Layers after the given one: a number, a range that is spread as evenly as the graph allows, or a mix."""
    modes: Modes = {"text": 1.0}
    """The share of each mode. They add up to 1."""
    spare_clues: Annotated[int, Field(ge=0, le=2), WHOLE] | None = None
    """Extra clues per layer, against facts that the graph lacks. Left out, 1 on Wikidata and else 0."""
    faces: Flag = False
    """Whether a question may show a person's picture in place of their name."""

    @property
    def takes_every_row(self) -> bool:
        """Then `count` means nothing."""
        return self.file is not None and "count" not in self.model_fields_set

    @property
    def mix(self) -> dict[Mode, float]:
        """The modes that have a share."""
        return {mode: share for mode, share in self.modes.items() if share}

    @property
    def picture_modes(self) -> list[Mode]:
        return [mode for mode in self.mix if mode != "text"]


class SplitSpec(Section):
    """Shares of the questions. No target entity is in two splits."""

    train: Share = 0.8
    validation: Share = 0.1
    test: Share = 0.1

    @model_validator(mode="before")
    @classmethod
    def _unnamed_shares_are_zero(cls, given: object) -> object:
        if not (isinstance(given, Mapping) and given):
            return given
        return {**given, **{share: 0 for share in cls.model_fields if given.get(share) is None}}

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        check_total((self.train, self.validation, self.test), "name every share that is not 0")
        return self


class OperatorSpec(Section):
    """One of your own operators, run on each question in turn."""

    use: OperatorAddress
    """`file.py:Class`, relative to the spec, or `module:Class`."""
    settings: dict[str, JsonValue] = {}
    """The operator's fields."""
