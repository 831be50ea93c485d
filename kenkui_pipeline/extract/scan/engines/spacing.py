"""Parts a line's characters into words. The reader guesses at spaces, and the ink shows them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from kenkui_pipeline.extract.scan.ink import INK
from kenkui_pipeline.extract.scan.render import Pixels

# Against the line's usual word space: a gap so wide is one, and a gap so narrow is none.
CERTAIN_SPACE, NO_SPACE = 0.9, 0.5
LEAST_CERTAIN_SPACE = 0.22  # of the strip's height
DRIFT = 0.25  # of the strip's height
SURE_OF_SPACE = 0.98  # italics lean over their spaces, so a sure reader is believed


class Glyph(NamedTuple):
    text: str
    x: float  # its middle, in the strip
    confidence: float


def parted(glyphs: list[Glyph], strip: Pixels) -> list[list[Glyph]]:
    height = strip.shape[0]
    middles, widths = gaps(strip)
    # The reader places a character only roughly, so a space's gap is sought on both sides of it.
    spaces = {
        glyph: abs(middles - glyph.x) <= widths / 2 + DRIFT * height
        for glyph in glyphs
        if glyph.text.isspace()
    }
    shown = {space: widths[near].max(initial=0) for space, near in spaces.items()}
    least = LEAST_CERTAIN_SPACE * height
    usual = float(np.median(list(shown.values()))) if len(shown) > 2 else least
    overlooked = widths >= max(least, CERTAIN_SPACE * usual)
    for near in spaces.values():
        overlooked &= ~near
    words: list[list[Glyph]] = [[]]
    for glyph in glyphs:
        if glyph in spaces:
            if glyph.confidence >= SURE_OF_SPACE or shown[glyph] >= NO_SPACE * min(usual, least):
                words.append([])
            continue
        last = words[-1][-1] if words[-1] else glyph
        between = overlooked & (middles > last.x) & (middles < glyph.x)
        # A figure 1 stands in a wide gap of its own.
        if between.any() and glyph.text.isalnum() and "1" not in (last.text, glyph.text):
            words.append([])
        words[-1].append(glyph)
    return [word for word in words if word]


def with_marker(
    words: list[list[Glyph]], marker: Glyph, half_width: float, strip: Pixels
) -> list[list[Glyph]]:
    """The words with `marker` in place of whatever was read where it stands, if anything was."""
    reach = half_width + strip.shape[0] / 20
    kept = [[g for g in word if abs(g.x - marker.x) > reach or g.text in ".,;:"] for word in words]
    kept = [word for word in kept if word]
    before = [word for word in kept if word[0].x < marker.x]
    if not before:
        return [[marker], *kept]
    if any(glyph.x > marker.x and glyph.text.isalnum() for glyph in before[-1]):
        return words  # in mid-word, it is a piece of a worn letter
    before[-1].append(marker)
    before[-1].sort(key=lambda glyph: glyph.x)
    return kept


def gaps(strip: Pixels) -> tuple[Pixels, Pixels]:
    """The middle and the width of each stretch of white."""
    height = strip.shape[0]
    inked = np.flatnonzero((strip[height // 8 : height * 4 // 5] < INK).any(axis=0))
    white = np.flatnonzero(np.diff(inked) > 1)
    return (inked[white] + inked[white + 1]) / 2, inked[white + 1] - inked[white] - 1


def gap_before(words: list[list[Glyph]], at: int, strip: Pixels) -> int:
    """A place to cut the strip before that word without cutting a letter."""
    if not 0 < at < len(words):
        return int(strip.shape[1]) if at else 0
    middles, widths = gaps(strip)
    guess = (words[at - 1][-1].x + words[at][0].x) / 2
    near = abs(middles - guess) <= widths / 2 + DRIFT * strip.shape[0]
    return int(middles[near][widths[near].argmax()] if near.any() else guess)
