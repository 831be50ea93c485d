"""Footnotes, note sections and their markers: left out, or kept for where they are wanted."""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Literal

from kenkui_steps.document import Action, Block, Document, Edit, Issue, Kind, Mark, Severity, Span
from kenkui_steps.rows import Column, Row, columns_of, rows_of
from kenkui_steps.rules.endnotes import REASON as ENDNOTE
from kenkui_steps.rules.endnotes import find_endnotes
from kenkui_steps.rules.footnotes import REASON as FOOTNOTE
from kenkui_steps.rules.footnotes import find_footnotes
from kenkui_steps.rules.note_labels import Note
from kenkui_steps.rules.note_markers import Marker, raised_markers, unraised_markers
from kenkui_steps.splicing import splice
from kenkui_steps.step import step
from kenkui_steps.steps.order import steps_before

STEP = "remove_notes"
_ANCHORS = {"inline": Mark.NOTE_INLINE, "chapter_end": Mark.NOTE_AT_END}


@dataclass(frozen=True)
class NoteSettings:
    notes: Literal["omit", "inline", "chapter_end", "keep"] = "omit"


@step(version=1, settings=NoteSettings(), needs=("geometry",), after=steps_before(STEP))
def remove_notes(document: Document, settings: NoteSettings) -> Document:
    """Takes notes and their markers out of the running text."""
    if any(edit.step == STEP for edit in document.edits):
        return document  # with the notes gone, other small type would stand at the foot
    pages = {n: columns_of(rows_of(b), document) for n, b in document.lines_by_page().items()}
    rows = [row for columns in pages.values() for column in columns for row in column.rows]
    notes = _find_notes(document, pages, rows)
    noted = {each: note for note in notes for row in note.rows for each in row.ids}
    running = [block for row in rows if row.id not in noted for block in row.blocks]
    markers = {} if settings.notes == "keep" else _markers(document, running, notes)
    anchor = _ANCHORS.get(settings.notes)

    blocks: list[Block] = []
    edits: list[Edit] = []
    for block in document.blocks:
        first = block.lines[0].id
        note = noted.get(first)
        if note is None:
            if first in markers:
                block = _unmarked(block, markers[first], anchor, edits)
        elif settings.notes == "keep" and note.reason not in (FOOTNOTE, "note rule"):
            pass  # a section of notes is read where it stands
        elif settings.notes == "omit" or note.reason not in (FOOTNOTE, ENDNOTE):
            edits.append(Edit.at(block, STEP, Action.OMIT, note.reason, block.text))
            continue
        else:
            block = _set_aside(block, note, settings.notes, edits)
        if block.text or block.spans or block.kind != Kind.LINE:
            blocks.append(block)
    doubts = [] if settings.notes == "keep" else _unanswered(notes, markers)
    return document.with_blocks(blocks, edits, doubts)


def _unanswered(
    notes: list[Note], markers: dict[int, list[tuple[Marker, Note | None]]]
) -> list[Issue]:
    """Either the marker is still heard, or this small type was no note."""
    called = {note for found in markers.values() for _, note in found}
    message = "This was taken for a footnote, but no marker in the text points to it."
    return [
        Issue(STEP, "note_without_marker", Severity.INFO, message, note.page, note.rows[0].text)
        for note in notes
        if note.reason == FOOTNOTE and note not in called
    ]


def _find_notes(document: Document, pages: dict[int, list[Column]], rows: list[Row]) -> list[Note]:
    footnotes = find_footnotes(document, pages)
    endnotes = find_endnotes(document, rows, footnotes)
    at_end = {row for note in endnotes for row in note.rows}
    for note in footnotes:
        note.rows = [row for row in note.rows if row not in at_end]
    return [note for note in footnotes if note.rows] + endnotes


def _markers(
    document: Document, blocks: list[Block], notes: list[Note]
) -> dict[int, list[tuple[Marker, Note | None]]]:
    """By line: the markers to remove, each with the note that it calls."""
    on_page: defaultdict[int, dict[str, Note]] = defaultdict(dict)
    at_end: defaultdict[str, deque[Note]] = defaultdict(deque)
    for note in notes:
        if note.label and note.reason == FOOTNOTE:
            on_page[note.page].setdefault(note.label.name, note)
        elif note.label:
            at_end[note.label.name].append(note)
    seen: defaultdict[int, list[Marker]] = defaultdict(list)
    for block in blocks:
        page = block.lines[0].page
        found = list(raised_markers(block)) if block.spans else []
        names = {*on_page.get(page, ()), *(at_end if "[" in block.text else ())}
        for marker in unraised_markers(block, names, document.page(page).scanned) if names else ():
            if not any(other.start < marker.end and marker.start < other.end for other in found):
                found.append(marker)
        if found:
            seen[page] += found
    chosen: defaultdict[int, list[tuple[Marker, Note | None]]] = defaultdict(list)
    for page, markers in seen.items():
        # Each note has one marker, so a doubtful one counts only where no plain one answers it.
        for marker in sorted(markers, key=lambda marker: not marker.plain):
            called = on_page[page].pop(marker.name, None)
            waiting = at_end.get(marker.name)
            if not called and (marker.plain or marker.block.text[marker.end - 1] == "]"):
                while waiting and waiting[0].page < page:
                    waiting.popleft()
                called = waiting.popleft() if waiting else None
            if called or marker.plain:
                chosen[marker.block.line.id].append((marker, called))
    return chosen


def _unmarked(
    block: Block, markers: list[tuple[Marker, Note | None]], anchor: Mark | None, edits: list[Edit]
) -> Block:
    for marker, note in sorted(markers, key=lambda pair: -pair[0].start):
        start, end, text = marker.start, marker.end, block.text
        edits.append(Edit.at(block, STEP, Action.OMIT, "note marker", text[start:end].strip()))
        if text[start - 1 : start] == " " and not text[end : end + 1].isalnum():
            start -= 1
        elif not start and text[end : end + 1] == " ":
            end += 1
        glued = text[start - 1 : start].strip() and text[end : end + 1].isalnum()
        block = splice(block, start, end, " " if glued else "")
        if anchor and note:
            block = block._replace(
                spans=tuple(sorted((*block.spans, Span(start, start, anchor, note.id))))
            )
    return block


def _set_aside(block: Block, note: Note, placement: str, edits: list[Edit]) -> Block:
    if block.line.id == note.id:
        edits.append(Edit.at(block, STEP, Action.MOVE, note.reason, detail=placement))
        if note.label and placement != "keep":
            label = block.text[: note.label.length]
            edits.append(Edit.at(block, STEP, Action.OMIT, "note marker", label))
            block = splice(block, 0, len(block.text) - len(block.text[len(label) :].lstrip()))
    return block._replace(aside=note.id, aside_kind=Kind.NOTE)
