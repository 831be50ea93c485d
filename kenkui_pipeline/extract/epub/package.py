"""What an EPUB says about itself: its metadata, its files in reading order, its navigation."""

from __future__ import annotations

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple
from xml.etree.ElementTree import Element

from kenkui_pipeline.errors import UnreadableBookError
from kenkui_pipeline.extract.epub.archive import Archive, malformed, resolve
from kenkui_pipeline.extract.pdf.characters import plain_label
from kenkui_steps.evidence import Metadata

CONTAINER, ENCRYPTION = "meta-inf/container.xml", "meta-inf/encryption.xml"
MAX_NAVIGATION_DEPTH = 20


class Entry(NamedTuple):
    level: int
    title: str
    target: str


class Package(NamedTuple):
    metadata: Metadata
    spine: list[str]
    pictures: set[str]  # files of the spine that are not markup
    navigation: list[Entry]


def read_package(archive: Archive) -> Package:
    if CONTAINER not in archive:
        raise malformed("The file is a ZIP archive but not a PDF or an EPUB, whatever its name.")
    if ENCRYPTION in archive:
        locked = archive.xml(ENCRYPTION).iterfind(".//{*}CipherReference")
        archive.protected = {resolve("", each.get("URI", "")) for each in locked}
    root = archive.xml(CONTAINER).find(".//{*}rootfile")
    if root is None:
        raise malformed("The EPUB's container.xml names no package file.")
    name = resolve("", root.get("full-path", ""))
    package = archive.xml(name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    files = {key: resolve(name, i.get("href", "").partition("#")[0]) for key, i in items.items()}
    order = [each.get("idref") for each in package.iterfind("{*}spine/{*}itemref")]
    if not order:
        raise malformed("The EPUB has no spine: it does not say which files make up the book.")
    if unknown := [key for key in order if key not in files]:
        raise malformed(f"The EPUB's spine names {unknown[0]!r}, which its manifest lacks.")
    types = {files[key]: item.get("media-type", "") for key, item in items.items()}
    pictures = {file for file, kind in types.items() if kind.startswith("image/")}
    navs = [
        files[key] for key, item in items.items() if "nav" in item.get("properties", "").split()
    ]
    ncxs = [file for file, kind in types.items() if kind == "application/x-dtbncx+xml"]
    return Package(
        _metadata(package),
        list(dict.fromkeys(files[key] for key in order)),
        {file for file in pictures if "svg" not in types[file]},
        _navigation(archive, navs, ncxs),
    )


def _metadata(package: Element) -> Metadata:
    def values(name: str) -> list[Element]:
        return [each for each in package.iterfind(f"{{*}}metadata//{{*}}{name}") if each.text]

    def first(name: str) -> str:
        return next((plain_label(each.text or "") for each in values(name)), "")

    roles = {m.get("refines"): m.text for m in values("meta") if m.get("property") == "role"}

    def role(creator: Element) -> str:
        stated = (value for key, value in creator.attrib.items() if key.endswith("role"))
        return next(stated, roles.get(f"#{creator.get('id')}") or "aut").strip()

    creators = values("creator")
    authors = [each for each in creators if role(each) == "aut"] or creators
    author = ", ".join(plain_label(each.text or "") for each in authors)
    return Metadata(first("title"), author, first("language"), format="epub")


def _navigation(archive: Archive, navs: list[str], ncxs: list[str]) -> list[Entry]:
    try:
        for name in filter(archive.__contains__, navs):
            reader = _NavReader(name)
            reader.feed(archive.text(name))
            if reader.entries:
                return reader.entries
        for name in filter(archive.__contains__, ncxs):
            for points in archive.xml(name).iterfind("{*}navMap"):
                return list(_points(points, name, 1))
    except UnreadableBookError as error:
        if error.reason != "malformed":
            raise
    return []  # no text is lost: the chapters then come from the headings


def _points(parent: Element, base: str, level: int) -> Iterator[Entry]:
    for point in parent.iterfind("{*}navPoint") if level <= MAX_NAVIGATION_DEPTH else ():
        title = plain_label(point.findtext("{*}navLabel/{*}text", ""))
        for content in point.iterfind("{*}content"):
            yield Entry(level, title, resolve(base, content.get("src", "")))
        yield from _points(point, base, level + 1)


class _NavReader(HTMLParser):
    """The links in the table of contents of an EPUB 3, leaving out its page list and landmarks."""

    def __init__(self, base: str) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._base, self._inside, self._depth = base, False, 0
        self._target, self._label = "", ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "nav":
            self._inside = "toc" in (given.get("epub:type") or given.get("role", "toc"))
        elif tag in ("ol", "ul"):
            self._depth += 1
        elif tag == "a":
            self._target, self._label = resolve(self._base, given.get("href", "")), ""
        elif tag == "br":
            self._label += " "

    def handle_data(self, data: str) -> None:
        self._label += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "nav":
            self._inside = False
        elif tag in ("ol", "ul"):
            self._depth -= 1
        elif tag == "a" and self._inside and self._depth <= MAX_NAVIGATION_DEPTH:
            self.entries.append(Entry(max(self._depth, 1), plain_label(self._label), self._target))
