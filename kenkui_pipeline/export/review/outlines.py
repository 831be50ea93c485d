"""Where each edit stands on its page. Edits know their lines; an outline fits their words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from kenkui_steps.corrections.keeping import label_length
from kenkui_steps.corrections.origins import HYPHENS, significant
from kenkui_steps.document import Action, Edit
from kenkui_steps.evidence import Box, Line, Page, Style

SLACK = 0.5  # points: stored boxes are rounded
MAX_GAP = 1.2  # line heights between two omitted lines that share an outline
MAX_PAGES_ON = 2  # an edit is logged on its paragraph's first page, and may stand on a later one
# Rough widths of a book face, as shares of an ordinary letter's.
_WIDTHS = {**dict.fromkeys(" .,:;!|'‘’ijl", 0.55), **dict.fromkeys("-()[]frtI", 0.7)}
_WIDTHS |= {**dict.fromkeys("mwABCDEGHKNOQRUVXY", 1.5), **dict.fromkeys("MW—", 2.0)}
_LEADERS = re.compile(r"(?: ?\.){5,} ?")

Range = tuple[int, int]


@dataclass
class Outline:
    step: str
    kind: str
    reason: str
    page: int
    boxes: list[Box]
    before: str
    after: str
    printed: Range | None  # of the page's text


class PrintedPage:
    """A page's text as corrections see it: its lines in the order drawn."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = "\n".join(line.text for line in page.lines)
        self._starts = list(accumulate((len(line.text) + 1 for line in page.lines), initial=0))
        self._taken: set[Range] = set()

    @cached_property
    def _units(self) -> dict[str, list[Range]]:
        """Whole lines, then raised runs, then other runs, by their text. Most edits are one."""
        ranked = []
        for start, line in zip(self._starts, self.page.lines, strict=False):
            ranked.append((0, start, line.text))
            for run in line.runs if len(line.runs) > 1 else ():
                words = line.text[run.start : run.end].lstrip()
                rank = 1 if run.style & Style.RAISED else 2
                ranked.append((rank, start + run.end - len(words), words.rstrip()))
        units: dict[str, list[Range]] = {}
        for _, start, words in sorted(ranked):
            if words:
                units.setdefault(words, []).append((start, start + len(words)))
        return units

    @cached_property
    def _bare(self) -> tuple[str, list[int]]:
        offsets = significant(self.text)
        return "".join([self.text[at] for at in offsets]), offsets

    def take(self, words: str, box: Box | None) -> Range | None:
        """The likeliest place of these words that starts in the box and has no outline yet."""

        def fits(place: Range) -> bool:
            return place not in self._taken and (not box or _inside(self._at(place[0])[0], box))

        found = next(filter(fits, self._units.get(words, ())), None)
        found = found or max(filter(fits, self._places(words)), key=self._likelihood, default=None)
        if found:
            self._taken.add(found)
        return found

    def within(self, box: Box) -> Range | None:
        held = [n for n, line in enumerate(self.page.lines) if box.height and _inside(line, box)]
        return (self._starts[held[0]], self._starts[held[-1] + 1] - 1) if held else None

    def boxes(self, place: Range) -> list[Box]:
        start, end = place
        boxes = []
        while start < end:
            line, offset = self._at(start)
            boxes.append(
                Box(_x(line, offset), line.top, _x(line, offset + end - start), line.bottom)
            )
            start += len(line.text) + 1 - offset
        return boxes

    def label_at(self, place: Range) -> int:
        """The length of a note's label at the start of this range, if the note is in it too."""
        line, offset = self._at(place[0])
        length = 0 if offset else label_length(line)
        return length if place[0] + length < place[1] else 0

    def _at(self, offset: int) -> tuple[Line, int]:
        """The line at an offset of the page's text, and the offset within that line."""
        index = bisect_right(self._starts, offset) - 1
        return self.page.lines[index], offset - self._starts[index]

    def _places(self, words: str) -> Iterator[Range]:
        bare, offsets = self._bare
        wanted = "".join([words[at] for at in significant(words)])
        at = -1
        while wanted and (at := bare.find(wanted, at + 1)) >= 0:
            end = offsets[at + len(wanted) - 1] + 1 + (words[-1] in HYPHENS)
            yield offsets[at], min(end, len(self.text))

    def _likelihood(self, place: Range) -> tuple[bool, ...]:
        """A note's marker is raised, and a broken word has the end of a line in it."""
        (start, end), (line, offset) = place, self._at(place[0])
        run = next((run for run in line.runs if run.start <= offset < run.end), None)
        raised = bool(run and run.style & Style.RAISED)
        alone = not self.text[end : end + 1].isalnum()
        return raised, "\n" in self.text[start : end + 1], alone


