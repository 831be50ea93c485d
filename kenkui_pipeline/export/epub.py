"""EPUB 3, shaped for audiobook tools: all that is in the spine is meant to be spoken."""

from __future__ import annotations

import uuid
import zipfile
from pathlib import Path
from typing import NamedTuple

from kenkui_pipeline.export.cover import read_cover
from kenkui_pipeline.export.formats import ExportOptions
from kenkui_pipeline.export.markup import chapter_markup, fill
from kenkui_pipeline.export.naming import (
    direction_of,
    heard,
    language_of,
    numbered,
    one_line,
    title_of,
)
from kenkui_pipeline.files import replacing
from kenkui_pipeline.prepared import PreparedBook
from kenkui_steps.document import Division
from kenkui_steps.narration import Chapter

_SEMANTICS: dict[str, str] = {
    Division.FRONT: "frontmatter",
    Division.PART: "bodymatter part",
    Division.CHAPTER: "bodymatter chapter",
    Division.BACK: "backmatter",
}
_UNIX, _READABLE_FILE = 3, 0o100644 << 16


class _Document(NamedTuple):
    name: str
    label: str
    semantics: str
    markup: str


def write(book: PreparedBook, target: Path, options: ExportOptions) -> None:
    narration, title = book.narration, title_of(book)
    chapters = heard(narration)
    documents = [
        _document(chapter, f"chapter-{numbered(number, len(chapters))}")
        for number, chapter in enumerate(chapters, 1)
    ] or [_Document("empty", title, "bodymatter", "")]  # a spine may not be empty
    cover = read_cover(options.cover) if options.cover else None
    values = {
        "title": title,
        "author": one_line(narration.author),
        "language": language_of(narration),
        "direction": direction_of(narration),
        "identifier": uuid.uuid5(uuid.NAMESPACE_URL, f"urn:sha256:{narration.digest}").urn,
        "documents": documents,
        "cover": cover,
    }
    members: dict[str, str | bytes] = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": fill("container.xml"),
        "EPUB/package.opf": fill("package.opf", **values),
        "EPUB/nav.xhtml": fill("nav.xhtml", **values),
        "EPUB/prose.css": fill("prose.css"),
    }
    for document in documents:
        members[f"EPUB/{document.name}.xhtml"] = fill("chapter.xhtml", document=document, **values)
    if cover:
        members[f"EPUB/cover{cover.suffix}"] = cover.content
    with replacing(target) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # undated, so that the same book gives the same bytes
            member.create_system, member.external_attr = _UNIX, _READABLE_FILE
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(member, content, method)


def _document(chapter: Chapter, name: str) -> _Document:
    # A label that differs from the heading would be announced, and the heading read after it.
    heading = one_line(chapter.heading)
    markup = chapter_markup(chapter, heading, 1, whole_words=True)
    label = heading or one_line(chapter.title)
    return _Document(name, label, _SEMANTICS.get(chapter.division, "bodymatter"), markup)
