"""The review page in Chromium, from a click to the corrected narration."""

import random
import re
import shutil
import tomllib

import pytest
from playwright.sync_api import expect, sync_playwright

from kenkui_pipeline import book
from kenkui_pipeline.corrections import corrections_path
from tests.support.epubs import bound, tide_tables
from tests.support.narrations import HOSTILE
from tests.support.pdfs import drawn, typeset

pytestmark = pytest.mark.services

# Where some words of the narration stand on the screen: their start and their end.
ENDS = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("narration"), 4);
  while (!walker.nextNode().data.includes(words));
  const range = new Range(), at = walker.currentNode.data.indexOf(words);
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + words.length);
  const boxes = [...range.getClientRects()], [first, last] = [boxes[0], boxes.at(-1)];
  return [[first.left + 1, first.top + 8], [last.right - 1, last.top + 8]];
}"""


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Reviewer:
    def __init__(self, page):
        self.page = page

    def open(self, source, number=1):
        self.source, self.book = source, book(source, jobs=1).prepare()
        self.text = "\n\n".join(self.book.script())
        written = self.book.write(source.with_suffix(".review.html"))
        self.page.goto("about:blank")
        self.page.goto(f"{written.as_uri()}#page={number}")
        return self.page

    def press(self, name, within="body"):
        button = self.page.locator(within).get_by_role("button", name=re.compile(f"^{name}"))
        button.first.click()

    def choose(self, first, last=None):
        """Clicks a word, or drags from some words to others."""
        self.page.mouse.move(*self.page.evaluate(ENDS, first)[0])
        self.page.mouse.down()
        if last:
            self.page.mouse.move(*self.page.evaluate(ENDS, last)[1])
        self.page.mouse.up()

    def fill(self, label, text):
        self.page.get_by_role("dialog").get_by_label(label, exact=True).fill(text)

    def save(self):
        """Saves the file beside the book, and returns the narration that it gives."""
        with self.page.expect_download() as download:
            self.press("Save corrections")
        download.value.save_as(self.source.parent / download.value.suggested_filename)
        self.book = book(self.source, jobs=1).prepare()
        assert not [i for i in self.book.pdf_report().issues if i.code == "correction_unmatched"]
        return "\n\n".join(self.book.script())


@pytest.fixture
def user(browser):
    page = browser.new_page(viewport={"width": 1440, "height": 1000}, offline=True)
    page.set_default_timeout(10_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    yield Reviewer(page)
    page.close()
    assert not faults


def test_a_page_shows_its_picture_its_outlines_and_its_narration(user, sample):
    page = user.open(sample, 7)
    assert page.get_by_role("img", name="Page 7 as printed").evaluate("i => i.naturalWidth") > 800
    expect(page.locator("#narration")).to_contain_text("paid in halfpence, until he came")
    note = page.get_by_role("button", name="Left out, footnote: The fare was")
    head = page.get_by_role("button", name="Left out, running head: One Short")
    colours = [each.evaluate("e => getComputedStyle(e).borderColor") for each in (note, head)]
    assert colours[0] != colours[1]
    note.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Left out: footnote")
    head.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Left out: running head")
    page.get_by_label("Remove notes").uncheck()
    expect(note).to_have_count(0)
    expect(head).to_be_visible()


def test_the_lists_and_search_lead_to_their_pages(user, sample):
    page = user.open(sample)
    number = page.get_by_label("Page", exact=True)
    user.press("Footnote: 15 words")
    expect(number).to_have_value("7")
    page.get_by_role("tab", name="Chapters").click()
    page.get_by_role("button", name="The Second Column").click()
    expect(number).to_have_value("9")
    page.get_by_role("searchbox").fill("we didn't")
    page.locator("#found").get_by_role("button").click()
    expect(page.locator("#narration mark")).to_have_text("We didn’t")
    page.get_by_role("searchbox").fill("GOOSE")
    expect(page.get_by_role("status")).to_have_text("1 result")
    user.press("Left out: footnote", "#found")
    expect(number).to_have_value("3")


def test_a_book_is_read_and_corrected_by_keyboard_alone(user, sample):
    page = user.open(sample)
    keys = page.keyboard
    for key in ("ArrowRight", "ArrowRight"):
        keys.press(key)
    expect(page.get_by_role("status")).to_have_text("Page 3, 5 changes.")
    for key in "nnnn":
        keys.press(key)
    expect(page.locator(":focus")).to_have_accessible_name(re.compile("Left out, footnote"))
    for key in ("Enter", "Enter"):
        keys.press(key)
    expect(page.get_by_role("status")).to_have_text("Added: Keep.")
    for _ in range(8):
        if "paragraph: Visitors" not in (page.locator(":focus").get_attribute("aria-label") or ""):
            keys.press("Tab")
    keys.press("Enter")
    keys.type("funny")
    keys.press("Tab")
    keys.type("droll\n")
    expect(page.locator(":focus")).to_have_accessible_name(re.compile("paragraph: Visitors"))
    text = user.save()
    assert "extraordinarily droll. The river" in text
    assert "\n\nA goose did so in the year of the great flood, but it had not paid" in text


def test_every_control_has_a_name_for_a_screen_reader(user, sample):
    page = user.open(sample, 3)
    tree = page.locator("body").aria_snapshot()
    user.choose("biscuits")
    tree += page.get_by_role("dialog").aria_snapshot()
    assert all(f"- {role}" in tree for role in ("banner", "main", "search", "navigation", "dialog"))
    assert not re.search(r"- (button|textbox|searchbox|checkbox|tab|img|dialog)(:|$)", tree, re.M)


@pytest.mark.parametrize(
    ("number", "words", "button", "old", "new"),
    [
        (3, ["four hundred", "wide"], "Drop them", " four hundred yards wide", ""),
        (3, ["middle", "laugh"], "Drop them", " middle. The keeper let them laugh", ""),
        (3, ["It recorded"], "Start a paragraph", " It recorded the h", "\n\nIt recorded the h"),
        (3, ["Visitors"], "Join it", "\n\nVisitors", " Visitors"),
        (4, ["why"], "Drop it", "“Then why go on?”\n\n", ""),
    ],
)
def test_a_click_changes_its_place_and_nothing_else(user, sample, number, words, button, old, new):
    user.open(sample, number)
    user.choose(*words)
    user.press(button, "dialog")
    assert user.save() == user.text.replace(old, new)


def test_a_word_is_replaced_here_or_everywhere(user, sample):
    user.open(sample, 3)
    user.choose("recorded the number")
    user.fill("Replace with", 'gave "us"')
    user.press("Replace here")
    user.choose("keeper")
    user.fill("Replace with", "warden")
    user.press("Replace everywhere")
    expected = user.text.replace("it recorded", 'it gave "us"')
    assert user.save() == re.sub(r"\bkeeper\b", "warden", expected)


def test_chapters_pages_and_details_are_corrected(user, sample):
    page = user.open(sample, 1)
    user.press("Drop page")
    page.get_by_label("Page", exact=True).fill("3")
    page.keyboard.press("Enter")
    user.choose("The Count")
    user.fill("Title", "Twice Over")
    user.press("Rename", "dialog")
    page.goto(page.url.replace("page=3", "page=7"))
    user.choose("They found")
    user.fill("Title", "The Locker")
    user.press("Start it here")
    page.goto(page.url.replace("page=7", "page=9"))
    user.choose("The Second Column")
    user.press("Skip it")
    user.press("Edit details")
    user.fill("Author", "A. Keeper")
    user.press("Set", "dialog")
    user.save()
    inspected = user.book.inspect()
    titles = [chapter.title for chapter in inspected.chapters if chapter.narrate]
    assert titles == ["Twice Over", "CHAPTER 2 One Short", "The Locker"]
    assert inspected.author == "A. Keeper"


def test_earlier_corrections_are_saved_again_unless_removed(user, sample):
    kept = '# a slip\n[[replace]]\ntext = "biscuits"\nwith = "candles"\n'
    corrections_path(sample).write_text(f'{kept}\n[[drop]]\npages = "9-10"\n')
    page = user.open(sample, 4)
    page.get_by_role("tab", name="Corrections").click()
    user.press("Remove: Drop")
    user.press("Left out, running head")
    user.press("Keep this text")
    text = user.save()
    assert corrections_path(sample).read_text().startswith(kept)
    assert ("candles" in text, "inspector" in text, text.count("The Ferry Ledger")) == (1, 1, 2)


def test_once_a_file_is_picked_every_save_goes_to_it(user, sample):
    page = user.open(sample)
    # The system's own dialog cannot be driven.
    page.evaluate("""() => {
      const file = { write: (text) => (window.written = text), close() {} };
      showSaveFilePicker = ({ suggestedName: name }) => ({ name, createWritable: () => file });
    }""")
    user.press("Drop page")
    page.get_by_role("tab", name="Corrections").click()
    user.press("Save beside the book")
    expect(page.get_by_role("status")).to_have_text(f"Saved {corrections_path(sample).name}.")
    user.press("Keep page")
    user.press("Save corrections")
    expect(page.locator("#corrections .hint")).to_contain_text("Saved.")
    assert tomllib.loads(page.evaluate("written")) == {"keep": [{"pages": "1"}]}


def test_a_double_click_chooses_a_word_and_a_click_elsewhere_lets_go(user, sample):
    page = user.open(sample, 3)
    page.mouse.dblclick(*page.evaluate(ENDS, "biscuits")[0])
    expect(page.get_by_label("Words", exact=True)).to_have_value("biscuits")
    page.mouse.click(5, 5)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_words_that_the_paragraph_lacks_or_repeats_are_refused(user, sample):
    page = user.open(sample, 3)
    user.press("Correct the paragraph: The ferry")
    for words, why in (("walrus", "does not have"), ("the", "more than once"), ("", "Type")):
        user.fill("Words", words)
        user.press("Drop them")
        expect(page.get_by_role("alert")).to_contain_text(why)
    expect(page.locator("#save")).to_be_disabled()


@pytest.mark.parametrize("seed", range(3))
def test_any_passage_of_a_repetitive_book_is_dropped_exactly(user, tmp_path, seed):
    chance = random.Random(seed)
    words = ["the", "tide", "unquestionably", "came", "in,", "“went”", "well-made", "12"]
    paragraphs = (f"So {' '.join(chance.choices(words, k=60))} again." for _ in range(8))
    setting = "#set page(width: 80mm, height: 90mm)\n#set par(justify: true)\n"
    page = user.open(typeset(tmp_path / "tide.pdf", setting + "\n\n".join(paragraphs)))
    expected = []
    for at, text in enumerate(user.book.script()):
        edges = [word.span() for word in re.finditer(r"\S+", text)]
        first = chance.randrange(1, len(edges) - 1)
        last = min(first + chance.choice((0, 3, 30)), len(edges) - 2)
        start, end = edges[first][0], edges[last][1]
        page.evaluate(
            "([n, a, b]) => drop({from: {paragraph: book.paragraphs[n], at: a},"
            " to: {paragraph: book.paragraphs[n], at: b}})",
            [at, start, end],
        )
        expected += (text[:start] + text[end:]).split()
    assert user.save().split() == expected


def test_an_epub_is_corrected_without_pictures(user, tmp_path):
    user.open(tide_tables(tmp_path / "tides.epub"))
    user.press("Note .*another year", "#changes")
    user.press("Keep this text")
    assert "The table was for another year." in user.save()


def test_a_book_without_text_still_opens(user, tmp_path):
    page = user.open(drawn(tmp_path / "blank.pdf", ""))
    expect(page.locator("#narration")).to_contain_text("Nothing is read aloud")
    expect(page.locator("#looks")).to_contain_text("something_to_narrate failed")


def test_hostile_text_stays_text(user, tmp_path):
    text = f"{HOSTILE} <!--<script> \\ <img src=x onerror=alert(1)>"
    quoted = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    body = f"<h1>{quoted}</h1><p>Before. {quoted} After.</p>"
    page = user.open(bound(tmp_path / "x.epub", body, metadata=f"<dc:title>{quoted}</dc:title>"))
    expect(page.get_by_role("heading", level=1)).to_have_text(text)
    expect(page.locator("#narration .paragraph")).to_have_text(f"Before. {text} After.")
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)
    user.choose("Before")
    user.fill("Replace with", text)
    user.press("Replace here")
    assert f"{text}. {text} After." in user.save()
    assert tomllib.loads(corrections_path(user.source).read_text())["replace"][0]["with"] == text
