"""Decides where a line's word spaces are."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby, pairwise
from statistics import median
from typing import Protocol

from kenkui_pipeline.extract.pdf.characters import LINE_END_HYPHEN, is_right_to_left
from kenkui_pipeline.extract.pdf.words import MIN_TRACKED, PLAIN_SPACE, WORD_SPACE, Piece
from kenkui_steps.evidence import Style

# All in ems.
NO_SPACE = 0.06  # a narrower one is none, whatever PDFium guessed
SPACE_OVER_TRACKING = 0.13  # a word space in letter-spaced text is this much wider than the rest
WIDEST_TRACKING = 0.8

_OVERHANGING = "fjJQ"  # a box holds its letter's ink, and these reach into the space beside them


class Glyphs(Protocol):
    """What the page can still be asked about a space that the reader reported."""

    def is_real_space(self, index: int) -> bool: ...

    def tracking(self, index: int) -> float: ...


def spaces_before(pieces: list[Piece], glyphs: Glyphs) -> list[bool]:
    """For each piece, whether a space comes before it."""
    spaces = [False]
    singles = int(len(pieces[0][0]) == 1)
    for before, piece in pairwise(pieces):
        text, x0, _, face, _, spaced = piece
        gap = x0 - before[2]
        if face.angle % 90:  # slanted lines are one row, and their edges say nothing
            spaces.append(piece[4] > before[4] + len(before[0]))
        elif spaced:
            spaces.append(gap > PLAIN_SPACE * face.size or _is_space(before, piece, pieces, glyphs))
        else:
            spaces.append(gap > WORD_SPACE * max(face.size, before[3].size))
        singles += len(text) == 1
    if singles >= MIN_TRACKED:
        _close_tracking(pieces, spaces, glyphs)
    return spaces


def _is_space(before: Piece, piece: Piece, line: list[Piece], glyphs: Glyphs) -> bool:
    """Whether a narrow gap that was reported as a space is one."""
    text, x0, _, face, index, _ = piece
    gap = (x0 - before[2]) / face.size
    if gap > WORD_SPACE and not text.isupper():
        return True
    if face.style & Style.INVISIBLE:  # an OCR layer's boxes are only approximate
        return True
    slanted = (face.style | before[3].style) & Style.ITALIC
    overhangs = (
        bool(slanted and gap > 0) or before[0][-1] in _OVERHANGING or text[0] in _OVERHANGING
    )
    if glyphs.is_real_space(index - 1):
        # Ghostscript kerns with spaces of no width. If all are so, the font's widths are wrong.
        return gap > NO_SPACE or overhangs or _is_cramped(line)
    if text in ("-", LINE_END_HYPHEN) and gap < WORD_SPACE:  # it hangs into the margin
        return False
    tracking = glyphs.tracking(index - 1) / face.size
    if tracking > NO_SPACE:
        return gap > tracking + NO_SPACE
    return gap > NO_SPACE or (overhangs and text[0].isalnum())


def _is_cramped(line: list[Piece]) -> bool:
    return len(line) > 2 and not any(
        b[1] - a[2] >= WORD_SPACE * b[3].size or " " in b[0] for a, b in pairwise(line)
    )


def _close_tracking(pieces: list[Piece], spaces: list[bool], glyphs: Glyphs) -> None:
    """PDFium puts a space after every letter of letter-spaced text. The gaps show the words."""
    gaps = [0.0, *((b[1] - a[2]) / max(a[3].size, b[3].size) for a, b in pairwise(pieces))]
    for short, group in groupby(range(len(pieces)), key=lambda at: len(pieces[at][0]) <= 2):
        stretch = list(group)
        letters = [at for at in stretch if len(pieces[at][0]) == 1 and pieces[at][0].isalpha()]
        inner = [at for at in stretch[1:] if spaces[at]]
        if not short or len(letters) < max(MIN_TRACKED, len(stretch) / 2) or len(inner) < 2:
            continue
        if any(pieces[at][3].style & Style.MATH for at in stretch):
            continue
        tracking = median(gaps[at] for at in inner)
        outer = [gaps[at] for at in range(1, len(pieces)) if spaces[at] and at not in inner]
        if tracking > (0.8 * median(outer) if outer else WIDEST_TRACKING):
            continue
        real = {at for at in inner if glyphs.is_real_space(pieces[at][4] - 1)}
        trusted = real if 2 * len(real) < len(inner) else set()
        for at in inner:
            spaces[at] = at in trusted or gaps[at] > tracking + SPACE_OVER_TRACKING


def logical_order(glyphs: list[tuple[str, float, float]], size: float) -> str:
    """The text of a line with Arabic or Hebrew in it, from each character and its edges."""
    # A ligature's letters share one box, and PDFium has reversed them along with the line.
    clusters = [
        (_unreversed("".join(glyph[0] for glyph in group)), *edges)
        for edges, group in groupby(glyphs, key=lambda glyph: (glyph[1], glyph[2]))
    ]
    clusters.sort(key=lambda cluster: cluster[1] + cluster[2])
    seen: list[str] = []
    edge = clusters[0][2]
    for text, x0, x1 in clusters:
        if x0 - edge > WORD_SPACE * size:
            seen.append(" ")
        seen.append(text)
        edge = max(edge, x1)
    kinds = "".join(_direction(text[0]) for text in seen)
    backwards = kinds.count("R") >= kinds.count("L")
    for match in re.finditer("[LN]([^R]*[LN])?" if backwards else "R([^L]*R)?", kinds):
        seen[match.start() : match.end()] = reversed(seen[match.start() : match.end()])
    return "".join(reversed(seen) if backwards else seen)


def _unreversed(letters: str) -> str:
    return letters[::-1] if is_right_to_left(letters) else letters


def _direction(character: str) -> str:
    kind = unicodedata.bidirectional(character)
    return {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N"}.get(kind, " ")
