"""From the lines of marked-up evidence to the document that a recipe starts with."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise

from kenkui_steps.document import Action, Block, Document, Edit, Kind, Mark, Span, block_of
from kenkui_steps.evidence import Evidence, Line
from kenkui_steps.markup.chapters import with_chapters
from kenkui_steps.markup.roles import Role, heading_level, number_in, paragraph_of
from kenkui_steps.profile import Profile
from kenkui_steps.splicing import join, splice

VERSION = 1  # raise it whenever this package can give another result for the same evidence
STEP = "read_markup"
_UNSEEN: dict[str, str] = {Role.PAGE_NUMBER: "page number", Role.HIDDEN: "hidden text"}
_CLOSING = ".,;:!?)]}”’»"


def document_of(evidence: Evidence, language: str | None = None) -> Document:
    """Paragraphs and chapters as the markup has them, without the text that it does not show."""
    edits: list[Edit] = []
    lines = (line for page in evidence.pages for line in page.lines)
    blocks: list[Block] = []
    for _, group in groupby(lines, _unit):
        if shown := [block for line in group if (block := _shown(line, edits)).text]:
            blocks += _paragraph(shown)
    profile, metadata = Profile(evidence), evidence.metadata
    return Document(
        evidence,
        profile,
        language or profile.language,
        metadata.title,
        metadata.author,
        tuple(with_chapters(blocks, evidence.outline)),
        tuple(edits),
    )


def cut(block: Block, start: int, end: int) -> Block:
    """The block without a range, and without a space that this would leave stranded."""
    text = block.text
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    before, after = text[start - 1 : start] if start else "", text[end : end + 1]
    if before == " " and (not after or after.isspace() or after in _CLOSING):
        start -= 1
    elif after == " " and (not before or before.isspace()):
        end += 1
    return splice(block, start, end)


def _unit(line: Line) -> int | str:
    return number_in(line.tag, Role.TABLE) or paragraph_of(line)


def _shown(line: Line, edits: list[Edit]) -> Block:
    block = block_of(line)
    for role, group in groupby(reversed(line.runs), lambda run: run.font):
        if not role:
            continue
        runs = list(group)
        start, end = runs[-1].start, min(runs[0].end, len(block.text))
        if role in _UNSEEN:
            edits.append(Edit.at(block, STEP, Action.OMIT, _UNSEEN[role], block.text[start:end]))
            block = cut(block, start, end)
        else:
            marker = Span(start, end, Mark.RAISED, number_in(role, Role.REFERENCE))
            block = block._replace(spans=tuple(sorted((*_around(block.spans, marker), marker))))
    return block


def _around(spans: tuple[Span, ...], marker: Span) -> Iterator[Span]:
    """The spans, less what the marker covers of other raised ones."""
    for span in spans:
        if span.mark != Mark.RAISED or span.end <= marker.start or span.start >= marker.end:
            yield span
            continue
        if span.start < marker.start:
            yield span._replace(end=marker.start)
        if span.end > marker.end:
            yield span._replace(start=marker.end)


def _paragraph(lines: list[Block]) -> Iterator[Block]:
    first = lines[0].line
    kind = _kind(first, len(lines))
    if number_in(first.tag, Role.BREAK) and kind != Kind.HEADING:
        yield Block("", (first,), Kind.SCENE_BREAK)
    if number_in(first.tag, Role.TABLE):
        block = join(lines, [_table_seam(a.line, b.line) for a, b in pairwise(lines)])
    else:
        block = join(lines, "\n" if kind == Kind.VERSE else " ")
    level = heading_level(first) if kind == Kind.HEADING else 0
    note = number_in(first.tag, Role.NOTE)
    yield block._replace(kind=kind, level=level, aside=note, aside_kind=Kind.NOTE if note else "")


def _kind(line: Line, lines: int) -> Kind:
    roles = line.roles
    kinds = {Role.NOTE: Kind.NOTE, Role.TABLE: Kind.TABLE, Role.CAPTION: Kind.CAPTION}
    for role, kind in kinds.items():
        if role in roles:
            return kind
    if heading_level(line):
        return Kind.HEADING
    if lines > 1:
        return Kind.VERSE
    return Kind.LIST_ITEM if Role.ITEM in roles else Kind.PARAGRAPH


def _table_seam(left: Line, right: Line) -> str:
    for role, seam in ((Role.ROW, "\n"), (Role.CELL, "\t")):
        if number_in(left.tag, role) != number_in(right.tag, role):
            return seam
    return " "
