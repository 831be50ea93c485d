"""Sections of notes at a chapter's or the book's end."""

from __future__ import annotations

import re

from kenkui_steps.document import Document
from kenkui_steps.evidence import Style
from kenkui_steps.profile import Body
from kenkui_steps.rows import Row, has_gap
from kenkui_steps.rules.note_labels import Label, Note, label_of
from kenkui_steps.rules.note_markers import raised_markers
from kenkui_steps.wording import CHAPTER_LABEL, NOTES

REASON, HEADING_REASON = "endnote", "notes heading"
HEADING_ROWS = 6  # of the chapter titles repeated among the notes
PREAMBLE_ROWS = 16  # between the section's heading and its first note
MAX_SKIPPED = 2  # numbers that may be missing
_BRACKETED = re.compile(r"\S ?\[(\d{1,3})\]")


def find_endnotes(document: Document, rows: list[Row]) -> list[Note]:
    notes: list[Note] = []
    marked: set[str] = set()  # the markers so far that no note has answered
    at = 0
    while at < len(rows):
        row = rows[at]
        headed = len(row.text) < 60 and bool(NOTES.fullmatch(row.text)) and not row.text.islower()
        first = _first_note(document, rows, at, marked) if headed or marked else None
        if first is None or (first > at and not headed):
            for block in row.blocks:
                if block.spans:
                    marked.update(marker.name for marker in raised_markers(block) if marker.plain)
                if "[" in block.text:
                    marked.update(_BRACKETED.findall(block.text))
            at += 1
            continue
        body = document.profile.body(row.page)
        # Prose under the heading introduces the notes; it is heard, as any prose is.
        titles = [r for r in rows[at:first] if r is row or _is_title(r, rows[first], body)]
        notes += [Note(None, HEADING_REASON, titles)] if titles else []
        at = _read_section(document, rows, first, notes)
        marked.clear()
    return notes


def _first_note(document: Document, rows: list[Row], at: int, marked: set[str]) -> int | None:
    headed = rows[at].text[0].isalpha() or bool(NOTES.fullmatch(rows[at].text))
    if headed and not NOTES.fullmatch(rows[at].text):
        return None
    for first in range(at + headed, min(len(rows), at + 1 + headed * PREAMBLE_ROWS)):
        row = rows[first]
        label, body = label_of(row), document.profile.body(row.page)
        if not label or body.is_larger(row.size) or (headed and _is_display(row, body)):
            continue
        small, answers = body.is_smaller(row.size), label.name in marked
        if headed and (answers or (small and label.name == "1")):
            return first
        above = rows[first - 1]
        apart = above.page != row.page or has_gap(above, row, body)
        if not headed and answers and apart and small and not body.is_smaller(above.size):
            lowest = min(marked, key=lambda name: (len(name), name))
            return first if label.name == lowest else None
    return None


def _read_section(document: Document, rows: list[Row], first: int, notes: list[Note]) -> int:
    """Add the section's notes, and return the index of the row after it."""
    model = rows[first]
    note = Note(label_of(model), REASON, [model])
    notes.append(note)
    at = first + 1
    while at < len(rows):
        row = rows[at]
        body = document.profile.body(row.page)
        if _leaves_notes(rows[at - 1], row, model, body):
            resumed = _resumes(document, rows, at, note, model)
            if resumed is None:
                break
            if resumed > at:
                notes.append(Note(None, HEADING_REASON, rows[at:resumed]))
            at, row = resumed, rows[resumed]
        if label := _follows(row, note):
            note = Note(label, REASON)
            notes.append(note)
        note.rows.append(row)
        at += 1
    return at


def _leaves_notes(above: Row, row: Row, model: Row, body: Body) -> bool:
    if row.size > (1 + body.tolerance) * model.size or CHAPTER_LABEL.fullmatch(row.text):
        return True
    turned = row.page != above.page
    apart = row.baseline - above.baseline > 2 * body.leading
    if body.is_smaller(model.size):
        return (turned or apart) and _is_display(row, body) and not label_of(row)
    # In the body's own type, only a note's unbroken run shows that it goes on.
    ended = above.width < 0.85 * body.measure and (turned or has_gap(above, row, body))
    return ended or apart or _is_display(row, body)


def _resumes(document: Document, rows: list[Row], at: int, note: Note, model: Row) -> int | None:
    """Where the notes go on, after the title of the next chapter that they serve."""
    for ahead in range(at, min(len(rows), at + HEADING_ROWS + 1)):
        row = rows[ahead]
        body = document.profile.body(row.page)
        alike = abs(row.size - model.size) <= body.tolerance * model.size
        if alike and _follows(row, note) and not _is_display(row, body):
            return ahead
        if row.is_prose(body):
            return None
    return None


def _follows(row: Row, note: Note) -> Label | None:
    label = label_of(row)
    if not label or not note.label or not (label.name.isdecimal() and note.label.name.isdecimal()):
        return label if label and label.certain else None
    step = int(label.name) - int(note.label.name)
    return label if 0 < step <= 1 + MAX_SKIPPED or label.name == "1" else None


def _is_display(row: Row, body: Body) -> bool:
    bold = bool(row.line.style & Style.BOLD & ~body.style)
    return body.is_larger(row.size) or bold or (row.text.isupper() and len(row.text) > 6)


def _is_title(row: Row, note: Row, body: Body) -> bool:
    near = row.page == note.page and note.baseline - row.baseline < 4 * body.leading
    return near and (_is_display(row, body) or bool(CHAPTER_LABEL.match(row.text)))
