"""Every step that a recipe can name: the built-in ones, then those of installed packages."""

from __future__ import annotations

from difflib import get_close_matches
from functools import cache

from kenkui_steps.errors import RecipeError
from kenkui_steps.step import Step
from kenkui_steps.steps import BUILT_IN

ENTRY_POINT_GROUP = "kenkui_pipeline.steps"


@cache
def all_steps() -> dict[str, Step]:
    from importlib.metadata import entry_points  # slow to import, and most recipes never need it

    steps = {step.id: step for step in BUILT_IN}
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            found = entry.load()
        except Exception as error:
            raise RecipeError(f"Cannot load the step {entry.value}: {error}") from error
        if not isinstance(found, Step):
            raise RecipeError(f"{entry.value} is not a step. Decorate it with kenkui_steps.step.")
        if found.id in steps:
            raise RecipeError(f"Two steps are called {found.id}. Rename {entry.value}.")
        steps[found.id] = found
    return steps


def find_step(name: str) -> Step:
    found = next((step for step in BUILT_IN if step.id == name), None) or all_steps().get(name)
    if found:
        return found
    close = get_close_matches(name, all_steps(), n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The steps are: {', '.join(all_steps())}."
    raise RecipeError(f"There is no step {name!r}. {hint}")
