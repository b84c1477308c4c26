"""Which pictures a spec has a use for."""

from typing import NamedTuple

from ....compiler.sections.questions import SHOWS_PICTURE
from ....compiler.spec import Spec


class PictureNeeds(NamedTuple):
    """Any mode with pictures has a use for flags, logos and paintings."""

    photos: bool
    faces: bool


def picture_needs(spec: Spec) -> PictureNeeds | None:
    modes = set(spec.questions.picture_modes)
    photos = not modes.isdisjoint(SHOWS_PICTURE) or spec.vision is not None
    return PictureNeeds(photos, photos and spec.questions.faces) if modes else None
