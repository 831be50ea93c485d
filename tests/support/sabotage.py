"""Good books that make their reader fail, in a command that runs with `SABOTEUR`."""

import os
from pathlib import Path

from tests.support.pdfs import drawn
from tests.support.shelves import page_of, prose

_FOLDERS = (str(Path(__file__).with_name("saboteur")), os.environ.get("PYTHONPATH"))
SABOTEUR = {"PYTHONPATH": os.pathsep.join(filter(None, _FOLDERS))}


def sabotaged(path, fault):
    """`fault` names a function of saboteur/sitecustomize.py."""
    return drawn(path, f"%sabotage {fault}\n{page_of(prose(path.name, 8))}")
