"""Reads picture files as a viewer would show them, and writes them with no metadata."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

MAX_BYTES = 100_000_000
MAX_PIXELS = 80_000_000
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")

_UNDER_ALPHA = 150
_TOO_MANY_PIXELS = f"it has more than the limit of {MAX_PIXELS:,} pixels"


class PictureError(ValueError):
    """The content is not a picture that can be used. The message says why."""


def open_picture(content: Path | bytes) -> Image.Image:
    """The first frame, upright, in RGBA and without metadata."""
    data = _read(content) if isinstance(content, Path) else content
    if len(data) > MAX_BYTES:
        raise PictureError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise PictureError(_TOO_MANY_PIXELS)
        ImageOps.exif_transpose(image, in_place=True)
        shown = _as_rgba(image)
    except PictureError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise PictureError(_TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        if b"<svg" in data[:4096]:
            raise PictureError("it is an SVG drawing; export it as PNG") from error
        raise PictureError("it is not a PNG, JPEG, GIF, WebP, BMP or TIFF picture") from error
    except Exception as error:  # Pillow's decoders raise many types on damaged files.
        raise PictureError(f"it is damaged or cut short: {error}") from error
    shown.info.clear()
    return shown


def _read(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise PictureError("it is not a file" if file.exists() else "there is no such file")
        with file.open("rb") as stream:
            return stream.read(min(file.stat().st_size, MAX_BYTES + 1))
    except OSError as error:
        raise PictureError(f"it cannot be read: {error.strerror}") from error


def _as_rgba(image: Image.Image) -> Image.Image:
    if image.mode in ("I", "F"):
        raise PictureError("its samples have no fixed range; export it with 8 or 16 bits")
    if image.mode.startswith("I;16"):  # Pillow would clip these to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if (profile := image.info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        with suppress(ImageCms.PyCMSError):  # Viewers ignore a broken profile too.
            mode = "RGBA" if image.mode == "RGBA" else "RGB"
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode) or image
    return image.convert("RGBA")


def flatten(image: Image.Image, grey: int) -> Image.Image:
    """An RGBA picture in RGB, on a plain ground from 0 (black) to 255 (white)."""
    flat = Image.new("RGB", image.size, (grey, grey, grey))
    flat.paste(image, mask=image)
    return flat


def encode_jpeg(image: Image.Image, quality: int) -> bytes:
    buffer = io.BytesIO()
    # Subsampled colour would smear thin stripes.
    image.convert("RGB").save(buffer, "JPEG", quality=quality, subsampling=0)
    return buffer.getvalue()


def encode(image: Image.Image) -> tuple[bytes, str]:
    """An RGBA picture's bytes and file suffix: PNG for drawings and transparency, JPEG for the rest."""
    opaque = image.getchannel("A").getextrema()[0] == 255
    if opaque and image.getcolors(4096) is None:
        return encode_jpeg(image, quality=92), ".jpg"
    return encode_png(image), ".png"


def encode_png(image: Image.Image) -> bytes:
    alpha, buffer = image.getchannel("A"), io.BytesIO()
    if alpha.getextrema()[0] == 255:
        image = image.convert("RGB")
    else:
        # Many models' processors just drop the alpha, and would then show black ink on black.
        hidden_ground = Image.new("RGBA", image.size, (*[_UNDER_ALPHA] * 3, 0))
        image = Image.composite(image, hidden_ground, alpha.point(lambda level: 255 * (level > 0)))
    image.save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
