"""Page furniture: what is printed on the pages rather than in the book."""

from __future__ import annotations

from collections import defaultdict

from kenkui_steps.document import Document, Kind
from kenkui_steps.evidence import Line, Page, Route, Style
from kenkui_steps.rules.running_heads import find_running_heads
from kenkui_steps.step import step

STAMPED_SHARE = 0.5  # of the pages carry a watermark or stamp
MIN_STAMPS, MIN_SLANTED_STAMPS = 4, 2
SPARSE = 5  # lines
STAMP_GRID = 4  # points
MAX_TRANSCRIBED_HEAD = 80  # characters; anything longer is prose that the model has misnamed
WATERMARK_SIZE = 2.0  # times the body's


@step(version=1, needs=("geometry",))
def remove_furniture(document: Document) -> Document:
    """Removes running heads and feet, page numbers, watermarks, stamps and hidden text."""
    # Judged on the evidence, so that a second run does not take the next line for the head.
    distinct = _distinct_pages(document)
    reasons = _hidden(document) | _stamps(document, distinct) | _transcribed(document)
    pages = {
        page.number: [n for n in page.lines if not n.angle and not (reasons and n.id in reasons)]
        for page in distinct
    }
    reasons |= find_running_heads(document, pages)
    for block in document.blocks:
        if block.kind != Kind.LINE or block.aside:  # it is more than that line by now
            reasons.pop(block.line.id, None)
    return document.omitting("remove_furniture", reasons)


def _distinct_pages(document: Document) -> list[Page]:
    """On a page that is in the file twice, every line recurs. The copy is left as it is."""
    pages: dict[object, Page] = {}
    for page in document.evidence.pages:
        texts = tuple([line.text for line in page.lines])
        if texts:
            pages.setdefault(texts if len(texts) > SPARSE else page.number, page)
    return list(pages.values())


def _hidden(document: Document) -> dict[int, str]:
    """Unpainted text on a page whose real text is painted: proof marks, line numbers, keywords."""
    reasons: dict[int, str] = {}
    for page in document.evidence.pages:
        hidden = [line for line in page.lines if line.style & Style.INVISIBLE]
        if hidden and not page.scanned:
            shown = sum(len(line.text) for line in page.lines if not line.style & Style.INVISIBLE)
            if shown > sum(len(line.text) for line in hidden):
                reasons |= {line.id: "invisible text" for line in hidden}
    return reasons


def _transcribed(document: Document) -> dict[int, str]:
    """A vision model's lines have no true places, so its labels are all there is to go by."""
    names = {"page_header": "running head", "page_footer": "running foot"}
    return {
        line.id: names[line.label]
        for page in document.evidence.pages
        if page.route == Route.VISION
        for line in page.lines
        if line.label in names and len(line.text) <= MAX_TRANSCRIBED_HEAD
    }


def _stamps(document: Document, pages: list[Page]) -> dict[int, str]:
    stamps: defaultdict[tuple[str, int, int], list[Line]] = defaultdict(list)
    reasons = {}
    for page in pages:
        body = document.profile.body(page.number)
        for line in page.lines:
            slanted = line.angle % 90 and line.size > WATERMARK_SIZE * body.size
            if slanted and len(page.lines) > SPARSE:
                reasons[line.id] = "watermark"
            if line.angle:
                stamps[line.text, line.angle, -1].append(line)
            elif (line.font != body.font or body.is_larger(line.size)) and (
                0.2 < line.baseline / page.height < 0.8
            ):
                place = (round(line.x0 / STAMP_GRID), round(line.baseline / STAMP_GRID))
                stamps[line.text, *place].append(line)
    for lines in stamps.values():
        least = MIN_SLANTED_STAMPS if lines[0].angle else MIN_STAMPS
        if len({line.page for line in lines}) >= max(least, STAMPED_SHARE * len(pages)):
            reasons |= {line.id: "watermark" for line in lines}
    return reasons
