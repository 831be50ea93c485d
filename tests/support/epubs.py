"""Real EPUBs for tests, from our own prose."""

import zipfile

CONTAINER = """<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container" version="1.0">
<rootfiles><rootfile full-path="book/package.opf"/></rootfiles></container>"""
METADATA = """<dc:title>The Tide Tables</dc:title><dc:creator>Kenkui Pipeline</dc:creator>
<dc:language>en</dc:language>"""


def xhtml(body, head=""):
    return (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f"<head><title>Not heard</title>{head}</head><body>{body}</body></html>"
    )


def bound(path, *bodies, nav="", ncx="", css="", metadata=METADATA, members=()):
    """Write an EPUB whose files 1.xhtml, 2.xhtml and so on have these bodies.

    `nav` is the items of a list and `ncx` is navPoints. `members` add or replace files of the
    archive; None removes one.
    """
    numbers = range(1, len(bodies) + 1)
    head = '<link rel="stylesheet" href="style.css"/>'
    files = {f"book/{n}.xhtml": xhtml(bodies[n - 1], head) for n in numbers}
    items = [
        f'<item id="f{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in numbers
    ]
    if nav:
        items.append('<item id="nav" href="nav.xhtml" properties="nav"/>')
        files["book/nav.xhtml"] = xhtml(f'<nav epub:type="toc"><ol>{nav}</ol></nav>')
    if ncx:
        items.append('<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>')
        files["book/toc.ncx"] = f"<ncx><navMap>{ncx}</navMap></ncx>"
    spine = "".join(f'<itemref idref="f{n}"/>' for n in numbers)
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata>{metadata}</metadata><manifest>{''.join(items)}</manifest>"
        f"<spine>{spine}</spine></package>"
    )
    archive = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "book/package.opf": package,
        "book/style.css": css,
        **files,
        **dict(members),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as file:
        for name, content in archive.items():
            if content is not None:
                file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def tide_tables(path):
    """A book of three short chapters, with emphasis, a scene break and a note."""
    return bound(
        path,
        "<h1>High Water</h1><p>The tide came in at <em>four</em>, as the table said it would."
        '<a epub:type="noteref" href="#n1">1</a></p><hr/><p>By six it had gone again.</p>'
        '<aside epub:type="footnote" id="n1"><p>1. The table was for another year.</p></aside>',
        "<h1>Low Water</h1><p>The boats lay on the mud and waited.</p>",
        "<h1>Slack Water</h1><p>Nothing moved, and the keeper wrote that down too.</p>",
    )
