"""A prepared book: its stored narration, log and gate results. Reading them extracts nothing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kenkui_pipeline.quality.gates import GateResult, read_gate_results
from kenkui_pipeline.stages import GATES, NARRATION, BookRun
from kenkui_pipeline.store import catalog, records
from kenkui_pipeline.store.entries import Entry
from kenkui_steps.document import Edit, Issue
from kenkui_steps.evidence import Page
from kenkui_steps.hashing import digest
from kenkui_steps.narration import Narration


@dataclass(frozen=True)
class PreparedBook:
    run: BookRun
    entry: Entry  # of the narration
    gates: tuple[GateResult, ...]

    @property
    def status(self) -> Literal["ready", "blocked"]:
        return "blocked" if any(gate.blocks for gate in self.gates) else "ready"

    @property
    def reason(self) -> str:
        return " ".join(gate.message for gate in self.gates if gate.blocks)

    @property
    def output_digest(self) -> str:
        return str(self.entry.facts["output_digest"])

    @property
    def identity(self) -> str:
        return digest(self.run.request_key, self.output_digest)

    @cached_property
    def narration(self) -> Narration:
        facts = self.entry.facts
        chapters = records.read_chapters(self.entry.table("chapters"), self.entry.table("blocks"))
        return Narration(facts["title"], facts["author"], facts["language"], chapters)

    @cached_property
    def pages(self) -> tuple[Page, ...]:
        """Without their lines: `run.evidence()` has those."""
        return records.read_pages({"pages": self.entry.table("pages").drop_columns("request_key")})

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        return records.read_edits(self.entry.table("edits"))

    @cached_property
    def issues(self) -> tuple[Issue, ...]:
        return records.read_issues(self.entry.table("issues"))


def prepare(run: BookRun) -> PreparedBook:
    """Run whatever stages are missing, and make this the book's current result for its recipe."""
    gates = read_gate_results(run.entry(GATES).table(GATES))
    book = PreparedBook(run, run.entry(NARRATION), gates)
    if all(step.cacheable for step in run.recipe.steps):
        facts = book.entry.facts
        result = catalog.Result(
            book=run.source.hash,
            file=str(run.source.path),
            recipe=run.recipe.name,
            recipe_version=run.recipe.version,
            mode=run.options.mode,
            request_key=run.request_key,
            output_digest=book.output_digest,
            status=book.status,
            reason=book.reason,
            prepared_at=catalog.now(),
            **{n: facts[n] for n in ("title", "author", "language", "pages", "chapters", "words")},
        )
        catalog.record_result(run.store, result)
    return book
