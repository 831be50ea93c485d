"""CPU time, wall time and peak memory of `prepare`, beside other converters, in one run.

    python benchmarks/speed.py FOLDER [--rivals PYTHON] [--runs N]

PYTHON is an interpreter that has kenkui and pymupdf4llm; without it they are left out.
Runs on Linux and macOS, and needs pdftotext.
"""

import argparse
import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import psutil
import pypdfium2
from tabulate import tabulate

EACH_BOOK = "import sys\nfor path in sys.argv[1:]:\n"
PDFIUM = (
    "import pypdfium2\n"
    + EACH_BOOK
    + "    for page in pypdfium2.PdfDocument(path): page.get_textpage().get_text_range()"
)
PYMUPDF = "import pymupdf4llm\n" + EACH_BOOK + "    pymupdf4llm.to_markdown(path, use_ocr=False)"
# kenkui refuses some books, and has done most of its work on them by then.
KENKUI = (
    "import contextlib, kenkui\n"
    + EACH_BOOK
    + "    with contextlib.suppress(kenkui.KenkuiError):\n"
    + "        kenkui.book(path).pdf_processing(mode='native').prepare()"
)


class Cost(NamedTuple):
    cpu: float
    wall: float
    memory: int  # of all its processes together


def measure(command: list, home: Path) -> Cost:
    before, started, peak = _children_cpu(), time.perf_counter(), 0
    process = psutil.Popen(
        [str(part) for part in command],
        env={**os.environ, "KENKUI_PDF_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while True:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(0.01 if time.perf_counter() - started < 1 else 0.1):
                sys.exit(f"This failed: {' '.join(map(str, command[:3]))}")
            return Cost(_children_cpu() - before, time.perf_counter() - started, peak)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prepare(*arguments) -> list:
    command = [sys.executable, "-m", "kenkui_pipeline", "prepare", *arguments]
    return [*command, "--mode", "native", "-f", "txt,json"]


def in_turns(commands: dict[str, list], runs: int) -> dict[str, Cost]:
    """Each one's median of several cold runs. They take turns, as a shared core's speed drifts."""
    costs = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as home:
                costs[name].append(measure(command, Path(home)))
    return {name: median_low(each) for name, each in costs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rivals", metavar="PYTHON")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    books = sorted(arguments.folder.glob("*.pdf"))
    pages = sum(len(pypdfium2.PdfDocument(book)) for book in books)
    commands = {
        "pdftotext": ["sh", "-c", 'for book; do pdftotext "$book" -; done', "sh", *books],
        "PDFium's plain text": [sys.executable, "-c", PDFIUM, *books],
        "kenkui-pdf, one job": prepare(*books, "--jobs", 1),
        "kenkui-pdf": prepare(*books),
    }
    costs = in_turns(commands, arguments.runs)
    if arguments.rivals:
        scripts = {"kenkui": KENKUI, "pymupdf4llm": PYMUPDF}
        costs |= in_turns({n: [arguments.rivals, "-c", s, *books] for n, s in scripts.items()}, 1)
    base = costs["pdftotext"]
    rows = [
        (
            name,
            1000 * cost.cpu / pages,
            cost.wall,
            cost.memory / 1e6,
            *(own / other for own, other in zip(cost, base, strict=True)),
        )
        for name, cost in costs.items()
    ]
    heads = ("", "CPU ms a page", "wall s", "peak MB", "CPU ratio", "wall ratio", "memory ratio")
    print(f"{len(books)} books, {pages:,} pages\n")
    print(tabulate(rows, heads, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
