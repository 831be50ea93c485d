"""Rows and columns: how the steps see a page's lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kenkui_steps.document import Block, Document
from kenkui_steps.evidence import Line
from kenkui_steps.profile import FULL_LINE, Body, Margins, margins_of

SAME_BASELINE = 0.45  # ems
CENTRED = 1.0  # ems by which a centred line's two margins may differ, each way
GAP = 1.3  # of the leading: more space than between two lines of a paragraph
PROSE_WORDS = 6


class Row:
    """Blocks side by side on one baseline, such as a table's cells or a number and its item."""

    __slots__ = ("baseline", "blocks", "line", "page", "size", "text", "x0", "x1")

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        line = blocks[0].lines[0]
        self.text, self.x0, self.x1 = blocks[0].text, line.x0, line.x1
        if len(blocks) > 1:
            lines = [block.lines[0] for block in blocks]
            line = max(lines, key=lambda each: len(each.text))
            self.text = " ".join([block.text for block in blocks])
            self.x0, self.x1 = min(n.x0 for n in lines), max(n.x1 for n in lines)
        self.line: Line = line  # the longest, which speaks for the row's type
        self.page, self.baseline, self.size = line.page, line.baseline, line.size

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def ids(self) -> list[int]:
        return [block.lines[0].id for block in self.blocks]

    @property
    def id(self) -> int:
        """Of its first line."""
        return self.blocks[0].lines[0].id

    def is_prose(self, body: Body) -> bool:
        """A full line of words in the body's size."""
        return (
            body.is_size(self.size)
            and self.line.width > FULL_LINE * body.measure
            and self.line.text.count(" ") >= PROSE_WORDS - 2
        )


class Column(NamedTuple):
    rows: list[Row]
    margins: Margins


def level(a: Line, b: Line) -> bool:
    """Whether two lines are on one baseline."""
    return a.page == b.page and abs(a.baseline - b.baseline) < SAME_BASELINE * min(a.size, b.size)


def rows_of(blocks: Iterable[Block]) -> list[Row]:
    """Neighbours in reading order that share a baseline become one row."""
    groups: list[list[Block]] = []
    last = None
    for block in blocks:
        line = block.lines[0]
        if last and line.baseline - last.baseline < line.size and level(last, line):
            groups[-1].append(block)
        else:
            groups.append([block])
        last = line
    return list(map(Row, groups))


def from_the_top(blocks: Iterable[Block]) -> list[Row]:
    """Rows across the whole page, whatever the order of the blocks."""
    rows = rows_of(sorted(blocks, key=lambda block: block.lines[0].baseline))
    for at, row in enumerate(rows):
        if len(row.blocks) > 1:
            rows[at] = Row(sorted(row.blocks, key=lambda block: block.line.x0))
    return rows


def columns_of(rows: Sequence[Row], document: Document) -> list[Column]:
    """One page's rows in reading order, cut wherever the reading goes back up the page."""
    groups: list[list[Row]] = []
    for at, row in enumerate(rows):
        if not at or row.baseline < rows[at - 1].baseline - row.size:
            groups.append([])
        groups[-1].append(row)
    if not groups:
        return []
    area, body = document.profile.margins(rows[0].page), document.profile.body(rows[0].page)
    if len(groups) == 1 and body.measure > 0.6 * area.width:
        return [Column(groups[0], area)]
    return [column for group in groups for column in _by_width(group, area, body)]


def _by_width(rows: list[Row], area: Margins, body: Body) -> list[Column]:
    """Rows across the whole area, above or below a narrower column, are a column of their own."""
    groups: list[tuple[bool, list[Row]]] = []
    for at, row in enumerate(rows):
        wide = row.x0 < area.centre - 2 * body.size and row.x1 > area.centre + 2 * body.size
        previous = rows[at - 1]
        apart = row.baseline - previous.baseline > GAP * max(body.leading, 1.2 * row.size)
        beside = row.x0 > previous.x1 or row.x1 < previous.x0
        if not groups or (groups[-1][0] != wide and (apart or wide)) or (apart and beside):
            groups.append((wide, []))
        groups[-1][1].append(row)
    columns = []
    for _, group in groups:
        widest = max(row.width for row in group)
        margins = margins_of([r.line for r in group if r.width >= 0.7 * widest], body)
        left = min([margins.left, *(r.x0 for r in group if len(r.blocks) > 1)])
        columns.append(
            Column(group, Margins(left, max(margins.right, min(left + body.measure, area.right))))
        )
    return columns


def is_centred(x0: float, x1: float, margins: Margins, size: float) -> bool:
    left, right = x0 - margins.left, margins.right - x1
    return min(left, right) > 0.5 * size and abs(left - right) < 2 * CENTRED * size


def has_gap(above: Row, below: Row, body: Body) -> bool:
    """Whether more than the usual leading parts two rows of one column."""
    scale = min(1.0, max(above.size, below.size) / body.size)
    return below.baseline - above.baseline > GAP * body.leading * scale
