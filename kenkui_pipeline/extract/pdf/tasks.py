"""The worker's tasks for native text."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import closing
from ctypes import POINTER, c_ushort, cast

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kenkui_pipeline.extract.pdf import calls
from kenkui_pipeline.extract.pdf.characters import plain_label
from kenkui_pipeline.extract.pdf.opening import in_portions, open_pdf
from kenkui_pipeline.extract.pdf.pages import PageReader
from kenkui_pipeline.extract.protocol import Message
from kenkui_pipeline.store import records
from kenkui_steps.evidence import Metadata, OutlineEntry, Page

PAGES_PER_MESSAGE = 64
PROGRESS_SECONDS = 0.2  # a message after every quick page would cost more than it tells
PAGES_PER_OPENING = 512
# What programs write as the title when the author gave none.
_FILE_NAME = re.compile(
    r"(?i)^(untitled|microsoft word - )|\.(docx?|pdf|dvi|indd|qx[dp]|tex|rtf|odt)$"
)


def describe_book(path: str, password: str | None) -> Iterator[Message]:
    with closing(open_pdf(path, password)) as document:
        tables = records.book_tables(read_metadata(document), read_outline(document))
        yield Message({"pages": len(document)}, tables)


def read_pages(
    path: str, password: str | None, pages: list[int], max_characters: int
) -> Iterator[Message]:
    read: list[Page] = []
    told, told_at = 0, time.monotonic()
    for page in each_page_read(path, password, pages, max_characters):
        read.append(page)
        full = len(read) == PAGES_PER_MESSAGE or page.number == pages[-1]
        if full or time.monotonic() - told_at > PROGRESS_SECONDS:
            characters = sum(len(line.text) for each in read[told:] for line in each.lines)
            yield Message({"pages": len(read) - told, "characters": characters})
            told, told_at = len(read), time.monotonic()
        if full:
            yield Message(tables=records.page_tables(read))
            read, told = [], 0


def each_page_read(
    path: str, password: str | None, pages: list[int], max_characters: int
) -> Iterator[Page]:
    for document, numbers in in_portions(path, password, pages, PAGES_PER_OPENING):
        with closing(PageReader(document, path, password, max_characters)) as reader:
            yield from map(reader.read, numbers)


def read_metadata(document: pdfium.PdfDocument) -> Metadata:
    title, author, producer = (
        plain_label(calls.wide_string(raw.FPDF_GetMetaText, document, key))
        for key in (b"Title", b"Author", b"Producer")
    )
    language = calls.wide_string(
        lambda buffer, length: raw.FPDFCatalog_GetLanguage(
            document, cast(buffer, POINTER(c_ushort)), length
        )
    )
    tagged = bool(raw.FPDFCatalog_IsTagged(document))
    title = "" if _FILE_NAME.search(title) else title
    return Metadata(title, author, plain_label(language), producer, tagged)


def read_outline(document: pdfium.PdfDocument) -> list[OutlineEntry]:
    entries = []
    for bookmark in document.get_toc():
        target = bookmark.get_dest()
        index = target.get_index() if target else None
        if index is not None and index < len(document):
            title = plain_label(calls.wide_string(raw.FPDFBookmark_GetTitle, bookmark))
            entries.append(OutlineEntry(bookmark.level + 1, title, index + 1))
    return entries
