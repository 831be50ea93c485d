"""Which pictures are worth describing, and where a description stands among a page's lines."""

from __future__ import annotations

from kenkui_pipeline.extract.router import SCAN_COVERAGE
from kenkui_steps.evidence import PICTURE_DESCRIPTION, Box, Disposition, Line, Page

MIN_SIDE = 0.12  # of the page's width; anything smaller is an ornament or an initial
MIN_PROSE_LINE = 40  # characters; a drawing round such lines is a frame


def pictures_on(page: Page) -> list[Box]:
    if page.disposition == Disposition.PICTURE:
        return [Box(0, 0, page.width, page.height)]
    prose = [line for line in page.lines if len(line.text) >= MIN_PROSE_LINE]
    return [
        box
        for box in dict.fromkeys((*page.images, *page.drawings) if page.lines else ())
        if min(box.width, box.height) >= MIN_SIDE * page.width
        and (box.width * box.height < SCAN_COVERAGE * page.width * page.height or not page.scanned)
        and not any(box.x0 < n.centre < box.x1 and box.top < n.baseline < box.bottom for n in prose)
    ]


def with_description(page: Page, box: Box, text: str, size: float, model: str) -> Page:
    """Before the first line that stands under the picture, or else last."""
    below = (n.order for n in page.lines if n.top > box.top and n.x0 < box.x1 and box.x0 < n.x1)
    at = next(below, len(page.lines))
    middle = round((box.top + box.bottom) / 2, 2)
    place = (box.x0, middle - size, box.x1, middle, middle)
    line = Line(page.number, at, text, *place, size, model, label=PICTURE_DESCRIPTION)
    lines = (*page.lines[:at], line, *page.lines[at:])
    return page._replace(lines=tuple(n._replace(order=order) for order, n in enumerate(lines)))
