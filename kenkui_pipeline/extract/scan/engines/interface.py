"""What an OCR engine is given, and what it gives back."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from kenkui_pipeline.extract.scan.sheet import Sheet


class Word(NamedTuple):
    """In pixels of the sheet. The box may be rough: the ink corrects it."""

    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    confidence: float  # from 0 to 1


class Engine(Protocol):
    def read(self, sheet: Sheet, *, thorough: bool) -> list[list[Word]]:
        """The words of each line or part of a line, left to right. `thorough` may take longer."""
