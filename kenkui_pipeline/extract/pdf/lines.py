"""Makes the Line records of a page from its rows of pieces."""

from __future__ import annotations

from collections import Counter

from kenkui_pipeline.extract.pdf.characters import plain
from kenkui_pipeline.extract.pdf.faces import Face
from kenkui_pipeline.extract.pdf.frame import hundredths
from kenkui_pipeline.extract.pdf.rows import Row
from kenkui_pipeline.extract.pdf.spacing import Glyphs, spaces_before
from kenkui_steps.evidence import Line, Run, Style

# All in ems. A line's box comes from its size, since fonts state their ascent carelessly.
ASCENT, DESCENT = 0.8, 0.2
RAISED, LOWERED = 0.18, 0.1
SOFT_HYPHEN = "\xad"

Place = tuple[int, int]  # a page, and a line on it


def line_of(row: Row, place: Place, glyphs: Glyphs) -> Line | None:
    """The line in the frame in which its own text is upright; None if it shows nothing."""
    pieces = row.pieces
    spaces = spaces_before(pieces, glyphs)
    if pieces[-1][0].endswith(SOFT_HYPHEN):  # at the end of a line it is printed
        pieces = [*pieces[:-1], (pieces[-1][0].rstrip(SOFT_HYPHEN) + "-", *pieces[-1][1:])]

    face = pieces[0][3]
    if all(piece[3] is face for piece in pieces):
        words = [" " + p[0] if spaced else p[0] for p, spaced in zip(pieces, spaces, strict=True)]
        return _plain_line(row, place, _shown(words, face), _first_word(row, spaces))
    stretches: list[tuple[Face, float, bool, list[str], list[float]]] = []
    current = None
    for (word, x0, x1, face, _, _), spaced in zip(pieces, spaces, strict=True):
        if face is not current:
            current = face
            styled = face._replace(style=face.style | _shift(face, row), baseline=0)
            if not stretches or stretches[-1][0] != styled:
                words = [word]
                edges = [x1]
                stretches.append((styled, x0, spaced, words, edges))
                continue
        words.append(" " + word if spaced else word)
        edges.append(x1)

    text = ""
    runs = []
    for face, x0, spaced, words, edges in stretches:
        if shown := _shown(words, face):
            start = len(text) + (spaced and bool(text))
            text = text.ljust(start) + shown
            runs.append(
                Run(
                    start,
                    len(text),
                    hundredths(x0),
                    hundredths(edges[-1]),
                    face.size,
                    face.font,
                    face.style,
                )
            )
    if not runs:
        return None
    font, style = runs[0].font, runs[0].style
    if len(runs) > 1:
        lengths: Counter[tuple[str, int]] = Counter()
        for run in runs:
            lengths[run.font, run.style] += run.end - run.start
        (((font, style), _),) = lengths.most_common(1)
    return Line(
        *place,
        text,
        hundredths(row.x0),
        hundredths(row.baseline - ASCENT * row.size),
        hundredths(row.x1),
        hundredths(row.baseline + DESCENT * row.size),
        row.baseline,
        row.size,
        font,
        style,
        _first_word(row, spaces),
        runs=tuple(runs),
    )


def _plain_line(row: Row, place: Place, text: str, first_word: float) -> Line | None:
    """A line in one face, as nearly all are."""
    font, size, style, _, baseline = row.pieces[0][3]
    x0, x1 = hundredths(row.x0), hundredths(row.x1)
    top, bottom = hundredths(baseline - ASCENT * size), hundredths(baseline + DESCENT * size)
    runs = (Run(0, len(text), x0, x1, size, font, style),)
    box = (x0, top, x1, bottom, baseline)
    return Line(*place, text, *box, size, font, style, first_word, runs=runs) if text else None


def _shown(words: list[str], face: Face) -> str:
    text = plain("".join(words), bitmap_font=not face.font)
    return " ".join(text.split()) if "  " in text or text != text.strip() else text


def _first_word(row: Row, spaces: list[bool]) -> float:
    last = spaces.index(True) - 1 if True in spaces else -1
    text, x0, x1, *_ = row.pieces[last]
    if " " in text:  # a phrase, where PDFium had not seen the line start
        x1 = x0 + (x1 - x0) * text.index(" ") / len(text)
    return hundredths(x1 - row.x0)


def _shift(face: Face, row: Row) -> int:
    if face.angle % 90:
        return 0
    rise = (row.baseline - face.baseline) / row.size
    if face.style & Style.INVISIBLE:  # the baselines of an OCR layer wander
        return Style.RAISED if rise > RAISED and face.size < 0.8 * row.size else 0
    if rise > RAISED:
        return Style.RAISED
    return Style.LOWERED if rise < -LOWERED and face.size < row.size else 0
