"""What is made to be looked at: captions, tables, the words in figures, displayed equations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from kenkui_steps.document import Action, Block, Document, Edit, Issue, Kind, Severity
from kenkui_steps.evidence import Box
from kenkui_steps.rows import Column, columns_of, from_the_top, rows_of
from kenkui_steps.rules.equations import find_equations
from kenkui_steps.rules.figures import figure_boxes, figure_text, find_captions, inset_captions
from kenkui_steps.rules.scanned_figures import figure_scraps
from kenkui_steps.rules.tables import find_tables, table_block, table_notes
from kenkui_steps.step import step
from kenkui_steps.steps.order import steps_before

STEP = "omit_visual_material"
WORDY, MIN_WORDY_LINES = 8, 3  # words in a line; such lines, before a person should look
Choice = Literal["omit", "keep"]


@dataclass(frozen=True)
class VisualSettings:
    captions: Choice = "omit"
    tables: Choice = "omit"
    figure_text: Choice = "omit"
    equations: Choice = "omit"


@step(version=1, settings=VisualSettings(), needs=("geometry",), after=steps_before(STEP))
def omit_visual_material(document: Document, settings: VisualSettings) -> Document:
    """Leaves out captions, tables, text inside figures and displayed equations."""
    if any(edit.step == STEP for edit in document.edits):
        return document  # with a caption gone, the next line would stand under the picture
    choices = {
        "caption": settings.captions,
        "table": settings.tables,
        "table note": settings.tables,
        "figure text": settings.figure_text,
        "equation": settings.equations,
    }
    reasons: dict[int, str] = {}
    kept: dict[int, Block | None] = {}
    edits = []
    issues = []
    last_table: list[Block] = []
    for number, blocks in document.lines_by_page().items():
        found = _visual(document, number, blocks, last_table)
        last_table = next((g for what, g in found if what == "table" and blocks[-1] in g), [])
        for what, group in found:
            first = group[0]
            if choices[what] == "omit" and what != "caption":
                issues += _doubts(document, what, group)
            if choices[what] == "omit":
                reasons |= {block.line.id: what for block in group}
            elif what == "table":
                kept |= {block.line.id: None for block in group}
                kept[first.line.id] = table = table_block(group)
                edits.append(Edit.at(table, STEP, Action.MARK, what))
            elif what == "caption":
                aside = first.line.id
                kept |= {b.line.id: b._replace(aside=aside, aside_kind=Kind.CAPTION) for b in group}
                edits.append(Edit.at(first, STEP, Action.MARK, what))
    if kept or issues:
        marked = (kept.get(block.line.id, block) for block in document.blocks)
        document = document.with_blocks(filter(None, marked), edits, issues)
    return document.omitting(STEP, reasons)


def _doubts(document: Document, what: str, group: list[Block]) -> list[Issue]:
    body = document.profile.body(group[0].page)
    worded = [b.text for b in group if body.is_size(b.line.size) and len(b.text.split()) > WORDY]
    if len(worded) < MIN_WORDY_LINES:
        return []
    message = f"Lines that read like prose were left out as {what}."
    return [Issue(STEP, "wordy_omission", Severity.WARNING, message, group[0].page, worded[0])]


def _visual(
    document: Document, number: int, blocks: list[Block], last_table: list[Block]
) -> list[tuple[str, list[Block]]]:
    """Each kind is looked for in what the kinds before it have left."""
    page, body = document.page(number), document.profile.body(number)
    found: list[tuple[str, list[Block]]] = []
    columns = columns_of(rows_of(blocks), document)

    def take(what: str, groups: list[list[Block]]) -> list[Column]:
        nonlocal blocks
        if not any(groups):
            return columns
        found.extend((what, group) for group in groups if group)
        taken = {id(block) for group in groups for block in group}
        blocks = [block for block in blocks if id(block) not in taken]
        return columns_of(rows_of(blocks), document)

    boxes = figure_boxes(page, body)
    equations = (row for column in columns for row in find_equations(column, body))
    columns = take("equation", [row.blocks for row in equations])
    tables = find_tables(page, columns, body, last_table)
    frames = [Box.around(block.line for block in table) for table in tables]
    columns = take("table", tables)
    labels = set(figure_text(boxes, [block.line for block in blocks], body)) if boxes else set()
    columns = take("figure text", [[b for b in blocks if (labels and b.line in labels)]])
    columns = take("figure text", [figure_scraps(document, blocks)])
    columns = take("caption", inset_captions(boxes, blocks, body))
    captions = (rows for column in columns for rows in find_captions(column, boxes, frames, body))
    columns = take("caption", [[b for row in rows for b in row.blocks] for rows in captions])
    take("table note", [table_notes(frame, from_the_top(blocks), body) for frame in frames])
    return found
