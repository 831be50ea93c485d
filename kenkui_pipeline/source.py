"""A source file: known by its bytes, and read from a snapshot that cannot change."""

from __future__ import annotations

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from kenkui_pipeline.errors import SourceChangedError, UnreadableBookError
from kenkui_pipeline.files import replacing
from kenkui_pipeline.options import Limits

HEADER_BYTES = 1024  # viewers accept this much before "%PDF-"


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Source:
    path: Path
    hash: str
    size: int

    @classmethod
    def of(cls, path: Path) -> Source:
        return cls(path.absolute(), hash_file(path), path.stat().st_size)

    def snapshot(self, target: Path, limits: Limits) -> Path:
        """Copy the file to `target`, unless a sound copy is already there."""
        if target.exists() and hash_file(target) == self.hash:
            return target
        self._check_content(limits)
        with replacing(target) as copy:
            shutil.copyfile(self.path, copy)
            if hash_file(copy) != self.hash:
                raise SourceChangedError(f"{self.path} changed while it was read. Run again.")
        return target

    def _check_content(self, limits: Limits) -> None:
        if not self.size:
            raise UnreadableBookError("malformed", "The file is empty.")
        if self.size > limits.max_bytes:
            message = f"The file has {self.size:,} bytes; the limit is {limits.max_bytes:,}."
            raise UnreadableBookError("too_large", message)
        with self.path.open("rb") as file:
            if b"%PDF-" not in file.read(HEADER_BYTES):
                raise UnreadableBookError("malformed", "The file is not a PDF, whatever its name.")


def is_book(path: Path) -> bool:
    """Whether a file found in a folder is meant as a book."""
    return path.suffix.lower() == ".pdf" and not path.name.startswith(".") and path.is_file()
