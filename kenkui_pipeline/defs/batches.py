"""Running a batch of partitions, so that no book's fault touches another."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import NamedTuple

import dagster as dg

from kenkui_pipeline.defs.events import PartitionLog
from kenkui_pipeline.defs.heartbeat import heartbeat
from kenkui_pipeline.defs.partitions import (
    HASH_CHARACTERS,
    recipe_key,
    runnable_recipes,
    split_key,
)
from kenkui_pipeline.defs.pools import pool_slot
from kenkui_pipeline.defs.sqlite_log import reused_engines
from kenkui_pipeline.errors import UnreadableBookError
from kenkui_pipeline.extract.ocr.stage import needs_ocr
from kenkui_pipeline.extract.stages import EVIDENCE_STAGES
from kenkui_pipeline.extract.worker import stop_workers
from kenkui_pipeline.library.library import Library
from kenkui_pipeline.progress import Control
from kenkui_pipeline.stages import BookRun
from kenkui_pipeline.store import catalog
from kenkui_pipeline.store.records import read_pages
from kenkui_steps.errors import KenkuiError, UsageError
from kenkui_steps.recipe import Recipe

# Before each new try at the books that met a passing fault, such as a full disk.
RETRY_WAITS = (5, 30, 120)


class Task(NamedTuple):
    context: dg.OpExecutionContext
    library: Library
    run: BookRun
    origin: str
    log: PartitionLog


Work = Callable[[Task], str]  # returns why the book is blocked, if it is


def run_batch(
    context: dg.OpExecutionContext, library: Library, logs: Sequence[PartitionLog], work: Work
) -> None:
    """Does every partition that can be done, then fails the run if any could not."""
    batch = _Batch(context, library, work)
    try:
        with reused_engines(context.instance, context.run.run_id), heartbeat(context):
            # Books that need a pool go last, so that the others do not wait for its slots.
            waiting = [log for log in logs if not batch.attempt(log, costly=False)]
            waiting = [log for log in waiting if not batch.attempt(log, costly=True)]
            for seconds in RETRY_WAITS:
                if waiting:
                    time.sleep(seconds)
                    waiting = [log for log in waiting if not batch.attempt(log, costly=True)]
    finally:
        stop_workers()
    if batch.faults:
        for log in logs:
            if log.partition in batch.faults:
                log.failed()
        listed = "\n".join(f"{key}: {fault}" for key, fault in batch.faults.items())
        message = f"{len(batch.faults)} of {len(logs)} books are not ready.\n{listed}"
        raise dg.Failure(message, allow_retries=False)


class _Batch:
    def __init__(self, context: dg.OpExecutionContext, library: Library, work: Work) -> None:
        self._context, self._library, self._work = context, library, work
        self._recipes = {recipe_key(recipe): recipe for recipe in library.recipes.values()}
        self.faults: dict[str, str] = {}

    def attempt(self, log: PartitionLog, *, costly: bool) -> bool:
        """Whether the partition is settled, well or badly."""
        settled = True
        try:
            task = self._task(log, Control((os.cpu_count() or 1) if costly else 1))
            for stage in EVIDENCE_STAGES:
                if _is_wanted(task, stage.name) and not task.run.find(stage.name):
                    pool = stage.pool if _has_work(task.run, stage.name) else None
                    if pool and not costly:
                        return False
                    with pool_slot(self._context, pool) if pool else nullcontext():
                        task.run.entry(stage.name)
            fault = self._work(task)
        except UnreadableBookError as error:
            fault = f"dead, {error.reason}: {error}"
        except (OSError, MemoryError) as error:
            fault, settled = f"a passing fault: {error}", False
        except KenkuiError as error:
            fault = str(error)
        except Exception as error:
            self._context.log.exception(f"{log.partition} met an unexpected error.")
            fault = repr(error)
        self.faults.pop(log.partition, None)
        if fault:
            self._context.log.error(f"{log.partition}: {fault}")
            self.faults[log.partition] = fault
        return settled

    def _task(self, log: PartitionLog, control: Control) -> Task:
        library = self._library
        book_key, recipe_name = split_key(log.partition)
        book, recipe = self._book(book_key), self._recipe(recipe_name)
        known = library.known_result(book, recipe.name)
        if not known and (letter := catalog.find_dead_letter(library.store, book)):
            message = f"{letter.message} To try it again, run kenkui-pdf retry."
            raise UnreadableBookError(letter.reason, message, cached=True)
        run = library.book_run(book, recipe, known, control)
        origin = known.origin if known else catalog.LIBRARY
        return Task(self._context, library, run, origin, log)

    @cached_property
    def _books(self) -> dict[str, str]:
        books = (*catalog.books(self._library.store), *self._library.shelf.books)
        return {book[:HASH_CHARACTERS]: book for book in books}

    def _book(self, key: str) -> str:
        if book := self._books.get(key[-HASH_CHARACTERS:]):
            return book
        raise UsageError(f"The book is neither in {self._library.books_folder} nor in the store.")

    def _recipe(self, key: str) -> Recipe:
        if key not in self._recipes:
            self._recipes = runnable_recipes(self._library)
        if key not in self._recipes:
            known = ", ".join(self._recipes)
            raise UsageError(f"The recipe has changed or gone. The recipes are now: {known}.")
        return self._recipes[key]


def _is_wanted(task: Task, stage: str) -> bool:
    """Whether the book has this extraction stage, and anything asked for comes at or after it."""
    names = [each.name for each in EVIDENCE_STAGES]
    earlier = set(names[: names.index(stage)])
    return stage in task.run.keys and not (task.log.waiting and task.log.waiting.keys() <= earlier)


def _has_work(run: BookRun, stage: str) -> bool:
    """OCR has nothing to do, and needs no slot, in a book whose every page has been read."""
    if stage != "ocr":
        return True
    pages = read_pages({"pages": run.entry(EVIDENCE_STAGES[0].name).table("pages")})
    return any(needs_ocr(page, run.options) for page in pages)
