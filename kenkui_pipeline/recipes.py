"""Finding a recipe by its name or its file."""

from __future__ import annotations

from pathlib import Path

from kenkui_steps.errors import RecipeError
from kenkui_steps.recipe import BUILT_IN_RECIPES, Recipe, built_in_recipe, parse_recipe


def load_recipe(name: str, home: Path) -> Recipe:
    """A built-in name, the name of a file in the home's `recipes` folder, or a path."""
    if name in BUILT_IN_RECIPES:
        return built_in_recipe(name)
    for path in (Path(name), home / "recipes" / f"{name}.toml"):
        if path.is_file():
            return read_recipe(path)
    names = [*BUILT_IN_RECIPES, *sorted(path.stem for path in (home / "recipes").glob("*.toml"))]
    raise RecipeError(
        f"There is no recipe {name!r}. Give a TOML file or one of: {', '.join(names)}."
    )


def read_recipe(path: Path) -> Recipe:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise RecipeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    return parse_recipe(path.stem, text)
