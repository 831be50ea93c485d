"""Which source owns which name in an output folder, so that none overwrites another's outputs."""

from __future__ import annotations

import contextlib
import json
import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from kenkui_pipeline.export.formats import FORMATS
from kenkui_pipeline.files import write_atomically
from kenkui_pipeline.source import Source
from kenkui_steps.hashing import digest

OWNERS = ".kenkui-pdf"  # a folder among the outputs, with a small file for each name in use
MAX_STEM_BYTES = 200  # file systems allow 255, and a suffix follows
# The HTML of "a.review.pdf" would be the review page of "a.pdf".
_TAKEN_ENDINGS = tuple(filter(None, (f.suffix.rpartition(".")[0] for f in FORMATS.values())))


def shared_stems(files: Sequence[Path]) -> list[bool]:
    """For each file, whether another has its stem."""
    keys = [_key(_stem(file)) for file in files]
    uses = Counter(keys)
    return [uses[key] > 1 for key in keys]


@contextlib.contextmanager
def own_stem(folder: Path, source: Source, *, shared: bool = False) -> Iterator[str]:
    """The stem for this source's outputs, reserved while they are written.

    It is the file's own stem unless another source has that; then a mark of its path is added.
    A source keeps the stem that it has. With `shared`, it does not take a free plain one: which
    of several books got it would depend on which finished first.
    """
    plain, place = _stem(source.path), _place(source.path, folder)
    marked = f"{plain}-{digest(place)[:8]}"
    (folder / OWNERS).mkdir(parents=True, exist_ok=True)
    with FileLock(_record(folder, plain).with_suffix(".lock")):
        stem = next((s for s in (marked, plain) if _owns(folder, s, source, place)), "")
        if not stem:
            contested = shared or _key(plain).endswith(_TAKEN_ENDINGS) or _in_use(folder, plain)
            stem = marked if contested else plain
        write_atomically(_record(folder, stem), json.dumps({"file": place, "hash": source.hash}))
        yield stem


def _stem(file: Path) -> str:
    encoded = os.fsencode(file.stem)
    cut = len(encoded) > MAX_STEM_BYTES
    return encoded[:MAX_STEM_BYTES].decode(errors="ignore") if cut else file.stem


def _key(name: str) -> str:
    """Equal for names that macOS or Windows takes for one."""
    return unicodedata.normalize("NFC", name).casefold()


def _place(file: Path, folder: Path) -> str:
    """Relative, so that it still holds when both have been moved or copied together."""
    try:
        return os.path.relpath(file.resolve(), folder.resolve())
    except ValueError:  # another drive
        return str(file.resolve())


def _record(folder: Path, stem: str) -> Path:
    return folder / OWNERS / digest(_key(stem))[:16]


def _owns(folder: Path, stem: str, source: Source, place: str) -> bool:
    """A source is the same after it is edited or after it is moved, but not after both."""
    try:
        owner = json.loads(_record(folder, stem).read_bytes())
        moved = owner["hash"] == source.hash and not (folder / owner["file"]).exists()
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return False
    return bool(moved or owner["file"] == place)


def _in_use(folder: Path, stem: str) -> bool:
    """A name is free again once its outputs have been deleted."""
    return _record(folder, stem).exists() and any(
        _key(path.name).startswith(f"{_key(stem)}.") for path in folder.iterdir()
    )
