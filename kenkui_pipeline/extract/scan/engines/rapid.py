"""RapidOCR's two models, run directly: one finds the lines, and the other reads each of them.

RapidOCR's own pipeline is made for photographs. On a level page with letters of a known size, lines
can be found in a small copy and read from tight strips, in under half the time.
"""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime

from kenkui_pipeline.extract.models import rapidocr_model
from kenkui_pipeline.extract.scan.engines import spacing, strips
from kenkui_pipeline.extract.scan.engines.interface import Word
from kenkui_pipeline.extract.scan.engines.spacing import Glyph
from kenkui_pipeline.extract.scan.engines.strips import Strip
from kenkui_pipeline.extract.scan.render import Pixels
from kenkui_pipeline.extract.scan.sheet import Sheet

FINDER_LETTER, THOROUGH_FINDER_LETTER = 7.0, 11.0  # pixels
FINDER_STEP = 32  # the sides of its input are multiples of this
MAX_FINDER_PIXELS = 4_000_000
TEXT_LIKELIHOOD = 0.3
READER_HEIGHT = 48
# Time goes with a strip's width, and the reader takes narrowed letters in its stride.
NARROWING = 0.85
MIN_READER_WIDTH = 96
MIN_STRAY_CONFIDENCE = 0.8  # for ink that the finder did not take for text
SECOND_LOOK_BELOW, SECOND_LOOK_WIDTH = 0.9, 1.1
MAX_SECOND_LOOKS = 4  # in a line; with more doubts than that, width is not what it lacks
MARKERS = frozenset("0123456789*†‡§")
MIN_MARKER_CONFIDENCE = 0.6
SURE_OF_ACCENT = 0.9
# The reader picks among these by whim, which would look like doubt. Quotes are curled later.
_VARIANTS = dict(zip("“”‘’，；：！？（）¹²³", "\"\"'',;:!?()123", strict=True))
_ACCELERATORS = ("CUDAExecutionProvider", "DmlExecutionProvider")


def load(language: str, home: Path) -> RapidEngine:
    return RapidEngine()


