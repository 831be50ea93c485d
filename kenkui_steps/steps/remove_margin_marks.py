"""Marks beside and between the text: line numbers, side notes, signatures, specks, ornaments."""

from __future__ import annotations

import re
from itertools import pairwise

from kenkui_steps.document import Action, Block, Document, Edit, Issue, Kind, Severity
from kenkui_steps.evidence import Line, Page, Style
from kenkui_steps.profile import Body, Margins
from kenkui_steps.rows import Row, from_the_top, has_gap, is_centred, level
from kenkui_steps.step import step
from kenkui_steps.steps.order import steps_before

STEP = "remove_margin_marks"
CLEAR = 0.25  # ems outside the text area
SIDE_NOTE_WIDTH = 0.5  # of the measure; anything wider is a column
LONG_SIDE_NOTES = 400  # characters on one page, beyond which a person should look
MIN_COUNTED = 3  # line numbers in step with each other
_ORNAMENT_FONT = re.compile(r"(?i)ornament|dingbat|wingding|webding|fleuron|barcode|bar ?code")
_ORNAMENT = re.compile(r"(?:[^\w\s“”‘’\"'«»„!?,;:()\[\]{}=<>/|\\]|_|\s)+")
_ELLIPSIS = re.compile(r"(?:\. ?){1,4}|…\.?")
_SIGNATURE = re.compile(
    r"(?:(?i:vol)\.? ?[IVX\d]+\.? ?[—-]?\s*)?(?:\d? ?[A-Z]{1,2} ?\d?|\d{1,2} ?\*?)"
)


@step(version=1, needs=("geometry",), after=steps_before(STEP))
def remove_margin_marks(document: Document) -> Document:
    """Removes line numbers, side notes, signatures and specks; ornaments become scene breaks."""
    reasons: dict[int, str] = {}
    ornaments: dict[int, bool] = {}  # whether it is the first of its row
    numbers: list[Line] = []
    issues = []
    for number, blocks in document.lines_by_page().items():
        page, body = document.page(number), document.profile.body(number)
        margins = document.profile.margins(number)
        outside = _outside(blocks, page, body, margins)
        reasons |= {line.id: reason for line, reason in outside.items()}
        notes = " ".join(line.text for line, reason in outside.items() if reason == "side note")
        if len(notes) > LONG_SIDE_NOTES:
            message = "Much text in the margin was left out as side notes."
            issues.append(
                Issue(STEP, "long_side_notes", Severity.WARNING, message, number, notes[:120])
            )
        rows = from_the_top([b for b in blocks if b.line not in outside] if outside else blocks)
        for row in rows:
            if len(row.blocks) == 1 and row.text.count(" ") > 3 and row.text[:2].isalpha():
                continue
            if _is_ornament(row, margins):
                ornaments |= {each: not at for at, each in enumerate(row.ids)}
            elif _is_speck(row, page):
                reasons |= dict.fromkeys(row.ids, "speck")
            elif len(row.blocks) > 1:
                numbers += _verse_numbers(row, body)
            if body.measure < 0.6 * margins.width and row.id not in ornaments:
                ornaments |= _column_ornaments(row, margins, body)
        if _ends_with_signature(rows, page, body, margins):
            reasons |= dict.fromkeys(rows[-1].ids, "signature mark")
    reasons |= {line.id: "line number" for line in _counting(numbers)}
    reasons |= {each: "ornament" for each, first in ornaments.items() if not first}
    return _with_scene_breaks(document.omitting(STEP, reasons), ornaments, issues)


def _outside(blocks: list[Block], page: Page, body: Body, margins: Margins) -> dict[Line, str]:
    left, right = margins.left - CLEAR * body.size, margins.right + CLEAR * body.size
    lines = [block.lines[0] for block in blocks]
    marginal = [line for line in lines if line.x1 < left or line.x0 > right]
    if not marginal:
        return {}
    inside = [line for line in lines if left <= line.centre <= right and not line.angle]
    if sum(len(line.text) for line in inside) < sum(len(line.text) for line in marginal):
        return {}  # this page is laid out in some other way
    found = {}
    for line in marginal:
        beside = next((other for other in inside if level(line, other)), None)
        if line.angle:
            found[line] = "margin stamp"
        elif line.size > 1.15 * body.size and not page.scanned:
            continue  # a chapter's number or an initial
        elif line.text.isdecimal():
            if not beside or not _is_display(beside, body):
                found[line] = "line number"
        elif page.scanned and len(line.text) <= 2:
            found[line] = "speck"
        elif _is_side_note(line, beside, body, page) and not _ends_wider_text(line, inside):
            found[line] = "side note"
    return found


