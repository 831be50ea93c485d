"""Our own prose, set as a book and read back by the steps without a worker or a store."""

import random
from contextlib import closing

from kenkui_pipeline.extract.pdf import tasks
from kenkui_pipeline.extract.pdf.opening import open_pdf
from kenkui_pipeline.extract.pdf.pages import PageReader
from kenkui_steps import Document, Evidence
from kenkui_steps.accounting import account, run_step
from kenkui_steps.narration import narration_of
from kenkui_steps.recipe import parse_recipe

_WHO = (
    *("the harbourmaster", "her grandmother", "an unfamiliar traveller", "the schoolmistress"),
    *("nobody in particular", "the youngest apprentice", "a commercial photographer", "we"),
)
_DID = ("remembered", "investigated", "abandoned", "recommended", "misunderstood", "painted", "saw")
_WHAT = (
    *("the extraordinary arrangement", "a collection of barometers", "the neighbouring orchard"),
    *("every uncomfortable armchair", "the correspondence", "an old boat", "the observatory"),
)
_WHEN = (
    *("before the thunderstorm", "throughout the afternoon", "without any encouragement"),
    *("at the beginning of November", "as the tide went out", "with considerable reluctance"),
)
_LINKS = (", and ", " because ", ", although ", "; meanwhile ", " while ")

PAGE = """
#set page(width: 300pt, height: 420pt, margin: (x: 36pt, y: 50pt))
#set text(10pt, lang: "en", hyphenate: true)
#set par(justify: true, first-line-indent: 1.3em, spacing: 0.65em)
#set heading(bookmarked: false)
#show heading.where(level: 1): it => {
  pagebreak(weak: true); v(30pt); align(center, block(below: 2em, text(16pt, it.body)))
}
"""


def paragraphs(seed, count, sentences=4):
    chance = random.Random(seed)

    def clause():
        return " ".join(map(chance.choice, (_WHO, _DID, _WHAT, _WHEN)))

    def sentence():
        text = clause() + (chance.choice(_LINKS) + clause() if chance.random() < 0.6 else "")
        return text[0].upper() + text[1:] + "."

    return [" ".join(sentence() for _ in range(sentences)) for _ in range(count)]


def flow(*parts):
    """Markup with a blank line between the parts. A list stands for its items."""
    return "\n\n".join(flow(*part) if isinstance(part, list) else part for part in parts)


def evidence_of(path):
    with (
        closing(open_pdf(str(path), None)) as pdf,
        closing(PageReader(pdf, str(path), None, 10**6)) as reader,
    ):
        pages = tuple(reader.read(number + 1) for number in range(len(pdf)))
        return Evidence(pages, tuple(tasks.read_outline(pdf)), tasks.read_metadata(pdf))


class Heard:
    """A book after a recipe. Getting here shows that it adds up, and that no step does more."""

    def __init__(self, evidence, recipe='extends = "standard"'):
        steps = parse_recipe("test", recipe).steps
        document = Document.of(evidence)
        for step in steps:
            document = run_step(step, document)
            assert run_step(step, document).blocks == document.blocks, f"{step.id} did more"
        again = document
        for step in steps:
            again = run_step(step, again)
        assert again.blocks == document.blocks
        self.document = account(document)
        assert "text_unaccounted" not in self.issues
        self.chapters = narration_of(self.document).chapters
        self.headings = [chapter.heading for chapter in self.chapters if chapter.heading]
        self.blocks = [block for chapter in self.chapters for block in chapter.paragraphs]
        self.paragraphs = [block.text for block in self.blocks]
        self.text = "\n".join(text for chapter in self.chapters for text in chapter.script)

    @property
    def issues(self):
        return [issue.code for issue in self.document.issues]
