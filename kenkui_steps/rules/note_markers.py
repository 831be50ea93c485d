"""The marks in the text that point to notes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kenkui_steps.document import Block, Mark
from kenkui_steps.evidence import Style
from kenkui_steps.rules.note_labels import SYMBOLS, label_name

_RAISED = re.compile(
    rf"[\[(]?(?:\d{{1,3}}[a-z]?|[{SYMBOLS}]{{1,3}})(?:\s*[,;–-]\s*(?:\d{{1,3}}|[{SYMBOLS}]))*,?[\])]?"
)
_UNRAISED = re.compile(
    rf"(?<=[^\s\d{SYMBOLS}])[{SYMBOLS}]{{1,3}}(?![\w{SYMBOLS}])|(?<=[\w.,;:”’] )[*∗†‡](?= |$)"
    r"|(?<=[\d])[*∗†‡](?=\W|$)|(?:^|(?<=\S) ?)\[(?:\d{1,3}|[A-Z*])\]"
    r"|(?<=[^\W\d]|[.,;:”’]) ?\(\d{1,2}\)"
)
_SIGN = re.compile(rf"[0-9\[{SYMBOLS}]")
# OCR loses the raising, and leaves the figure after the word or its stop.
_FLATTENED = re.compile(r"(?:(?<=[^\W\d]{2})|(?<=[^\W\d][.,;:!?”’\"']) ?)\d{1,2}(?=[\s.,;:]|$)")
# A font without raised figures leaves the marker on the line, between two sentences.
_AFTER_STOP = re.compile(r"(?:(?<=[a-z]{4}\.)|(?<=\)\.)|(?<=\.[)”])) ?\d{1,2}(?=$| [A-Z])")
# What an exponent follows: a figure, a variable, a unit or a bracketed term.
_BASE = re.compile(
    r"(?:\d|(?<![^\W\d_])(?<![’'])(?:[^\W\d_]|[kcmdµn]m|ft|yd|mi|sin|cos|tan|mc)"
    r"|[+−=-] ?\w{1,2}\))$"
)


class Marker(NamedTuple):
    block: Block
    start: int
    end: int
    name: str
    plain: bool  # it could hardly be anything else, so it goes even if its note is not found


def raised_markers(block: Block) -> Iterator[Marker]:
    for start, end, mark, _ in block.spans:
        if mark != Mark.RAISED:
            continue
        text, before = block.text[start:end], block.text[max(0, start - 8) : start]
        if _RAISED.fullmatch(text):
            isotope = not before.strip() or (before[-1] in " (" and block.text[end:][:1].isalpha())
            dated = bool(re.search(r"\b\d{4}$", before))
            exponent = (_BASE.search(before) and not dated) or _follows_math(block, start)
            fraction = block.text[end:][:1] in ("/", "⁄")
            plain = not (exponent or isotope or fraction)
            yield Marker(block, start, end, label_name(text), plain)
        elif len(text) == 1 and text.isalpha():
            yield Marker(block, start, end, text, False)


def unraised_markers(block: Block, names: Collection[str], scanned: bool) -> Iterator[Marker]:
    """Marks on the line that are markers only because a note has their name."""
    if not _SIGN.search(block.text):
        return
    for pattern in (_UNRAISED, _FLATTENED if scanned else _AFTER_STOP):
        for match in pattern.finditer(block.text):
            if (name := label_name(match[0])) in names:
                yield Marker(block, *match.span(), name, False)


def _follows_math(block: Block, start: int) -> bool:
    return any(
        run.end == start and run.style & Style.MATH and block.text[start - 1] not in ".,"
        for run in block.line.runs
    )
