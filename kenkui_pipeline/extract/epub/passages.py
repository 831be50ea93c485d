"""Flattens XHTML into passages: the lines of each paragraph, with their roles, styles and links."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import count
from typing import NamedTuple

from kenkui_pipeline.extract.epub import semantics
from kenkui_pipeline.extract.epub.archive import resolve
from kenkui_pipeline.extract.epub.styles import Styles
from kenkui_pipeline.extract.pdf.characters import plain
from kenkui_steps.evidence import Style
from kenkui_steps.markup.roles import Role

MAX_DEPTH = 200  # deeper elements give their text but no structure
MAX_PAGE_NUMBER_CHARACTERS = 20  # a page marker that was left open has swallowed prose
_SPACE = re.compile(r"\s+")
# In a PDF a loose accent belongs to the next letter. Here it is what the author typed.
_BETWEEN_ACCENTS = re.compile("[^´`¨ˆ˜ˇ¸˚]+")


@dataclass(eq=False)
class Link:
    target: str
    types: list[str]


class Piece(NamedTuple):
    text: str
    style: int
    link: Link | None
    role: str


@dataclass(eq=False)
class Passage:
    page: int
    path: list[str]  # the roles around its paragraph, outermost first
    paragraph: str
    pieces: list[Piece] = field(default_factory=list)
    markers: list[tuple[int, int, int]] = field(default_factory=list)  # start, end, note

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def is_heading(self) -> bool:
        return self.paragraph.startswith(Role.HEADING)

    def part(self, role: Role) -> str:
        """The innermost such role in its path, with its number."""
        return next((part for part in reversed(self.path) if part.startswith(f"{role}#")), "")


class Content:
    """The whole book, since links and their targets are in different files."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.anchors: dict[str, int] = {}  # the passage that each "file" or "file#id" leads to
        self.extents: dict[str, int] = {}  # for a block's id, the passage after its last
        self.illustrated: set[int] = set()
        self.called: set[int] = set()  # the notes that a reference has led to
        self.numbers = count(1)
        self.waiting: list[str] = []  # anchors that no text has followed yet


@dataclass(frozen=True)
class _Open:
    """An open element, with all that it passes down."""

    tag: str = ""
    anchor: str = ""
    is_block: bool = False
    path: tuple[str, ...] = ()
    paragraph: str = ""  # set where the blocks inside are lines of one paragraph
    style: int = 0
    link: Link | None = None
    page_number: bool = False
    preformatted: bool = False
    ignored: bool = False


