"""What Dagster hands to every asset, sensor and schedule."""

from pathlib import Path

import dagster as dg

from kenkui_pipeline.library.library import Library


class Home(dg.ConfigurableResource[None]):
    """The folder that holds the books, the recipes and the store."""

    path: str

    def library(self) -> Library:
        return Library(Path(self.path))
