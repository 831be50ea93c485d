import random

import pytest

from kenkui_pipeline.quality.differences import differences
from tests.support.narrations import book_of, chapter, paragraph


def told(*texts):
    paragraphs = (paragraph(text, page=page) for page, text in enumerate(texts, 1))
    return book_of(chapter("One", *paragraphs)).narration


def kinds(found):
    return [(passage.kind, passage.page) for passage in found.passages]


def test_lost_words_come_with_their_page_and_context():
    whole = paragraph("We set out early and came home very late.", page=4, turns=["came"])
    found = differences(
        book_of(chapter("One", whole)).narration, told("We set out early and came home late.")
    )
    assert (found.lost, found.gained, found.changed) == (1, 0, 0)
    assert kinds(found) == [("lost", 5)]
    assert "home [very] late." in found.passages[0].before


def test_a_mended_word_is_one_change_and_no_loss():
    found = differences(told("the infor- mation came"), told("the information came"))
    assert (found.lost, found.gained, found.changed) == (0, 0, 1)


def test_paragraphs_split_and_joined():
    one, two = told("We set out. They stayed."), told("We set out.", "They stayed.")
    assert kinds(differences(one, two)) == [("split", 2)]
    assert kinds(differences(two, one)) == [("joined", 1)]


def test_a_removed_paragraph_is_no_change_of_breaks():
    found = differences(
        told("We set out.", "17", "They stayed."), told("We set out.", "They stayed.")
    )
    assert kinds(found) == [("lost", 2)]


def test_a_heading_that_became_a_paragraph_is_a_lost_chapter():
    two = book_of(chapter("One", paragraph("Out.")), chapter("Two", paragraph("Home."))).narration
    assert [kind for kind, _ in kinds(differences(two, told("Out.", "Two", "Home.")))] == [
        "chapter lost"
    ]


def test_editions_may_differ_in_case_and_punctuation():
    assert not differences(
        told('"It\'s LATE," we said'), told("‘It’s late’—we said."), edition=True
    ).passages


@pytest.mark.parametrize("seed", range(25))
def test_a_passage_cut_from_repetitive_prose_is_counted_exactly(seed):
    chance = random.Random(seed)
    words = [chance.choice(["the", "and", f"w{chance.randrange(300)}"]) for _ in range(600)]
    start, length = chance.randrange(500), chance.randrange(1, 90)
    before, after = told(" ".join(words)), told(" ".join(words[:start] + words[start + length :]))
    found, back = differences(before, after), differences(after, before)
    assert (found.lost, found.gained, found.changed) == (length, 0, 0)
    assert (back.lost, back.gained, back.changed) == (0, length, 0)
    assert [passage.words for passage in found.passages] == [length]
    assert not differences(before, before).passages
