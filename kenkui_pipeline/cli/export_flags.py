"""The flags that say what is written."""

from __future__ import annotations

import argparse
from pathlib import Path

from kenkui_pipeline.export.formats import FORMATS, SPLITS, ExportOptions
from kenkui_steps.errors import UsageError

_SPLIT_FORMATS = tuple(name for name, each in FORMATS.items() if each.splits)
_FORMATS_OF_FLAG = {"split": _SPLIT_FORMATS, "front_matter": ("md",), "cover": ("epub",)}


def add_output_flag(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: exports in the home folder"
    )


def add_export_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("outputs")
    add_output_flag(group)
    group.add_argument(
        "-f",
        "--formats",
        default="txt,json",
        metavar="LIST",
        help=f"any of {','.join(FORMATS)}; default: %(default)s",
    )
    group.add_argument(
        "--split", choices=SPLITS, help=f"a file for each, in {', '.join(_SPLIT_FORMATS)}"
    )
    group.add_argument("--front-matter", action="store_true", help="start Markdown with YAML")
    group.add_argument("--cover", type=Path, metavar="IMAGE", help="the EPUB's cover")
    group.add_argument("--force", action="store_true", help="export a blocked book too")


def export_options_of(arguments: argparse.Namespace) -> ExportOptions:
    formats = dict.fromkeys(name.strip().lower() for name in arguments.formats.split(","))
    options = ExportOptions(
        tuple(formats), arguments.force, arguments.split, arguments.front_matter, arguments.cover
    )
    for flag, wanted in _FORMATS_OF_FLAG.items():
        if getattr(options, flag) and formats.keys().isdisjoint(wanted):
            raise UsageError(f"--{flag.replace('_', '-')} needs -f with {' or '.join(wanted)}.")
    return options