def outlines_of(edits: Iterable[Edit], pages: dict[int, PrintedPage]) -> list[Outline]:
    """In the order of the pages. Neighbouring lines left out for one reason share an outline."""
    single = [_outline(edit, pages) for edit in edits if edit.page in pages]
    outlines: list[Outline] = []
    for outline in sorted(single, key=lambda each: (each.page, each.step, each.printed or (0, 0))):
        if not outlines or not _absorbs(outlines[-1], outline, pages[outline.page].text):
            outlines.append(outline)
    return sorted(outlines, key=lambda each: (each.page, each.boxes[0].top))


def _outline(edit: Edit, pages: dict[int, PrintedPage]) -> Outline:
    box = Box(edit.x0, edit.top, edit.x1, edit.bottom)
    page, place = (
        _find(edit, box, pages) if edit.kind in (Action.OMIT, Action.REPAIR) else (0, None)
    )
    boxes = pages[page].boxes(place) if place else [box]
    if edit.kind == Action.OMIT and len(boxes) > 2:
        boxes = [Box.around(boxes)]
    before, after = edit.before, edit.after if edit.after != edit.before else ""
    if place and edit.kind == Action.OMIT:
        label = pages[page].label_at(place)  # it would run into the first word, if kept or shown
        before, place = _LEADERS.sub(" … ", before[label:]), (place[0] + label, place[1])
    return Outline(
        edit.step, edit.kind, edit.reason, page or edit.page, boxes, before, after, place
    )


def _find(edit: Edit, box: Box, pages: dict[int, PrintedPage]) -> tuple[int, Range | None]:
    if place := pages[edit.page].take(edit.before, box):
        return edit.page, place
    if edit.kind == Action.REPAIR:  # the word's other half is on the next page
        return edit.page, pages[edit.page].take(edit.before.partition(" ")[0], box)
    for number in range(edit.page + 1, edit.page + 1 + MAX_PAGES_ON):
        if number in pages and (place := pages[number].take(edit.before, None)):
            return number, place
    return edit.page, pages[edit.page].within(box)  # an earlier step had cut into these lines


def _absorbs(last: Outline, new: Outline, text: str) -> bool:
    same = (last.step, last.reason, last.page) == (new.step, new.reason, new.page)
    if not (same and last.kind == new.kind == Action.OMIT and last.printed and new.printed):
        return False
    if text[last.printed[1] : new.printed[0] + 1][:-1] != "\n":
        return False
    above, below = last.boxes[-1], new.boxes[0]
    near = above.top - below.height <= below.top <= above.bottom + MAX_GAP * below.height
    last.boxes[-1:] = [Box.around((above, below)), *new.boxes[1:]] if near else [above, *new.boxes]
    last.before += "\n" + new.before
    last.printed = last.printed[0], new.printed[1]
    return True


def _inside(line: Line, box: Box) -> bool:
    across = box.x0 - SLACK <= line.x0 and line.x1 <= box.x1 + SLACK
    return across and box.top - SLACK <= line.top and line.bottom <= box.bottom + SLACK


def _x(line: Line, offset: int) -> float:
    """Exact at the edges of a styled run, and estimated between them."""
    if not 0 < offset < len(line.text) or line.angle:
        return line.x0 if offset <= 0 else line.x1
    runs = ((run.start, run.end, run.x0, run.x1) for run in line.runs)
    whole = (0, len(line.text), line.x0, line.x1)
    start, end, x0, x1 = next((run for run in runs if run[0] <= offset < run[1]), whole)
    widths = [_WIDTHS.get(letter, 1.0) for letter in line.text[start:end]]
    return x0 + (x1 - x0) * sum(widths[: offset - start]) / sum(widths)
