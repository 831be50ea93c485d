"""The books folder: which file holds which book, hashing each file only when it has changed."""

from __future__ import annotations

import math
import os
import time
from pathlib import Path
from typing import NamedTuple

from kenkui_pipeline.source import hash_file, is_book
from kenkui_pipeline.store.entries import Store
from kenkui_pipeline.store.signed import read_signed, write_signed

# A PDF without its end mark is probably a stalled copy. Later it is taken for what it is.
UNFINISHED_SECONDS = 600
TAIL_BYTES = 4096


class Seen(NamedTuple):
    stamp: list[int]  # size and times
    still_since: float
    book: str = ""  # the hash, once taken
    hashed_at: float = 0.0
    former: str = ""  # until then, the book that this file held before it changed


class Shelf(NamedTuple):
    books: dict[str, list[str]]  # the files that hold each book
    arriving: list[str]  # files not hashed yet
    hashed_at: dict[str, float]  # by book
    replaced: dict[str, str]  # the book that each file held until it was overwritten just now


def scan(store: Store, folder: Path, settle_seconds: float, budget: float = math.inf) -> Shelf:
    """Look at the folder, hashing for about `budget` seconds at most."""
    known, deadline = _index(store), time.monotonic() + budget
    by_stamp = {tuple(seen.stamp): seen for seen in known.values()}
    found: dict[str, Seen] = {}
    for path in _files(folder):
        try:
            seen = known.get(path) or _first_sight(path, by_stamp)
            if seen and seen.stamp != _stamp(path):
                former, seen = seen.book or seen.former, _first_sight(path, {})
                seen = seen and seen._replace(former=former)
            if seen and not seen.book and time.monotonic() < deadline:
                seen = _hashed(Path(path), seen, settle_seconds)
        except FileNotFoundError:
            continue
        except PermissionError:  # Windows says so while a file is being copied
            seen = Seen([], time.time())
        if seen:
            found[path] = seen
    books = {seen.book for seen in found.values()}
    changed = {path: seen for path, seen in found.items() if seen.book and seen.former}
    replaced = {path: seen.former for path, seen in changed.items() if seen.former not in books}
    found |= {path: seen._replace(former="") for path, seen in changed.items()}
    if found != known:
        write_signed(_index_path(store), {"files": found})
    return _shelf(found)._replace(replaced=replaced)


def last_scan(store: Store) -> Shelf:
    return _shelf(_index(store))


def _first_sight(path: str, by_stamp: dict[tuple[int, ...], Seen]) -> Seen | None:
    if not is_book(Path(path)):
        return None
    stamp = _stamp(path)
    # A file in a renamed folder keeps its stamp. Another machine's clock may run ahead of ours.
    return by_stamp.get(tuple(stamp)) or Seen(stamp, min(time.time(), max(stamp[1:3]) / 1e9))


def _hashed(path: Path, seen: Seen, settle_seconds: float) -> Seen:
    still = time.time() - seen.still_since
    if still < settle_seconds or (still < UNFINISHED_SECONDS and _stops_short(path)):
        return seen
    book = hash_file(path)
    unchanged = _stamp(str(path)) == seen.stamp
    return seen._replace(book=book, hashed_at=time.time()) if unchanged else seen


def _stops_short(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(TAIL_BYTES)
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        tail = file.read()
    if head.startswith(b"PK"):
        return b"PK\x05\x06" not in tail
    return not head.strip(b"\0") or (b"%PDF-" in head and b"%%EOF" not in tail)


def _stamp(path: str) -> list[int]:
    status = os.stat(path)  # noqa: PTH116 - a library has thousands, and Path is slow
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]


def _files(folder: Path) -> list[str]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = (name for name in folders if not name.startswith("."))
        files += [f"{parent}{os.sep}{name}" for name in names]
    return sorted(files)


def _shelf(index: dict[str, Seen]) -> Shelf:
    books: dict[str, list[str]] = {}
    for path, seen in index.items():
        books.setdefault(seen.book, []).append(path)
    hashed_at = {seen.book: seen.hashed_at for seen in index.values() if seen.book}
    return Shelf(books, books.pop("", []), hashed_at, {})


def _index(store: Store) -> dict[str, Seen]:
    files = (read_signed(_index_path(store)) or {}).get("files", {})
    return {path: Seen(*fields) for path, fields in files.items()}


def _index_path(store: Store) -> Path:
    return store.root / "folder.json"
