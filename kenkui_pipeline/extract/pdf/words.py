"""A page's words from PDFium, each with its edges and face, in the order drawn.

The page's text is fetched once. Each word costs two calls for its edges; a face is read only where
the text object, and then the font or the glyphs' height, changes.
"""

from __future__ import annotations

import ctypes
import math
import re
from ctypes import byref, c_double, c_void_p
from itertools import pairwise
from statistics import median_low
from typing import Any

import pypdfium2.raw as raw

from kenkui_pipeline.extract.pdf import calls
from kenkui_pipeline.extract.pdf.characters import LINE_END_HYPHEN, RIGHT_TO_LEFT, is_right_to_left
from kenkui_pipeline.extract.pdf.faces import Advances, Face, describe_font
from kenkui_pipeline.extract.pdf.frame import Frame
from kenkui_steps.evidence import Style

# Text, left edge, right edge, face, index of its first character, and whether a space precedes it.
# A word in several faces is several pieces. A plain tuple, because there are millions.
Piece = tuple[str, float, float, Face, int, bool]

RAISED_INK = 0.2  # ems above the baseline at which a digit's ink is a superscript's
SLANT = 0.15  # shear at which an upright font is drawn as an italic
ANGLE_TOLERANCE = 4  # degrees; the text layer of a skewed scan is still upright
HIDDEN_SPACE = 0.13  # ems by which a word is wider than its letters, if it is two words
MIN_HIDDEN_SPACES = 2
KERNED_SPACE = 0.06  # between a stop and a capital that overhangs it
TRACKING_REACH = 10  # characters
_ROW = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_SPACES = r" \t\xa0\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_WORD = re.compile(f"[^{_SPACES}]+")
_ONE_WAY_WORD = re.compile(f"[{RIGHT_TO_LEFT}]+|[^{_SPACES}{RIGHT_TO_LEFT}]+")
_LETTER_PAIR = re.compile(r"\w(?=\w)")
_RUN_TOGETHER = re.compile(r"[.,;:!?](?<=[a-z].)[”’]?[A-Z]")
_DIGITS = re.compile(r"[0-9]+")
_SUPERSCRIPTS = re.compile(r"[⁰¹²³⁴-⁹]+")
_CJK = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_INVISIBLE_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class WordReader:
    def __init__(self, textpage: Any, crop: Frame) -> None:
        self.page = calls.handle(textpage)
        self.crop = crop
        self.text = _page_text(textpage)
        self.unmapped = 0  # characters in fonts that do not say what they draw
        self._rect = calls.Floats4()
        self._matrix = calls.Floats6()
        self._doubles = [c_double() for _ in range(4)]
        self._pointers = [byref(value) for value in self._doubles]
        self._fonts: dict[int, tuple[str, int]] = {}
        self._faces: dict[int, Face] = {}  # by text object
        self._alike: dict[tuple[int, float, float], Face] = {}
        self._advances: dict[str, Advances] = {}  # by font name
        self._vertical = self._is_vertical()

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        text, page, rect, left = self.text, self.page, self._rect, self.crop.left
        loose_box, object_at = calls.loose_box, calls.object_at
        two_way = is_right_to_left(text)
        find_words = (_ONE_WAY_WORD if two_way else _WORD).finditer
        for row in _ROW.finditer(text):
            words = [word.span() for word in find_words(text, *row.span())]
            if not words:
                continue
            start, end = words[0][0], words[-1][1]
            if calls.is_unmapped(page, start) == 1:
                self.unmapped += sum(calls.is_unmapped(page, i) == 1 for i in range(start, end))
            last_object = object_at(page, end - 1)
            special = _DIGITS.search(text, start, end) or _SUPERSCRIPTS.search(text, start, end)
            # After a line break the gap decides: PDFium also breaks lines at superscripts.
            spaced = text[start - 1 : start] == " "
            settled = False
            for start, end in words:
                if not settled:
                    first_object = object_at(page, start)
                    face = self._face(first_object, start)
                    settled = first_object == last_object
                    if not settled and face != self._face(object_at(page, end - 1), end - 1):
                        pieces += self._mixed(start, end, spaced)
                        spaced = True
                        continue
                if special or face.angle or two_way:
                    pieces += self._parts(start, end, face, spaced)
                else:
                    loose_box(page, start, rect)
                    x0 = rect[0] - left
                    loose_box(page, end - 1, rect)
                    pieces.append((text[start:end], x0, rect[2] - left, face, start, spaced))
                spaced = True
        return pieces if two_way else self._parted(pieces)

    def is_real_space(self, index: int) -> bool:
        """Whether the PDF itself has a space here, rather than PDFium's guess from a gap."""
        return self.text[index] == " " and calls.is_generated(self.page, index) == 0

    def tracking(self, index: int) -> float:
        """The usual gap between the letters near this place, in points."""
        start = max(0, index - TRACKING_REACH)
        line_start = max(start, self.text.rfind("\n", start, index))
        gaps = sorted(
            self.corners(pair.end())[0] - self.corners(pair.start())[2]
            for pair in _LETTER_PAIR.finditer(self.text, line_start, index + TRACKING_REACH // 2)
        )
        return gaps[len(gaps) // 2] if gaps else 0.0

    def edges(self, start: int, end: int, angle: int = 0) -> tuple[float, float]:
        """Where these characters begin and end, along their own direction."""
        frame, rect = self.crop._replace(rotation=quarter(angle)), self._rect
        calls.loose_box(self.page, start, rect)
        first = frame.box(rect[0], rect[3], rect[2], rect[1])
        calls.loose_box(self.page, end - 1, rect)
        last = frame.box(rect[0], rect[3], rect[2], rect[1])
        return min(first.x0, last.x0), max(first.x1, last.x1)

    def corners(self, index: int) -> tuple[float, float, float, float]:
        """One character's box in PDF space: left, bottom, right, top."""
        calls.loose_box(self.page, index, self._rect)
        left, top, right, bottom = self._rect
        return left, bottom, right, top

    def text_object(self, index: int) -> c_void_p:
        return c_void_p(calls.object_at(self.page, index))

    def _parted(self, pieces: list[Piece]) -> list[Piece]:
        """PDFium misses a word space that is made with character spacing, as Ghostscript's are."""
        parted = self._parted_past(pieces, HIDDEN_SPACE)
        # Kerning can make up for the space. On a page that has such spaces, look closer.
        found = len(parted) - len(pieces) >= MIN_HIDDEN_SPACES
        return self._parted_past(parted, 0.0) if found else parted

    def _parted_past(self, pieces: list[Piece], excess: float) -> list[Piece]:
        parted: list[Piece] = []
        current = None
        stopped = _RUN_TOGETHER.search(self.text)
        for piece in pieces:
            text, x0, x1, face, _, _ = piece
            if face is not current:
                current, advance = face, self._advances[face.font].__getitem__
            wide = (x1 - x0) / face.size - sum(map(advance, text)) > excess and len(text) > 1
            if wide or (stopped and _RUN_TOGETHER.search(text)):
                parted += self._at_gaps(piece)
            else:
                parted.append(piece)
        return parted

    def _at_gaps(self, piece: Piece) -> list[Piece]:
        text, _, _, face, start, spaced = piece
        if face.angle or face.style & Style.INVISIBLE or _CJK.search(text):
            return [piece]
        boxes = [self.corners(at) for at in range(start, start + len(text))]
        gaps = [(after[0] - before[2]) / face.size for before, after in pairwise(boxes)]
        tracking = max(0.0, median_low(gaps)) if len(gaps) > 1 or text.isupper() else 0.0
        objects = [calls.object_at(self.page, at) for at in range(start, start + len(text))]
        # Between objects PDFium has judged already, and replacement text has loose edges.
        least = [HIDDEN_SPACE * (1 if a == b else 1.5) for a, b in pairwise(objects)]
        for sentences in _RUN_TOGETHER.finditer(text):
            least[sentences.end() - 2] = KERNED_SPACE
        cuts = [
            at
            for at, gap in enumerate(gaps, 1)
            if gap > tracking + least[at - 1]
            and (text[at - 1].isalnum() or text[at].isalnum() or text[at - 1] in ",.;:!?")
        ]
        return [
            (text[a:b], *self.edges(start + a, start + b), face, start + a, spaced or a > 0)
            for a, b in pairwise([0, *cuts, len(text)])
        ]

    def _mixed(self, start: int, end: int, spaced: bool) -> list[Piece]:
        """A word whose face changes within it."""
        faces = [self._face(calls.object_at(self.page, at), at) for at in range(start, end)]
        pieces: list[Piece] = []
        first = 0
        for at in range(1, len(faces) + 1):
            if at == len(faces) or faces[at] != faces[first]:
                pieces += self._parts(start + first, start + at, faces[first], spaced and not first)
                first = at
        return pieces

    def _parts(self, start: int, end: int, face: Face, spaced: bool) -> list[Piece]:
        """A word in one face, cut around figures whose glyphs are superscripts by design."""
        raised = _SUPERSCRIPTS.search(self.text, start, end)
        if not raised and not face.angle and not face.style & Style.INVISIBLE:
            numbers = _DIGITS.finditer(self.text, start, end)
            raised = next((n for n in numbers if self._floats(n.start(), face)), None)
        if not raised:
            return [
                (self.text[start:end], *self.edges(start, end, face.angle), face, start, spaced)
            ]
        high = face._replace(style=face.style | Style.RAISED)
        cuts = ((start, raised.start(), face), (*raised.span(), high), (raised.end(), end, face))
        return [
            (self.text[a:b], *self.edges(a, b, face.angle), part, a, spaced and a == start)
            for a, b, part in cuts
            if a < b
        ]

    def _floats(self, index: int, face: Face) -> bool:
        calls.tight_box(self.page, index, *self._pointers)
        ink_bottom = self.crop.top - self._doubles[2].value
        return RAISED_INK * face.size < face.baseline - ink_bottom < face.size

    def _face(self, text_object: int, index: int) -> Face:
        if (face := self._faces.get(text_object)) and not self._vertical:
            return face
        font = calls.font_of(c_void_p(text_object))
        calls.loose_box(self.page, index, self._rect)
        key = (font, self._rect[1], self._rect[3])
        face = self._alike.get(key)
        if face is None or face.angle:
            face = self._alike[key] = self._read_face(text_object, font, index)
        self._faces[text_object] = face
        return face

    def _read_face(self, text_object: int, font: int, index: int) -> Face:
        if font not in self._fonts:
            name = ctypes.create_string_buffer(256)
            handle = c_void_p(font)
            calls.font_name(handle, name, ctypes.c_size_t(len(name)))
            self._fonts[font] = describe_font(
                name.value.decode("latin-1"), calls.font_flags(handle), calls.font_weight(handle)
            )
        font_name, style = self._fonts[font]
        self._advances.setdefault(font_name, Advances(font))
        calls.char_matrix(self.page, index, self._matrix)
        a, b, c, d, _, _ = self._matrix
        nominal = calls.font_size(self.page, index)
        width = math.hypot(a, b) or 1.0
        height = abs(a * d - b * c) / width
        angle = round(math.degrees(math.atan2(b, a)) + 180 * (nominal < 0)) % 360
        if abs((angle + 45) % 90 - 45) <= ANGLE_TOLERANCE:
            angle = quarter(angle)
        if abs(a * c + b * d) > SLANT * width * height:
            style |= Style.ITALIC
        mode = calls.render_mode(c_void_p(text_object))
        if mode in _INVISIBLE_MODES:
            style = Style.INVISIBLE | (style & Style.ITALIC)
        elif mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE:
            style |= Style.BOLD
        size = abs(nominal) * height
        if not font_name:  # Type 3 glyphs have a scale of their own, which the matrix leaves out
            size = self._inked_size(index, size)
        calls.origin(self.page, index, *self._pointers[:2])
        x, y = self._doubles[0].value, self._doubles[1].value
        if self._vertical:
            angle, x = 270, self.corners(index)[0]
        baseline = self.crop._replace(rotation=quarter(angle)).point(x, y)[1]
        return Face(font_name, round(size, 2) or 1.0, style, angle, round(baseline, 2))

    def _inked_size(self, index: int, stated: float) -> float:
        _, bottom, _, top = self.corners(index)
        return stated if top - bottom < 3 * stated else top - bottom

    def _is_vertical(self) -> bool:
        """Whether this is Chinese or Japanese written downwards."""
        down = across = 0
        for match in list(_CJK.finditer(self.text, 0, max(0, len(self.text) - 1)))[:200]:
            (x0, y0, x1, _), (x2, y2, _, _) = map(self.corners, match.span())
            down += abs(x2 - x0) < (x1 - x0) / 2 < y0 - y2
            across += abs(y2 - y0) < (x1 - x0) / 2 < x2 - x0
        return down > across


def quarter(angle: int) -> int:
    """The nearest right angle."""
    return (angle + 45) // 90 % 4 * 90


def _page_text(textpage: Any) -> str:
    """The page's text, with one character for each of PDFium's indexes."""
    count = raw.FPDFText_CountChars(textpage)
    if count <= 0:
        return ""
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    written = raw.FPDFText_GetText(textpage, 0, count, buffer)
    text = bytes(buffer)[: 2 * max(0, written - 1)].decode("utf-16-le", "replace")
    if len(text) == count == written - 1:
        return text
    page = calls.handle(textpage)
    codes = [calls.unicode_at(page, index) for index in range(count)]
    characters = [chr(code) if code < 0x110000 else "\ufffd" for code in codes]
    for index, code in enumerate(codes):
        if code == 2 and raw.FPDFText_IsHyphen(textpage, index) == 1:
            characters[index] = LINE_END_HYPHEN
        elif 0xD800 <= code < 0xE000:
            characters[index] = "\ufffd"
            if index and code >= 0xDC00 and 0xD800 <= codes[index - 1] < 0xDC00:
                pair = 0x10000 + ((codes[index - 1] - 0xD800) << 10) + code - 0xDC00
                characters[index - 1 : index + 1] = chr(pair), "\u200b"
    return "".join(characters)
