"""Chapters as markup that is both HTML and XHTML, and the templates around it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from kenkui_pipeline.export.styling import (
    DEEPEST_HEADING,
    TAGS,
    Stretch,
    cells,
    heading_level,
    stretches,
)
from kenkui_steps.document import Kind
from kenkui_steps.narration import Chapter, Paragraph

_CLASSES = (Kind.VERSE, Kind.NOTE, Kind.CAPTION)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def fill(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def chapter_markup(chapter: Chapter, heading: str, level: int, *, whole_words: bool = False) -> str:
    """A block to a line, and no line wrapped: speech tools take a line's end for a pause."""
    level = min(level, DEEPEST_HEADING)
    lines = [f"<h{level}>{escape(heading, quote=False)}</h{level}>"] if heading else []
    for scene_break, scene in _scenes(chapter.paragraphs):
        lines += ["<hr/>"] * scene_break
        for listed, paragraphs in groupby(scene, lambda each: each.kind == Kind.LIST_ITEM):
            blocks = [
                _block(each, heading_level(each, chapter, level), whole_words)
                for each in paragraphs
            ]
            # An item holds its printed number. The role keeps an unmarked list a list in Safari.
            lines += ['<ul role="list">', *blocks, "</ul>"] if listed else blocks
    return "\n".join(lines)


def _scenes(paragraphs: tuple[Paragraph, ...]) -> Iterator[tuple[bool, tuple[Paragraph, ...]]]:
    starts = [at for at, each in enumerate(paragraphs) if each.scene_break or not at]
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        yield paragraphs[start].scene_break, paragraphs[start:end]


def _block(paragraph: Paragraph, level: int, whole_words: bool) -> str:
    content = stretches(paragraph, whole_words=whole_words)
    if paragraph.kind == Kind.TABLE:
        rows = ("".join(f"<td>{_inline(cell)}</td>" for cell in row) for row in cells(content))
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    if paragraph.kind == Kind.HEADING:
        return f"<h{level}>{_inline(content)}</h{level}>"
    if paragraph.kind == Kind.LIST_ITEM:
        return f"<li>{_inline(content)}</li>"
    kind = f' class="{paragraph.kind}"' if paragraph.kind in _CLASSES else ""
    return f"<p{kind}>{_inline(content)}</p>"


def _inline(content: list[Stretch]) -> str:
    parts = []
    for text, styles in content:
        part = escape(text, quote=False).replace("\n", "<br/>")
        for style in reversed(styles):
            part = f"<{TAGS[style]}>{part}</{TAGS[style]}>"
        parts.append(part)
    return "".join(parts)
