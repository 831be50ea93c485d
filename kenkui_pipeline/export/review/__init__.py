"""The review page: one HTML file on which a person checks a book and writes its corrections."""

from __future__ import annotations

import hashlib
import json
from base64 import b64encode
from importlib.resources import files
from pathlib import Path

from kenkui_pipeline.export.formats import ExportOptions
from kenkui_pipeline.export.markup import fill
from kenkui_pipeline.export.review.content import content_of
from kenkui_pipeline.export.review.previews import previews_of
from kenkui_pipeline.files import write_atomically
from kenkui_pipeline.prepared import PreparedBook

_SCRIPTS = ("book", "anchors", "corrections", "editor", "sheet", "narration", "lists", "main")
_STYLES = ("frame", "spread")


def write(book: PreparedBook, target: Path, options: ExportOptions) -> None:
    content, script = content_of(book), _joined(_SCRIPTS, "js")
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    page = fill(
        "review/page.html",
        book=content,
        data=data.replace("<", "\\u003c"),  # so that no text can end its element
        style=_joined(_STYLES, "css"),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        images={number: b64encode(image).decode() for number, image in previews_of(book).items()},
    )
    write_atomically(target, page)


def _joined(names: tuple[str, ...], suffix: str) -> str:
    folder = files("kenkui_pipeline.export") / "templates" / "review"
    return "\n".join((folder / f"{name}.{suffix}").read_text("utf-8") for name in names)
