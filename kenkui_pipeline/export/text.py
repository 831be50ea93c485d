"""Plain text: what is spoken, with a blank line between paragraphs and two between chapters."""

from __future__ import annotations

from pathlib import Path

from kenkui_pipeline.export.formats import ExportOptions
from kenkui_pipeline.files import write_atomically
from kenkui_pipeline.prepared import PreparedBook


def write(book: PreparedBook, target: Path, options: ExportOptions) -> None:
    chapters = ("\n\n".join(c.script) + "\n" for c in book.narration.chapters if c.narrate)
    write_atomically(target, "\n\n".join(chapters))
