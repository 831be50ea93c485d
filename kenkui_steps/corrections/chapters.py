"""Corrections to the chapters: start, merge, skip and rename."""

from __future__ import annotations

from kenkui_steps.corrections.anchors import NoMatchError
from kenkui_steps.corrections.draft import Draft
from kenkui_steps.corrections.entries import Correction
from kenkui_steps.corrections.paragraphs import heard_extent
from kenkui_steps.document import Action, Division, Kind


def chapter(draft: Draft, correction: Correction) -> None:
    at = _start(draft, correction) if correction.text else _first_on(draft, correction.page)
    block = draft.blocks[at]
    earlier = [each.level for each in draft.blocks[:at] if each.opens == Division.CHAPTER]
    level = correction.level or (block.level if block.opens else 0) or [1, *earlier][-1]
    draft.blocks[at] = block._replace(opens=block.opens or Division.CHAPTER, level=level, aside=0)
    draft.log(at, Action.MARK, "chapter started")
    if correction.title:
        _name(draft, at, correction.title)


def merge(draft: Draft, correction: Correction) -> None:
    """Its heading stays, as a sub-heading."""
    at = _opening(draft, correction)
    if not any(block.text for block in draft.blocks[:at]):
        raise NoMatchError("no chapter comes before this one.")
    block = draft.blocks[at]
    level = block.level + 1 if block.kind == Kind.HEADING else 0
    draft.blocks[at] = block._replace(opens="", title="", level=level, narrate=True)
    draft.log(at, Action.MARK, "chapter merged")


def skip(draft: Draft, correction: Correction) -> None:
    at = _opening(draft, correction)
    draft.blocks[at] = draft.blocks[at]._replace(narrate=False)
    draft.log(at, Action.MARK, "chapter skipped")


def rename(draft: Draft, correction: Correction) -> None:
    _name(draft, _opening(draft, correction), correction.title)


def _name(draft: Draft, at: int, title: str) -> None:
    """A printed heading changes too, or a listener would hear both names."""
    block = draft.blocks[at]
    if block.opens and block.kind == Kind.HEADING:
        draft.log(at, Action.REPAIR, "chapter renamed", block.text, title)
        draft.splice(at, 0, len(block.text), title)
        draft.blocks[at] = draft.blocks[at]._replace(title="")
    else:
        draft.log(at, Action.MARK, "chapter renamed")
        draft.blocks[at] = block._replace(title=title)


def _start(draft: Draft, correction: Correction) -> int:
    """Makes a block start at its text, and a heading of that text if it is one."""
    start, end = heard_extent(draft, correction)
    whole = not start.offset and end.offset == len(draft.blocks[end.block].text)
    if not (whole if correction.heading is None else correction.heading):
        at = draft.split(*start)
        if correction.heading is False and draft.blocks[at].kind == Kind.HEADING:
            draft.blocks[at] = draft.blocks[at]._replace(kind=Kind.PARAGRAPH)
        return at
    stop = draft.split(*end)
    at = draft.split(*start)
    for _ in range(stop - start.block - 1):
        if draft.blocks[at + 1].text:
            draft.join(at, " ")
        else:
            draft.remove(at + 1)
    block = draft.blocks[at]
    text = block.text.replace("\n", " ").replace("\t", " ")
    draft.blocks[at] = block._replace(text=text, kind=Kind.HEADING)
    return at


def _first_on(draft: Draft, page: int) -> int:
    for at, block in enumerate(draft.blocks):
        if block.page == page and block.text and not block.aside:
            return at
    raise NoMatchError("no paragraph starts on the page. Give the chapter's first words as text.")


def _opening(draft: Draft, correction: Correction) -> int:
    """Only a chapter that starts at this place: the one around it could be half of the book."""
    starts = [at for at, block in enumerate(draft.blocks) if block.opens or not at]
    if correction.text:
        at = heard_extent(draft, correction)[0].block
        if at not in starts:
            raise NoMatchError("no chapter starts with its text.")
        return at
    starts = [at for at in starts if draft.blocks[at].page == correction.page]
    if len(starts) != 1:
        several = f"{len(starts)} chapters start on the page. Give the heading as text."
        raise NoMatchError(several if starts else "no chapter starts on the page.")
    return starts[0]
