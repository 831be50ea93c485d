"""Seeded damage to our own fixtures, most of it such that the file still opens."""

import io
import random
import re
import zipfile

import pikepdf

from tests.support.epubs import tide_tables
from tests.support.pdfs import SAMPLE, drawn, stream
from tests.support.shelves import page_of, prose

NUMBERS = (b"0", b"-1", b"0.0000001", b"-400", b"65536", b"2147483647", b"9" * 40, b"null")
SCRAPS = (b"(", b">>", b"[", b"ET", b"Q", b"\\000", b"\xff\xfe", b"</p>", b"&#0;", b"3 Tr ", b"-")


def fixtures(folder):
    """The bytes of each, by a name with its suffix. Streams are plain, so damage gets into them."""
    pages = [
        f"BT /B 16 Tf 1 0 0 1 40 570 Tm (Chapter {at}) Tj ET {page_of(prose(at, 9))} "
        f"40 60 100 0.5 re f BT /F 7 Tf 40 50 Td (1 A note.) Tj 150 -30 Td ({at}) Tj ET /X Do"
        for at in (1, 2, 3)
    ]
    figure = stream("BT /F 8 Tf 90 200 Td (Fig. 1) Tj ET", "/Subtype/Form/BBox[0 0 400 600]")
    plain = drawn(
        folder / "plain.pdf",
        *pages,
        page="/Rotate 0/CropBox[0 0 400 600]",
        resources="/XObject<</X 5 0 R>>",
        objects=[figure],
    )
    with pikepdf.open(SAMPLE) as pdf:
        del pdf.pages[4:]
        pdf.remove_unreferenced_resources()
        opened, packed = io.BytesIO(), io.BytesIO()
        pdf.save(opened, compress_streams=False, normalize_content=True, deterministic_id=True)
        generate = pikepdf.ObjectStreamMode.generate
        pdf.save(packed, object_stream_mode=generate, deterministic_id=True)
    return {
        "plain.pdf": plain.read_bytes(),
        "typeset.pdf": opened.getvalue(),
        "packed.pdf": packed.getvalue(),
        "tides.epub": tide_tables(folder / "tides.epub").read_bytes(),
    }


def mutant(originals, seed):
    """A file's name and bytes."""
    chance = random.Random(seed)
    (name,) = chance.choices(list(originals), (5, 3, 1, 1))
    if name.endswith(".epub") and chance.random() < 0.7:
        return f"{seed}-{name}", _damaged_inside(originals[name], chance)
    return f"{seed}-{name}", _damaged(originals[name], chance)


def _damaged(content, chance):
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        (change,) = chance.choices(list(_CHANGES), _CHANGES.values())
        content = change(content, chance.randrange(len(content) + 1), chance)
    return content


def _damaged_inside(archive, chance):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(copy, "w") as new:
        victim = chance.choice(old.namelist())
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                zipfile.ZipInfo(name), _damaged(content, chance) if name == victim else content
            )
    return copy.getvalue()


def _replacing(pattern, choices=None):
    """Without choices, a match is replaced by another from the same file."""

    def change(content, at, chance):
        if not (match := re.compile(pattern).search(content, at)):
            return content
        new = chance.choice(choices or re.findall(pattern, content))
        return content[: match.start()] + new + content[match.end() :]

    return change


_CHANGES = {  # with their weights
    _replacing(rb"-?\d+(?:\.\d+)?", NUMBERS): 8,
    _replacing(rb"/\w+"): 3,
    _replacing(rb"\d+ 0 R"): 3,
    lambda content, at, chance: content[:at] + chance.randbytes(1) + content[at + 1 :]: 4,
    lambda content, at, chance: content[:at] + chance.choice(SCRAPS) + content[at:]: 3,
    lambda content, at, chance: content[:at] + content[at + chance.randrange(200) :]: 2,
    lambda content, at, chance: content[: at + chance.randrange(200)] + content[at:]: 2,
    lambda content, at, chance: content[:at]: 0.5,
}
