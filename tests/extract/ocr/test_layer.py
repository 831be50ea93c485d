"""A text layer that another program has laid over a scan."""

import pytest

from tests.support.lighthouse import heard
from tests.support.pdfs import drawn, stream
from tests.support.shelves import prepared, prose

PAPER = stream("\xee", "/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray")
SCRAPS = [("oI pb", 4), ("L L L", 12), ("iooGotk L", 28), ("Pofo fe", 7)]
BEFORE, AFTER = prose(1, 8), prose(2, 8)


@pytest.fixture
def narrated(home, tmp_path):
    def narrate(between):
        """`between` stands in a gap between two paragraphs, as (text, size)."""
        placed = [(text, 10, 40, 540 - 13 * at) for at, text in enumerate(BEFORE)]
        placed += [(text, size, 90, 415 - 30 * at) for at, (text, size) in enumerate(between)]
        placed += [(text, 10, 40, 250 - 13 * at) for at, text in enumerate(AFTER)]
        layer = (f"BT 3 Tr /F {size} Tf {x} {y} Td ({text}) Tj ET" for text, size, x, y in placed)
        content = "q 400 0 0 600 0 0 cm /I Do Q " + " ".join(layer)
        path = drawn(tmp_path / "a.pdf", content, resources="/XObject<</I 5 0 R>>", objects=[PAPER])
        return " ".join(" ".join(heard(prepared(home, path, language="en"))).split())

    return narrate


@pytest.mark.parametrize(
    "drawing",
    [SCRAPS, [("CELLAR", 5), ("OIL", 20), ("L", 9), ("Fig. 1. The plan of the tower.", 8)]],
    ids=["wordless", "captioned"],
)
def test_what_was_read_into_a_drawing_is_not_heard(narrated, drawing):
    assert narrated(drawing) == " ".join([*BEFORE, *AFTER])


def test_short_lines_of_speech_in_such_a_gap_are_heard(narrated):
    speech = ["Hm.", "Eh?", "Oho!", "Ugh."]
    assert narrated([(text, 10) for text in speech]) == " ".join([*BEFORE, *speech, *AFTER])
