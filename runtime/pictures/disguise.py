"""Makes the copy of a picture that is shown with a question, so that no byte or size gives its source away."""

import random
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from .files import encode_jpeg, flatten, open_picture

SMALLEST, LARGEST = 256, 512
# Long scrolls are shown large, to keep this many pixels across where they can.
_SHORT_SIDE = 96
_GREYS = (150, 225, 70)


def disguise(file: Path, rng: random.Random) -> bytes:
    """A JPEG of the picture, with 0.5% to 4% cut from each edge, at a random size and quality."""
    image = _flattened(file)
    left, top, right, bottom = (rng.uniform(0.005, 0.04) for _ in range(4))
    box = (left * image.width, top * image.height, (1 - right) * image.width, (1 - bottom) * image.height)
    width, height = box[2] - box[0], box[3] - box[1]
    oblong = max(width, height) / min(width, height)
    scale = rng.uniform(min(LARGEST, max(SMALLEST, _SHORT_SIDE * oblong)), LARGEST) / max(width, height)
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return encode_jpeg(image.resize(size, Image.Resampling.BILINEAR, box), quality=rng.randint(80, 92))


@lru_cache(maxsize=256)
def _flattened(file: Path) -> Image.Image:
    """The picture on the first of the greys that hides little of it."""
    image = open_picture(file)
    image.thumbnail((LARGEST * 9 // 8,) * 2)
    pixels = np.asarray(image.resize((32, 32), Image.Resampling.NEAREST)).astype(np.int16)
    ink = pixels[pixels[..., 3] > 127][:, :3]
    hidden = {grey: 20 * np.count_nonzero((abs(ink - grey) < 40).all(axis=1)) // (len(ink) + 1) for grey in _GREYS}
    return flatten(image, min(_GREYS, key=hidden.__getitem__))
