"""Runs the gates over one book. A gate is a query whose rows (page, example) are its failures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from kenkui_pipeline.store.rows import Tables, rows_of, table_of
from kenkui_steps.document import Severity
from kenkui_steps.recipe import Recipe

MAX_EXAMPLES = 5
GATE_RESULTS = pa.schema(
    [
        ("gate", pa.string()),
        ("severity", pa.string()),
        ("passed", pa.bool_()),
        ("description", pa.string()),
        ("failures", pa.int32()),
        ("pages", pa.list_(pa.int32())),
        ("examples", pa.list_(pa.string())),
    ]
)


class Gate(NamedTuple):
    name: str
    description: str
    severity: str
    sql: str


class GateResult(NamedTuple):
    gate: str
    severity: str
    passed: bool
    description: str
    failures: int
    pages: tuple[int, ...]
    examples: tuple[str, ...]

    @property
    def blocks(self) -> bool:
        return not self.passed and self.severity == Severity.ERROR

    @property
    def message(self) -> str:
        return f"{self.gate}: {'; '.join(self.examples)}"


def gates_for(recipe: Recipe, home: Path) -> tuple[Gate, ...]:
    """The gates as this recipe sets them. They are plain data, and part of their stage's key."""
    gates = []
    for path in sorted((Path(__file__).parent / "gates").glob("*.sql")):
        sql = path.read_text("utf-8-sig")
        description, severity = (line.lstrip("- ") for line in sql.splitlines()[:2])
        gates.append(Gate(path.stem, description, severity.removeprefix("severity: "), sql))
    return tuple(gates)


def run_gates(gates: Sequence[Gate], tables: Tables) -> list[GateResult]:
    import duckdb  # a cached book never pays for this import

    results = []
    with duckdb.connect(config={"threads": 1}) as database:
        for name, table in tables.items():
            database.register(name, table)
        for gate in gates:
            rows = database.execute(gate.sql).fetchall()
            pages = tuple(sorted({page for page, _ in rows if page}))
            examples = tuple(dict.fromkeys(example for _, example in rows))[:MAX_EXAMPLES]
            head = (gate.name, gate.severity, not rows, gate.description)
            results.append(GateResult(*head, len(rows), pages, examples))
    return results


def gate_table(results: Iterable[GateResult]) -> pa.Table:
    return table_of(GATE_RESULTS, results)


def read_gate_results(table: pa.Table) -> tuple[GateResult, ...]:
    return tuple(map(GateResult._make, rows_of(table.select(GATE_RESULTS.names))))
