"""What a vision model is asked, and what is believed of its answer."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

UNREADABLE = "[unreadable]"
READ = f"""Transcribe this page of a book exactly as it is printed. Do not correct, translate, \
summarise or complete anything. Write each paragraph on one line, with an empty line after it, and \
join the words that a line's end breaks. Start a heading with [section_header], a running head or \
a page number at the top with [page_header], one at the foot with [page_footer], a footnote with \
[footnote], a caption with [caption] and a table with [table]. Write nothing else. If the page has \
no text that you can read, answer {UNREADABLE}."""
DESCRIBE = f"""Describe this picture from a book for a listener, in one to three plain sentences \
in the language with the code {{language}}. Begin with that language's words for "The picture \
shows". Say only what can be seen. If you cannot make it out, answer {UNREADABLE}."""

LOOP_WINDOW = 400  # characters
MIN_COMPRESSED_SHARE = 0.2  # so much prose never shrinks below 0.4 of its size, nor a refrain 0.25
MIN_CHARACTERS_IN_A_ROW = 12  # a printed row of prose has 18 letters or more
_LABEL = re.compile(r"\[(section_header|page_header|page_footer|footnote|caption|table)\]\s*|#+ ")
_MARKUP = re.compile(r"^```\w*$|\*\*|[\x00-\x08\x0b-\x1f\ud800-\udfff]", re.MULTILINE)
_LEADER = re.compile(r"(?:[.·…_-] ?){4,}")


class Passage(NamedTuple):
    label: str  # in Docling's words
    text: str


def passages_of(answer: str) -> list[Passage]:
    passages = []
    for part in re.split(r"\n\s*\n|\n(?=\[\w+\]|#+ )", _MARKUP.sub("", answer)):
        text, label = " ".join(part.split()), "text"
        if match := _LABEL.match(text):
            text, label = text[match.end() :], match[1] or "section_header"
        if text and text != UNREADABLE:
            passages.append(Passage(label, text))
    return passages


def fault(passages: Sequence[Passage], *, complete: bool, prose_rows: int) -> str:
    """Why the answer is refused; empty if it is not. `prose_rows` is counted on the ink."""
    text = _LEADER.sub(" ", " ".join(passage.text for passage in passages)).encode()
    if not text:
        return "it found nothing that it could read"
    starts = range(0, len(text) - LOOP_WINDOW + 1, LOOP_WINDOW // 8)
    windows = (text[start : start + LOOP_WINDOW] for start in starts)
    if any(len(zlib.compress(each)) < MIN_COMPRESSED_SHARE * LOOP_WINDOW for each in windows):
        return "its answer repeats itself"
    long = [passage.text for passage in passages if len(passage.text) > LOOP_WINDOW / 4]
    if len(long) - len(set(long)) > 1:
        return "its answer repeats itself"
    if not complete:
        return "its answer was cut off"
    if len(text) < MIN_CHARACTERS_IN_A_ROW * prose_rows:
        return "its answer is far shorter than the page"
    return ""
