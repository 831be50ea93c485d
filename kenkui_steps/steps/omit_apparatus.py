"""The parts of a book that are for looking things up, not for reading."""

from __future__ import annotations

import re
from dataclasses import dataclass

from kenkui_steps.document import Document
from kenkui_steps.rows import Row, rows_of
from kenkui_steps.rules.back_lists import find_bibliographies, find_index
from kenkui_steps.rules.contents import find_contents
from kenkui_steps.step import step
from kenkui_steps.steps.order import steps_before

STEP = "omit_apparatus"
FIRST_PAGES, LAST_PAGES = 8, 2  # where a copyright page may be
MIN_BOOK_PAGES = 6  # a shorter text has its notice on a page of prose
MAX_IMPRINT_WORDS = 350
MAX_PROSE_ROWS = 3
_IMPRINT = re.compile(
    r"(?i)©|\bcopyright\b|\bisbn\b|all rights reserved|first (?:published|edition)"
    r"|printed (?:in|by)"
    r"|library of congress|published by|public domain|alle rechte|erschienen|gemeinfrei|impressum"
    r"|tous droits|dépôt légal|domaine public|todos (?:los|os) d[ei]re\w+|dep[oó]sito legal"
    r"|dom[ií]nio p[uú]blico|tutti i diritti|prima edizione|pubblico dominio"
)


@dataclass(frozen=True)
class ApparatusSettings:
    contents: bool = True
    index: bool = True
    bibliography: bool = True
    copyright_page: bool = True


@step(version=1, settings=ApparatusSettings(), needs=("geometry",), after=steps_before(STEP))
def omit_apparatus(document: Document, settings: ApparatusSettings) -> Document:
    """Leaves out the contents, lists of figures, index, bibliography and copyright page."""
    pages = {number: rows_of(blocks) for number, blocks in document.lines_by_page().items()}
    rows = [row for page in pages.values() for row in page]
    found = {
        "copyright page": _imprint(document, pages) if settings.copyright_page else [],
        "bibliography": find_bibliographies(document, rows) if settings.bibliography else [],
        "index": find_index(document, pages) if settings.index else [],
        "contents": find_contents(document, pages) if settings.contents else [],
    }
    reasons = {each: why for why, listed in found.items() for row in listed for each in row.ids}
    return document.omitting(STEP, reasons)


def _imprint(document: Document, pages: dict[int, list[Row]]) -> list[Row]:
    count = len(document.evidence.pages)
    found: list[Row] = []
    for number, rows in pages.items():
        if count < MIN_BOOK_PAGES or FIRST_PAGES < number <= count - LAST_PAGES:
            continue
        body = document.profile.body(number)
        text = " ".join(row.text for row in rows)
        signs = {sign.lower() for sign in _IMPRINT.findall(text)}
        prose = sum(row.is_prose(body) for row in rows)
        small = sum(body.is_smaller(row.size) for row in rows) > len(rows) / 2
        if (
            len(signs) >= (1 if small and not prose else 2)
            and prose <= MAX_PROSE_ROWS
            and len(text.split()) <= MAX_IMPRINT_WORDS
        ):
            # A title, dedication or epigraph may share the page: it stands clear of the notice.
            groups = _groups(rows, 4 * body.leading)
            notices = [g for g in groups if _IMPRINT.search(" ".join(row.text for row in g))]
            found += (row for group in notices for row in group if not body.is_larger(row.size))
    return found


def _groups(rows: list[Row], reach: float) -> list[list[Row]]:
    groups: list[list[Row]] = []
    for row in rows:
        if not groups or row.baseline - groups[-1][-1].baseline > reach:
            groups.append([])
        groups[-1].append(row)
    return groups
