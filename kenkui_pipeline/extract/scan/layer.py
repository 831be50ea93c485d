"""Makes lines of the invisible text that another program's OCR has laid over a scan.

Such a layer is fitted to the ink word by word: its sizes are arbitrary, its baselines dip with each
descender, and it leans as the scan does. Only the words' order and their widths can be trusted.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from statistics import median

from kenkui_pipeline.extract.pdf.characters import plain
from kenkui_pipeline.extract.pdf.words import Piece
from kenkui_pipeline.extract.scan.lines import line_of
from kenkui_pipeline.extract.scan.rows import PrintedWord, rows_of
from kenkui_steps.evidence import Line, Style

LAST_ALPHABET = "\u052f"  # Latin, Greek and Cyrillic: widths say little of other scripts
# In ems.
SAME_ROW = 0.75  # between two words; a raised sign may stand a little further off
BACKSTEP = 0.8
JOINED = 0.12  # pieces this close, with no space between them, are one word
MARKER_RISE = 0.25
LONG_ROW = 25  # characters: enough for their width to give the size within a few per cent
FEW_LETTERS = 4  # with fewer, the layer's own size is the better guess
# Shares by which a row's size may differ from its neighbour's and be the same.
SAME_SIZE, SAME_SIZE_SHORT = 0.07, 0.2
_DESCENDING = frozenset("gjpqyQJ,;()[]")
_MARKERS = frozenset("0123456789*†‡§")


def split(pieces: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The layer, if most of the page's text is one, and the rest."""
    face = pieces[len(pieces) // 2][3] if pieces else None
    if not face or not face.style & Style.INVISIBLE or face.angle % 90:
        return [], pieces
    parts: tuple[list[Piece], list[Piece]] = [], []
    for piece in pieces:
        parts[not (piece[3].style & Style.INVISIBLE and piece[3].angle == face.angle)].append(piece)
    alphabetic = sum(piece[0][0] <= LAST_ALPHABET for piece in parts[0])
    return parts if 2 * alphabetic > len(pieces) else ([], pieces)


def lines_of(layer: list[Piece], page: int) -> list[Line]:
    words = _words(layer)
    if not words:
        return []
    if "GlyphLess" in layer[0][3].font:
        words = _with_last_letters(words)
    em = _fitted_size(words) or median(word.em for word in words)
    parts = _levelled(_in_rows(words, em))
    sizes = _sizes(parts, em / median(word.em for word in words))
    rows = rows_of(list(map(_set_in, parts, sizes)), None)
    return [line_of(row, page, 1.0, Style.INVISIBLE) for row in rows]


def _words(layer: list[Piece]) -> list[PrintedWord]:
    """Each with the size that the layer states as its `em`."""
    words: list[PrintedWord] = []
    for text, x0, x1, face, _, spaced in layer:
        if not (text := "".join(plain(text).split())):
            continue
        last = words[-1] if words and not spaced else None
        if (
            last
            and -BACKSTEP < (x0 - last.x1) / face.size < JOINED
            and abs(face.baseline - last.baseline) < MARKER_RISE * face.size
        ):
            words[-1] = last._replace(text=last.text + text, x1=x1)
        else:
            words.append(PrintedWord(text, x0, x1, face.baseline, face.size, 1.0))
    return words


def _with_last_letters(words: list[PrintedWord]) -> list[PrintedWord]:
    """Most releases of Tesseract fit a word and a space into the box of the word alone."""
    longer = [word._replace(x1=word.x1 + (word.x1 - word.x0) / len(word.text)) for word in words]
    overlaps = sum(a.x0 < b.x0 < a.x1 for a, b in pairwise(longer))
    return longer if overlaps <= len(words) / 20 else words


@lru_cache(maxsize=8192)
def ems_wide(text: str) -> float:
    """In Times, which is about as wide as most book faces."""
    from pdfminer.fontmetrics import FONT_METRICS

    widths = FONT_METRICS["Times-Roman"][1]
    return sum(widths.get(character, 500) for character in text) / 1000


def _fitted_size(words: list[PrintedWord]) -> float:
    """The size of type in which these words are as wide as their boxes; 0 if they are too few."""
    spelt = [w for w in words if len(w.text) > 1 and w.text[0].isalnum() and w.x1 > w.x0]
    sizes = [size for w in spelt for size in [(w.x1 - w.x0) / ems_wide(w.text)] * len(w.text)]
    return median(sizes) if len(sizes) >= FEW_LETTERS else 0.0


def _in_rows(words: list[PrintedWord], em: float) -> list[list[PrintedWord]]:
    rows = [[words[0]]]
    level = words[0]
    for last, word in pairwise(words):
        lettered = _is_lettered(word) and _is_lettered(level)
        reach = (SAME_ROW if lettered else 1.2 * SAME_ROW) * max(em, min(word.em, level.em))
        if word.x0 > last.x1 - BACKSTEP * em and abs(word.baseline - level.baseline) < reach:
            rows[-1].append(word)
            level = word if _is_lettered(word) else level
        else:
            rows.append([word])
            level = word
    return rows


def _is_lettered(word: PrintedWord) -> bool:
    return len(word.text) > 2 or word.text.isalpha()


def _standing(row: list[PrintedWord]) -> list[PrintedWord]:
    """The words whose boxes end at the true baseline."""
    lettered = [word for word in row if _is_lettered(word)] or row
    return [word for word in lettered if _DESCENDING.isdisjoint(word.text)] or lettered


def _levelled(rows: list[list[PrintedWord]]) -> list[list[PrintedWord]]:
    """Turned about the middle of the text, so that the margins are upright."""
    slopes = [
        (b.baseline - a.baseline) / (b.x0 - a.x0)
        for row in map(_standing, rows)
        if len(row) >= 4
        for a, b in zip(row, row[len(row) // 2 :], strict=False)
        if b.x0 > a.x0
    ]
    if not slopes or not (slope := median(slopes)):
        return rows
    x = median((row[0].x0 + row[-1].x1) / 2 for row in rows)
    y = median(row[0].baseline for row in rows)
    return [
        [
            PrintedWord(text, x0 + shift, x1 + shift, baseline - slope * (x0 - x), em, 1.0)
            for text, x0, x1, baseline, em, *_ in row
            for shift in [slope * (baseline - y)]
        ]
        for row in rows
    ]


def _sizes(rows: list[list[PrintedWord]], stated_scale: float) -> list[float]:
    """A row's own estimate, unless it may well be in the type of the long rows near it."""
    fitted = [_fitted_size(row) or stated_scale * median(w.em for w in row) for row in rows]
    long = [at for at, row in enumerate(rows) if sum(len(w.text) for w in row) >= LONG_ROW]
    settled: dict[int, float] = {}
    while unsettled := [at for at in long if at not in settled]:
        usual = sorted(fitted[at] for at in unsettled)[len(unsettled) // 2]
        settled |= {at: usual for at in unsettled if abs(fitted[at] / usual - 1) <= SAME_SIZE}
    sizes = []
    for at, own in enumerate(fitted):
        before = [settled[other] for other in long if other <= at][-1:]
        after = [settled[other] for other in long if other >= at][:1]
        near = min([*before, *after], key=lambda size: abs(size - own), default=own)
        sizes.append(near if abs(own / near - 1) <= SAME_SIZE_SHORT else own)
    return sizes


def _set_in(row: list[PrintedWord], size: float) -> list[PrintedWord]:
    """The words in one size on one baseline, with the note markers raised."""
    standing = _standing(row)
    baseline = median(word.baseline for word in standing)
    words = []
    for word in row:
        raised = None
        if len(word.text) <= 3 and _MARKERS.issuperset(word.text):
            beside = min(standing, key=lambda other: abs(other.x0 - word.x0))
            if min(baseline, beside.baseline) - word.baseline > MARKER_RISE * size:
                raised = 0, len(word.text)
        words.append(PrintedWord(word.text, word.x0, word.x1, baseline, size, 1.0, raised))
    return words
