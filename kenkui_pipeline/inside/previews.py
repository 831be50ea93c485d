"""The worker's task that draws pages small enough for a whole book to fit in one web page."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from kenkui_pipeline.extract.protocol import Message
from kenkui_pipeline.inside.pictures import each_page, encoded, with_content

MAX_PIXELS, MIN_PIXELS = 2_000_000, 150_000
MAX_SIDE = 16_000  # WebP holds little more
COLOUR_BYTES = 120_000  # with this much for a page, even print is sharp in colour
# Print in four greys, kept exactly, takes half the bytes of a blurred photograph of it.
_FOUR_GREYS = [85 * round(grey / 85) for grey in range(256)]
GROWTH = 0.6  # a page's bytes grow as its pixels do, to this power
AIM = 0.93  # of the bytes allowed, so that the next page fits at the first try


def draw(
    path: str, password: str | None, pages: list[tuple[int, int, str]], max_bytes: int, pixels: int
) -> Iterator[Message]:
    """Each page is a number, a rotation and a look: print, picture or scan."""
    sizes = dict.fromkeys((look for *_, look in pages), float(min(pixels, MAX_PIXELS)))
    opened = each_page(path, password, [number for number, *_ in pages])
    for (number, page), (_, rotation, look) in zip(opened, pages, strict=True):
        if page is None:
            yield Message()
            continue
        page.set_rotation(rotation)
        colour = look == "picture" or max_bytes >= COLOUR_BYTES
        image = _rendered(page, sizes[look], colour)
        if look == "scan":
            image = _levelled(image if colour else _whitened(image))
        content = _compressed(image, colour)
        size = sizes[look]
        while len(content) > max_bytes and size > MIN_PIXELS:
            size = max(size * (AIM * max_bytes / len(content)) ** (1 / GROWTH), MIN_PIXELS)
            zoom = math.sqrt(size / sizes[look])
            smaller = [max(1, round(side * zoom)) for side in image.size]
            content = _compressed(image.resize(smaller, Image.Resampling.LANCZOS), colour)
        # One crowded page should not blur all that follow it.
        sizes[look] = max(size, sizes[look] / 2, min(sizes[look], MAX_PIXELS / 3))
        yield with_content({"page": number}, content)


def _rendered(page: pdfium.PdfPage, pixels: float, colour: bool) -> Image.Image:
    width, height = page.get_size()
    scale = min(math.sqrt(pixels / (width * height)), MAX_SIDE / max(width, height))
    image: Image.Image = page.render(scale, grayscale=not colour).to_pil()
    return image.convert("RGB" if colour else "L")


def _levelled(image: Image.Image) -> Image.Image:
    """A scan's lines are measured on the straightened page, so the outlines fit only that."""
    from kenkui_pipeline.extract.scan import ink, straighten

    grey = ink.whitened(np.asarray(image.convert("L")))
    marks, _ = ink.find_marks(grey)
    letter = ink.letter_height(marks, grey.shape)
    lean = straighten.skew(marks.letters(letter), letter) if letter else 0.0
    return image.rotate(lean, Image.Resampling.BICUBIC, fillcolor="white")


def _whitened(image: Image.Image) -> Image.Image:
    """The grain of the paper would cost more bytes than the words."""
    ink, paper = np.percentile(np.asarray(image), (1, 50))
    white = max(0.92 * paper, 1)
    black = min(ink, white / 2)
    return image.point([round(255 * (grey - black) / (white - black)) for grey in range(256)])


def _compressed(image: Image.Image, colour: bool) -> bytes:
    if colour:
        return encoded(image, "webp", quality=55, method=2)
    return encoded(image.point(_FOUR_GREYS), "webp", lossless=True, quality=20, method=1)
