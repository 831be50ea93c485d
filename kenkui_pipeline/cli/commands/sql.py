"""Query the library with DuckDB SQL."""

from __future__ import annotations

import argparse
import json

from kenkui_pipeline.cli.terminal import printable
from kenkui_pipeline.home import home_folder
from kenkui_steps.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY")
    parser.add_argument("--json", action="store_true", help="print one object for each row")


def run(arguments: argparse.Namespace) -> int:
    import duckdb
    from tabulate import tabulate

    from kenkui_pipeline.store.entries import Store
    from kenkui_pipeline.store.views import connect

    with connect(Store(home_folder())) as database:
        try:
            rows = database.execute(arguments.query).fetchall()
        except duckdb.Error as error:
            raise UsageError(str(error)) from error
        names = [column[0] for column in database.description or ()]
    if arguments.json:
        for row in rows:
            print(json.dumps(dict(zip(names, row, strict=True)), default=str))
    else:
        print(printable(tabulate(rows, names)))
    return 0
