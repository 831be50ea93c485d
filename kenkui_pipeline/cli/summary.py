"""What a person is told about each book: its size, what was left out, what needs a look."""

from __future__ import annotations

from collections.abc import Iterator

from kenkui_pipeline.batch import Outcome
from kenkui_pipeline.options import page_ranges
from kenkui_steps.document import Severity

MAX_LISTED = 6
MAX_WIDTH = 200
_FIRST = ("page_unread", "correction_unmatched")  # never among the doubts that are cut off


def summary(outcome: Outcome) -> str:
    status = outcome.status + (" (cached)" if outcome.cached else "")
    if not outcome.counts:
        cause = f"{outcome.reason}: " if outcome.status == "dead" else ""
        return f"{outcome.file}: {status}, {cause}{outcome.message}"
    sizes = ", ".join(
        f"{n:,} {name[:-1] if n == 1 else name}" for name, n in outcome.counts.items()
    )
    lines = [f"{outcome.file}: {status}, {sizes}"]
    if outcome.omitted:
        left_out = [f"{reason} ×{count:,}" for reason, count in outcome.omitted.items()]
        lines.append(f"  left out: {', '.join(left_out)}")
    lines += (f"  blocked: {g.message}{_on(g.pages)}" for g in outcome.gates if g.blocks)
    doubts = list(_doubts(outcome))
    lines += (f"  look: {doubt}" for doubt in doubts[:MAX_LISTED])
    if len(doubts) > MAX_LISTED:
        lines.append(
            f"  look: {len(doubts) - MAX_LISTED} more, in the issues view of kenkui-pdf sql"
        )
    if outcome.status == "blocked" and not outcome.outputs:
        lines.append("  Nothing was exported. Add --force to export it anyway.")
    lines += (f"  wrote {path}" for path in outcome.outputs)
    return "\n".join(lines)


def _doubts(outcome: Outcome) -> Iterator[str]:
    pages: dict[str, list[int]] = {}
    for issue in sorted(outcome.issues, key=lambda issue: issue.code not in _FIRST):
        if issue.severity == Severity.WARNING:
            pages.setdefault(issue.message, []).append(issue.page)
    for message, numbers in pages.items():
        yield f"{message}{_on(tuple(numbers))}"
    for gate in outcome.gates:
        if not gate.passed and not gate.blocks:
            yield f"{gate.message}{_on(gate.pages)}"[:MAX_WIDTH]


def _on(pages: tuple[int, ...]) -> str:
    numbers = set(pages) - {0}
    return f" (page{'s' * (len(numbers) > 1)} {page_ranges(numbers)})" if numbers else ""
