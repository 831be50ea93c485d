import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.sessions import KENKUI_PDF, Session
from tests.support.shelves import json_lines, leftovers, little_book, rows

collect_ignore_glob = ["*"] if sys.platform == "win32" else []  # they need sessions and signals


class Finished(NamedTuple):
    status: int
    books: dict  # each book's line of JSON, by its stem
    err: str


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    """Of the commands that a test starts, where `leftovers` looks too."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))


@pytest.fixture
def prepare(tmp_path):
    """Runs the real command, which must leave no process, temporary file or traceback."""

    def run(*arguments, **options):
        command = (*KENKUI_PDF, "prepare", "--json", "-o", tmp_path / "out", *arguments)
        with Session(*command, **options) as session:
            status = session.finish()
            assert "Traceback" not in session.err, session.err
            assert leftovers(tmp_path) == []
            books = {Path(line["file"]).stem: line for line in json_lines(session.out)}
            return Finished(status, books, session.err)

    return run


@pytest.fixture
def among_good_books(prepare, home, tmp_path):
    """Prepares bad books between two good ones, which must come to no harm."""

    def run(bad, *flags, **options):
        first, last = (little_book(tmp_path / f"{name}.pdf") for name in ("first", "last"))
        done = prepare(first, *bad, last, *flags, **options)
        assert list(done.books) == ["first", *(path.stem for path in bad), "last"]
        for name in ("first", "last"):
            assert done.books[name]["status"] == "ready"
            assert (tmp_path / "out" / f"{name}.txt").read_text().endswith("so the day ended.\n")
        for name, line in done.books.items():
            assert (line["message"] or "") in done.err
            assert (tmp_path / "out" / f"{name}.txt").exists() == (line["status"] == "ready")
        assert done.status == any(line["status"] != "ready" for line in done.books.values())
        assert rows(home, "FROM pages SEMI JOIN dead_letters USING (book)") == []
        return done.books

    return run
