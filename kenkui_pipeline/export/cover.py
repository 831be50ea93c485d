"""The cover picture that a user gives."""

from __future__ import annotations

import io
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from kenkui_steps.errors import UsageError

JPEG_QUALITY = 90
_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png"}  # what every reading app shows


class Cover(NamedTuple):
    content: bytes
    suffix: str
    media_type: str


def read_cover(path: Path) -> Cover:
    """A JPEG or PNG as it is, whatever its name. Any other picture becomes a JPEG."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read the cover {path}: {error.strerror}.") from error
    try:
        with Image.open(io.BytesIO(content)) as image:
            image.load()
            if image.format in _SUFFIXES:
                return Cover(content, _SUFFIXES[image.format], Image.MIME[image.format])
            converted = io.BytesIO()
            upright = ImageOps.exif_transpose(image).convert("RGB")
            upright.save(converted, "JPEG", quality=JPEG_QUALITY)
    except (OSError, Image.DecompressionBombError) as error:
        raise UsageError(f"The cover {path} is not a picture. Give a JPEG or a PNG.") from error
    return Cover(converted.getvalue(), ".jpg", "image/jpeg")
