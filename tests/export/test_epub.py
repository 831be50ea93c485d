import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from PIL import Image

from kenkui_pipeline.export.formats import ExportOptions
from kenkui_steps.errors import UsageError
from tests.support.narrations import (
    HOSTILE,
    book_of,
    chapter,
    hostile_book,
    paragraph,
    salt_road,
    styled_paragraphs,
    written,
)


def member(epub, name):
    with zipfile.ZipFile(epub) as archive:
        return archive.read(f"EPUB/{name}")


def texts(epub, name, tag):
    found = ElementTree.fromstring(member(epub, name)).iterfind(f".//{{*}}{tag}")
    return ["".join(element.itertext()) for element in found]


@pytest.fixture
def cover(tmp_path):
    Image.new("RGB", (60, 90), "teal").save(tmp_path / "cover.png")
    return tmp_path / "cover.png"


def test_each_heard_chapter_has_a_file_and_a_flat_entry(tmp_path):
    epub = written(salt_road(), "epub", tmp_path)
    labels = ["Opening pages", "Part One", "I The Pans", "II Fish & Ships"]
    assert texts(epub, "nav.xhtml", "a") == labels
    assert len(texts(epub, "nav.xhtml", "ol")) == 1
    assert len(texts(epub, "package.opf", "itemref")) == 4
    assert texts(epub, "package.opf", "title") == ["The Salt Road"]
    assert texts(epub, "package.opf", "creator") == ["A. Carter"]
    first = zipfile.ZipFile(epub).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", zipfile.ZIP_STORED)


def test_structure_is_marked_and_no_tag_cuts_a_word(tmp_path):
    markup = member(written(salt_road(), "epub", tmp_path), "chapter-03.xhtml").decode()
    assert "<h1>I The Pans</h1>\n<p>“It is <em>never</em> dry,” she said.</p>" in markup
    assert "stood <em>unloaded</em> all" in markup
    assert "<hr/>\n<p><strong>Morning</strong> came on the 2nd.</p>" in markup
    assert "<h2>What to carry</h2>" in markup
    assert "<li>1. A rake.</li>\n<li>2. A sack.</li>" in markup
    assert '<p class="verse">Rake it <em>high,<br/>Rake</em> it low.</p>' in markup


def test_the_same_book_gives_the_same_bytes(tmp_path):
    first, second = (written(salt_road(), "epub", tmp_path / name) for name in "ab")
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(("given", "tag"), [("pt_BR", "pt-BR"), ("en-!", "en"), ("", "und")])
def test_the_language_is_a_well_formed_tag(tmp_path, given, tag):
    epub = written(salt_road(language=given), "epub", tmp_path)
    assert texts(epub, "package.opf", "language") == [tag]


def test_a_book_without_a_title_takes_its_file_name(tmp_path):
    epub = written(salt_road(title=""), "epub", tmp_path)
    assert texts(epub, "package.opf", "title") == ["salt-road"]


def test_hebrew_runs_from_right_to_left(tmp_path):
    epub = written(book_of(chapter("א", paragraph("המלח יבש."))), "epub", tmp_path)
    assert b'dir="rtl"' in member(epub, "chapter-01.xhtml")


def test_a_cover_is_kept_as_it_is_or_made_a_jpeg(tmp_path, cover):
    assert member(written(salt_road(), "epub", tmp_path, cover=cover), "cover.png") == (
        cover.read_bytes()
    )
    Image.open(cover).save(tmp_path / "cover.tiff")
    epub = written(salt_road(), "epub", tmp_path, cover=tmp_path / "cover.tiff")
    assert member(epub, "cover.jpg").startswith(b"\xff\xd8")


def test_a_bad_cover_is_refused_with_the_options(tmp_path):
    with pytest.raises(UsageError, match="Cannot read the cover"):
        ExportOptions(("epub",), cover=tmp_path / "missing.png")
    (tmp_path / "cover.png").write_text("words")
    with pytest.raises(UsageError, match="not a picture"):
        ExportOptions(("epub",), cover=tmp_path / "cover.png")


def test_hostile_text_stays_text(tmp_path):
    epub = written(hostile_book(), "epub", tmp_path)
    assert texts(epub, "package.opf", "title") == texts(epub, "nav.xhtml", "a") == [HOSTILE]
    assert texts(epub, "chapter-01.xhtml", "p") == [HOSTILE] * 4
    assert texts(epub, "chapter-01.xhtml", "script") == []


@pytest.mark.services
def test_epubcheck_finds_nothing(tmp_path, cover):
    program = shutil.which("epubcheck")
    command = ["java", "-jar", program] if zipfile.is_zipfile(program) else [program]  # Debian's
    odd = chapter("Bell\x07", paragraph("a\tb\nc", "table"), paragraph("\x1b[2J"), division="back")
    chapters = (*salt_road().narration.chapters, *hostile_book().narration.chapters, odd)
    for book in (book_of(*chapters, title=HOSTILE), book_of(author="", language="")):
        epub = written(book, "epub", tmp_path, cover=cover)
        checked = subprocess.run(
            [*command, "--failonwarnings", epub], capture_output=True, text=True
        )
        assert checked.returncode == 0, checked.stdout + checked.stderr


@pytest.mark.services
def test_kenkui_reads_exactly_our_chapters(tmp_path, cover):
    import kenkui

    book = salt_road()
    read = kenkui.epub(written(book, "epub", tmp_path, cover=cover)).inspect()
    heard = [each for each in book.narration.chapters if each.narrate]
    assert [(c.title, c.text) for c in read.chapters] == [
        (c.title, "\n\n".join(c.script)) for c in heard
    ]
    assert (read.metadata.title, read.metadata.author) == ("The Salt Road", "A. Carter")
    assert read.metadata.cover_available
    pans = read.chapters[2]
    assert [pans.text[a:b] for a, b in pans.emphasis] == ["never", "unloaded", "high,\nRake"]
    assert [pans.text[a:b] for a, b in pans.scene_ranges] == ["Morning came on the 2nd."]
    assert [each.kind for each in kenkui.resolve_chapter_titles(read)][1:] == ["existing"] * 3


@pytest.mark.services
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(styled_paragraphs())
def test_kenkui_reads_any_styled_paragraph_unchanged(tmp_path, styled):
    import kenkui

    read = kenkui.epub(written(book_of(chapter("One", styled)), "epub", tmp_path)).inspect()
    assert read.chapters[0].text == f"One\n\n{styled.text}"