def _is_display(line: Line, body: Body) -> bool:
    return body.is_larger(line.size) or bool(line.style & Style.BOLD & ~body.style)


def _is_side_note(line: Line, beside: Line | None, body: Body, page: Page) -> bool:
    if line.width > SIDE_NOTE_WIDTH * body.measure or not any(map(str.isalpha, line.text)):
        return False
    if beside and (beside.font, beside.size) == (line.font, line.size):
        return False  # a label or a cell that hangs out from its line
    italic = bool(line.style & Style.ITALIC & ~body.style) and not page.scanned
    return body.is_smaller(line.size) or italic


def _ends_wider_text(line: Line, inside: list[Line]) -> bool:
    """Notes and headings may start further out than the text. Their last line can be short."""
    return any(
        0 < line.baseline - above.baseline < 1.5 * line.size
        and above.x0 < line.x0 + line.size < above.x1
        and abs(above.size - line.size) < 0.2
        for above in inside
    )


def _verse_numbers(row: Row, body: Body) -> list[Line]:
    """Every fifth line of a poem may be numbered within the text area."""
    ends = (row.blocks[0].line, row.blocks[-1].line)
    return [
        line
        for line in ends
        if len(row.blocks) == 2
        and line.text.isdecimal()
        and len(line.text) < 6
        and int(line.text) % 5 == 0
        and not body.is_larger(line.size)
        and line is not row.line
        and ". ." not in row.text
    ]


def _counting(numbers: list[Line]) -> list[Line]:
    """Those that count the lines: they rise in step, and stand as far apart as they say."""
    steps = [
        (a, b)
        for a, b in pairwise(numbers)
        if int(b.text) - int(a.text) in (5, 10)
        and (b.page == a.page + 1 or (b.page == a.page and b.baseline - a.baseline > 4 * a.size))
    ]
    return [line for pair in steps for line in pair] if len(steps) >= MIN_COUNTED - 1 else []


def _is_ornament(row: Row, margins: Margins) -> bool:
    if row.line.style & Style.MONOSPACE:
        return False
    if _ORNAMENT_FONT.search(row.line.font):
        return True
    if row.text[0].isalnum() or not _ORNAMENT.fullmatch(row.text) or _ELLIPSIS.fullmatch(row.text):
        return False
    starred = len(row.text) >= 3 and set(row.text) <= set("*∗⁎ ")
    return starred or is_centred(row.x0, row.x1, margins, 1.5 * row.size)


def _column_ornaments(row: Row, margins: Margins, body: Body) -> dict[int, bool]:
    """On a page in two columns, an ornament is centred in its own, with text beside it."""
    found: dict[int, bool] = {}
    for left in (margins.left, margins.right - body.measure):
        column = Margins(left, left + body.measure)
        blocks = [block for block in row.blocks if column.left < block.line.centre < column.right]
        if blocks and _is_ornament(Row(blocks), column):
            found |= {block.line.id: not at for at, block in enumerate(blocks)}
    return found


def _is_speck(row: Row, page: Page) -> bool:
    if page.scanned:
        return len(row.text) <= 2 and not any(map(str.isalnum, row.text))
    return row.text[0] == "\ufffd" and not row.text.strip("\ufffd ")


def _ends_with_signature(rows: list[Row], page: Page, body: Body, margins: Margins) -> bool:
    """The binder's letter or figure under the last line of a gathering's first page."""
    if len(rows) < 8 or not _SIGNATURE.fullmatch(rows[-1].text):
        return False
    last, above = rows[-1], rows[-2]
    lowest = max(line.baseline for line in page.lines) - last.baseline < 3 * body.leading
    return (
        lowest
        and last.baseline > 0.8 * page.height
        and above.width > 0.3 * margins.width
        and last.x0 > margins.left + 3 * body.size
        and (body.is_smaller(last.size) or (page.scanned and has_gap(above, last, body)))
    )


def _with_scene_breaks(
    document: Document, ornaments: dict[int, bool], issues: list[Issue]
) -> Document:
    blocks, edits = [], []
    for block in document.blocks:
        if ornaments and block.line.id in ornaments:
            edits.append(
                Edit.at(block, STEP, Action.OMIT, "ornament", block.text, detail="scene break")
            )
            block = Block("", block.lines, Kind.SCENE_BREAK)
        blocks.append(block)
    return document.with_blocks(blocks, edits, issues)
