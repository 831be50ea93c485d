"""How two narrations of one book differ, word by word."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from kenkui_steps.narration import Narration

CONTEXT_WORDS = 6
MAX_PASSAGE_WORDS = 60
EXPECTED_DISTANCE = 64  # the aligner starts in so narrow a band, and widens it as it must
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


class Passage(NamedTuple):
    kind: str  # lost, gained, changed, split, joined, chapter lost or chapter gained
    page: int
    words: int
    before: str
    after: str


class Differences(NamedTuple):
    words: tuple[int, int]  # before and after
    paragraphs: tuple[int, int]
    chapters: tuple[int, int]
    lost: int = 0
    gained: int = 0
    changed: int = 0
    passages: tuple[Passage, ...] = ()  # the longest first

    def count_of(self, *kinds: str) -> int:
        return sum(passage.kind in kinds for passage in self.passages)


class _Text:
    """What is heard, as one run of words."""

    def __init__(self, narration: Narration, loose: bool) -> None:
        self.words: list[str] = []
        self.paragraphs: set[int] = set()  # each by its first word
        self.chapters: dict[int, str] = {}
        self._page_starts: list[int] = [0]
        self._pages: list[int] = [0]
        self._split = _loose_words if loose else str.split
        for chapter in narration.chapters:
            if chapter.narrate:
                self.chapters[len(self.words)] = chapter.title
                self._add(chapter.heading, chapter.first_page, [])
                for each in chapter.paragraphs:
                    turns = [(span.start, span.ref) for span in each.spans if span.mark == "page"]
                    self._add(each.text, each.first_page, turns)

    def _add(self, text: str, page: int, turns: list[tuple[int, int]]) -> None:
        if words := self._split(text):
            first = len(self.words)
            self.paragraphs.add(first)
            for offset, number in [(0, page), *turns]:
                self._page_starts.append(first + len(self._split(text[:offset])))
                self._pages.append(number)
            self.words += words

    def page(self, word: int) -> int:
        return self._pages[bisect_right(self._page_starts, word) - 1]

    def around(self, start: int, end: int, mark: str = "") -> str:
        inner = self.words[start:end]
        if len(inner) > MAX_PASSAGE_WORDS:
            inner = [*inner[: MAX_PASSAGE_WORDS // 2], "…", *inner[-MAX_PASSAGE_WORDS // 2 :]]
        left = self.words[max(0, start - CONTEXT_WORDS) : start]
        middle = f"[{mark or ' '.join(inner)}]"
        return " ".join([*left, middle, *self.words[end : end + CONTEXT_WORDS]])


class _Gap(NamedTuple):
    """Words `start:end` before became words `new_start:new_end` after."""

    start: int
    end: int
    new_start: int
    new_end: int


def differences(before: Narration, after: Narration, *, edition: bool = False) -> Differences:
    """Where `before` is another `edition`, case and punctuation count for nothing, and the pages
    are those of `after`.
    """
    old, new = _Text(before, edition), _Text(after, edition)
    gaps = list(_gaps(old.words, new.words))
    passages = []
    lost = gained = changed = 0
    for gap in gaps:
        went, came = old.words[gap.start : gap.end], new.words[gap.new_start : gap.new_end]
        # A mended word is one change, though "infor- mation" was two words.
        same = _letters(went) == _letters(came) != ""
        both = min(len(went), len(came))
        less, more = (0, 0) if same else (len(went) - both, len(came) - both)
        lost, gained, changed = lost + less, gained + more, changed + both
        kind = "lost" if less > both else "gained" if more > both else "changed"
        page = old.page(gap.start) if went and not edition else new.page(gap.new_start)
        texts = (old.around(gap.start, gap.end), new.around(gap.new_start, gap.new_end))
        passages.append(Passage(kind, page, both + less + more, *texts))
    passages += _moved_breaks(old, new, gaps)
    passages.sort(key=lambda passage: (-passage.words, "chapter" not in passage.kind, passage.page))
    return Differences(
        (len(old.words), len(new.words)),
        (len(old.paragraphs), len(new.paragraphs)),
        (len(old.chapters), len(new.chapters)),
        lost,
        gained,
        changed,
        tuple(passages),
    )


def _gaps(old: list[str], new: list[str]) -> Iterator[_Gap]:
    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(word, len(numbers)) for word in words] for words in (old, new))
    at = new_at = 0
    # The last block is empty, and stands at the end of both.
    for block in Levenshtein.editops(a, b, score_hint=EXPECTED_DISTANCE).as_matching_blocks():
        if (at, new_at) != (block.a, block.b):
            yield _Gap(at, block.a, new_at, block.b)
        at, new_at = block.a + block.size, block.b + block.size


def _moved_breaks(old: _Text, new: _Text, gaps: list[_Gap]) -> Iterator[Passage]:
    """Breaks that one side has and the other lacks, at words that both have."""
    reverse = [_Gap(*gap[2:], *gap[:2]) for gap in gaps]
    for here, there, across, is_old in ((old, new, gaps, True), (new, old, reverse, False)):
        starts = [gap.start for gap in across]
        for word in sorted({*here.paragraphs, *here.chapters}):
            place = bisect_right(starts, word)
            gap = across[place - 1] if place else _Gap(0, 0, 0, 0)
            other = gap.new_end + max(0, word - gap.end)
            near = range(gap.new_start if word <= gap.end else other, other + 1)
            inside = word >= gap.end and word > 0 and other < len(there.words)
            if word in here.chapters and there.chapters.keys().isdisjoint(near):
                kind, mark = f"chapter {'lost' if is_old else 'gained'}", f"§ {here.chapters[word]}"
            elif inside and there.paragraphs.isdisjoint(near):
                kind, mark = "joined" if is_old else "split", "¶"
            else:
                continue
            texts = (here.around(word, word, mark), there.around(other, other))
            page = new.page(other if is_old else word)
            yield Passage(kind, page, 0, *(texts if is_old else texts[::-1]))


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalnum, "".join(words)))


def _loose_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
