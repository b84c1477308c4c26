import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from unibrowse.runtime.pictures.files import MAX_BYTES, PictureError, encode, open_picture


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)) + chunk(b"IDAT")
    )


@pytest.mark.parametrize(
    ("image", "format", "options", "pixel"),
    [
        (Image.new("RGB", (8, 8), "red").quantize(), "PNG", {}, (255, 0, 0, 255)),
        (Image.new("RGB", (8, 8), "red").quantize(), "PNG", {"transparency": 0}, (255, 0, 0, 0)),
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", {}, (255, 0, 0, 255)),
        (Image.new("LA", (8, 8), (90, 40)), "PNG", {}, (90, 90, 90, 40)),
        (Image.fromarray(np.full((8, 8), 0x4000, np.uint16)), "PNG", {}, (64, 64, 64, 255)),
        (Image.fromarray(np.full((8, 8), 0x4000, ">u2")), "TIFF", {}, (64, 64, 64, 255)),
        (Image.new("RGB", (8, 8), "blue"), "WEBP", {"lossless": True}, (0, 0, 255, 255)),
        (Image.new("RGB", (8, 8), "blue"), "PNG", {"icc_profile": b"broken"}, (0, 0, 255, 255)),
        (
            Image.new("RGB", (8, 8), "red"),
            "GIF",
            {"save_all": True, "append_images": [Image.new("RGB", (8, 8), "blue")]},
            (255, 0, 0, 255),
        ),
    ],
)
def test_every_mode_becomes_rgba(draw, image, format, options, pixel):
    assert open_picture(draw.saved(image, format, **options)).getpixel((4, 4)) == pixel


def test_a_colour_profile_is_applied(draw):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    assert open_picture(draw.saved(draw.bands("red"), icc_profile=swapped)).getpixel((4, 4)) == (0, 0, 255, 255)


def test_orientation_is_applied(draw):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = open_picture(draw.saved(draw.bands("red", "blue", vertical=True), exif=exif))
    assert (image.size, image.getpixel((199, 0)), image.info) == ((200, 300), (255, 0, 0, 255), {})


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (png_header(40_000, 25_000), "80,000,000 pixels"),
        (png_header(9_000, 9_000), "80,000,000 pixels"),
        (b'<?xml version="1.0"?><svg/>', "SVG"),
        (b"<html>Not found</html>", "not a PNG"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a PNG"),
        (b"", "not a PNG"),
    ],
    ids=range(6),
)
def test_refusals_give_a_reason(content, reason):
    with pytest.raises(PictureError, match=reason):
        open_picture(content)


def test_bad_paths_give_a_reason(tmp_path):
    with (tmp_path / "huge.png").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    for name, reason in {"huge.png": "100,000,000 bytes", "absent.png": "no such file", ".": "not a file"}.items():
        with pytest.raises(PictureError, match=reason):
            open_picture(tmp_path / name)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP", "BMP"])
def test_half_a_file_is_refused(draw, format):
    data = draw.saved(Image.frombytes("RGB", (64, 64), random.Random(1).randbytes(64 * 64 * 3)), format)
    with pytest.raises(PictureError, match="cut short"):
        open_picture(data[: len(data) // 2])


def test_black_ink_shows_where_a_reader_drops_the_alpha():
    logo = Image.new("RGBA", (20, 20))
    logo.paste((0, 0, 0, 255), (5, 5, 15, 15))
    decoded = open_picture(encode(logo)[0])
    assert (decoded.getpixel((0, 0)), decoded.getpixel((10, 10))) == ((150, 150, 150, 0), (0, 0, 0, 255))
