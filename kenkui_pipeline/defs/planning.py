"""Which partitions the sensor and the nightly schedule run."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from kenkui_pipeline.defs.partitions import BookKeys, export_stem, partition_key, recipe_key
from kenkui_pipeline.export.formats import FORMATS, output_name
from kenkui_pipeline.library.library import Library
from kenkui_pipeline.library.standing import standings
from kenkui_pipeline.store.catalog import Result
from kenkui_steps.recipe import Recipe

# Some file systems round a file's time down by this much.
FILE_TIME_SECONDS = 2


class Planned(NamedTuple):
    partition: str
    exported: bool  # only the folder's books are, under the recipes that the library keeps


class Plan:
    def __init__(self, library: Library, keys: BookKeys) -> None:
        self._library, self._keys = library, keys
        self._kept = {recipe.name for recipe in library.kept_recipes}
        self._recipe_keys: dict[int, str] = {}

    def new(self, limit: int) -> Iterator[Planned]:
        """The folder's books that have no partition yet, and dead letters from elsewhere."""
        library, shelved = self._library, self._library.shelf.books
        for book in [book for book in shelved if book not in self._keys][:limit]:
            for recipe in library.kept_recipes:
                yield self._planned(book, shelved[book][0], recipe)
        for book, letter in library.dead.items():
            if book not in self._keys and book not in shelved:
                for recipe in library.kept_recipes[:1]:
                    yield self._planned(book, letter.file, recipe)

    def due(self, books: Collection[str] | None = None, *, stale: bool = True) -> Iterator[Planned]:
        """Of the books that have a partition, what is missing, stale or not exported."""
        if books is not None and not books:
            return
        library = self._library
        for each in standings(library):
            known = each.result
            recipe = library.recipe_of(known) if known else library.recipes.get(each.recipe)
            if not recipe or each.book not in self._keys or (books and each.book not in books):
                continue
            planned = self._planned(each.book, each.file, recipe)
            if not known or (stale and each.stale) or self._lacks_exports(planned, known):
                yield planned

    def done_elsewhere(self, results: Iterable[Result]) -> Iterator[Planned]:
        """Running these is a cache hit, which logs their stages and checks."""
        library = self._library
        for result in results:
            if not result.in_dagster and (recipe := library.recipe_of(result)):
                unseen = result.book not in self._keys and result.book in library.shelf.books
                for each in (recipe, *(library.kept_recipes if unseen else ())):
                    yield self._planned(result.book, result.file, each)

    def _planned(self, book: str, file: str, recipe: Recipe) -> Planned:
        if id(recipe) not in self._recipe_keys:
            self._recipe_keys[id(recipe)] = recipe_key(recipe)
        partition = partition_key(self._keys.key(book, file), self._recipe_keys[id(recipe)])
        return Planned(partition, book in self._library.shelf.books and recipe.name in self._kept)

    def _lacks_exports(self, planned: Planned, result: Result) -> bool:
        if not planned.exported or not result.entries:
            return False
        stem = export_stem(self._library, planned.partition, result.recipe)
        made = datetime.fromisoformat(result.prepared_at).timestamp() - FILE_TIME_SECONDS
        paths = (
            stem.with_name(output_name(stem.name, name))
            for name in self._library.settings.formats
            if result.status == "ready" or not FORMATS[name].gated
        )
        return any(not path.exists() or path.stat().st_mtime < made for path in paths)
