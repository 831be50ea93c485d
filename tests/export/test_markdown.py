"""Markdown is judged by what a CommonMark renderer makes of it."""

from xml.etree import ElementTree

import yaml
from hypothesis import HealthCheck, given, settings
from markdown_it import MarkdownIt

from kenkui_pipeline import book
from tests.support.narrations import (
    book_of,
    chapter,
    paragraph,
    salt_road,
    styled_paragraphs,
    written,
)
from tests.support.pdfs import typeset

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(path):
    return ElementTree.fromstring(f"<body>{RENDERER.render(path.read_text('utf-8'))}</body>")


def texts(tree, *tags):
    return ["".join(each.itertext()).strip() for each in tree.iter() if each.tag in tags]


def test_headings_lists_emphasis_scenes_and_verse(tmp_path):
    tree = rendered(written(salt_road(), "md", tmp_path))
    headings = [(each.tag, each.text) for each in tree if each.tag in ("h1", "h2", "h3")]
    assert headings == [
        ("h1", "Part One"),
        ("h2", "I The Pans"),
        ("h3", "What to carry"),
        ("h2", "II Fish & Ships"),
    ]
    assert texts(tree.find("ol"), "li") == ["A rake.", "A sack."]
    assert texts(tree, "em") == ["never", "un", "high,", "Rake"]
    assert (texts(tree, "strong"), texts(tree, "sup")) == (["Morning"], ["nd"])
    assert len(tree.findall("hr")) == len(tree.findall("p/br")) == 1


def test_a_list_keeps_its_printed_numbers(tmp_path):
    items = (paragraph(text, "list_item") for text in ("3. Salt", "4. Rope", "9. Oil", "(a) Tar"))
    tree = rendered(written(book_of(chapter("", *items)), "md", tmp_path))
    lists = [(each.tag, each.get("start"), texts(each, "li")) for each in tree]
    assert lists == [("ol", "3", ["Salt", "Rope"]), ("ol", "9", ["Oil"]), ("ul", None, ["(a) Tar"])]


def test_front_matter_describes_the_book_or_the_part(tmp_path):
    def facts(path):
        return yaml.safe_load(path.read_text("utf-8").split("---\n")[1])

    whole = facts(written(salt_road(), "md", tmp_path, front_matter=True))
    assert (whole["title"], whole["author"], whole["lang"]) == ("The Salt Road", "A. Carter", "en")
    folder = written(salt_road(), "md", tmp_path / "parts", front_matter=True, split="chapters")
    part = facts(folder / "03-i-the-pans.md")
    assert (part["title"], part["book"]) == ("I The Pans", "The Salt Road")
    assert (part["first_page"], part["last_page"]) == (3, 5)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(styled_paragraphs())
def test_any_styled_paragraph_renders_as_its_own_words(tmp_path, styled):
    tree = rendered(written(book_of(chapter("", styled)), "md", tmp_path))
    assert len(tree) == 1
    assert "".join(tree.itertext()).split() == styled.text.split()


def test_the_verbatim_recipe_keeps_notes_captions_and_tagged_tables(tmp_path):
    prose = "The carts went down to the pans at dawn and came back at dusk, heavy with salt. " * 4
    table = "table(columns: 2, [Day], [Sacks], [Monday], [12], [Tuesday], [9])"
    markup = f"{prose}#footnote[Except on Sundays.]\n\n#figure({table}, caption: [The yield])"
    source = book(typeset(tmp_path / "salt.pdf", f"{markup}\n\n{prose}"), jobs=1)
    tree = rendered(source.pdf_processing(recipe="verbatim").write(tmp_path / "verbatim.md"))
    rows = [texts(row, "th", "td") for row in tree.iter("tr")]
    assert rows == [["Day", "Sacks"], ["Monday", "12"], ["Tuesday", "9"]]
    assert "Except on Sundays." in texts(tree, "blockquote")[0]
    assert "The yield" in "".join(tree.itertext())
    heard = source.write(tmp_path / "standard.md").read_text("utf-8")
    assert not any(word in heard for word in ("Monday", "Sundays", "yield"))
