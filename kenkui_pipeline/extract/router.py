"""Decides what a page holds, from its text and its graphics alone."""

from __future__ import annotations

from kenkui_steps.evidence import Disposition, Page, Route, Style

SCAN_COVERAGE = 0.7  # an image over this share of the page may be the page itself
OUTLINE_PATHS = 40  # so many curved paths without any text may be letters
MAX_UNMAPPED_SHARE = 0.5  # beyond this share of unknown glyphs, the rest is chance

GARBLED = "No readable text: the font does not say which letters it draws."
SCAN = "The page is an image with no text layer, and cannot be read without OCR."
OUTLINES = "The page has no text layer: it may be drawn as outlines, which cannot be read."
PICTURE = "The page is a picture with no text."


def is_garbled(characters: int, unmapped: int) -> bool:
    return unmapped > MAX_UNMAPPED_SHARE * characters


def routed(page: Page, *, garbled: bool, curves: int) -> Page:
    """The page with its disposition, route and reason."""
    if garbled:
        return without_text(page, Disposition.UNREAD, "garbled", GARBLED)
    if page.lines:
        hidden = sum(len(line.text) for line in page.lines if line.style & Style.INVISIBLE)
        if page.images and 2 * hidden > sum(len(line.text) for line in page.lines):
            reason = "A scan with a layer of recognised text."
            return page._replace(route=Route.OCR_LAYER, content="scan_with_text", reason=reason)
        return page
    if page.image_coverage >= SCAN_COVERAGE:
        return without_text(page, Disposition.UNREAD, "scan", SCAN)
    if curves >= OUTLINE_PATHS:
        return without_text(page, Disposition.UNREAD, "outlines", OUTLINES)
    if page.images or page.drawings:
        return without_text(page, Disposition.PICTURE, "picture", PICTURE)
    return without_text(page, Disposition.BLANK, "blank", "Nothing is drawn on the page.")


def without_text(page: Page, disposition: Disposition, content: str, reason: str) -> Page:
    return page._replace(
        disposition=disposition, route=Route.NONE, content=content, reason=reason, lines=()
    )
