"""Reads the pages that native text left unread."""

from __future__ import annotations

from typing import Any

from kenkui_pipeline.extract.job import Job
from kenkui_pipeline.extract.ocr.recognition import engine_identity, recognise
from kenkui_pipeline.options import Options
from kenkui_pipeline.store import records
from kenkui_pipeline.store.rows import Tables
from kenkui_steps.evidence import Disposition, Page, Route


def identity(options: Options) -> dict[str, Any] | None:
    if options.mode == "native":
        return None
    return {**engine_identity(options.ocr, options), "redo": options.redo_ocr}


def needs_ocr(page: Page, options: Options) -> bool:
    redone = options.redo_ocr and page.route == Route.OCR_LAYER
    return options.mode != "native" and (redone or page.disposition == Disposition.UNREAD)


def read_scans(job: Job) -> Tables:
    assert job.evidence
    wanted = [page for page in job.evidence.pages if needs_ocr(page, job.options)]
    return records.page_tables([each.page for each in recognise(job, wanted, job.options.ocr)])
