"""A little book to scan, small enough for OCR to read a page of it in a moment."""

from functools import cache

import typst

from kenkui_pipeline.options import Limits
from tests.support.pdfs import typeset
from tests.support.scans import CLEAN, bound, images_of

KEEPER = (
    "The keeper climbed the stairs at dusk with a can of oil in each hand, and he counted the "
    "steps aloud as his father had done before him."
)
BOAT = "“Is that the supply boat?” asked his daughter—she had seen a sail beyond the reef."
WIND = (
    "He looked for a long time and said that it was only the wind lifting the water, but he left "
    "the lamp burning until the morning all the same."
)
PARAGRAPHS = [KEEPER, BOAT, WIND]
PAGE = "\n\n".join(PARAGRAPHS)
PATIENT = Limits(timeout=900)  # for torch to load on a busy machine
SETUP = """#set page(width: 95mm, height: 80mm, margin: 11mm)
#set text(size: 10pt, hyphenate: false)
#set par(justify: true, first-line-indent: 1.4em, spacing: 0.65em)
"""


def printed(path, *pages, setup=SETUP):
    """A born-digital PDF with this markup on each page."""
    return typeset(path, setup + "\n#pagebreak()\n".join(pages or [PAGE]))


@cache
def image(markup=PAGE, wear=CLEAN, setup=SETUP):
    (pixels,) = images_of(typst.compile((setup + markup).encode(), ignore_system_fonts=True), wear)
    pixels.flags.writeable = False
    return pixels


def scan_of(path, count):
    """So many pages that all look different, for a reader that does not look at them."""
    return bound(path, [image(wear=CLEAN._replace(dpi=30))[at:] for at in range(count)], 30)


def heard(book):
    """The paragraphs of a prepared book."""
    return [each.text for chapter in book.narration.chapters for each in chapter.paragraphs]
