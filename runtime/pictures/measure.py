"""Reads off a canonical picture the colours that any viewer would name alike. In doubt, it says nothing."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .bands import band_colours
from .colours import NAMES, UNSURE, name_colours
from .kinds import has_one_look, is_flag, is_mark

_GRID = 128
_MARGIN = 1.8
_WHITE = NAMES.index("white")
_PAPER = (_WHITE, NAMES.index("black"))


def measure(image: Image.Image, kind: str) -> dict[str, str]:
    """The colour of each attribute that this RGBA picture settles. Only kinds with one true look are measured."""
    if not has_one_look(kind):
        return {}
    pixels = _sample(image)
    rgb, clear = pixels[..., :3], pixels[..., 3] < 250
    # Rounded corners still make a rectangle. A translucent area takes its colour from what is behind it.
    rectangular = clear.mean() < 0.03
    named = np.where(clear, np.uint8(UNSURE), name_colours(rgb))
    visible = pixels[..., 3] > 32
    ground = _ground(named, clear) if rectangular else UNSURE

    found = {"main_colour": _main_colour(named[visible])}
    if is_mark(kind) and (found["main_colour"] == _WHITE or found["main_colour"] == ground in _PAPER):
        # The paper behind a logo may or may not count as part of it.
        del found["main_colour"]
    if ground != UNSURE:
        found["design_colour"] = _design_colour(np.where(clear, np.uint8(ground), named), ground)
    if rectangular and min(clear.shape) >= 12:
        across = band_colours(rgb, clear)
        down = band_colours(rgb.swapaxes(0, 1), clear.T)
        for names, colours in (("top middle bottom", across), ("left middle right", down)):
            # Outside flags, white or black at both edges may be a margin.
            if is_flag(kind) or not colours[0] == colours[2] in _PAPER:
                found |= {f"{n}_band": c for n, c in zip(names.split(), colours, strict=True) if c != UNSURE}
    return {attribute: NAMES[colour] for attribute, colour in found.items() if colour != UNSURE}


def _sample(image: Image.Image) -> NDArray[np.int16]:
    """A grid of unblended pixels, inside any transparent margin and any hairline frame."""
    left, top, right, bottom = image.getbbox() or (0, 0, *image.size)
    x, y = round((right - left) / 80), round((bottom - top) / 80)
    size = (min(_GRID, right - left - 2 * x), min(_GRID, bottom - top - 2 * y))
    box = (left + x, top + y, right - x, bottom - y)
    return np.asarray(image.resize(size, Image.Resampling.NEAREST, box)).astype(np.int16)


def _main_colour(named: NDArray[np.uint8]) -> int:
    """The largest colour, if it leads by the margin even when every unsure pixel goes to the runner-up."""
    areas = np.bincount(named, minlength=UNSURE + 1)
    runner_up, largest = np.sort(areas[:UNSURE])[-2:]
    wins = largest > _MARGIN * (runner_up + areas[UNSURE]) and largest >= 0.48 * named.size
    return int(areas[:UNSURE].argmax()) if wins else UNSURE


def _ground(named: NDArray[np.uint8], clear: NDArray[np.bool_]) -> int:
    """The colour that runs all round the edge, if one does."""
    edge = ~clear
    edge[1:-1, 1:-1] = False
    areas = np.bincount(named[edge], minlength=UNSURE + 1)
    return int(areas.argmax()) if areas.max() > 0.99 * areas.sum() else UNSURE


def _design_colour(named: NDArray[np.uint8], ground: int) -> int:
    """The colour of what stands on the ground, if it has only one."""
    areas = np.bincount(named.ravel(), minlength=UNSURE + 1) / named.size
    if areas[ground] < 0.6:
        return UNSURE
    areas[ground] = 0
    colour = int(areas[:UNSURE].argmax())
    # Blurred outlines are unsure but thin. A patch of unsure pixels is a second colour.
    unsure = named == UNSURE
    patches = unsure[1:, 1:] & unsure[:-1, 1:] & unsure[1:, :-1] & unsure[:-1, :-1]
    others = areas[:UNSURE].sum() - areas[colour] + patches.sum() / named.size
    # A design that shuts in much of the ground's colour may be a plate with a design of that colour on it.
    design = named == colour
    shut_in = ~design
    for axis in (0, 1):
        before = design.cumsum(axis)
        shut_in &= (before > 0) & (before < design.sum(axis, keepdims=True))
    plain = others <= 0.015 * areas[colour] and shut_in.mean() <= 0.2 * areas[colour]
    return colour if plain and areas[colour] >= 0.015 else UNSURE
