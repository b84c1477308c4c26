import io
import random

import pytest
from PIL import Image

from unibrowse.runtime.pictures.disguise import disguise


def shown(file, seed=0):
    return Image.open(io.BytesIO(disguise(file, random.Random(seed))))


def test_each_seed_gives_its_own_clean_copy(tmp_path, draw):
    file = tmp_path / "flag.jpg"
    draw.bands("red", "white", "blue").convert("RGB").save(file, comment="Ruritania")
    copies = [disguise(file, random.Random(seed)) for seed in range(20)]
    assert len({*copies, file.read_bytes()}) == 21
    assert disguise(file, random.Random(3)) == copies[3]
    for copy in copies:
        image = Image.open(io.BytesIO(copy))
        assert (image.format, b"Ruritania" in copy, dict(image.getexif())) == ("JPEG", False, {})
        assert 256 <= max(image.size) <= 512
        assert image.width / image.height == pytest.approx(1.5, rel=0.09)


def test_a_narrow_border_survives_the_crop(tmp_path, draw):
    draw.on(draw.bands("red"), "rectangle", "white", 18, 12, 281, 187).save(tmp_path / "flag.png")
    for seed in range(20):
        image = shown(tmp_path / "flag.png", seed)
        x, y = image.width - 1, image.height - 1
        assert all(image.getpixel(at)[1] < 60 for at in [(0, y // 2), (x, y // 2), (x // 2, 0), (x // 2, y)])


@pytest.mark.parametrize("ink", [0, 70, 150, 255])
def test_a_logo_of_any_grey_stands_out_from_the_ground(tmp_path, draw, ink):
    draw.on(draw.bands("#0000"), "ellipse", (ink, ink, ink), 100, 50, 200, 150).save(tmp_path / "logo.png")
    image = shown(tmp_path / "logo.png").convert("L")
    assert abs(image.getpixel((2, 2)) - image.getpixel((image.width // 2, image.height // 2))) > 60


@pytest.mark.parametrize("size", [(1, 1), (1024, 1), (120, 1024)])
def test_odd_shapes_are_shown(tmp_path, draw, size):
    draw.bands("red").resize(size).save(tmp_path / "odd.png")
    assert 256 <= max(shown(tmp_path / "odd.png").size) <= 512
