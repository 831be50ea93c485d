"""Cuts a page into straight strips of one line each, for an engine that reads a line at a time."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from kenkui_pipeline.extract.scan import ink
from kenkui_pipeline.extract.scan.ink import Marks
from kenkui_pipeline.extract.scan.render import Pixels
from kenkui_pipeline.extract.scan.sheet import Sheet

# In letter heights.
JOINING = 3.0  # parts of a line this close are read together
INITIAL = 3.4  # two lines deep
MIN_STRAY = 0.9  # the least height of a lone mark that is worth reading
# In heights of a line's tall letters.
ABOVE, BELOW, BESIDE = 1.3, 0.5, 0.35
PUNCTUATION_REACH = 0.9
MARKER_RISE, MARKER_HEIGHT = 0.28, 0.5
CURVE_LETTERS = 16  # fewer do not show how a line bends


class Strip(NamedTuple):
    pixels: Pixels
    x0: int
    tops: Pixels  # on the page, for each of its columns
    sure: bool  # whether it is known to be text

    def top_at(self, x: float) -> float:
        return float(self.tops[min(max(int(x), 0), len(self.tops) - 1)])


def raised_marks(strip: Strip) -> list[tuple[int, int, int, int]]:
    """Boxes of what hangs above the line and is taller than a quotation mark: note markers."""
    marks = ink.find_marks(strip.pixels)[0]
    tall = strip.pixels.shape[0] / (ABOVE + BELOW)
    hanging = (marks.bottom <= (ABOVE - MARKER_RISE) * tall) & (
        marks.height >= MARKER_HEIGHT * tall
    )
    standing = marks.where(
        (marks.top < ABOVE * tall) & (marks.bottom > (ABOVE - MARKER_RISE) * tall)
    )
    boxes: list[tuple[int, int, int, int]] = []
    for x0, top, x1, bottom in sorted(np.array(marks.where(hanging)[:4]).T.tolist()):
        under = np.minimum(standing.x1, x1) - np.maximum(standing.x0, x0)
        if bottom < 0.5 * tall or np.any(under > 0.5 * np.minimum(standing.width, x1 - x0)):
            continue  # the tail of the line above, or the top of a question mark or broken letter
        if boxes and x0 - boxes[-1][2] < 0.3 * tall:
            first = boxes.pop()
            x0, top, bottom = first[0], min(top, first[1]), max(bottom, first[3])
        boxes.append((x0, top, x1, bottom))
    return boxes


def without_initials(sheet: Sheet) -> tuple[Pixels, list[Strip]]:
    """A dropped capital stands beside several lines, and is read apart from them all."""
    marks, letter = sheet.marks, sheet.letter
    small = marks.where((marks.height < 2 * letter) & (marks.height > ink.SMALLEST_LETTER * letter))
    image, initials = sheet.image, []
    large = marks.where((marks.height >= INITIAL * letter) & (marks.width >= letter * 0.8))
    for x0, top, x1, bottom in np.array(large[:4]).T.tolist():
        after = small.y[small.inside(x1, top, x1 + 4 * letter, bottom)]
        before = small.inside(x0 - 3 * letter, top + 2 * letter, x0, bottom)
        if after.size >= 4 and np.ptp(after) > 1.8 * letter and not before.any():
            margin = (bottom - top) // 4
            glyph = np.pad(image[top:bottom, x0:x1], margin, constant_values=255)
            initials.append(Strip(glyph, x0 - margin, np.array([top - margin]), False))
            image = image.copy()
            image[top:bottom, x0:x1] = 255
    return image, initials


def cut(sheet: Sheet, image: Pixels, lines: Pixels, scale: float) -> list[Strip]:
    """`lines` is a mask at `scale`. It often misses a lone numeral, so stray letters are added."""
    marks, letter = sheet.marks, sheet.letter
    if image is not sheet.image:
        marks = ink.find_marks(image)[0]
    letters = marks.letters(letter)
    step = max(1, round(letter * scale))
    near = cv2.dilate(lines, np.ones((step | 1, step | 1), np.uint8))
    stray = (_under(near, letters, scale) == 0) & (letters.height >= MIN_STRAY * letter)
    for picture in sheet.pictures:
        stray &= ~letters.inside(*picture)
    joined = cv2.dilate(lines, np.ones((1, round(JOINING * step) | 1), np.uint8))
    ink.paint_bands(joined, letters.where(stray), scale)
    if sheet.fold:
        joined[:, min(int(sheet.fold * scale), joined.shape[1] - 1)] = 0
    bands = cv2.connectedComponents(joined, connectivity=4)[1]
    band = _under(bands, letters, scale)
    known = set(np.unique(bands[lines > 0]).tolist())
    return [
        _strip(image, row, marks, number in known)
        for number in np.unique(band[band > 0]).tolist()
        for row in _unstacked(letters.where(band == number))
    ]


def _under(mask: Pixels, marks: Marks, scale: float) -> Pixels:
    y = np.minimum((marks.y * scale).astype(int), mask.shape[0] - 1)
    return np.asarray(mask[y, np.minimum((marks.x * scale).astype(int), mask.shape[1] - 1)])


def _unstacked(row: Marks) -> list[Marks]:
    """Closely set lines can run together in the mask. Their letters then stand on each other."""
    height = float(np.median(row.height))
    along = np.argsort(row.x)
    if np.sum(abs(np.diff(row.y[along])) > 1.2 * height) < max(2, row.number / 20):
        return [row]
    down = np.sort(row.y)
    # The emptiest level that has a fair share of the letters on each side.
    span = max(1, row.number // 30)
    at = int(np.argmax(down[span:] - down[:-span]))
    upper = row.y <= (down[at] + down[at + span]) / 2
    if upper.all():
        return [row]
    return [*_unstacked(row.where(upper)), *_unstacked(row.where(~upper))]


def _strip(image: Pixels, row: Marks, marks: Marks, sure: bool) -> Strip:
    baseline = _baseline(row)
    rise = baseline(row.x) - row.top
    # A word of short letters alone must not be blown up into capitals.
    tall = max(float(np.percentile(rise, 90)), 4.0)
    if np.ptp(rise) < 0.2 * tall:
        tall *= 1.25
    x0, x1 = float(row.x0.min()), float(row.x1.max())
    level = baseline(np.clip(marks.x, x0, x1)) - marks.y
    beside = marks.where((level > -0.3 * tall) & (level < 1.1 * tall) & (marks.height < 2 * tall))
    reach = PUNCTUATION_REACH * tall
    while (more := (beside.x1 > x1) & (beside.x0 <= x1 + reach)).any():
        x1 = float(beside.x1[more].max())
    while (more := (beside.x0 < x0) & (beside.x1 >= x0 - reach)).any():
        x0 = float(beside.x0[more].min())
    columns = np.arange(int(x0 - BESIDE * tall), int(x1 + BESIDE * tall))
    tops = baseline(np.clip(columns, row.x0.min(), row.x1.max())) - ABOVE * tall
    ys = tops[np.newaxis] + np.arange(round((ABOVE + BELOW) * tall))[:, np.newaxis]
    xs = np.broadcast_to(columns, ys.shape)
    pixels = cv2.remap(
        image, xs.astype(np.float32), ys.astype(np.float32), cv2.INTER_LINEAR, borderValue=(255,)
    )
    return Strip(pixels, int(columns[0]), tops, sure)


def _baseline(row: Marks) -> np.poly1d:
    """The curve on which the letters stand. Lines bend towards a book's binding."""
    height = float(np.median(row.height))
    curve = np.poly1d([float(np.quantile(row.bottom, 0.4))])
    if row.number >= CURVE_LETTERS and np.ptp(row.x) > CURVE_LETTERS * height / 2:
        for slack, degree in ((1.0, 1), (0.3, 2), (0.15, 2)):
            standing = abs(row.bottom - curve(row.x)) <= slack * height
            if len(np.unique(row.x[standing])) >= CURVE_LETTERS / 2:
                curve = np.poly1d(np.polyfit(row.x[standing], row.bottom[standing], degree))
    return curve