class PassageReader(HTMLParser):
    """Reads one file. An HTML parser, because books in the wild are not always well-formed."""

    def __init__(self, content: Content, page: int, name: str, css: Callable[[str], str]) -> None:
        super().__init__()
        self._content, self._page, self._name, self._css = content, page, name, css
        self._styles = Styles()
        self._open = [_Open()]
        self._passage: Passage | None = None
        self._paragraph = ""
        self._ruled = self._spaced = False
        content.waiting.append(name)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, given = tag.rpartition(":")[2], {name: value or "" for name, value in attrs}
        if tag in semantics.BLOCKS and self._open[-1].tag == "p":
            self.handle_endtag("p")
        element = self._element(tag, given, self._open[-1])
        if element.is_block:
            self._end_paragraph()
        if element.anchor:
            self._content.waiting.append(element.anchor)
        if tag in semantics.VOID:
            self._void(tag, given)
        elif len(self._open) < MAX_DEPTH:
            self._open.append(element)
        if tag == "image":
            self._content.illustrated.add(self._page)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if not tag or not any(element.tag == tag for element in reversed(self._open)):
            return
        while True:
            element = self._open.pop()
            if element.is_block:
                self._end_paragraph()
                self._content.extents[element.anchor] = len(self._content.passages)
            if element.tag == tag:
                return

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.tag == "style":
            self._styles.add(data)
        if element.ignored:
            return
        for at, line in enumerate(data.split("\n") if element.preformatted else [data]):
            if at:
                self._end_line()
            self._add(line, element)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def _element(self, tag: str, given: dict[str, str], parent: _Open) -> _Open:
        types, classes = semantics.types_of(given), given.get("class", "").split()
        style = self._styles.of(tag, classes, given.get("style", ""), parent.style)
        name = given.get("id") or (given.get("name") if tag == "a" else "")
        displayed = tag == "math" and given.get("display") == "block"
        element = replace(
            parent,
            tag=tag,
            anchor=f"{self._name}#{name}" if name else "",
            is_block=displayed or tag in semantics.BLOCKS,
            style=style | Style.INVISIBLE if "hidden" in given else style,
            page_number=parent.page_number or semantics.is_page_number(types, classes),
            preformatted=parent.preformatted or tag == "pre",
            ignored=parent.ignored or tag in semantics.NOT_TEXT,
        )
        if tag == "a" and "href" in given:
            return replace(element, link=Link(resolve(self._name, given["href"]), types))
        if not element.is_block:
            return element
        roles = [Role.FORMULA] if displayed else semantics.block_roles(tag, types, classes)
        if any(part.startswith(f"{Role.NOTE}#") for part in parent.path):
            roles = [role for role in roles if role != Role.NOTE]
        elif tag == "li" and any(part.startswith(f"{Role.NOTES}#") for part in parent.path):
            roles = [Role.NOTE]
        paragraph = parent.paragraph
        if re.fullmatch("h[1-6]", tag):
            paragraph = self._numbered(f"{Role.HEADING}{tag[1]}")
        elif semantics.is_stanza(types, classes):
            paragraph = self._numbered(Role.PARAGRAPH)
        path = (*parent.path, *map(self._numbered, roles))
        return replace(element, path=path, paragraph=paragraph)

    def _void(self, tag: str, given: dict[str, str]) -> None:
        if tag == "br":
            self._end_line()
        elif tag == "hr":
            self._ruled = True
        elif tag == "link" and given.get("rel", "").lower() == "stylesheet":
            self._styles.add(self._css(resolve(self._name, given.get("href", ""))))
        elif tag == "img":
            self._content.illustrated.add(self._page)
            initial = given.get("alt", "")
            if not self._passage and re.fullmatch(r"[“‘\"«]?[^\W\d_]", initial):
                self._add(initial, self._open[-1])  # a drop cap drawn as a picture

    def _numbered(self, role: str) -> str:
        return f"{role}#{next(self._content.numbers)}"

    def _end_line(self) -> None:
        if not self._passage:
            self._paragraph = ""  # an empty line parts two paragraphs
        self._passage = None

    def _end_paragraph(self) -> None:
        self._passage, self._paragraph = None, ""

    def _add(self, data: str, element: _Open) -> None:
        spaced = _BETWEEN_ACCENTS.sub(lambda match: plain(match[0]), _SPACE.sub(" ", data))
        text = " ".join(spaced.split())
        self._spaced = self._spaced or spaced.startswith(" ")
        if not text:
            return
        passage = self._passage = self._passage or self._start(element)
        role = _run_role(element, text)
        if self._spaced and passage.pieces:
            # The space takes what both its neighbours share, so that no range starts with one.
            last = passage.pieces[-1]
            link = last.link if last.link is element.link else None
            shared = role if role == last.role else ""
            passage.pieces.append(Piece(" ", last.style & element.style, link, shared))
        passage.pieces.append(Piece(text, element.style, element.link, role))
        self._spaced = spaced.endswith(" ")
        content = self._content
        while content.waiting:
            content.anchors.setdefault(content.waiting.pop(), len(content.passages) - 1)

    def _start(self, element: _Open) -> Passage:
        self._paragraph = element.paragraph or self._paragraph or self._numbered(Role.PARAGRAPH)
        path = [*element.path, self._numbered(Role.BREAK)] if self._ruled else list(element.path)
        self._ruled = False
        self._content.passages.append(Passage(self._page, path, self._paragraph))
        return self._content.passages[-1]


def _run_role(element: _Open, text: str) -> str:
    if element.page_number and len(text) <= MAX_PAGE_NUMBER_CHARACTERS:
        return Role.PAGE_NUMBER
    return Role.HIDDEN if element.style & Style.INVISIBLE else ""
