"""Reading order: down each column, the columns in turn, and what spans them where it stands."""

from __future__ import annotations

import unicodedata
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from kenkui_steps.document import Action, Block, Document, Edit, Kind
from kenkui_steps.evidence import Box, Line
from kenkui_steps.rows import from_the_top
from kenkui_steps.rules.initials import line_begun_by
from kenkui_steps.step import step
from kenkui_steps.steps.order import steps_before

STEP = "repair_reading_order"
# In ems.
COLUMN_WIDTH = 7.0  # narrower text side by side is a table, or labels and their items
GUTTER_SLACK = 0.4
MIN_COLUMN_LINES = 2
MAX_CANDIDATES = 6
MAX_DEPTH = 6
MAX_OPENING_LINES = 4


@step(version=1, needs=("geometry",), after=steps_before(STEP))
def repair_reading_order(document: Document) -> Document:
    """Puts each page's lines in the order in which they are read."""
    blocks: list[Block] = []
    edits = []
    for (number, loose), group in groupby(document.blocks, _page_of_loose):
        drawn = list(group)
        read = _page_order(drawn, document.profile.body(number).size) if loose else drawn
        if any(a is not b for a, b in zip(drawn, read, strict=True)):
            box = Box.around(a.line for a, b in zip(drawn, read, strict=True) if a is not b)
            order = " ".join(str(block.line.order) for block in read)
            edits.append(Edit(STEP, Action.MOVE, "reading order", number, *box, "", "", order))
        blocks += read
    return document.with_blocks(blocks, edits)


def _page_of_loose(block: Block) -> tuple[int, bool]:
    return block.lines[0].page, block.kind in (Kind.LINE, Kind.SCENE_BREAK) and len(
        block.lines
    ) == 1


def _page_order(blocks: list[Block], em: float) -> list[Block]:
    lines = [block.lines[0] for block in blocks]
    if all(b.top > a.baseline - 0.3 * em and not b.angle for a, b in pairwise(lines)):
        return blocks
    upright = sorted(
        (b for b in blocks if not b.line.angle), key=lambda b: (b.line.baseline, b.line.x0)
    )
    initials = {}
    for block in upright:
        if len(block.text) <= 4 and (begun := line_begun_by(block.line, lines)):
            initials[begun.id] = block
    rest = [block for block in upright if all(block is not each for each in initials.values())]
    ordered: list[Block] = []
    for block in _ordered(rest, em, _is_right_to_left(lines), 0):
        ordered += (initials.pop(block.line.id), block) if block.line.id in initials else (block,)
    return [*ordered, *initials.values(), *(block for block in blocks if block.line.angle)]


def _ordered(blocks: list[Block], em: float, backwards: bool, depth: int) -> list[Block]:
    """`blocks` are sorted from the top."""
    for gutter in _gutters(blocks, em) if depth < MAX_DEPTH else ():
        bands = _bands(blocks, gutter, em)
        sides = [_sides(band, gutter, em) for band in bands]
        if any(sides):
            return [
                block
                for band, columns in zip(bands, sides, strict=True)
                for part in (columns[:: -1 if backwards else 1] or [band])
                for block in _ordered(part, em, backwards, depth + 1)
            ]
    rows = from_the_top(blocks)
    if any(len(row.blocks) > 1 for row in rows) and all(b.line.label_order >= 0 for b in blocks):
        # No gutter explains the text side by side, so a layout model's order is the best evidence.
        return sorted((b for row in rows for b in row.blocks), key=lambda b: b.line.label_order)
    return [block for row in rows for block in row.blocks[:: -1 if backwards else 1]]


def _gutters(blocks: list[Block], em: float) -> list[float]:
    """Just left of each edge at which several lines start, with other text to their left."""
    lines = [block.line for block in blocks]
    first_end = min((line.x1 for line in lines), default=0.0)
    starts = [
        line.x0 for line in lines if line.x0 > first_end and line.width > 0.5 * COLUMN_WIDTH * em
    ]
    counts = Counter(round(x / em) for x in starts)
    edges = [
        min(x for x in starts if round(x / em) == place)
        for place, count in counts.most_common(MAX_CANDIDATES)
        if count >= MIN_COLUMN_LINES
    ]
    gutters = [edge - GUTTER_SLACK * em for edge in edges]
    return sorted(gutters, key=lambda x: sum(line.x0 < x < line.x1 for line in lines))


def _bands(blocks: list[Block], gutter: float, em: float) -> list[list[Block]]:
    """The stretches of the page in which the gutter is open, and those in which text crosses it."""
    crossing = [b.line for b in blocks if b.line.x0 < gutter < b.line.x1]

    def crossed(block: Block) -> bool:
        line = block.line
        return any(
            (other.top < line.bottom - 0.2 * em and line.top < other.bottom - 0.2 * em)
            or _ends_paragraph_of(line, other)
            for other in crossing
        )

    bands = [list(band) for _, band in groupby(blocks, crossed)]
    for band, below in pairwise(bands):
        if not crossed(band[0]) and (count := _opening_lines(band, below[0].line)):
            below[:0] = band[-count:]
            del band[-count:]
    return bands


def _opening_lines(band: list[Block], below: Line) -> int:
    """How many of the band's last lines stand clear under both columns, and start what follows."""
    lines = [block.line for block in band]
    for count in range(1, min(len(lines), MAX_OPENING_LINES + 1)):
        above, last = Box.around(lines[:-count]), Box.around(lines[-count:])
        if last.top - above.bottom > max(0.5 * lines[-count].size, below.top - last.bottom):
            return count
    return 0


def _ends_paragraph_of(line: Line, above: Line) -> bool:
    return (
        0 < line.baseline - above.baseline < 1.45 * above.size
        and line.size == above.size
        and line.x0 < above.x0 + above.size
    )


def _sides(band: list[Block], gutter: float, em: float) -> list[list[Block]]:
    """The band's two columns, if it has them."""
    left = [block for block in band if block.line.x1 <= gutter]
    right = [block for block in band if block.line.x0 >= gutter]
    if not left or not right or len(left) + len(right) < len(band):
        return []
    if left[0].line.top > right[-1].line.bottom or right[0].line.top > left[-1].line.bottom:
        return []
    widths = [
        median(b.line.width for b in side for _ in b.line.text[::8]) / em for side in (left, right)
    ]
    tall = max(len(left), len(right)) > MIN_COLUMN_LINES
    # An index has short lines, but unlike a table's its two sides are independent of each other.
    indexed = min(len(left), len(right)) > 12 and min(widths) > 0.6 * COLUMN_WIDTH
    columns = min(widths) >= COLUMN_WIDTH or indexed or _is_sidebar(left, right, widths)
    return [left, right] if tall and columns else []


def _is_sidebar(left: list[Block], right: list[Block], widths: list[float]) -> bool:
    """Narrow text in a type of its own, whose lines take no notice of those beside them."""
    narrow, wide = (left, right) if widths[0] < widths[1] else (right, left)
    baselines = {round(block.line.baseline) for block in wide}
    level = sum(round(block.line.baseline) in baselines for block in narrow)
    return (
        max(widths) > 2 * COLUMN_WIDTH
        and len(narrow) > max(MIN_COLUMN_LINES, 2 * level)
        and all(b.line.size != wide[len(wide) // 2].line.size for b in narrow)
        and all(len(block.text) > 3 for block in narrow)
    )


def _is_right_to_left(lines: list[Line]) -> bool:
    middles = [line.text[len(line.text) // 2] for line in lines]
    return 2 * sum(unicodedata.bidirectional(c) in ("R", "AL") for c in middles) > len(lines)
