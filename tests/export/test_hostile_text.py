"""What a book says is never taken for markup, a path or a terminal's command."""

import json
import zipfile
from xml.etree import ElementTree

import pikepdf
import pytest
import yaml
from lxml import html
from markdown_it import MarkdownIt

from kenkui_pipeline.export.formats import FORMATS
from tests.support.narrations import HOSTILE, book_of, chapter, hostile_book, paragraph, written
from tests.support.pdfs import drawn

ESCAPES = "\x1b[2J\x1b]0;owned\x07\x9b31m"
HARMLESS = {"div", "h1", "h2", "p", "ul", "li", "blockquote", "em", "a"}


def rendered(markdown):
    tree = html.fragment_fromstring(MarkdownIt().render(markdown), create_parent="div")
    assert {each.tag for each in tree.iter()} <= HARMLESS
    return tree


def test_text_and_json(tmp_path):
    assert written(hostile_book(), "txt", tmp_path).read_text().count(HOSTILE) == 7
    content = json.loads(written(hostile_book(), "json", tmp_path).read_bytes())
    assert content["title"] == content["chapters"][0]["paragraphs"][0]["text"] == HOSTILE


def test_html(tmp_path):
    tree = html.fromstring(written(hostile_book(), "html", tmp_path).read_bytes())
    assert not tree.xpath("//script")
    assert tree.findtext(".//title") == tree.xpath("//meta[@name='author']/@content")[0] == HOSTILE
    assert tree.find(".//main").text_content().count(HOSTILE) == 7


def test_markdown(tmp_path):
    text = written(hostile_book(), "md", tmp_path, front_matter=True).read_text()
    _, fields, body = text.split("---\n", 2)
    assert yaml.safe_load(fields)["title"] == HOSTILE
    assert rendered(body).text_content().count(HOSTILE) == 7
    assert not rendered(body).xpath("//a")


def test_okf(tmp_path):
    bundle = written(hostile_book(), "okf", tmp_path)
    for path in bundle.rglob("*.md"):
        *head, body = path.read_text().split("---\n", 2)
        assert HOSTILE in rendered(body).text_content()
        if path.name == "index.md":
            assert all((bundle / link[1:]).is_file() for link in rendered(body).xpath("//@href"))
        else:
            assert yaml.safe_load(head[1])["title"] == HOSTILE


@pytest.mark.parametrize("title", ["../../up", "/etc/passwd", "a\\b:c", "..", "CON", "x\n---\ny"])
def test_a_title_never_decides_where_a_file_goes(tmp_path, title):
    book = book_of(chapter(title, paragraph("Salt.")), title=title)
    for name, split in (("txt", "chapters"), ("md", "chapters"), ("okf", None)):
        folder = written(book, name, tmp_path / "a" / "b", split=split)
        assert len(list(folder.glob("01*"))) == 1
    assert all(len(path.relative_to(tmp_path).parts) == 4 for path in tmp_path.rglob("01*"))


@pytest.mark.parametrize("name", ["txt", "json", "md", "html", "okf"])
def test_no_file_holds_a_terminal_escape(tmp_path, name):
    written(book_of(chapter(ESCAPES, paragraph(ESCAPES)), title=ESCAPES), name, tmp_path)
    text = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*") if path.is_file())
    assert "owned" in text
    assert not {"\x1b", "\x07", "\x9b"} & set(text)


def test_a_hostile_pdf_through_every_format_and_command(cli, tmp_path):
    source = drawn(tmp_path / "plain.pdf", f"BT /F 7 Tf 20 500 Td (It said {HOSTILE}.) Tj ET")
    with pikepdf.open(source) as pdf:
        pdf.docinfo["/Title"] = pdf.docinfo["/Author"] = f"{HOSTILE} {ESCAPES}"
        pdf.save(source := tmp_path / "bell\x1b[2J.pdf")
    out = tmp_path / "out"
    runs = [
        cli("prepare", source, "-f", ",".join(FORMATS), "-o", out, "--force"),
        cli("report", source, "--edits"),
        cli("probe", source),
        cli("render", source, "-o", out, "--dpi", 10),
    ]
    assert "<script>alert(1)</script>" in runs[2].out
    assert not {"\x1b", "\x07", "\x9b"} & set("".join(ran.out + ran.err for ran in runs))
    review = html.fromstring(next(out.glob("*.review.html")).read_bytes())
    data, _ = review.xpath("//script")
    assert (
        "</script><script>alert(1)</script> ]]>" in json.loads(data.text)["paragraphs"][0]["text"]
    )
    assert review.find(".//h1").text_content().startswith(HOSTILE)
    with zipfile.ZipFile(next(out.glob("*.epub"))) as epub:
        package = ElementTree.fromstring(epub.read("EPUB/package.opf"))
    assert package.findtext(".//{*}title").startswith(HOSTILE)
