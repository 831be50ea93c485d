"""Show which OCR engines and models are installed, or download one."""

from __future__ import annotations

import argparse
import json

from kenkui_pipeline.cli.terminal import say
from kenkui_pipeline.home import home_folder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each model")
    actions = parser.add_subparsers(dest="action", metavar="[download NAME...]")
    download = actions.add_parser("download", help="fetch weights into the home folder")
    download.add_argument("names", nargs="+", metavar="NAME")
    download.add_argument("--language", default="en", metavar="L", help="for easyocr; default: en")


def run(arguments: argparse.Namespace) -> int:
    from tabulate import tabulate

    from kenkui_pipeline.extract.models import MODELS, model_named
    from kenkui_pipeline.options import Options
    from kenkui_steps.language import primary

    home = home_folder()
    if arguments.action:
        language = primary(Options(language=arguments.language).language or "")
        for model in [model_named(name) for name in arguments.names]:
            model.download(home, language)
            say(f"{model.name} is ready" + (f", in {model.folder(home)}" if model.weights else "."))
        return 0
    rows = [
        {
            "name": model.name,
            "purpose": model.purpose,
            "version": model.version(),
            "ready": not lack,
            "remedy": lack or None,
        }
        for model in MODELS.values()
        for lack in [model.lack(home)]
    ]
    if arguments.json:
        print(*map(json.dumps, rows), sep="\n")
    else:
        cells = [(r["name"], r["purpose"], r["version"], r["remedy"] or "ready") for r in rows]
        print(tabulate(cells, ("name", "purpose", "version", "state"), disable_numparse=True))
    return 0
