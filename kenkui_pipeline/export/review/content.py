"""All that the review page shows, as plain data. Offsets count UTF-16 units, as a browser does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kenkui_pipeline.corrections import corrections_path, read_corrections
from kenkui_pipeline.export.naming import direction_of, inert, language_of, one_line, title_of
from kenkui_pipeline.export.review.looks import doubts, removals
from kenkui_pipeline.export.review.outlines import Outline, PrintedPage, outlines_of
from kenkui_pipeline.export.review.saved import saved_entries
from kenkui_pipeline.export.styling import STYLES
from kenkui_pipeline.prepared import PreparedBook
from kenkui_pipeline.store.catalog import path_text
from kenkui_steps.corrections.anchors import QUOTES, UNSPACED_SCRIPTS
from kenkui_steps.corrections.origins import HYPHENS
from kenkui_steps.document import Action, Kind, Mark
from kenkui_steps.evidence import LINES_PER_PAGE, Box, Disposition, Page
from kenkui_steps.narration import Chapter, Paragraph
from kenkui_steps.steps import BUILT_IN

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
Data = dict[str, Any]


def content_of(book: PreparedBook) -> Data:
    narration, evidence, source = book.narration, book.run.evidence(), book.run.source.path
    shown = (page for page in evidence.pages if page.disposition != Disposition.SKIPPED)
    pages = {page.number: PrintedPage(page) for page in shown}
    outlines = outlines_of(book.edits, pages)
    paragraphs = [
        _paragraph(paragraph, number, not at, pages)
        for number, chapter in enumerate(narration.chapters)
        for at, paragraph in enumerate(_with_heading(chapter))
    ]
    narrated = {part["page"] for paragraph in paragraphs for part in paragraph["parts"]}
    return {
        "title": title_of(book),
        "author": one_line(narration.author),
        "language": language_of(narration),
        "direction": direction_of(narration),
        "file": path_text(Path(source.name)),
        "status": book.status,
        "reason": book.reason,
        "recipe": book.run.recipe.name,
        "words": book.entry.facts["words"],
        "digest": book.output_digest,
        "steps": list(_steps(book, outlines)),
        "chapters": [
            {
                "title": one_line(c.title),
                "heading": bool(c.heading),
                "level": c.level,
                "narrate": c.narrate,
            }
            for c in narration.chapters
        ],
        "paragraphs": paragraphs,
        "pages": [_page(page.page, page.text) for page in pages.values()],
        "outlines": [_outline(outline, pages[outline.page].text) for outline in outlines],
        "doubts": [look._asdict() for look in doubts(book, evidence, outlines)],
        "removals": [look._asdict() for look in removals(outlines, narrated)],
        "corrections": {
            "file": path_text(Path(corrections_path(source).name)),
            "saved": saved_entries(read_corrections(source)),
            "rules": {"hyphens": HYPHENS, "quotes": QUOTES, "unspaced": UNSPACED_SCRIPTS},
        },
    }


def _steps(book: PreparedBook, outlines: list[Outline]) -> Iterator[Data]:
    """A built-in step has the same colour in every book. One that only arranges starts hidden."""
    order = list(dict.fromkeys([*(s.id for s in BUILT_IN), *(each.step for each in outlines)]))
    summaries = {step.id: step.summary for step in book.run.steps}
    for name in order:
        if own := [outline for outline in outlines if outline.step == name]:
            yield {
                "id": name,
                "summary": summaries.get(name, ""),
                "colour": order.index(name),
                "count": len(own),
                "shown": any(outline.kind in (Action.OMIT, Action.REPAIR) for outline in own),
            }


def _with_heading(chapter: Chapter) -> Iterator[Paragraph]:
    if chapter.heading:
        page = chapter.line_ids[0] // LINES_PER_PAGE
        yield Paragraph(chapter.heading, Kind.HEADING, 0, False, page, page, (), chapter.line_ids)
    yield from chapter.paragraphs


def _paragraph(
    paragraph: Paragraph, chapter: int, opens: bool, pages: dict[int, PrintedPage]
) -> Data:
    text = paragraph.text
    turns = [(0, paragraph.first_page)]
    turns += ((span.start, span.ref) for span in paragraph.spans if span.mark == Mark.PAGE)
    parts = []
    for (start, page), (end, _) in zip(turns, [*turns[1:], (len(text), 0)], strict=True):
        lines = [
            pages[page].page.lines[each % LINES_PER_PAGE]
            for each in paragraph.line_ids
            if each // LINES_PER_PAGE == page
        ]
        box = _rounded(Box.around(lines)) if lines else None
        if start < end:
            parts.append({"page": page, "range": _units(text, start, end), "box": box})
    styles = [[*_units(text, a, b), mark] for a, b, mark, _ in paragraph.spans if mark in STYLES]
    optional = {"opens": opens, "scene": paragraph.scene_break, "styles": styles}
    return {
        "text": inert(text),
        "kind": paragraph.kind,
        "chapter": chapter,
        "parts": parts,
        **{name: value for name, value in optional.items() if value},
    }


def _page(page: Page, text: str) -> Data:
    plain = ("number", "label", "width", "height", "disposition", "route", "reason")
    return {**{name: getattr(page, name) for name in plain}, "text": text}


def _outline(outline: Outline, text: str) -> Data:
    return {
        **vars(outline),
        "before": inert(outline.before),
        "after": inert(outline.after),
        "boxes": list(map(_rounded, outline.boxes)),
        "printed": outline.printed and _units(text, *outline.printed),
    }


def _rounded(box: Box) -> list[float]:
    return [round(edge, 1) for edge in box]


def _units(text: str, *offsets: int) -> list[int]:
    return [offset + len(_TWO_UNITS.findall(text, 0, offset)) for offset in offsets]
