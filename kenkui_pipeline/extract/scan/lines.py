"""Makes the Line records of a page from its rows of recognised words."""

from __future__ import annotations

import re
from itertools import groupby
from operator import itemgetter

from kenkui_pipeline.extract.pdf.lines import ASCENT, DESCENT
from kenkui_pipeline.extract.scan.quotes import curled
from kenkui_pipeline.extract.scan.rows import PrintedWord, Row
from kenkui_steps.evidence import Line, Run, Style

MARKER_SIZE = 0.65
HYPHEN_GAP, DASH_GAP = 0.22, 0.14  # ems; engines see a space beside these where less is none
_CLOSING = re.compile(r"[.,;:!?]+[\"'”’)\]]*")
_QUOTES = re.compile("[\"'“”‘’]{1,2}")
_SPECK = re.compile("[·•`´˙。、丶°~_]")


def line_of(row: Row, page: int, scale: float, base: int = 0) -> Line:
    """`scale` is the sheet's, in pixels a point. `base` is the style of all the text."""
    words = _closed_up(row.words, row.em)
    size, baseline = round(row.em / scale, 2), row.baseline / scale
    text, high = "", base | Style.RAISED
    parts: list[tuple[int, int, int, float, float]] = []  # style, start, end, left and right edge
    for word in words:
        text += " " * bool(text)
        shown = curled(word.text)
        cuts = [(0, len(shown), base)]
        if word.raised:
            # Curling can shorten a word, so its parts are measured after it.
            start, end = (len(curled(word.text[:at])) for at in word.raised)
            cuts = [(0, start, base), (start, end, high), (end, len(shown), base)]
        left, width, at = word.x0, (word.x1 - word.x0) / len(shown), len(text)
        for first, last, style in cuts:
            if first < last:
                edges = left + first * width, left + last * width
                parts.append((style, at + first, at + last, *edges))
        text += shown
    runs = []
    for style, group in groupby(parts, itemgetter(0)):
        same = list(group)
        x0, x1 = round(same[0][3] / scale, 2), round(same[-1][4] / scale, 2)
        own = round(size * MARKER_SIZE, 2) if style == high else size
        runs.append(Run(same[0][1], same[-1][2], x0, x1, own, "", style))
    lengths = [len(word.text) for word in words]
    confidence = sum(w.confidence * n for w, n in zip(words, lengths, strict=True)) / sum(lengths)
    return Line(
        page,
        0,
        text,
        runs[0].x0,
        round(baseline - ASCENT * size, 2),
        runs[-1].x1,
        round(baseline + DESCENT * size, 2),
        round(baseline, 2),
        size,
        style=base,
        first_word_width=round((words[0].x1 - words[0].x0) / scale, 2),
        confidence=round(confidence, 3),
        runs=tuple(runs),
    )


def without_specks(words: list[PrintedWord]) -> list[PrintedWord]:
    """Dust beside a line is read as a sign of its own. A bullet before the line is no dust."""
    return [
        word
        for at, word in enumerate(words)
        if not _SPECK.fullmatch(word.text) or (at == 0 and word.text == "•" and len(words) > 1)
    ]


def _closed_up(words: list[PrintedWord], em: float) -> list[PrintedWord]:
    """Older books set a space before a semicolon or inside quotes. The mark goes with its word."""
    closed: list[PrintedWord] = []
    opening = False
    for at, word in enumerate(words):
        attached, opening = opening, False
        if (closed and _CLOSING.fullmatch(word.text) and not _is_ellipsis(words, at)) or (
            closed and word.raised == (0, len(word.text)) and not closed[-1].raised
        ):
            attached = True
        elif closed and word.text == "-" and at == len(words) - 1:
            attached = word.x0 - closed[-1].x1 < HYPHEN_GAP * em
        elif closed and "—" in (closed[-1].text[-1], word.text[0]):
            attached = attached or word.x0 - closed[-1].x1 < DASH_GAP * em
        if _QUOTES.fullmatch(word.text):
            before = word.x0 - words[at - 1].x1 if at else float("inf")
            after = words[at + 1].x0 - word.x1 if at + 1 < len(words) else float("inf")
            opening = after < before
            attached = attached or (bool(closed) and not opening)
        if attached:
            last = closed.pop()
            shift = len(last.text)
            raised = word.raised and (word.raised[0] + shift, word.raised[1] + shift)
            confidence = min(last.confidence, word.confidence)
            word = last._replace(
                text=last.text + word.text,
                x1=word.x1,
                raised=last.raised or raised,
                confidence=confidence,
            )
        closed.append(word)
    return closed


def _is_ellipsis(words: list[PrintedWord], at: int) -> bool:
    return words[at].text[0] == "." and (
        words[at - 1].text[-1] == "." or any(w.text[0] == "." for w in words[at + 1 : at + 2])
    )
