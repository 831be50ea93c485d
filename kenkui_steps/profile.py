"""A book's own measures, against which each of its lines is judged."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from kenkui_steps.evidence import Evidence
from kenkui_steps.language import find_language

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class Profile:
    """Each measure is taken once, when first asked for, from the evidence alone."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.pages = {page.number: page for page in evidence.pages}

    @cached_property
    def vocabulary(self) -> Counter[str]:
        text = " ".join(line.text for page in self.evidence.pages for line in page.lines)
        return Counter(WORD.findall(text.lower()))

    @cached_property
    def language(self) -> str:
        return find_language(self.vocabulary, self.evidence.metadata.language)
