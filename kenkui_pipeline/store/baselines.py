"""Baselines: results pinned under a name, to compare later output with. No prune removes them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kenkui_pipeline.errors import StoreError
from kenkui_pipeline.store import catalog
from kenkui_pipeline.store.entries import Store
from kenkui_pipeline.store.signed import read_signed, write_signed
from kenkui_steps.errors import UsageError
from kenkui_steps.hashing import digest


class Baseline(NamedTuple):
    name: str
    recipe: str
    pinned_at: str
    results: tuple[catalog.Result, ...]


def pin(store: Store, name: str, recipe: str, results: Sequence[catalog.Result]) -> None:
    rows = [result._asdict() for result in results]
    record = {"name": name, "recipe": recipe, "pinned_at": catalog.now(), "results": rows}
    write_signed(_path(store, name), record)


def unpin(store: Store, name: str) -> None:
    _existing(store, name).unlink()


def find_baseline(store: Store, name: str) -> Baseline:
    return _read(_existing(store, name))


def baselines(store: Store) -> list[Baseline]:
    """Oldest first."""
    found = map(_read, (store.root / "baselines").glob("*.json"))
    return sorted(found, key=lambda baseline: baseline.pinned_at)


def _existing(store: Store, name: str) -> Path:
    if not (path := _path(store, name)).exists():
        names = ", ".join(baseline.name for baseline in baselines(store)) or "none"
        raise UsageError(
            f"There is no baseline {name!r}. Pinned: {names}. "
            "Pin one with kenkui-pdf compare --pin NAME."
        )
    return path


def _path(store: Store, name: str) -> Path:
    return store.root / "baselines" / f"{digest(name)[:12]}.json"


def _read(path: Path) -> Baseline:
    # Unlike the rest of the store it cannot be computed again, so damage is never passed over.
    if not (record := read_signed(path)):
        raise StoreError(f"The baseline {path} is damaged. Restore it from a backup, or delete it.")
    results = tuple(catalog.record_of(catalog.Result, row) for row in record["results"])
    return Baseline(record["name"], record["recipe"], record["pinned_at"], results)
