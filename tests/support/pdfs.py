"""Real PDFs for tests, typeset from our own prose."""

from pathlib import Path

import typst

SAMPLE = Path(__file__).parents[2] / "data" / "books" / "the-ferry-ledger.pdf"


def typeset(path, markup):
    """Write the PDF that this Typst markup makes, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(typst.compile(markup.encode(), ignore_system_fonts=True))
    return path


def drawn(path, *contents, page="", resources="", objects=()):
    """Write a PDF with one 400 by 600 page for each content stream. /F is Times, /B is its bold.

    `page` and `resources` add to those dictionaries; `objects` are numbered from 5.
    """
    first = 5 + len(objects)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(contents)))
    font = "<</Type/Font/Subtype/Type1/BaseFont/Times-{}/Encoding/WinAnsiEncoding>>"
    bodies = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
        font.format("Roman"),
        font.format("Bold"),
        *objects,
    ]
    for at, content in enumerate(contents):
        bodies += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 600]{page}/Contents {first + 2 * at + 1}"
            f" 0 R/Resources<</Font<</F 3 0 R/B 4 0 R>>{resources}>>>>",
            stream(content),
        ]
    file, offsets = "%PDF-1.7\n", []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(file))
        file += f"{number} 0 obj\n{body}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(bodies) + 1
    file += (
        f"xref\n0 {size}\n0000000000 65535 f \n{table}"
        f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(file.encode("latin-1"))
    return path


def stream(content, dictionary=""):
    return f"<<{dictionary}/Length {len(content)}>>\nstream\n{content}\nendstream"
