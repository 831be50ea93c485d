"""The output formats, and writing a book in those asked for."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kenkui_steps.errors import UsageError

if TYPE_CHECKING:
    from kenkui_pipeline.prepared import PreparedBook


class Format(NamedTuple):
    suffix: str
    module: str  # has `write(book, target, options)`; imported only when the format is asked for
    description: str
    gated: bool = True  # a narration, which a blocked book gets only by force


FORMATS = {
    "txt": Format(".txt", "text", "Plain text, a paragraph to a line."),
    "json": Format(".json", "json_book", "Chapters and paragraphs with their pages and ranges."),
}


@dataclass(frozen=True)
class ExportOptions:
    formats: tuple[str, ...] = ("txt", "json")
    force: bool = False

    def __post_init__(self) -> None:
        for name in self.formats:
            if name not in FORMATS:
                raise UsageError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")


def export(book: PreparedBook, folder: Path, stem: str, options: ExportOptions) -> list[Path]:
    """Write the book in each format that its status allows, and return the paths."""
    return [
        export_to(book, name, folder / f"{stem}{FORMATS[name].suffix}", options)
        for name in options.formats
        if book.status == "ready" or options.force or not FORMATS[name].gated
    ]


def export_to(book: PreparedBook, name: str, target: Path, options: ExportOptions) -> Path:
    """Write one format to one path, whatever the gates say."""
    import_module(f"{__package__}.{FORMATS[name].module}").write(book, target, options)
    return target
