"""Cutting and joining blocks so that their ranges stay on the same words."""

from __future__ import annotations

from collections.abc import Sequence

from kenkui_steps.document import Block, Mark, Span

_CONTINUOUS = (Mark.ITALIC, Mark.BOLD)


def splice(block: Block, start: int, end: int, text: str = "") -> Block:
    """The block with `block.text[start:end]` replaced."""
    shift = len(text) - (end - start)

    def moved(offset: int) -> int:
        return offset if offset <= start else max(offset + shift, start)

    spans = tuple(
        span._replace(start=moved(span.start), end=moved(span.end))
        for span in block.spans
        if span.start == span.end or moved(span.start) < moved(span.end)
    )
    return block._replace(text=block.text[:start] + text + block.text[end:], spans=spans)


def join(blocks: Sequence[Block], separators: str | Sequence[str] = " ") -> Block:
    """One block from several, like the first. A sequence gives the separator for each seam."""
    first = blocks[0]
    if len(blocks) == 1:
        return first
    seams = [separators] * (len(blocks) - 1) if isinstance(separators, str) else separators
    parts, lines, spans = [first.text], list(first.lines), list(first.spans)
    length = len(first.text)
    for block, wanted in zip(blocks[1:], seams, strict=True):
        seam = wanted if length and block.text else ""
        offset = length + len(seam)
        if block.lines[0].page != lines[-1].page:
            spans.append(Span(offset, offset, Mark.PAGE, block.lines[0].page))
        for start, end, mark, ref in block.spans:
            opened = start + offset
            if start == 0 and mark in _CONTINUOUS:
                previous = next((s for s in spans if s.end == length and s.mark == mark), None)
                if previous:
                    spans.remove(previous)
                    opened = previous.start
            spans.append(Span(opened, end + offset, mark, ref))
        parts += (seam, block.text)
        lines += block.lines
        length = offset + len(block.text)
    return first._replace(text="".join(parts), lines=tuple(lines), spans=tuple(sorted(spans)))
