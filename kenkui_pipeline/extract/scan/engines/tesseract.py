"""The Tesseract program: the quickest engine, and the one with the most languages."""

from __future__ import annotations

import csv
import io
import os
import subprocess
from itertools import groupby
from pathlib import Path

import cv2

from kenkui_pipeline.errors import MissingDependencyError
from kenkui_pipeline.extract.scan.engines.interface import Word
from kenkui_pipeline.extract.scan.sheet import Sheet

# Its own search for columns drops lone numerals and short lines; one block of text keeps them.
ONE_BLOCK, FIND_COLUMNS = "6", "3"
LETTERS_IN_AN_INCH = 15  # it wants a resolution, and stated page sizes are often wrong
_PAIRS = (
    "ar:ara bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng eo:epo es:spa et:est "
    "eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita "
    "ja:jpn ko:kor la:lat lt:lit lv:lav nb:nor nl:nld no:nor pl:pol pt:por ro:ron ru:rus sk:slk "
    "sl:slv sr:srp sv:swe ta:tam th:tha tr:tur uk:ukr ur:urd vi:vie zh:chi_sim"
)
LANGUAGES = dict(pair.split(":") for pair in _PAIRS.split())


def load(language: str, home: Path) -> TesseractEngine:
    name = LANGUAGES.get(language, language) or "eng"
    if name not in _run("--list-langs").split():
        raise MissingDependencyError(
            f"Tesseract has no data for the language {name!r}. Install it (Debian: apt install "
            f"tesseract-ocr-{name.replace('_', '-')}; macOS: brew install tesseract-lang)."
        )
    return TesseractEngine(name)


class TesseractEngine:
    def __init__(self, language: str) -> None:
        self._language = language

    def read(self, sheet: Sheet, *, thorough: bool) -> list[list[Word]]:
        table = _run(
            *("stdin", "stdout", "-l", self._language),
            *("--dpi", str(max(70, round(sheet.letter * LETTERS_IN_AN_INCH)))),
            *("--psm", ONE_BLOCK if thorough else FIND_COLUMNS),
            *("-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"),
            image=cv2.imencode(".pgm", sheet.image)[1].tobytes(),
        )
        return lines_of(table)


def lines_of(table: str) -> list[list[Word]]:
    rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = (row for row in rows if (row["text"] or "").strip())
    lines = []
    for _, group in groupby(words, lambda row: (row["block_num"], row["par_num"], row["line_num"])):
        line = list(group)
        # A word's own box is tight; the line's leaves room for its marks and accents.
        top = min(int(row["top"]) for row in line)
        bottom = max(int(row["top"]) + int(row["height"]) for row in line)
        margin = (bottom - top) / 8
        lines.append(
            [
                Word(
                    row["text"].strip(),
                    int(row["left"]),
                    top - margin,
                    int(row["left"]) + int(row["width"]),
                    bottom + margin,
                    max(0.0, float(row["conf"]) / 100),
                )
                for row in line
            ]
        )
    return lines


def _run(*arguments: str, image: bytes = b"") -> str:
    done = subprocess.run(
        ["tesseract", *arguments],
        input=image,
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
    )
    if done.returncode:
        raise RuntimeError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode()
