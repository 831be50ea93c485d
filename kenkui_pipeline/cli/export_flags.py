"""The flags that say what is written."""

from __future__ import annotations

import argparse
from pathlib import Path

from kenkui_pipeline.export.formats import FORMATS, ExportOptions


def add_export_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("outputs")
    group.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: exports in the home folder"
    )
    group.add_argument(
        "-f",
        "--formats",
        default="txt,json",
        metavar="LIST",
        help=f"any of {','.join(FORMATS)}; default: %(default)s",
    )
    group.add_argument("--force", action="store_true", help="export a blocked book too")


def export_options_of(arguments: argparse.Namespace) -> ExportOptions:
    formats = dict.fromkeys(name.strip().lower() for name in arguments.formats.split(","))
    return ExportOptions(tuple(formats), arguments.force)
