"""One book's gates, as the cases of a test suite."""

from __future__ import annotations

from typing import NamedTuple

from kenkui_pipeline.batch import BOOK_FAULTS
from kenkui_pipeline.errors import UnreadableBookError
from kenkui_pipeline.library.selection import Chosen
from kenkui_pipeline.options import page_ranges
from kenkui_pipeline.prepared import prepare
from kenkui_pipeline.quality.gates import GateResult
from kenkui_pipeline.quality.junit import Case
from kenkui_steps.recipe import Recipe


class Checked(NamedTuple):
    file: str
    status: str
    reason: str = ""
    gates: tuple[GateResult, ...] = ()

    def cases(self, *, strict: bool) -> list[Case]:
        if not self.gates:
            return [Case("prepared", "error", f"{self.status}, {self.reason}")]
        return [_case(gate, strict) for gate in self.gates]


def check_book(book: Chosen, recipe: Recipe) -> Checked:
    file = str(book.source.path)
    if book.dead:
        return Checked(file, "dead", f"{book.dead.reason}: {book.dead.message}")
    try:
        prepared = prepare(book.run(recipe), book.origin)
    except UnreadableBookError as error:
        return Checked(file, "dead", f"{error.reason}: {error}")
    except BOOK_FAULTS as error:
        return Checked(file, "blocked", str(error))
    return Checked(file, prepared.status, prepared.reason, prepared.gates)


def _case(gate: GateResult, strict: bool) -> Case:
    if gate.passed:
        return Case(gate.gate, "passed")
    pages = f" on page{'s' * (len(gate.pages) > 1)} {page_ranges(gate.pages)}" if gate.pages else ""
    message = f"{gate.description} Failed {gate.failures:,} ×{pages}."
    outcome = gate.blocks or strict
    return Case(gate.gate, "failure" if outcome else "warning", message, "\n".join(gate.examples))
