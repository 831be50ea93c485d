from lxml import html

from tests.support.narrations import book_of, chapter, paragraph, salt_road, written


def page(path):
    return html.fromstring(path.read_bytes())


def texts(tree, path):
    return [each.text_content() for each in tree.xpath(path)]


def test_the_page_has_the_book_under_one_title_and_needs_no_other_file(tmp_path):
    tree = page(written(salt_road(), "html", tmp_path))
    assert (tree.get("lang"), texts(tree, "//h1")) == ("en", ["The Salt Road"])
    assert texts(tree, "//h2") == ["Part One"]
    assert texts(tree, "//h3") == ["I The Pans", "II Fish & Ships"]
    assert texts(tree, "//p")[2] == "“It is never dry,” she said."
    assert texts(tree, "//em")[:2] == ["never", "un"]
    assert not tree.xpath("//@src | //link")


def test_the_contents_lead_to_each_heard_chapter(tmp_path):
    tree = page(written(salt_road(), "html", tmp_path))
    assert texts(tree, "//nav//a") == ["Opening pages", "Part One", "I The Pans", "II Fish & Ships"]
    assert tree.xpath("//nav//@href") == [f"#{name}" for name in tree.xpath("//section/@id")]


def test_the_files_of_a_divided_book_link_to_each_other(tmp_path):
    tree = page(written(salt_road(), "html", tmp_path, split="chapters") / "03-i-the-pans.html")
    assert texts(tree, "//h1") == ["I The Pans"]
    assert tree.xpath("//a/@href") == ["02-part-one.html", "04-ii-fish-ships.html"]


def test_a_ragged_table_is_filled_out(tmp_path):
    table = paragraph("Day\tSacks\nMonday", "table")
    tree = page(written(book_of(chapter("One", table)), "html", tmp_path))
    assert texts(tree, "//td") == ["Day", "Sacks", "Monday", ""]
