"""A comparison, for a person to read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabulate import tabulate

from kenkui_pipeline.library.comparison import BookComparison

MEGABYTE = 10**6


def differs(book: BookComparison) -> bool:
    return bool(book.text.passages) or book.before.status != book.after.status


def book_row(book: BookComparison) -> dict[str, str | int]:
    statuses = dict.fromkeys((book.before.status, book.after.status))
    return {
        "book": Path(book.file).name,
        "status": " → ".join(statuses),
        "lost": book.text.lost,
        "gained": book.text.gained,
        "changed": book.text.changed,
        "paragraphs": "{:,} → {:,}".format(*book.text.paragraphs),
        "chapters": "{:,} → {:,}".format(*book.text.chapters),
    }


def totals(books: Sequence[BookComparison]) -> list[tuple[str, float, float]]:
    """Each measure, before and after."""
    old, new = _measures(books, 0), _measures(books, 1)
    return [(name, old.get(name, 0), new.get(name, 0)) for name in {**old, **new}]


def _measures(books: Sequence[BookComparison], side: int) -> dict[str, float]:
    versions = [(book.before, book.after)[side] for book in books]
    edits = sum((Counter(version.edits) for version in versions), Counter[str]())
    return {
        "books ready": sum(version.status == "ready" for version in versions),
        "words": sum(book.text.words[side] for book in books),
        "paragraphs": sum(book.text.paragraphs[side] for book in books),
        "chapters": sum(book.text.chapters[side] for book in books),
        "seconds": round(sum(version.seconds for version in versions), 2),
        "memory, MB": max(version.memory for version in versions) // MEGABYTE,
        **{f"edits: {step}": count for step, count in edits.items()},
    }


def report(
    names: Sequence[str], books: Sequence[BookComparison], *, top: int, passages: int
) -> Iterator[str]:
    different = [book for book in books if differs(book)]
    lost, gained, changed = (
        sum(getattr(b.text, n) for b in books) for n in ("lost", "gained", "changed")
    )
    yield f"{names[0]} → {names[1]}: {len(different):,} of {len(books):,} books differ."
    yield f"Words: {lost:,} lost, {gained:,} gained, {changed:,} changed.\n"
    rows = [(name, f"{old:,}", f"{new:,}") for name, old, new in totals(books)]
    yield tabulate(rows, ("", *names), disable_numparse=True, colalign=("left", "right", "right"))
    if different:
        listed = [book_row(book) for book in different[:top]]
        yield "\n" + tabulate(listed, "keys", intfmt=",", disable_numparse=[0])
    if len(different) > top:
        yield f"and {len(different) - top:,} more"
    for book in different[:top] if passages else ():
        yield f"\n{book.file}"
        if book.regressed:
            yield f"  {book.after.status}: {book.after.reason}"
        for each in book.text.passages[:passages]:
            size = f", {each.words:,} word{'s' * (each.words > 1)}" if each.words else ""
            yield f"  page {each.page}, {each.kind}{size}\n    - {each.before}\n    + {each.after}"
