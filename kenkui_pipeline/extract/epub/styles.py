"""The little of CSS that narration depends on: emphasis, raised text and hidden text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from kenkui_steps.evidence import Style

_BY_TAG = {
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), Style.ITALIC),
    **dict.fromkeys(("b", "strong"), Style.BOLD),
    **dict.fromkeys(("rt", "rp"), Style.INVISIBLE),  # a reading aid repeats its word
    "sup": Style.RAISED,
    "sub": Style.LOWERED,
}
# Each property's bit, and the values that set it. Any other value clears it.
_PROPERTIES = {
    "font-style": (Style.ITALIC, re.compile("italic|oblique")),
    "font-weight": (Style.BOLD, re.compile("bold|[6-9]00")),
    "vertical-align": (Style.RAISED, re.compile("super")),
    "display": (Style.INVISIBLE, re.compile("none")),
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.S)
_SIMPLE_SELECTOR = re.compile(r"[\w-]*\.[\w-]+")


class Styles:
    """Knows `.class` and `tag.class` rules. Others depend on context, and are left alone."""

    def __init__(self) -> None:
        self._rules: dict[str, str] = {}

    def add(self, css: str) -> None:
        for selector, declarations in _rules(css):
            self._rules[selector] = f"{self._rules.get(selector, '')};{declarations}"

    def of(self, tag: str, classes: Iterable[str], inline: str, inherited: int) -> int:
        style = inherited | _BY_TAG.get(tag, 0)
        rules = (self._rules.get(f"{kind}.{name}", "") for kind in ("", tag) for name in classes)
        for declarations in (*rules, inline):
            for bit, wanted in _bits(declarations):
                style = style | bit if wanted else style & ~bit
        return style | (inherited & (Style.INVISIBLE | Style.RAISED))


@lru_cache(maxsize=64)
def _rules(css: str) -> tuple[tuple[str, str], ...]:
    """The rules at the top level: those inside @media hold for some devices only."""
    rules, depth, head = [], 0, ""
    parts = re.split("([{}])", _COMMENT.sub("", css))
    for text, brace in zip(parts[::2], parts[1::2], strict=False):
        if brace == "{":
            head, depth = text.rpartition(";")[2], depth + 1
            continue
        if depth == 1:
            selectors = (each.strip() for each in head.split(","))
            rules += [(each, text) for each in selectors if _SIMPLE_SELECTOR.fullmatch(each)]
        head, depth = "", max(depth - 1, 0)
    return tuple(rules)


@lru_cache(maxsize=4096)
def _bits(declarations: str) -> tuple[tuple[int, bool], ...]:
    bits = []
    for declaration in declarations.lower().split(";"):
        name, _, value = declaration.partition(":")
        if known := _PROPERTIES.get(name.strip()):
            bits.append((known[0], bool(known[1].search(value))))
    return tuple(bits)
