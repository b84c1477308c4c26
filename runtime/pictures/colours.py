"""Names the colour of each pixel. Wide gaps lie between the names: maroon, teal, amber and midnight blue have none."""

import numpy as np
from numpy.typing import NDArray

from .attributes import COLOUR_ALIASES

NAMES = tuple(COLOUR_ALIASES)
UNSURE = len(NAMES)

# Hue from and to, in degrees; least saturation; least and greatest value.
_RANGES = (
    ("red", 346, 360, 0.7, 0.68, 1),
    ("red", 0, 9, 0.7, 0.68, 1),
    ("orange", 21, 39, 0.7, 0.88, 1),
    ("yellow", 46, 62, 0.6, 0.86, 1),
    ("green", 88, 160, 0.4, 0.3, 1),
    ("blue", 195, 230, 0.3, 0.6, 1),
    ("blue", 203, 230, 0.6, 0.38, 1),
    ("blue", 230, 242, 0.65, 0.48, 1),
    ("purple", 270, 300, 0.5, 0.38, 0.72),
    ("purple", 270, 285, 0.5, 0.38, 1),
)


def name_colours(rgb: NDArray[np.int16]) -> NDArray[np.uint8]:
    """For each pixel, its place in `NAMES`, or `UNSURE`."""
    hue, chroma, value = hue_chroma_value(rgb)
    named = np.full(hue.shape, UNSURE, np.uint8)
    saturation = chroma / np.maximum(value, 1e-3)
    for name, first, last, least_saturation, darkest, lightest in _RANGES:
        inside = (first <= hue) & (hue <= last) & (darkest <= value) & (value <= lightest)
        named[inside & (saturation >= least_saturation)] = NAMES.index(name)
    named[(value <= 0.17) & (chroma <= 0.035)] = NAMES.index("black")
    named[(value - chroma >= 0.89) & (chroma <= 0.05)] = NAMES.index("white")
    return named


def hue_chroma_value(rgb: NDArray[np.int16]) -> tuple[NDArray[np.floating], ...]:
    """Hue in degrees; chroma and value from 0 to 1."""
    red, green, blue = (rgb[..., channel].astype(np.float32) for channel in range(3))
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    turn = np.where(
        value == red, green - blue, np.where(value == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    )
    hue = 60 * turn / np.maximum(chroma, 1)
    return np.where(hue < 0, hue + 360, hue), chroma / 255, value / 255
