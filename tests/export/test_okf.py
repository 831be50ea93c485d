import re

import pytest
import yaml

from tests.support.narrations import book_of, chapter, paragraph, salt_road, written


def concepts(bundle):
    """Each file but the indexes, as its front matter and its body."""
    found = {}
    for path in sorted(bundle.rglob("*.md")):
        if path.name != "index.md":
            _, fields, body = path.read_text("utf-8").split("---\n", 2)
            found[path.relative_to(bundle).as_posix()] = yaml.safe_load(fields), body
    return found


@pytest.fixture
def bundle(tmp_path):
    return written(salt_road(), "okf", tmp_path)


def test_a_section_with_children_is_a_folder_that_holds_its_own_text_first(bundle):
    assert list(concepts(bundle)) == [
        "01-opening-pages.md",
        "02-contents.md",
        "03-part-one/00-part-one.md",
        "03-part-one/01-i-the-pans/00-i-the-pans.md",
        "03-part-one/01-i-the-pans/01-what-to-carry.md",
        "03-part-one/02-ii-fish-ships.md",
    ]


def test_a_section_says_what_and_where_it_is(bundle):
    fields, body = concepts(bundle)["03-part-one/01-i-the-pans/01-what-to-carry.md"]
    assert (fields["type"], fields["title"]) == ("Section", "What to carry")
    assert fields["tags"] == ["Part One", "I The Pans"]
    assert (fields["first_page"], fields["last_page"]) == (4, 5)
    assert fields["resource"] == fields["sources"][0]["resource"] + "#page=4"
    assert fields["description"].startswith("1. A rake.")
    assert body.startswith("\n# What to carry\n\n1. A rake.")


def test_the_indexes_reach_every_file_and_only_the_root_has_front_matter(bundle):
    indexes = {path: path.read_text("utf-8") for path in bundle.rglob("index.md")}
    assert indexes[bundle / "index.md"].startswith('---\nokf_version: "0.2"\n---\n')
    assert sum(text.startswith("---") for text in indexes.values()) == 1
    links = re.findall(r"^\* \[.+\]\(/(\S+)\) - \S.*$", "".join(indexes.values()), re.M)
    assert {bundle / link for link in links} == set(bundle.rglob("*.md")) - {bundle / "index.md"}


def test_no_text_is_left_unplaced(bundle):
    bodies = " ".join(body for _, body in concepts(bundle).values())
    script = " ".join(text for each in salt_road().narration.chapters for text in each.script)
    placed = re.sub(r"</?\w+>|[*#]", "", bodies).split()
    assert placed == ["Opening", "pages", *script.split()]


def test_slugs_are_ascii_short_unique_and_never_reserved(tmp_path):
    titles = ["Index", "Log", "Log", "Æther & Café", "塩", "Of the salt " * 20]
    book = book_of(*(chapter(title, paragraph("Salt and rope " * 30)) for title in titles))
    found = concepts(written(book, "okf", tmp_path))
    assert list(found)[:5] == [
        "01-index.md",
        "02-log.md",
        "03-log.md",
        "04-aether-cafe.md",
        "05.md",
    ]
    assert all(len(name) < 50 and len(f["description"]) <= 161 for name, (f, _) in found.items())
