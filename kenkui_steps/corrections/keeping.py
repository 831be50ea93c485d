"""Bringing back text that a step left out."""

from __future__ import annotations

from itertools import groupby

from kenkui_steps.corrections.anchors import NoMatchError, Passage, find_passage
from kenkui_steps.corrections.draft import Draft
from kenkui_steps.corrections.entries import Correction
from kenkui_steps.corrections.origins import NOWHERE, significant
from kenkui_steps.document import Action, Block, Edit, Kind, block_of
from kenkui_steps.evidence import Line, Style
from kenkui_steps.splicing import join, splice

REASON = "kept"
_FURNITURE = "remove_furniture"


def keep_lines(draft: Draft, correction: Correction, *, loose: bool) -> None:
    """Whole lines come back: `loose` for later steps to join, or else as paragraphs."""
    held = {line.id for block in draft.blocks if block.text for line in block.lines}
    for (missing, _), group in groupby(
        _lines(draft, correction), lambda line: (line.id not in held, line.page)
    ):
        if missing:
            _restore(draft, list(group), loose)


def keep(draft: Draft, correction: Correction) -> None:
    """After every step: any lines still missing, and what was cut from within a line."""
    keep_lines(draft, correction, loose=False)
    if correction.text:
        passage = _passage(draft, correction)
        for line in draft.source.lines_within(*passage):
            _restore_within(draft, line, passage)


def label_length(line: Line) -> int:
    """Of the raised label that starts a note. It comes back only if a correction names it."""
    raised = len(line.runs) > 1 and line.runs[0].style & Style.RAISED
    rest = line.text[line.runs[0].end :].lstrip() if raised else ""
    return len(line.text) - len(rest) if rest else 0


def _passage(draft: Draft, correction: Correction) -> Passage:
    return Passage(*sorted(find_passage(draft, correction)))


def _lines(draft: Draft, correction: Correction) -> list[Line]:
    if correction.text:
        return list(draft.source.lines_within(*_passage(draft, correction)))
    pages = [page for number, page in draft.source.pages.items() if correction.covers(number)]
    if not any(page.lines for page in pages):
        raise NoMatchError("the book has no text on those pages.")
    # Whoever asks for a whole page does not want its number read.
    furniture = {(e.page, e.x0, e.top) for e in draft.document.edits if e.step == _FURNITURE}
    return [n for page in pages for n in page.lines if (n.page, n.x0, n.top) not in furniture]


def _restore(draft: Draft, lines: list[Line], loose: bool) -> None:
    ids = {line.id for line in lines}
    for at in reversed(range(len(draft.blocks))):
        if not draft.blocks[at].text and draft.blocks[at].line.id in ids:
            draft.remove(at)  # the scene break that an ornament had become
    blocks = [splice(block_of(line), 0, label_length(line)) for line in lines]
    paragraph = join(blocks)
    draft.edits.append(Edit.at(paragraph, draft.step, Action.REPAIR, REASON, "", paragraph.text))
    if draft.document.evidence.metadata.format != "pdf":  # its lines are whole paragraphs
        blocks = [block._replace(kind=Kind.PARAGRAPH) for block in blocks]
    elif not loose:
        blocks = [paragraph._replace(kind=Kind.PARAGRAPH)]
    elif _is_aside(draft, lines):
        blocks = [block._replace(aside=lines[0].id, aside_kind=Kind.NOTE) for block in blocks]
    place = _place(draft, lines[0])
    for at, block in enumerate(blocks, place):
        draft.insert(at, block)


def _is_aside(draft: Draft, lines: list[Line]) -> bool:
    """Small type among prose is a note or a caption, and must not break into a sentence."""
    page = lines[0].page
    body = draft.document.profile.body(page)
    prose = any(block.page == page and body.is_size(block.line.size) for block in draft.blocks)
    return prose and all(body.is_smaller(line.size) for line in lines)


def _place(draft: Draft, line: Line) -> int:
    """After the nearest text above it in its column; failing that, before the nearest below."""
    near: list[tuple[Line, int]] = []
    start = 0
    for at, block in enumerate(draft.blocks):
        start = at + 1 if block.lines[-1].page < line.page else start
        near += ((other, at) for other in block.lines if other.page == line.page)

    def height(pair: tuple[Line, int]) -> tuple[float, float, int]:
        return pair[0].baseline, pair[0].x0, pair[0].order

    column = [pair for pair in near if pair[0].x0 < line.x1 and line.x0 < pair[0].x1] or near
    if above := [pair for pair in column if height(pair) < height((line, 0))]:
        return max(above, key=height)[1] + 1
    return min(column, key=height)[1] if column else start


def _restore_within(draft: Draft, line: Line, passage: Passage) -> None:
    start = draft.source.start(line)
    heard = draft.heard(start, start + len(line.text))
    wanted = [at for at in significant(line.text) if passage.first <= start + at <= passage.last]
    gaps = [list(gap) for held, gap in groupby(wanted, lambda at: start + at in heard) if not held]
    for gap in reversed(gaps):  # from the last, so that the earlier positions hold
        first, end = gap[0], gap[-1] + 1
        before = max((origin for origin in heard if origin < start + first), default=None)
        after = min((origin for origin in heard if origin >= start + end), default=None)
        if before is not None:
            at, offset = heard[before].block, heard[before].offset + 1
            first = len(line.text[:first].rstrip())
        elif after is not None:
            at, offset = heard[after]
            end = len(line.text) - len(line.text[end:].lstrip())
        else:
            continue
        text = line.text[first:end]
        origins = [NOWHERE if c.isspace() else n for n, c in enumerate(text, start + first)]
        draft.splice(at, offset, offset, text, origins)
        place = Block(text, (line,))
        draft.edits.append(Edit.at(place, draft.step, Action.REPAIR, REASON, "", text.strip()))
