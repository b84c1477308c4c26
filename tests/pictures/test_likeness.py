import random

import numpy as np
import pytest
from PIL import Image

from unibrowse.runtime.pictures.disguise import disguise
from unibrowse.runtime.pictures.likeness import CROWD, find_look_alikes, signatures


@pytest.mark.parametrize(
    "pair", ["AU HM", "FR MF", "NO SJ", "US UM", "TD RO", "ID MC", "NL LU", "AU NZ", "CO EC", "ML SN", "RU SI", "EG YE"]
)
def test_flags_that_people_confuse_are_alike(twemoji, pair):
    _, alike = twemoji
    first, second = pair.split()
    assert second in alike[first]
    assert first in alike[second]


@pytest.mark.parametrize("pair", ["IE FR", "PL ID", "FR NL", "DE BE", "JP BD", "VN MA", "DK CH", "SE FI", "RU NL"])
def test_other_flags_are_not(twemoji, pair):
    _, alike = twemoji
    first, second = pair.split()
    assert second not in alike[first]


@pytest.mark.parametrize("flags", ["twemoji", "factbook"])
def test_most_flags_stand_alone(request, flags):
    _, alike = request.getfixturevalue(flags)
    assert sum(names == {name} for name, names in alike.items()) > 0.6 * len(alike)


def test_each_painting_is_like_its_small_cropped_copy_and_no_other(gallery_of, shared_data):
    files = {file.stem: file for file in sorted((shared_data / "paintings/pictures").iterdir())}
    copies = {f"{name} copy": disguise(file, random.Random(name)) for name, file in files.items()}
    _, alike = gallery_of(files | copies, "painting")
    assert {name: alike[name] for name in files} == {name: {name, f"{name} copy"} for name in files}


def test_a_logo_is_itself_on_any_blank_ground(gallery_of, draw):
    triangle = (100, 150), (200, 150), (150, 50)
    logos = {
        "clear": draw.on(draw.bands("#0000"), "polygon", "red", *triangle),
        "padded": draw.on(draw.bands("white"), "polygon", "red", *triangle),
        "blue": draw.on(draw.bands("white"), "polygon", "blue", *triangle),
        "white triangle": draw.on(draw.bands("#0000"), "polygon", "white", *triangle),
        "white wedge": draw.on(draw.bands("#0000"), "polygon", "white", (0, 0), (99, 0), (0, 99)),
    }
    _, alike = gallery_of({name: draw.saved(logo) for name, logo in logos.items()}, "logo")
    assert alike == {name: {"clear", "padded"} if name in ("clear", "padded") else {name} for name in logos}


def test_twins_are_found_across_blocks_and_crowds_share_one_group(draw):
    cells = np.random.default_rng(0).integers(0, 250, (300, 6, 6, 3), np.uint8)
    images = [Image.fromarray(picture).convert("RGBA") for picture in [*cells, *(cells + 4)]]
    images += [draw.bands((255 - n % 15, n // 15, 0)) for n in range(CROWD + 1)]
    groups, numbers = find_look_alikes([(n, signatures(image)) for n, image in enumerate(images)])
    assert [groups[number] for number in numbers[:600]] == [(n, n + 300) for n in range(300)] * 2
    assert {groups[number] for number in numbers[600:]} == {tuple(range(600, len(images)))}
