"""A page's images, drawings and rules, from its objects' bounds. Nothing is rasterised."""

from __future__ import annotations

from collections.abc import Iterator
from ctypes import byref, c_float, c_int, c_uint, c_ulong, c_void_p, cast
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kenkui_pipeline.extract.pdf import calls
from kenkui_pipeline.extract.pdf.frame import Frame
from kenkui_steps.evidence import Box

MAX_FORM_DEPTH = 16
RULE_THICKNESS = 2.5  # points
MIN_RULE_LENGTH = 8.0
TOUCHING = 6.0  # paths this close are one drawing
BACKGROUND_SHARE = 0.85  # a plain rectangle this large is the paper or its border
RECTANGLE_SEGMENTS = 5
MIN_CLIPPED = 8.0  # smaller shapes are too many to be worth asking about
MAX_CLIP_SEGMENTS = 20
MAX_BOXES = 400  # of each kind on one page


class Graphics(NamedTuple):
    images: tuple[Box, ...]
    drawings: tuple[Box, ...]
    rules: tuple[Box, ...]
    curves: int  # paths that are more than a line or a rectangle


def read_graphics(page: Any, frame: Frame) -> Graphics:
    width, height = frame.size
    images: list[Box] = []
    shapes: list[Box] = []
    rules: list[Box] = []
    curves = 0
    handle = calls.handle(page)
    objects = map(calls.page_object, repeat(handle), range(raw.FPDFPage_CountObjects(page)))
    for kind, each, bounds in _flattened(objects, pdfium.PdfMatrix(), 0):
        x0, top, x1, bottom = frame.box(*bounds)
        box = Box(max(x0, 0.0), max(top, 0.0), min(x1, width), min(bottom, height))
        if box.width < 0 or box.height < 0:
            continue
        box = Box(*(round(edge, 1) for edge in box))
        thin, long = sorted((box.width, box.height))
        if thin <= RULE_THICKNESS and long >= MIN_RULE_LENGTH:
            rules.append(box)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            images.append(box)
        elif calls.segment_count(each) > RECTANGLE_SEGMENTS:
            curves += 1
            shapes.append(box)
        elif thin * long < BACKGROUND_SHARE * width * height and not _is_white(each):
            shapes.append(box)
    return Graphics(
        _merged(images, 0.5), _merged(shapes, TOUCHING), tuple(rules[:MAX_BOXES]), curves
    )


def coverage(boxes: tuple[Box, ...], frame: Frame) -> float:
    width, height = frame.size
    return round(min(1.0, sum(b.width * b.height for b in boxes) / max(1.0, width * height)), 4)


def _flattened(
    objects: Iterator[int], matrix: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[int, c_void_p, tuple[float, float, float, float]]]:
    edges = [c_float() for _ in range(4)]
    pointers = [byref(edge) for edge in edges]
    addresses = list(objects)
    kinds = list(map(calls.object_type, addresses))
    drawn = map(raw.FPDF_PAGEOBJ_TEXT.__ne__, kinds)  # some pages have an object for each letter
    for address, kind in compress(zip(addresses, kinds, strict=True), drawn):
        each = c_void_p(address)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            if calls.object_bounds(each, *pointers):
                left, bottom, right, top = (edge.value for edge in edges)
                if bounds := _clipped(each, left, bottom, right, top):
                    yield kind, each, matrix.on_rect(*bounds)
        elif depth < MAX_FORM_DEPTH:
            own = calls.Floats6()
            calls.object_matrix(each, own)
            count = calls.form_object_count(each)
            inner = iter([calls.form_object(each, c_ulong(at)) for at in range(count)])
            yield from _flattened(inner, pdfium.PdfMatrix(*own).multiply(matrix), depth + 1)


def _clipped(
    shape: c_void_p, left: float, bottom: float, right: float, top: float
) -> tuple[float, float, float, float] | None:
    """The part that shows: pictures are cropped, and a border can be a sliver of a large box."""
    if min(right - left, top - bottom) < MIN_CLIPPED:
        return left, bottom, right, top
    clip = raw.FPDFPageObj_GetClipPath(cast(shape, raw.FPDF_PAGEOBJECT))
    x, y = c_float(), c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        points = []
        for at in range(count if count <= MAX_CLIP_SEGMENTS else 0):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, at), x, y)
            points.append((x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            left, right = max(left, min(xs)), min(right, max(xs))
            bottom, top = max(bottom, min(ys)), min(top, max(ys))
    return (left, bottom, right, top) if left <= right and bottom <= top else None


def _is_white(path: c_void_p) -> bool:
    """Word processors paint white rectangles behind ordinary paragraphs."""
    pointer = cast(path, raw.FPDF_PAGEOBJECT)
    fill, stroked = c_int(), c_int()
    colour = [c_uint() for _ in range(4)]
    raw.FPDFPath_GetDrawMode(pointer, fill, stroked)
    known = raw.FPDFPageObj_GetFillColor(pointer, *colour)
    red, green, blue, alpha = (channel.value for channel in colour)
    return bool(known) and not stroked.value and (min(red, green, blue) == 255 or not alpha)


def _merged(boxes: list[Box], reach: float) -> tuple[Box, ...]:
    merged: list[Box] = []
    for box in boxes:
        while near := [
            other
            for other in merged
            if other.x0 - reach <= box.x1
            and box.x0 - reach <= other.x1
            and other.top - reach <= box.bottom
            and box.top - reach <= other.bottom
        ]:
            merged = [other for other in merged if other not in near]
            box = Box.around([box, *near])
        merged.append(box)
        if len(merged) > MAX_BOXES:
            merged = [Box.around(merged)]
    return tuple(merged)
