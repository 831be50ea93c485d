import random

from kenkui_pipeline.audio.portions import PORTION_CHARACTERS, Pauses, portions_of
from kenkui_steps.narration import Chapter, Paragraph


def test_portions_hold_the_whole_script_and_none_is_long():
    chance = random.Random(7)
    for _ in range(100):
        texts = [f"{n} " * chance.randint(1, 900) for n in range(chance.randint(1, 40))]
        paragraphs = tuple(Paragraph(text, "paragraph", 0, False, 1, 1) for text in texts)
        heading = chance.choice(["", "Ebb"])
        chapter = Chapter("p1", "Ebb", heading, 1, "chapter", True, 1, 1, (), paragraphs)
        portions = portions_of(chapter, Pauses())
        assert [text for portion in portions for text, _ in portion] == chapter.script
        assert all(sum(len(text) for text, _ in p[:-1]) <= PORTION_CHARACTERS for p in portions)
        assert portions[-1][-1].pause == Pauses().chapter