class RapidEngine:
    def __init__(self) -> None:
        self._finder, self._reader = _session("det"), _session("rec")
        listed = self._reader.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *listed, " "]
        index = {character: at for at, character in enumerate(self._alphabet)}
        self._variants = [(index[one], index[other]) for one, other in _VARIANTS.items()]

    def read(self, sheet: Sheet, *, thorough: bool) -> list[list[Word]]:
        image, initials = strips.without_initials(sheet)
        letter = THOROUGH_FINDER_LETTER if thorough else FINDER_LETTER
        scale = min(letter / sheet.letter, (MAX_FINDER_PIXELS / image.size) ** 0.5)
        found = strips.cut(sheet, image, self._find_lines(image, scale), scale)
        lines = []
        for strip in (*initials, *found):
            words = self._read_strip(strip, 1.0 if thorough else NARROWING)
            if words and (strip.sure or min(w.confidence for w in words) >= MIN_STRAY_CONFIDENCE):
                lines.append(words)
        return _with_plain_dots(lines)

    def _find_lines(self, image: Pixels, scale: float) -> Pixels:
        """A mask at `scale`, with a stripe along the middle of each line."""
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        mask = np.zeros(small.shape, np.uint8)
        x, y, width, height = cv2.boundingRect((small < 200).view(np.uint8))
        if width:  # margins take as long as text
            pad = FINDER_STEP // 2
            shape = [-(-(side + 2 * pad) // FINDER_STEP) * FINDER_STEP for side in (height, width)]
            padded = np.full(shape, 255, np.uint8)
            padded[pad : pad + height, pad : pad + width] = small[y : y + height, x : x + width]
            likelihood = _run(self._finder, padded)[0, pad : pad + height, pad : pad + width]
            mask[y : y + height, x : x + width] = likelihood > TEXT_LIKELIHOOD
        return mask

    def _read_strip(self, strip: Strip, narrowing: float) -> list[Word]:
        pixels = strip.pixels
        glyphs = self._read_glyphs(pixels, 0, pixels.shape[1], narrowing)
        words = spacing.parted(glyphs, pixels)
        doubted = [at for at, word in enumerate(words) if _confidence(word) < SECOND_LOOK_BELOW]
        if len(doubted) <= MAX_SECOND_LOOKS:
            for at in doubted:
                words[at] = self._second_look(pixels, words, at)
        for x0, top, x1, bottom in strips.raised_marks(strip):
            mark = np.pad(pixels[top:bottom, x0:x1], (bottom - top) // 3 + 1, constant_values=255)
            read = self._read_glyphs(mark, 0, mark.shape[1], 1.0)
            text = "".join(glyph.text for glyph in read)
            if text and set(text) <= MARKERS and _confidence(read) >= MIN_MARKER_CONFIDENCE:
                marker = Glyph(text, (x0 + x1) / 2, _confidence(read))
                words = spacing.with_marker(words, marker, (x1 - x0) / 2, pixels)
        return [_placed(word, strip) for word in words]

    def _second_look(self, pixels: Pixels, words: list[list[Glyph]], at: int) -> list[Glyph]:
        """The word read again at full width, between its neighbours. Doubled letters need room."""
        around = words[max(0, at - 1) : at + 2]
        x0 = spacing.gap_before(words, max(0, at - 1), pixels)
        x1 = spacing.gap_before(words, at + 2, pixels)
        again = spacing.parted(self._read_glyphs(pixels, x0, x1, SECOND_LOOK_WIDTH), pixels)
        if len(again) != len(around):
            return words[at]
        return max(words[at], again[min(at, 1)], key=_confidence)

    def _read_glyphs(self, pixels: Pixels, x0: int, x1: int, narrowing: float) -> list[Glyph]:
        columns = max(8, round((x1 - x0) * narrowing * READER_HEIGHT / pixels.shape[0]))
        padded = np.full(
            (READER_HEIGHT, max(MIN_READER_WIDTH, -(-columns // 8) * 8)), 255, np.uint8
        )
        padded[:, :columns] = cv2.resize(
            pixels[:, x0:x1], (columns, READER_HEIGHT), interpolation=cv2.INTER_AREA
        )
        odds = _run(self._reader, padded)
        for variant, usual in self._variants:
            odds[:, usual] += odds[:, variant]
            odds[:, variant] = 0
        best, sureness = odds.argmax(axis=1), odds.max(axis=1)
        # Hesitating between nothing and a space is no doubt about the letters.
        unsure_blanks = np.flatnonzero((best == 0) & (sureness + odds[:, -1] < 0.99))
        step = padded.shape[1] / len(best) * (x1 - x0) / columns
        # The reader names a character or nothing at each step; a repeat is the same character.
        glyphs = []
        for index, run in groupby(range(len(best)), best.__getitem__):
            steps = list(run)
            if index:
                near = unsure_blanks[abs(unsure_blanks - np.mean(steps)) <= len(steps) / 2 + 0.5]
                confidence = min([sureness[steps].max(), *(sureness[near] + odds[near, -1])])
                x = x0 + (float(np.mean(steps)) + 0.5) * step
                glyphs.append(Glyph(self._alphabet[index], x, float(confidence)))
        return glyphs


def _with_plain_dots(lines: list[list[Word]]) -> list[list[Word]]:
    """A blurred dot looks like any accent. One that the page nowhere shows for sure is a dot."""
    sure = {c for line in lines for w in line if w.confidence >= SURE_OF_ACCENT for c in w.text}
    if sure.isdisjoint("ğşĞŞ"):  # the reader can be sure of a lost dot, but only Turkic lacks one
        sure.discard("ı")
    plain = {ord(letter): "i" for letter in "ıíìîïī" if letter not in sure}
    return [[word._replace(text=word.text.translate(plain)) for word in line] for line in lines]


def _confidence(word: list[Glyph]) -> float:
    return min(1.0, *(glyph.confidence for glyph in word))


def _placed(word: list[Glyph], strip: Strip) -> Word:
    height = strip.pixels.shape[0]
    x0, x1 = word[0].x - height / 6, word[-1].x + height / 6
    top = strip.top_at((x0 + x1) / 2)
    text = "".join(glyph.text for glyph in word)
    return Word(text, strip.x0 + x0, top, strip.x0 + x1, top + height, _confidence(word))


def _run(session: Any, grey: Pixels) -> Pixels:
    channel = grey.astype(np.float32) / 127.5 - 1
    batch = np.stack([channel] * 3)[np.newaxis]
    return np.asarray(session.run(None, {session.get_inputs()[0].name: batch})[0][0])


def _session(task: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    available = onnxruntime.get_available_providers()
    providers = [name for name in _ACCELERATORS if name in available]
    return onnxruntime.InferenceSession(
        rapidocr_model(task), options, [*providers, "CPUExecutionProvider"]
    )
