"""`compare --reference` sets a PDF beside an EPUB of the same book."""

from kenkui_pipeline import book
from tests.support.epubs import bound


def test_it_shows_where_another_edition_disagrees_and_changes_nothing(cli, sample, tmp_path):
    before = book(sample, jobs=1).prepare().script()
    body = "".join(f"<p>{text}</p>" for text in before).replace("biscuits", "candles")
    edition = bound(tmp_path / "edition.epub", body.replace("He sharpened the pencil. ", ""))
    shown = cli("compare", sample, "--reference", edition)
    assert shown.status == 0
    assert all(words in shown.out for words in ("candles", "biscuits", "sharpened the pencil"))
    assert cli("compare", sample, "--reference", edition, "--max-changed", 0).status == 1
    assert book(sample, jobs=1).prepare().script() == before
