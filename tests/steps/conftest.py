import pytest

from tests.support.pdfs import typeset
from tests.support.reading import PAGE, Heard, evidence_of, flow


@pytest.fixture
def hear(tmp_path):
    """Sets the parts as a small book, and narrates it."""

    def run(*parts, style="", recipe='extends = "standard"'):
        path = typeset(tmp_path / "book.pdf", flow(PAGE, style, *parts))
        return Heard(evidence_of(path), recipe)

    return run
