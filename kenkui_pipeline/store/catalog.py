"""Where each book stands: its current result under each recipe, or its dead letter."""

from __future__ import annotations

import dataclasses
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from kenkui_pipeline.errors import DeadReason, UnreadableBookError
from kenkui_pipeline.files import write_atomically
from kenkui_pipeline.options import Limits
from kenkui_pipeline.source import Source
from kenkui_pipeline.store.entries import Store
from kenkui_steps.hashing import digest

DEAD_LETTER = "dead_letter.json"


class Result(NamedTuple):
    """The latest preparation of one book under one recipe."""

    book: str
    file: str
    recipe: str
    recipe_version: str
    mode: str
    request_key: str
    output_digest: str
    status: str
    reason: str
    title: str
    author: str
    language: str
    pages: int
    chapters: int
    words: int
    prepared_at: str


class DeadLetter(NamedTuple):
    book: str
    file: str
    reason: DeadReason
    message: str
    limits: str  # under other limits the book gets another try
    recorded_at: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def record_result(store: Store, result: Result) -> None:
    path = store.book_folder(result.book) / f"result-{digest(result.recipe)[:12]}.json"
    write_atomically(path, json.dumps(result._asdict()))


def results(store: Store) -> list[Result]:
    return [Result(**json.loads(p.read_bytes())) for p in _each(store, "result-*.json")]


def record_dead_letter(
    store: Store, source: Source, error: UnreadableBookError, limits: Limits
) -> None:
    letter = DeadLetter(
        source.hash, str(source.path), error.reason, str(error), _describe(limits), now()
    )
    write_atomically(store.book_folder(source.hash) / DEAD_LETTER, json.dumps(letter._asdict()))


def find_dead_letter(store: Store, book: str, limits: Limits) -> DeadLetter | None:
    """The book's dead letter, if it was written under these limits."""
    try:
        letter = DeadLetter(**json.loads((store.book_folder(book) / DEAD_LETTER).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    return letter if letter.limits == _describe(limits) else None


def clear_dead_letter(store: Store, book: str) -> None:
    (store.book_folder(book) / DEAD_LETTER).unlink(missing_ok=True)


def dead_letters(store: Store) -> list[DeadLetter]:
    return [DeadLetter(**json.loads(p.read_bytes())) for p in _each(store, DEAD_LETTER)]


def _each(store: Store, pattern: str) -> list[Path]:
    return sorted((store.root / "books").glob(f"*/{pattern}"))


def _describe(limits: Limits) -> str:
    return json.dumps(dataclasses.asdict(limits))
