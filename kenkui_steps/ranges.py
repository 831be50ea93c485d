"""The ranges of a text, for a part of that text."""

from __future__ import annotations

from collections.abc import Iterable

from kenkui_steps.document import Mark, Span


def spans_within(spans: Iterable[Span], start: int, end: int) -> tuple[Span, ...]:
    """The ranges of `text[start:end]`. A note's anchor stays with the words before it."""
    kept = []
    for span in spans:
        first, last = max(span.start, start), min(span.end, end)
        if span.mark == Mark.PAGE:
            inside = start < span.start < end
        elif span.start == span.end:
            inside = first == last and (start < first or not start)
        else:
            inside = first < last
        if inside:
            kept.append(span._replace(start=first - start, end=last - start))
    return tuple(kept)
