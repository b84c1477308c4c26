"""Finds the crop of each thumbnail that comes nearest to a query, and how near that is.

Samples and weights are whole numbers and every sum fits a float's mantissa, so any machine gives the same result.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

THUMBNAIL, GRID = 32, 16
UNIT = 256
"""What the weights of one cell add up to."""
_MOST_CUT = 24
_CUTS = np.array(list(product(range(_MOST_CUT + 1), repeat=2)))
_ROUNDS = 3
# Points sampled in each cell to find its weights.
_STEPS = 32


def weights(start: float, stop: float, cells: int, size: int) -> Floats:
    """The matrix that shrinks a stretch of `size` pixels to `cells`, as Pillow's bilinear filter would.

    The stretch is given in shares of the whole. Past either end, the last pixel repeats.
    """
    steps = np.arange(cells * _STEPS)
    pixels = np.clip((start + (stop - start) * (steps + 0.5) / len(steps)) * size, 0, size - 1).astype(np.intp)
    tents = np.maximum(0, _STEPS - abs(steps + 0.5 - (np.arange(cells)[:, None] + 0.5) * _STEPS))
    running = (tents @ np.eye(size)[pixels]).cumsum(axis=1)
    rounded: Floats = np.diff(np.rint(UNIT * running / running[:, -1:]), axis=1, prepend=0)
    return rounded


def on_ground(planes: Floats, grounds: Floats) -> Floats:
    """Premultiplied RGBA pictures in RGB, each on its own grey."""
    behind: Floats = np.rint((255 - planes[:, 3:]) * grounds[:, None, None, None] / 255)
    return planes[:, :3] + behind


def misfits(query: Floats, thumbnails: Floats, row_cuts: NDArray[np.intp], column_cuts: NDArray[np.intp]) -> Floats:
    """Each thumbnail's mean squared error at its best crop and ground.

    The search starts from the given cuts, in hundredths from the two ends of each axis. It fits the ground, the columns
    and the rows in turn, trying every crop along an axis.
    """
    down, across = (_crops()[0][cuts @ (_MOST_CUT + 1, 1), None] for cuts in (row_cuts, column_cuts))
    for _ in range(_ROUNDS):
        flat = on_ground(thumbnails, _best_grounds(query, shrink(down, thumbnails, across)))
        across = _best_crops(query, np.rint(down @ flat / UNIT))
        down = _best_crops(query.mT, np.rint(across @ flat.mT / UNIT))
    fitted = shrink(down, thumbnails, across)
    errors: Floats = ((query - on_ground(fitted, _best_grounds(query, fitted))) ** 2).mean(axis=(1, 2, 3))
    return errors


def shrink(down: Floats, planes: Floats, across: Floats) -> Floats:
    """Applies `weights` to the rows and to the columns."""
    return np.rint(down @ planes @ across.mT / UNIT**2)


def _best_grounds(query: Floats, planes: Floats) -> Floats:
    """By least squares, the grey that shows through each picture."""
    rest, clear = (query - planes[:, :3]).sum(axis=1), 255 - planes[:, 3]
    greys: Floats = 255 * (rest * clear).sum(axis=(1, 2)) / np.maximum(1, 3 * (clear**2).sum(axis=(1, 2)))
    return np.rint(greys).clip(0, 255)


def _best_crops(query: Floats, strips: Floats) -> Floats:
    """For each strip S, whose rows match the query Q's, the weights W that make |S Wᵀ - Q|² least.

    That is <SᵀS, WᵀW> - 2 <QᵀS, W> plus a constant, so one product tries all the crops on all the strips.
    """
    crops, terms, used = _crops()
    strips = strips.reshape(len(strips), -1, THUMBNAIL)
    moments = np.concatenate([strips.mT @ strips, query.reshape(-1, GRID).T @ strips], axis=1)
    best: Floats = crops[(moments.reshape(len(strips), -1)[:, used] @ terms).argmin(axis=1), None]
    return best


@cache
def _crops() -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Each crop's weights; its factors in the error; and the places of those, as most would be 0 for every crop."""
    crops = np.array([weights(first / 100, 1 - last / 100, GRID, THUMBNAIL) for first, last in _CUTS])
    squares = crops.mT @ crops
    terms = np.concatenate([np.triu(squares) + np.triu(squares, 1), -2 * UNIT * crops], axis=1).reshape(len(crops), -1)
    used = np.flatnonzero(terms.any(axis=0))
    return crops, terms[:, used].T, used
