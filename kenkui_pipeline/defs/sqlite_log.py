"""Logging many events to Dagster's SQLite files for less."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import dagster as dg
from dagster._core.storage.event_log import SqliteEventLogStorage


@contextmanager
def reused_engines(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Dagster makes an engine for each statement, and so compiles the same SQL for every event."""
    storage = instance.event_log_storage
    if not isinstance(storage, SqliteEventLogStorage):
        yield
        return
    connect_to_run = storage.run_connection
    with connect_to_run(run_id) as connection:
        of_run = connection.engine
    with storage.index_connection() as connection:
        of_index = connection.engine

    def run_connection(wanted: str | None = None) -> Any:
        return of_run.begin() if wanted == run_id else connect_to_run(wanted)

    overrides = {
        "run_connection": run_connection,
        "index_connection": of_index.begin,
        "has_table": cache(storage.has_table),
    }
    # While one connection is open, SQLite does not rewrite the file as each other one closes.
    # The run's file is left to be rewritten: that is how the UI notices new events.
    with of_index.connect() as held:
        held.exec_driver_sql("PRAGMA schema_version").close()
        vars(storage).update(overrides)
        try:
            yield
        finally:
            for name in overrides:
                del vars(storage)[name]
