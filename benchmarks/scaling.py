"""How one book's cost grows with its length, and what a cached book and `--help` cost.

python benchmarks/scaling.py BOOK.pdf
"""

import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import pypdfium2
from speed import measure, prepare
from tabulate import tabulate

LENGTHS = (400, 1000, 4000)


def lengthened(book: Path, pages: int, target: Path) -> Path:
    source, copy = pypdfium2.PdfDocument(book), pypdfium2.PdfDocument.new()
    copy.import_pages(source, list(islice(cycle(range(len(source))), pages)))
    copy.save(target)
    return target


def main() -> None:
    book = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        costs = {"the book": measure(prepare(book), home)}
        costs["the book, cached"] = min(measure(prepare(book), home) for _ in range(5))
        asking = [sys.executable, "-m", "kenkui_pipeline", "--help"]
        costs["--help"] = min(measure(asking, home) for _ in range(5))
        for pages in LENGTHS:
            longer = lengthened(book, pages, home / f"{pages}.pdf")
            costs[f"{pages:,} pages"] = measure(prepare(longer), home)
    rows = [(what, c.cpu, c.wall, c.wall / c.cpu, c.memory / 1e6) for what, c in costs.items()]
    heads = ("", "CPU s", "wall s", "wall to CPU", "peak MB")
    print(tabulate(rows, heads, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
