"""Blocks under correction. Each character keeps its origin through every cut and join."""

from __future__ import annotations

from typing import NamedTuple

from kenkui_steps.corrections.origins import NOWHERE, PAGE_SIZE, SourceText
from kenkui_steps.document import Block, Document, Edit, Kind
from kenkui_steps.ranges import spans_within
from kenkui_steps.splicing import join, splice


class Position(NamedTuple):
    block: int
    offset: int


class Draft:
    def __init__(self, document: Document, step: str) -> None:
        self.document, self.step = document, step
        self.source = SourceText(document.evidence)
        self.blocks = list(document.blocks)
        self.edits: list[Edit] = []
        self._origins: list[list[int] | None] = [None] * len(self.blocks)  # found when needed

    def origins(self, at: int) -> list[int]:
        origins = self._origins[at]
        if origins is None:
            block = self.blocks[at]
            origins = self._origins[at] = self.source.origins(block.text, block.lines)
        return origins

    def on_pages(self, first: int, last: int) -> list[int]:
        """The blocks that have text from these pages."""
        return [
            at
            for at, block in enumerate(self.blocks)
            if block.text and any(first <= line.page <= last for line in block.lines)
        ]

    def heard(self, first: int, last: int) -> dict[int, Position]:
        """Where each origin from `first` to `last` now stands, in the order of the narration."""
        found: dict[int, Position] = {}
        for at in self.on_pages(first // PAGE_SIZE, last // PAGE_SIZE):
            for offset, origin in enumerate(self.origins(at)):
                if first <= origin <= last:
                    found.setdefault(origin, Position(at, offset))
        return found

    def log(self, at: int, kind: str, reason: str, before: str = "", after: str = "") -> None:
        self.edits.append(Edit.at(self.blocks[at], self.step, kind, reason, before, after))

    def insert(self, at: int, block: Block) -> None:
        self.blocks.insert(at, block)
        self._origins.insert(at, None)

    def remove(self, at: int) -> None:
        del self.blocks[at], self._origins[at]

    def move(self, at: int, to: int) -> None:
        self.blocks.insert(to, self.blocks.pop(at))
        self._origins.insert(to, self._origins.pop(at))

    def splice(
        self, at: int, start: int, end: int, text: str, origins: list[int] | None = None
    ) -> None:
        """New words stand where the first of the old ones did, unless they have origins."""
        old = self.origins(at)
        place = next((origin for origin in old[start:end] if origin != NOWHERE), NOWHERE)
        self._origins[at] = [*old[:start], *(origins or [place] * len(text)), *old[end:]]
        self.blocks[at] = splice(self.blocks[at], start, end, text)

    def split(self, at: int, offset: int) -> int:
        """Makes a block start here, unless one does or ends here, and returns its index."""
        block = self.blocks[at]
        end = len(block.text[:offset].rstrip())
        start = len(block.text) - len(block.text[offset:].lstrip())
        if not end or start == len(block.text):
            return at + bool(end)
        parts = self.part(at, 0, end), self.part(at, start, len(block.text))
        level = block.level if block.kind == Kind.HEADING else 0
        rest = parts[1]._replace(level=level, opens="", title="", narrate=True)
        origins = self.origins(at)
        self.blocks[at : at + 1] = [parts[0], rest]
        self._origins[at : at + 1] = [origins[:end], origins[start:]]
        return at + 1

    def part(self, at: int, start: int, end: int) -> Block:
        """Some of a block's text, with only the lines on which that was printed."""
        block, origins = self.blocks[at], set(self.origins(at)[start:end])
        lines = tuple(
            line
            for line in block.lines
            if not origins.isdisjoint(range(n := self.source.start(line), n + len(line.text)))
        )
        return block._replace(
            text=block.text[start:end],
            lines=lines or block.lines[:1],
            spans=spans_within(block.spans, start, end),
        )

    def join(self, at: int, seam: str) -> None:
        """Joins a block and the next."""
        origins = [*self.origins(at), *[NOWHERE] * len(seam), *self.origins(at + 1)]
        joined = join(self.blocks[at : at + 2], seam)
        self.blocks[at : at + 2] = [joined._replace(lines=tuple(dict.fromkeys(joined.lines)))]
        self._origins[at : at + 2] = [origins]
