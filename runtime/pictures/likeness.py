"""Finds the pictures that a person could take for one another.

A signature is a small square grid of colours, in a space where the shades of one hue nearly coincide, so neither
proportions nor printing matter. Two pictures are alike when their grids differ by little beside how much each varies
within itself. So a small emblem does not set two tricolours apart, but it does set apart two plain fields, two logos
on white, or two dark paintings.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .colours import hue_chroma_value
from .files import flatten

_SAMPLE, _GRID, _COARSE_GRID = 48, 12, 4
_CELLS = _GRID * _GRID
# Signatures hold small whole numbers, so their float32 products are exact on any machine.
_UNIT = 60
_TOLERANCE = 0.2
_FLOOR = round(0.004 * _CELLS * _UNIT**2)
_BLOCK = 128
CROWD = 200

# Hue in degrees, to quarter turns: red, yellow, green and blue each get a plateau.
_HUES = (0, 10, 44, 65, 90, 160, 190, 245, 335, 360)
_TURNS = (0, 0, 0.9, 1.1, 1.9, 2.1, 2.95, 3.05, 4, 4)


def signatures(image: Image.Image) -> tuple[bytes, ...]:
    """One for the RGBA picture as it is and, if it has a blank margin all round, one for what is inside."""
    small = image.resize((2 * _SAMPLE,) * 2, Image.Resampling.BOX, image.getbbox())
    flat = flatten(small, 255)
    if _inked(flat) is None:  # A white logo needs a dark ground.
        flat = flatten(small, 0)
    box = _inked(flat)
    if box and min(box) > 0 and max(box) < flat.width:
        return _signature(flat), _signature(flat.crop(box))
    return (_signature(flat),)


def _inked(image: Image.Image) -> tuple[int, int, int, int] | None:
    return image.point(([255] * 224 + [0] * 32) * 3).getbbox()


def _signature(image: Image.Image) -> bytes:
    rgb = np.asarray(image.resize((_SAMPLE, _SAMPLE), Image.Resampling.BOX)).astype(np.int16)
    hue, chroma, value = hue_chroma_value(rgb)
    angle = np.interp(hue, _HUES, _TURNS) * (np.pi / 2)
    strength = np.minimum(chroma / 0.3, 1)
    lightness = (2 * value - chroma - 1) * (1 - 0.7 * strength)
    planes = (strength * np.cos(angle), strength * np.sin(angle), lightness)
    cells = [Image.fromarray(p.astype(np.float32)).resize((_GRID, _GRID), Image.Resampling.BILINEAR) for p in planes]
    return bytes(np.rint(np.array(cells) * _UNIT).astype(np.int8))


def find_look_alikes(pictures: Sequence[tuple[int, Sequence[bytes]]]) -> tuple[list[tuple[int, ...]], list[int]]:
    """Takes each picture's entity and signatures. Gives groups of entities, and the number of each picture's group.

    Pictures with more than `CROWD` look-alikes share one group that holds them all, which keeps memory linear.
    """
    owners: dict[bytes, set[int]] = {}
    for entity, own in pictures:
        for signature in own:
            owners.setdefault(signature, set()).add(entity)
    distinct, entities = list(owners), list(owners.values())
    sizes = np.array([len(group) for group in entities])
    crowd = np.zeros(len(distinct), bool)
    near: dict[bytes, NDArray[np.intp]] = {}
    for signature, found in zip(distinct, _neighbours(distinct), strict=True):
        if sizes[found].sum() > CROWD:
            crowd[found] = True
        else:
            near[signature] = found
    crowded = [not near.keys() >= set(own) for _, own in pictures]
    for _, own in compress(pictures, crowded):
        for signature in near.keys() & set(own):
            crowd[near[signature]] = True

    def members(found: NDArray[np.intp]) -> tuple[int, ...]:
        return tuple(sorted({entity for number in found for entity in entities[number]}))

    groups = {members(np.flatnonzero(crowd)): 0}
    numbers = [
        0 if pooled else groups.setdefault(members(np.concatenate([near[signature] for signature in own])), len(groups))
        for (_, own), pooled in zip(pictures, crowded, strict=True)
    ]
    return list(groups), numbers


def _neighbours(distinct: Sequence[bytes]) -> Iterator[NDArray[np.intp]]:
    """For each signature, the places of those whose squared distance is within the sum of the two reaches."""
    fine = np.frombuffer(b"".join(distinct), np.int8).reshape(-1, 3 * _CELLS)
    lengths = np.einsum("ij,ij->i", fine, fine, dtype=np.int64)
    variation = lengths - (fine.reshape(-1, 3, _CELLS).sum(axis=2) ** 2).sum(axis=1) // _CELLS
    reach = (_TOLERANCE * variation).astype(np.int64) + _FLOOR
    # |a - b|² <= reach(a) + reach(b) is the same as a·b >= bar(a) + bar(b).
    bar = ((lengths - reach) // 2).astype(np.float32)

    # Distance on a coarser grid is never greater, so a cheap product rules most pairs out.
    step = _GRID // _COARSE_GRID
    blocks = fine.reshape(-1, 3, _COARSE_GRID, step, _COARSE_GRID, step)
    coarse = blocks.sum(axis=(3, 5), dtype=np.float32).reshape(-1, 3 * _COARSE_GRID**2) / step
    coarse_bar = ((coarse**2).sum(axis=1) - reach).astype(np.float32) / 2 - _UNIT

    for start in range(0, len(fine), _BLOCK):
        rows = slice(start, start + _BLOCK)
        products = coarse[rows] @ coarse.T
        products -= coarse_bar[rows, None]
        columns = np.flatnonzero(products.max(axis=0) >= coarse_bar)
        products = fine[rows].astype(np.float32) @ fine[columns].astype(np.float32).T
        for alike in products >= bar[rows, None] + bar[columns]:
            yield columns[alike]
