"""Finds a picture's horizontal bands. Transpose it for the vertical ones.

Bands are read off the right margin, which hoist triangles, cantons and emblems leave free. Each must then prove that
it runs on, with straight edges, across the picture. They are told apart by shade, so two blues are two bands.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .colours import UNSURE, name_colours

_SAME_SHADE = 28
# As shares of the height: anything thinner is a stripe or a trim, and anything thicker is a field.
_THINNEST, _THICKEST = 0.12, 0.7


@dataclass(frozen=True)
class _Band:
    colour: int
    share: float
    """Of the picture's height."""
    filled: NDArray[np.bool_]
    """Which pixels of its rows have its shade."""

    @property
    def is_plain(self) -> bool:
        return _THINNEST <= self.share <= _THICKEST and bool(self.filled.mean() >= 0.65)


def band_colours(rgb: NDArray[np.int16], clear: NDArray[np.bool_]) -> tuple[int, int, int]:
    """The colours of the top, middle and bottom band, each `UNSURE` unless it is beyond dispute."""
    bands = _find_bands(rgb, clear)
    if len(bands) < 2 or _is_field_with_stripes(bands):
        return UNSURE, UNSURE, UNSURE
    top, bottom = bands[0], bands[-1]
    has_top = top.is_plain and _is_unbroken(top.filled)
    has_bottom = bottom.is_plain and _is_unbroken(bottom.filled[::-1])
    has_middle = len(bands) == 3 and has_top and has_bottom and bands[1].is_plain
    return (
        top.colour if has_top else UNSURE,
        bands[1].colour if has_middle else UNSURE,
        bottom.colour if has_bottom else UNSURE,
    )


def _find_bands(rgb: NDArray[np.int16], clear: NDArray[np.bool_]) -> list[_Band]:
    """All the bands from top to bottom, or none if the picture is not made of bands."""
    height, width = clear.shape
    margin = max(1, width // 10)
    profile = rgb[:, -margin]
    steps = np.flatnonzero(~_same_shade(profile[1:], profile[:-1])) + 1
    # A run of one row is the blur between two bands.
    runs = [(start, stop) for start, stop in pairwise([0, *steps, height]) if stop - start > 1]
    if sum(stop - start for start, stop in runs) < 0.9 * height:
        return []
    shades = profile[[(start + stop) // 2 for start, stop in runs]]
    bands = []
    for place, (start, stop) in enumerate(runs):
        filled = _same_shade(rgb[start:stop], shades[place]) | clear[start:stop]
        whole_columns = filled.mean(axis=0) >= 0.9
        if whole_columns.mean() < 0.45 or not whole_columns[-margin:].all():
            return []
        # Where an outer band's shade flows round this one, it is a field with a shape on it.
        left_edge = rgb[(start + stop) // 2, margin // 2]
        if not whole_columns[margin // 2] and _same_shade(shades[[0, -1]], left_edge).any():
            return []
        bands.append(_Band(int(name_colours(shades[place : place + 1])[0]), (stop - start) / height, filled))
    return bands


def _same_shade(first: NDArray[np.int16], second: NDArray[np.int16]) -> NDArray[np.bool_]:
    near = abs(first - second) <= _SAME_SHADE
    return near[..., 0] & near[..., 1] & near[..., 2]


def _is_field_with_stripes(bands: list[_Band]) -> bool:
    """Whether one colour lies at both edges and behind narrower stripes, which a viewer may take for the bands."""
    if bands[0].colour != bands[-1].colour:
        return False
    field = [band.share for band in bands if band.colour == bands[0].colour]
    return max(field) > 1.4 * min(field) or max(field) > 1.4 * (1 - sum(field)) / (len(field) - 1)


def _is_unbroken(filled: NDArray[np.bool_]) -> bool:
    """Whether the band's outer edge spans the picture, with no cross or canton. A triangle's tip may touch it."""
    return bool(filled[1, filled.shape[1] // 12 :].all())
