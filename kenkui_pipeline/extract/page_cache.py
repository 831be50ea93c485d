"""Has workers read page images, once for each distinct image, and stores each result as it comes.

An interrupted book thus goes on from where it stopped. Only results are kept, never an image.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from kenkui_pipeline.errors import UnreadableBookError
from kenkui_pipeline.extract.job import Job
from kenkui_pipeline.extract.protocol import Message
from kenkui_pipeline.extract.worker import run_tasks
from kenkui_pipeline.store.entries import Entry
from kenkui_steps.evidence import Box, Page
from kenkui_steps.hashing import digest

RENDER_VERSION = 1  # raise it whenever the same page can give other pixels
PAGES_AT_A_TIME = 48  # hashing so many holds up the progress bar for a few seconds at most
HASHES = "page_hashes"
_HASH_TASK = "kenkui_pipeline.extract.scan.render:hash_image"


class View(NamedTuple):
    """A page, or a part of one."""

    page: Page
    box: Box | None = None
    arguments: Mapping[str, Any] = MappingProxyType({})  # for the task, about this view alone


class Reader(NamedTuple):
    """A worker task that takes a `page`, a `tag` and these arguments. Its result has that tag."""

    name: str  # of its entries in the store
    task: str
    arguments: Mapping[str, Any]
    identity: object  # all that decides its result, besides the image
    checked: Callable[[Message], Message]  # raises for a result that must not be stored


def read_images(
    job: Job, reader: Reader, views: Sequence[View], on_done: Callable[[], None]
) -> Iterator[Entry | None]:
    """A result for each view, in order; None for a page that cannot be drawn."""
    for start in range(0, len(views), PAGES_AT_A_TIME):
        portion = views[start : start + PAGES_AT_A_TIME]
        keys = [
            image and digest(image, reader.identity, dict(view.arguments))
            for view, image in zip(portion, _hashes(job, portion), strict=True)
        ]
        found = {key: job.store.find(job.book, reader.name, key) for key in keys if key}
        missing: dict[str, dict[str, Any]] = {}
        for key, view in zip(keys, portion, strict=True):
            if key and not found[key] and key not in missing:
                missing[key] = {**reader.arguments, **view.arguments, "page": reference(job, view)}
            else:
                on_done()
        for at, message in _answers(job, reader.task, list(missing.values())):
            key = list(missing)[at]
            facts, tables = reader.checked(message)
            found[key] = job.store.publish(job.book, reader.name, key, tables, facts)
            on_done()
        yield from map(found.get, keys)


def reference(job: Job, view: View) -> dict[str, Any]:
    """The fields of a PageRef."""
    return {
        "path": str(job.snapshot),
        "password": job.options.password,
        "number": view.page.number,
        "rotation": view.page.rotation,
        "max_pixels": job.options.limits.max_pixels,
        "box": view.box,
    }


def _hashes(job: Job, views: Sequence[View]) -> list[str]:
    pages = [reference(job, view) for view in views]
    key = digest(RENDER_VERSION, [(p["number"], p["rotation"], p["box"]) for p in pages])
    entry = job.store.find(job.book, HASHES, key)
    if not entry:
        answers = dict(_answers(job, _HASH_TASK, [{"page": page} for page in pages]))
        hashes = [str(answers[at].data["hash"]) for at in range(len(pages))]
        entry = job.store.publish(job.book, HASHES, key, {}, {"hashes": hashes})
    return list(entry.facts["hashes"])


def _answers(job: Job, task: str, calls: list[dict[str, Any]]) -> Iterator[tuple[int, Message]]:
    """Each call's message with its place, in the order in which they finish."""
    tagged = [{**call, "tag": at} for at, call in enumerate(calls)]
    waiting = set(range(len(calls)))
    for data, tables in run_tasks(task, tagged, job.options.limits, job.control):
        facts = dict(data)
        if (at := facts.pop("tag", None)) in waiting:
            waiting.remove(at)
            yield at, Message(facts, tables)
    if waiting:
        raise UnreadableBookError("crashed", "The reader sent no result for a page.")
