"""Plain text and JSON, and dividing a book into files."""

import json

import pytest

from kenkui_pipeline.export.folders import LISTING
from tests.support.narrations import book_of, chapter, paragraph, salt_road, written


def files(folder):
    return {path.name: path.read_text("utf-8") for path in sorted(folder.glob("[!.]*"))}


def test_text_is_the_script_with_a_wider_gap_between_chapters(tmp_path):
    text = written(salt_road(), "txt", tmp_path).read_text("utf-8")
    assert text.startswith("For the carriers.\n\n\nPart One\n\n\nI The Pans\n\n“It is never dry,”")
    assert text.endswith("Rake it high,\nRake it low.\n\n\nII Fish & Ships\n\nNobody paid.\n")
    assert "Contents" not in text


def test_json_has_every_chapter_and_says_which_are_heard(tmp_path):
    content = json.loads(written(salt_road(), "json", tmp_path).read_bytes())
    assert [c["narrate"] for c in content["chapters"]] == [True, False, True, True, True]
    first = content["chapters"][3]["paragraphs"][0]
    assert [first["text"][span["start"] : span["end"]] for span in first["spans"]] == ["never"]


def test_a_file_for_each_chapter_sorts_in_reading_order(tmp_path):
    parts = files(written(salt_road(), "txt", tmp_path, split="chapters"))
    names = ["01-opening-pages", "02-part-one", "03-i-the-pans", "04-ii-fish-ships"]
    assert list(parts) == [f"{name}.txt" for name in names]
    whole = written(salt_road(), "txt", tmp_path / "whole").read_text("utf-8")
    assert "\n\n".join(parts.values()) == whole


def test_a_file_for_each_page_keeps_a_broken_word_whole(tmp_path):
    parts = files(written(salt_road(), "txt", tmp_path, split="pages"))
    assert parts["page-03.txt"].endswith("The carts stood unloaded\n")
    assert parts["page-04.txt"].startswith("all night.\n\nMorning came")
    whole = written(salt_road(), "txt", tmp_path / "whole").read_text("utf-8")
    assert " ".join(parts.values()).split() == whole.split()


@pytest.mark.parametrize("own", [{}, {"notes.txt": "mine"}])
def test_a_new_export_removes_its_old_files_and_never_the_users(tmp_path, own):
    folder = written(salt_road(), "txt", tmp_path, split="chapters")
    for name, text in own.items():
        (folder / name).write_text(text)
    with (folder / LISTING).open("a") as listing:
        listing.write("../outside.txt\n")
    (tmp_path / "outside.txt").write_text("safe")
    written(book_of(chapter("Only", paragraph("Salt."))), "txt", tmp_path, split="chapters")
    assert files(folder) == {"01-only.txt": "Only\n\nSalt.\n", **own}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.txt", "outside.txt"]


def test_a_file_in_the_way_of_a_folder_is_named(tmp_path):
    written(salt_road(), "txt", tmp_path)
    with pytest.raises(NotADirectoryError, match="A file is in the way"):
        written(salt_road(), "txt", tmp_path, split="pages")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("-f", "docx"), "no format 'docx'"),
        (("-f", "epub", "--split", "pages"), "--split needs"),
        (("--front-matter",), "--front-matter needs -f with md"),
        (("-o", __file__), "is not a folder"),
    ],
)
def test_wrong_flags_are_refused_before_the_book_is_read(cli, sample, home, flags, cause):
    ran = cli("prepare", sample, *flags)
    assert (ran.status, cause in ran.err) == (2, True)
    assert not list(home.glob("store/books/*"))
