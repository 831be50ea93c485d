import json

import pytest

from kenkui_pipeline.extract.ocr import recovery
from tests.support.pdfs import drawn


def test_the_report_accounts_for_the_text_that_it_belongs_to(cli, sample, tmp_path):
    assert cli("prepare", sample, "-f", "json,report", "-o", tmp_path, "--jobs", 1).status == 0
    saved = tmp_path / f"{sample.stem}.report.json"
    report = json.loads(saved.read_bytes())
    narration = json.loads((tmp_path / f"{sample.stem}.json").read_bytes())
    assert report["output_digest"] == narration["output_digest"]
    assert [page["disposition"] for page in report["pages"]] == ["text"] * 10
    assert any(e["reason"] == "footnote" and "A goose" in e["before"] for e in report["edits"])
    assert report["gates"] and all(gate["passed"] for gate in report["gates"])
    assert {"native_text", "remove_notes"} <= report["versions"].keys() & report["timings"].keys()
    assert report["retries"] == []

    assert json.loads(cli("report", sample, "--json").out) == report
    shown = cli("report", saved, "--edits")
    assert (shown.status, shown.out) == (0, cli("report", sample, "--edits").out)
    rows = [" ".join(line.split()) for line in shown.out.splitlines()]
    assert "remove_furniture omit running head 5 4-5, 7-8, 10" in rows
    assert "3 broken word extraordinar- ily extraordinarily" in rows
    assert f"text digest {report['output_digest']}" in rows


def test_a_page_that_was_read_again_is_listed(cli, sample, monkeypatch):
    attempt = recovery.Attempt(4, 1, ("low confidence",), "rapidocr", True, "More words.", "a", "b")
    monkeypatch.setattr(recovery, "recover", lambda *_: ({}, [attempt]))
    asked = ("report", sample, "--recover", "rapidocr")
    (retry,) = json.loads(cli(*asked, "--json").out)["retries"]
    assert (retry["page"], retry["before"], retry["after"]) == (4, "a", "b")
    assert "4 rapidocr kept More words." in " ".join(cli(*asked).out.split())


def test_a_blocked_book_has_a_report_that_says_why(cli, tmp_path):
    ran = cli("report", drawn(tmp_path / "blank.pdf", ""))
    assert ran.status == 1
    assert "blocked something_to_narrate" in ran.out


@pytest.mark.parametrize("content", ["{", "[]", "null", '{"chapters": []}'])
def test_another_json_file_is_refused(cli, tmp_path, content):
    (tmp_path / "other.json").write_text(content)
    ran = cli("report", tmp_path / "other.json")
    assert (ran.status, "is not a report" in ran.err) == (2, True)
