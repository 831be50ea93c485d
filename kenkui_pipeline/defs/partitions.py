"""Every asset is partitioned by book and recipe, with keys such as moby-dick-3fa9c1d2e4b5."""

from collections.abc import Iterable
from pathlib import Path

import dagster as dg

from kenkui_pipeline.export.naming import slug
from kenkui_pipeline.library.library import Library
from kenkui_steps.recipe import Recipe

HASH_CHARACTERS = 12

BOOKS = dg.DynamicPartitionsDefinition(name="book")
RECIPES = dg.DynamicPartitionsDefinition(name="recipe")
PARTITIONS = dg.MultiPartitionsDefinition({"book": BOOKS, "recipe": RECIPES})


def recipe_key(recipe: Recipe) -> str:
    return f"{slug(recipe.name) or 'recipe'}-{recipe.version}"


def partition_key(book: str, recipe: str) -> str:
    return f"{book}|{recipe}"


def split_key(partition: str) -> tuple[str, str]:
    book, _, recipe = partition.partition("|")
    return book, recipe


def export_stem(library: Library, partition: str, recipe: str) -> Path:
    return library.exports_folder / recipe / split_key(partition)[0]


def runnable_recipes(library: Library) -> dict[str, Recipe]:
    """By key: the library's own, and those from elsewhere under which a book was prepared."""
    others = filter(None, map(library.recipe_of, library.contents[0]))
    distinct = {id(recipe): recipe for recipe in (*others, *library.recipes.values())}
    return {recipe_key(recipe): recipe for recipe in distinct.values()}


class BookKeys:
    """A book keeps the key that it first got, whatever its file is called later."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = {key[-HASH_CHARACTERS:]: key for key in keys}
        self.added: list[str] = []

    def __contains__(self, book: str) -> bool:
        return book[:HASH_CHARACTERS] in self._keys

    def key(self, book: str, file: str) -> str:
        start = book[:HASH_CHARACTERS]
        if start not in self._keys:
            self._keys[start] = f"{slug(Path(file).stem) or 'book'}-{start}"
            self.added.append(self._keys[start])
        return self._keys[start]
