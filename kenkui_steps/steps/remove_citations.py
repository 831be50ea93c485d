"""Citations in the running text: "[12]" and "(Smith 2020)"."""

from __future__ import annotations

import re
from dataclasses import dataclass

from kenkui_steps.document import Action, Document, Edit, Kind
from kenkui_steps.evidence import Style
from kenkui_steps.splicing import splice
from kenkui_steps.step import step

STEP = "remove_citations"
_NUMBERS = r"\[[1-9]\d{0,2}(?:\s*[,;–-]\s*\d{1,3})*(?:, pp?\. ?[\d–-]+)?\]"
_NUMERIC = re.compile(rf"(?<=[^\s\[=])(?:\s|(?<=[.,;:”’])){_NUMBERS}(?:[,–-]? ?{_NUMBERS})*")
_NAME = r"(?:(?:van|von|de|der|den|da|di|le|la) )*[A-ZÀ-ÞĀ-Ž][^\W\d_]*(?:[’'-][^\W\d_]+)*"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_PAGES = r"(?:[,:] ?(?:pp?\.|S\.)? ?\d+(?:[–-]\d+)?(?: ?ff?\.)?)?"
_AUTHORS = rf"{_NAME}(?:(?:,|,? (?:and|&|und|et|y|e))? {_NAME}){{0,5}}(?: et al\.?| u\. ?a\.)?"
_WORK = rf"{_AUTHORS},? {_YEAR}(?:, ?{_YEAR})*{_PAGES}"
_AUTHOR_YEAR = re.compile(
    rf"\s?[(\[](?:(?:see(?: also)?|e\.g\.|cf\.|vgl\.),? )?{_WORK}(?:; ?{_WORK})*[)\]]"
)
# "(March 2020)" and "(Since 1914)" have the form of a citation, and are prose.
_DATE = re.compile(
    r"[(\[](?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|Spring|Summer|Autumn|Fall|Winter|Christmas|Easter|In|Since|Until|Before|After|About|Born|Died"
    r"|From|Written|Januar|Februar|März|Mai|Juni|Juli|Oktober|Dezember|Seit|Um)\b"
)
# "as shown in [3]" needs its number.
_NEEDS_OBJECT = re.compile(r"\b(?:in|by|of|see|from|to|and|[Rr]efs?\.|interval|range)$")


@dataclass(frozen=True)
class CitationSettings:
    numeric: bool = True
    author_year: bool = True


@step(version=1, settings=CitationSettings(), after=("reconstruct_paragraphs",))
def remove_citations(document: Document, settings: CitationSettings) -> Document:
    """Removes bracketed reference numbers and author-year citations."""
    patterns = [_NUMERIC] * settings.numeric + [_AUTHOR_YEAR] * settings.author_year
    blocks, edits = [], []
    for block in document.blocks:
        prose = block.kind != Kind.TABLE and not block.line.style & Style.MONOSPACE
        while prose and (match := _first_citation(block.text, patterns)):
            edits.append(Edit.at(block, STEP, Action.OMIT, "citation", match[0].strip()))
            block = splice(block, *match.span())
        blocks.append(block)
    return document.with_blocks(blocks, edits)


def _first_citation(text: str, patterns: list[re.Pattern[str]]) -> re.Match[str] | None:
    for pattern in patterns:
        for match in pattern.finditer(text) if "[" in text or "(" in text else ():
            before = text[max(0, match.start() - 12) : match.start()]
            if before and not _DATE.match(match[0].strip()) and not _NEEDS_OBJECT.search(before):
                return match
    return None
