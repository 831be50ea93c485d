"""The models command, and the dry run."""

import pytest

from kenkui_pipeline.extract.models import MODELS
from tests.support.lighthouse import scan_of
from tests.support.scans import spliced
from tests.support.shelves import json_lines, little_book, poison, rows


def fetch(folder, language):
    folder.mkdir(exist_ok=True)
    (folder / f"{language}.bin").write_text("weights")


def state(cli, name):
    (row,) = (row for row in json_lines(cli("models", "--json").out) if row["name"] == name)
    return row["ready"], row["remedy"]


def test_it_lists_each_model_with_what_it_lacks(cli, install):
    install("layout", package=False)
    table = {line.split()[0]: line for line in cli("models").out.splitlines()}
    assert table.keys() >= MODELS.keys()
    assert table["rapidocr"].endswith("ready")
    assert 'pip install ".[layout]"' in table["layout"]


def test_a_download_makes_a_model_ready_and_adds_languages(cli, home, install):
    install("easyocr", weights=False, fetch=fetch)
    assert state(cli, "easyocr") == (False, "Run: kenkui-pdf models download easyocr")
    assert cli("models", "download", "easyocr").status == 0
    assert cli("models", "download", "easyocr", "--language", "pt-BR").status == 0
    assert state(cli, "easyocr") == (True, None)
    assert sorted(path.name for path in home.glob("models/*/*")) == ["en.bin", "pt.bin"]


def test_a_broken_download_leaves_nothing(cli, home, install):
    def break_off(folder, language):
        fetch(folder, language)
        raise ConnectionError("The line dropped.")

    install("layout", weights=False, fetch=break_off)
    ran = cli("models", "download", "layout")
    assert ran.status == 3 and "Cannot download layout: The line dropped." in ran.err
    assert list(home.glob("models/*")) == []


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["rapidocr"], 0, "rapidocr is ready"),
        (["layout"], 3, 'pip install ".[layout]"'),
        (["layout", "oracle"], 2, "There is no model 'oracle'"),
        (["easyocr", "--language", "7"], 2, "not a language code"),
    ],
)
def test_there_may_be_nothing_to_download(cli, install, arguments, status, said):
    install("layout", package=False, weights=False)
    ran = cli("models", "download", *arguments)
    assert ran.status == status and said in ran.err


@pytest.fixture
def mixed(tmp_path):
    text, scan = little_book(tmp_path / "t.pdf", pages=2), scan_of(tmp_path / "s.pdf", 3)
    return spliced(tmp_path / "mixed.pdf", (text, [1, 2]), (scan, [1, 2, 3]))


def test_a_dry_run_lists_the_routes_and_reads_no_image(cli, home, mixed, script):
    ran = cli("prepare", mixed, "--dry-run", "--jobs", 1)
    head, *listed = (line.split(maxsplit=2) for line in ran.out.splitlines())
    assert (ran.status, head[1:]) == (0, ["5", "pages, about 9 s"])
    assert listed == [
        ["1-2", "native"],
        ["3-5", "ocr", "The page is an image and has no text layer."],
    ]
    assert (script.calls(), rows(home, "FROM books"), list(home.glob("exports/*"))) == ([], [], [])


def test_the_estimate_follows_the_jobs_and_what_is_stored(cli, mixed, script):
    def planned(*flags):
        (line,) = json_lines(cli("prepare", mixed, "--dry-run", "--json", *flags).out)
        return line["seconds"], [page["route"] for page in line["pages"]]

    assert planned("--jobs", 3)[0] == pytest.approx(planned("--jobs", 1)[0] / 3, abs=0.1)
    assert planned("--mode", "native")[1] == ["native"] * 2 + ["none"] * 3
    script.set("rapidocr", {"*": ["The tower was built of granite."], 5: "blank"})
    assert cli("prepare", mixed, "--jobs", 1).status == 0
    assert planned() == (0, ["native", "native", "ocr", "ocr", "none"])


def test_a_dry_run_foresees_a_dead_file_and_a_missing_model(cli, tmp_path, mixed, install):
    ran = cli("prepare", poison(tmp_path / "bad.pdf"), mixed, "--dry-run")
    assert ran.status == 1 and "dead, malformed" in ran.out and "3-5" in ran.out
    install("layout", weights=False)
    install("granite-docling", weights=False)
    ran = cli("prepare", mixed, "--dry-run", "--mode", "layout", "--vision", "granite-docling")
    assert ran.status == 3
    assert "models download layout" in ran.out and "models download granite-docling" in ran.out
