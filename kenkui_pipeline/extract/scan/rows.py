"""Regroups words into lines: joined along a baseline, cut at gutters, in reading order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

# In ems.
TALL_HEIGHT = 0.69  # of capitals and ascenders, in the faces that books are set in
SAME_BASELINE = 0.35
WIDEST_SPACE = 2.2  # in a loosely justified line
NARROWEST_GUTTER = 0.7
GUTTER_REACH = 5.5  # up and down, in which the neighbouring lines must leave it clear too
GUTTER_EDGE = 1.0  # how near to it they must come
SAME_EDGE = 0.3
MIN_EDGE_LINES = 8
MIN_GUTTER_LINES = 3
MIN_COLUMN_ROWS = 3
_LIST_LABEL = re.compile(r"[(\[]?\w{1,4}[.)\]]|[^\w\s]")


class PrintedWord(NamedTuple):
    """In pixels of the sheet, or in points for a text layer."""

    text: str
    x0: float
    x1: float
    baseline: float
    em: float  # the size of its type; 0 if its letters do not show it
    confidence: float
    raised: tuple[int, int] | None = None  # of the text
    height: float = 0.0  # of its ink


class Row(NamedTuple):
    words: list[PrintedWord]
    em: float
    baseline: float

    @classmethod
    def of(cls, words: list[PrintedWord]) -> Row:
        plain = [word for word in words if word.raised != (0, len(word.text))] or words
        sizes = [word.em for word in plain if word.em > 0]
        em = median(sizes) if sizes else max(word.height for word in plain) / TALL_HEIGHT
        return cls(words, max(em, 1.0), median(word.baseline for word in plain))

    @property
    def x0(self) -> float:
        return self.words[0].x0

    @property
    def x1(self) -> float:
        return self.words[-1].x1


def rows_of(parts: list[list[PrintedWord]], fold: int | None) -> list[Row]:
    joined = _joined([Row.of(words) for words in parts if words])
    edges = _text_edges(joined)
    rows = [piece for row in joined for piece in _cut(row, joined, edges)]
    if fold is None:
        return _ordered(rows)
    left = _ordered([row for row in rows if row.x0 < fold])
    return left + _ordered([row for row in rows if row.x0 >= fold])


def _joined(parts: list[Row]) -> list[Row]:
    rows: list[Row] = []
    for part in sorted(parts, key=lambda part: part.x0):
        for at, row in enumerate(rows):
            small, large = sorted((row.em, part.em))
            level = abs(row.words[-1].baseline - part.words[0].baseline) <= SAME_BASELINE * large
            if level and large < 1.8 * small and -large < part.x0 - row.x1 <= WIDEST_SPACE * large:
                rows[at] = Row.of(row.words + part.words)
                break
        else:
            rows.append(part)
    return rows


def _text_edges(rows: list[Row]) -> list[float]:
    """Just outside each margin that most of the lines keep to."""
    edges = []
    for ends, outwards in (([row.x0 for row in rows], -1), ([row.x1 for row in rows], 1)):
        if len(rows) >= MIN_EDGE_LINES:
            slack, edge = SAME_EDGE * median(row.em for row in rows), median(ends)
            if 2 * sum(abs(end - edge) < slack for end in ends) > len(rows):
                edges.append(edge + outwards * slack)
    return edges


def _cut(row: Row, rows: list[Row], edges: list[float]) -> Iterator[Row]:
    gaps = [after.x0 - before.x1 for before, after in pairwise(row.words)]
    usual = median(gaps) if len(gaps) > 1 else 0.0
    start = 0
    for at, gap in enumerate(gaps, 1):
        if gap < max(NARROWEST_GUTTER * row.em, 1.4 * usual):
            continue
        first = row.words[start]
        labelled = at == start + 1 and (first.raised or _LIST_LABEL.fullmatch(first.text))
        wide = gap > max(WIDEST_SPACE * row.em, 2 * usual)
        x0, x1 = row.words[at - 1].x1, row.words[at].x0
        marginal = any(x0 < edge < x1 for edge in edges)
        if wide or (not labelled and (marginal or _is_gutter(x0, x1, row, rows))):
            yield Row.of(row.words[start:at])
            start = at
    yield Row.of(row.words[start:])


def _is_gutter(x0: float, x1: float, row: Row, rows: list[Row]) -> bool:
    """Whether the gap runs on, clear, through the lines above or through those below."""
    middle, half = (x0 + x1) / 2, NARROWEST_GUTTER * row.em / 3
    edge = GUTTER_EDGE * row.em
    lining = 0
    for direction in (-1, 1):
        nearby = [
            (direction * (other.baseline - row.baseline), other)
            for other in rows
            if other is not row
        ]
        for distance, other in sorted(nearby, key=lambda pair: pair[0]):
            if not row.em / 2 < distance <= GUTTER_REACH * row.em:
                continue
            if any(word.x0 < middle + half and word.x1 > middle - half for word in other.words):
                break
            lining += any(
                abs(w.x0 - x1) < edge / 3 or abs(w.x1 - x0) < edge / 3 for w in other.words
            )
    return lining >= MIN_GUTTER_LINES


def _ordered(rows: list[Row]) -> list[Row]:
    """Down the page, but a column at a time wherever there are columns."""
    ordered: list[Row] = []
    band: list[Row] = []
    for level in _levels(rows):
        if band and len(_columns(band + level)) == 1:
            ordered += _by_column(band)
            band = []
        band += level
    return ordered + _by_column(band)


def _levels(rows: list[Row]) -> Iterator[list[Row]]:
    level: list[Row] = []
    # By its top, so that a dropped capital comes before the first line that it stands beside.
    for row in sorted(rows, key=_top):
        if level and _top(row) - _top(level[0]) > min(row.em, level[0].em) / 2:
            yield sorted(level, key=lambda each: each.x0)
            level = []
        level.append(row)
    if level:
        yield sorted(level, key=lambda each: each.x0)


def _top(row: Row) -> float:
    return row.baseline - TALL_HEIGHT * row.em


def _columns(rows: list[Row]) -> list[list[Row]]:
    columns: list[list[Row]] = []
    reach = float("-inf")
    for row in sorted(rows, key=lambda row: row.x0):
        if row.x0 > reach:
            columns.append([])
        columns[-1].append(row)
        reach = max(reach, row.x1)
    return columns


def _by_column(band: list[Row]) -> list[Row]:
    columns = _columns(band)
    # Figures beside the entries of a list or table are no column of text.
    prose = [c for c in columns if sum(len(row.words) > 2 for row in c) >= MIN_COLUMN_ROWS]
    if len(prose) < 2:
        return band
    return [row for column in columns for row in _ordered(column)]
