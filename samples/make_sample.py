"""Typesets the sample book: python samples/make_sample.py"""

from pathlib import Path

import typst

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "data" / "books" / "the-ferry-ledger.pdf"


def typeset() -> bytes:
    # Typst's own fonts and no date, so that every machine makes the same bytes.
    return typst.compile(str(HERE / "the-ferry-ledger.typ"), ignore_system_fonts=True)


if __name__ == "__main__":
    SAMPLE.write_bytes(typeset())
