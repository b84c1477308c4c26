import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from unibrowse.compiler.errors import BadInput
from unibrowse.runtime.pictures.build import build_gallery
from unibrowse.runtime.pictures.gallery import Gallery
from unibrowse.runtime.world.draft import PictureSource


def test_a_gallery_survives_a_move_and_leaks_no_name(tmp_path, draw):
    file = tmp_path / "Ruritania.jpg"
    draw.bands("red", "white", "blue").convert("RGB").resize((3000, 2000)).save(file, comment="Ruritania")
    build_gallery([(7, PictureSource("Ruritania", file, "flag", "CC0"))], tmp_path / "draft")
    gallery = Gallery((tmp_path / "draft").rename(tmp_path / "done"))
    (picture,) = gallery.of(7)
    assert (picture.number, picture.kind, picture.credit, picture.look_alikes) == (0, "flag", "CC0", (7,))
    assert picture.seen == {"top_band": "red", "middle_band": "white", "bottom_band": "blue"}
    assert Image.open(picture.file).size == (1024, 683)
    assert all(b"Ruritania" not in file.name.encode() + file.read_bytes() for file in (tmp_path / "done").iterdir())
    assert not gallery.of(8)


def test_order_and_repeats_change_no_byte(tmp_path, draw):
    colours = ["red", "blue", "red", "green"]
    sources = [(n // 2, PictureSource("e", draw.saved(draw.bands(c, "white")), "flag")) for n, c in enumerate(colours)]
    build_gallery(sources, tmp_path / "a")
    build_gallery(sources[::-1] * 2, tmp_path / "b")
    first, second = ({file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in "ab")
    assert first == second
    assert len(first) == 4


def test_two_flags_of_one_entity_keep_only_what_they_agree_on(tmp_path, draw):
    flags = [draw.saved(draw.bands("red", colour)) for colour in ("white", "blue")]
    build_gallery([(0, PictureSource("e", flag, "flag")) for flag in flags], tmp_path)
    assert [picture.seen for picture in Gallery(tmp_path).pictures] == [{"top_band": "red"}] * 2


def test_all_bad_pictures_are_reported_in_line_order(tmp_path, draw):
    contents = [tmp_path / "absent.png", draw.saved(draw.bands("red")), draw.saved(Image.new("RGBA", (9, 9)))]
    sources = [(n, PictureSource("e", c, "flag", "", Path("images.csv"), n + 2)) for n, c in enumerate(contents)]
    with pytest.raises(BadInput) as caught:
        build_gallery(sources[::-1], tmp_path)
    assert str(caught.value).splitlines() == [
        f"images.csv:2: cannot use the picture {tmp_path / 'absent.png'}: there is no such file",
        'images.csv:4: cannot use the picture of "e": it is wholly transparent',
    ]


def test_an_empty_gallery_opens_without_pillow(tmp_path):
    build_gallery([], tmp_path)
    code = (
        "import sys, pathlib; from unibrowse.runtime.pictures import attributes, gallery;"
        "print(gallery.Gallery(pathlib.Path(sys.argv[1])).pictures, 'PIL' in sys.modules, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "() False False"
