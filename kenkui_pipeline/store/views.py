"""The library as DuckDB views, showing the current result of each book and recipe."""

from __future__ import annotations

import glob
from collections.abc import Sequence
from typing import get_type_hints

import duckdb
import pyarrow as pa

from kenkui_pipeline.store import catalog, schemas
from kenkui_pipeline.store.entries import Store
from kenkui_pipeline.store.rows import table_of

NARRATION_TABLES = {
    "pages": schemas.PAGES,
    "blocks": schemas.BLOCKS,
    "edits": schemas.EDITS,
    "issues": schemas.ISSUES,
    "chapters": schemas.CHAPTERS,
}


def connect(store: Store) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect()
    results = catalog.results(store)
    database.register("books", _catalog_table(catalog.Result, results))
    database.register(
        "dead_letters", _catalog_table(catalog.DeadLetter, catalog.dead_letters(store))
    )
    folders = sorted({store.folder(r.book, "narration", r.request_key) for r in results})
    for name, schema in NARRATION_TABLES.items():
        paths = [glob.escape(str(f / f"{name}.parquet")) for f in folders if f.exists()]
        if paths:
            stored = database.read_parquet(paths)
        else:
            stored = database.from_arrow(
                schema.append(pa.field("request_key", "string")).empty_table()
            )
        books = database.table("books").select("book, recipe, request_key")
        books.join(stored, "request_key").create_view(name)
    return database


def _catalog_table(record: type, rows: Sequence[Sequence[object]]) -> pa.Table:
    hints = get_type_hints(record).items()
    return table_of(pa.schema((n, "int64" if kind is int else "string") for n, kind in hints), rows)
