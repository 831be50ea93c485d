import pytest

from tests.support.reading import paragraphs


@pytest.mark.parametrize(
    ("printed", "spoken"),
    [
        ("The tide is late [12].", "The tide is late."),
        ("It is late [3, 7–9], and low [4].", "It is late, and low."),
        ("It is late (Ash 2020).", "It is late."),
        ("It is late (see Ash and Birch 1999, p. 4; Cole et al. 2001).", "It is late."),
        ("It opened (March 2020) at last.", None),
        ("It is shown in [3], as she [the keeper] said.", None),
    ],
)
def test_the_scholarly_recipe_leaves_citations_out(hear, printed, spoken):
    markup = printed.replace("[", "\\[").replace("]", "\\]")
    text = paragraphs(9, 3)
    assert hear(markup, text, recipe='extends = "scholarly"').paragraphs[0] == (spoken or printed)
    assert hear(markup, text).paragraphs[0] == printed
