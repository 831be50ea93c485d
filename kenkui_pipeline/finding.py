"""The books that the paths on a command line name."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from kenkui_pipeline.source import SUFFIXES, is_book
from kenkui_steps.errors import UsageError


def find_books(paths: Sequence[Path], suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    """Each file once. `suffixes` choose among a folder's files; a named file is always taken."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        books = [path]
        if path.is_dir():
            books = sorted(
                p for p in path.rglob("*") if p.suffix.lower() in suffixes and is_book(p)
            )
        if not books:
            kinds = " or ".join(suffix[1:].upper() for suffix in suffixes)
            raise UsageError(f"There is no {kinds} in {path}.")
        for book in books:
            found.setdefault(book.resolve(), book)
    return list(found.values())
