"""Moves the notes that a listener asked to hear to the places that their markers name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from kenkui_steps.document import Block, Mark, Span
from kenkui_steps.splicing import join, splice

_ANCHORS = (Mark.NOTE_INLINE, Mark.NOTE_AT_END)
# A stop after a lone capital or a short capitalised word is an initial or a title: "Dr. J. Lane".
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?…]+[”’\"'»«)\]]*(?=\s+[^a-z\d\s]|$)"
)


def place_notes(blocks: Sequence[Block]) -> list[Block]:
    anchored = {s.ref for b in blocks if not b.aside for s in b.spans if s.mark in _ANCHORS}
    if not anchored:
        return list(blocks)
    notes: dict[int, list[Block]] = {}
    for block in blocks:
        if block.aside in anchored:
            notes.setdefault(block.aside, []).append(block)
    placed: list[Block] = []
    waiting: list[Block] = []
    for block in blocks:
        if block.aside in anchored:
            continue
        if block.opens:
            placed += waiting
            waiting = []
        anchors = [span for span in block.spans if span.mark in _ANCHORS]
        block = block._replace(spans=tuple(s for s in block.spans if s.mark not in _ANCHORS))
        inline = [] if block.opens else [a for a in anchors if a.mark == Mark.NOTE_INLINE]
        # From the last, so that the earlier offsets hold.
        ends = [(_sentence_end(block.text, anchor.start), anchor.ref) for anchor in inline]
        for at, ref in reversed(ends):
            if ref in notes:
                block = _insert(block, at, join(notes.pop(ref)))
        placed.append(block)
        for anchor in anchors:
            (placed if anchor.mark == Mark.NOTE_INLINE else waiting).extend(
                notes.pop(anchor.ref, ())
            )
    return placed + waiting


def _sentence_end(text: str, offset: int) -> int:
    ends = (match.end() for match in _SENTENCE_END.finditer(text))
    return next((end for end in ends if end >= offset), len(text))


def _insert(block: Block, at: int, note: Block) -> Block:
    grown = splice(block, at, at, " " + note.text)
    emphasis = (
        Span(span.start + at + 1, span.end + at + 1, span.mark)
        for span in note.spans
        if span.start < span.end
    )
    lines = (*block.lines[:-1], *note.lines, block.lines[-1])
    return grown._replace(
        spans=tuple(sorted((*grown.spans, *emphasis))),
        lines=lines if len(block.lines) > 1 else (*block.lines, *note.lines),
    )
