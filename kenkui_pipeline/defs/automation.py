"""The sensor that takes in new books and recipes, and the schedule that catches up each night."""

import time
from collections.abc import Iterable, Sequence
from datetime import datetime

import dagster as dg
from dagster._core.storage.dagster_run import NOT_FINISHED_STATUSES

from kenkui_pipeline.defs.books import Batch, prepare_batch, prepare_partitions
from kenkui_pipeline.defs.partitions import BOOKS, RECIPES, BookKeys, runnable_recipes
from kenkui_pipeline.defs.planning import Plan, Planned
from kenkui_pipeline.defs.resources import Home
from kenkui_pipeline.library.library import Library
from kenkui_pipeline.library.settings import Settings

# Dagster gives a tick a minute. What does not fit waits for the next one.
HASHING_SECONDS = 15
NEW_BOOKS_IN_A_TICK = 500
# A record is dated just before it is written, so the newest are left for the next tick.
WRITING_SECONDS = 2


@dg.sensor(
    job=prepare_batch, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING
)
def new_books(context: dg.SensorEvaluationContext, home: Home) -> dg.SensorResult:
    """Prepares the folder's new and changed books, and shows those prepared elsewhere."""
    since, until = float(context.cursor or 0), time.time() - WRITING_SECONDS
    library = home.library()
    library.scan(HASHING_SECONDS)
    for fault in library.broken_recipes.values():
        context.log.error(fault)
    keys = BookKeys(context.instance.get_dynamic_partitions("book"))
    plan = Plan(library, keys)
    shelved = {book for book, at in library.shelf.hashed_at.items() if since < at <= until}
    recent = (
        result
        for result in library.contents[0]
        if since < datetime.fromisoformat(result.prepared_at).timestamp() <= until
    )
    planned = [
        *plan.due(shelved, stale=False),
        *plan.new(NEW_BOOKS_IN_A_TICK),
        *plan.done_elsewhere(recent),
    ]
    runs = _requests(library, context.instance, planned)
    recipes = runnable_recipes(library)
    listed = set(context.instance.get_dynamic_partitions("recipe"))
    changes: list[dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest] = [
        BOOKS.build_add_request(keys.added),
        RECIPES.build_add_request([key for key in recipes if key not in listed]),
        RECIPES.build_delete_request(sorted(listed - recipes.keys())),
    ]
    waiting = f"Nothing new. Files still arriving: {len(library.shelf.arriving)}."
    return dg.SensorResult(
        run_requests=runs,
        skip_reason=None if runs else waiting,
        dynamic_partitions_requests=[change for change in changes if change.partition_keys],
        cursor=str(until),
    )


def nightly_schedule(settings: Settings) -> dg.ScheduleDefinition:
    @dg.schedule(
        job=prepare_batch,
        cron_schedule=settings.nightly,
        execution_timezone=settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def nightly(
        context: dg.ScheduleEvaluationContext, home: Home
    ) -> list[dg.RunRequest] | dg.SkipReason:
        """Prepares what is missing or stale. It leaves dead letters alone."""
        library = home.library()
        library.scan(HASHING_SECONDS)
        plan = Plan(library, BookKeys(context.instance.get_dynamic_partitions("book")))
        runs = _requests(library, context.instance, list(plan.due()))
        return runs or dg.SkipReason("Every book is up to date.")

    return nightly


def _requests(
    library: Library, instance: dg.DagsterInstance, planned: Sequence[Planned]
) -> list[dg.RunRequest]:
    busy = set(_under_way(instance)) if planned else set()
    size, runs = library.settings.batch_size, []
    for exported, formats in ((True, library.settings.formats), (False, ())):
        # Sorted, a book's recipes are side by side, so that one run extracts it for all of them.
        keys = sorted({each.partition for each in planned if each.exported == exported} - busy)
        for at in range(0, len(keys), size):
            batch = Batch(partitions=keys[at : at + size], formats=list(formats))
            runs.append(dg.RunRequest(run_config=dg.RunConfig({prepare_partitions.name: batch})))
    return runs


def _under_way(instance: dg.DagsterInstance) -> Iterable[str]:
    unfinished = dg.RunsFilter(job_name=prepare_batch.name, statuses=NOT_FINISHED_STATUSES)
    for run in instance.get_runs(unfinished):
        ops = run.run_config["ops"]
        assert isinstance(ops, dict)
        yield from ops[prepare_partitions.name]["config"]["partitions"]
