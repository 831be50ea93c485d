"""Recipes from Python values, and back to TOML."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from kenkui_steps.document import Document
from kenkui_steps.errors import RecipeError
from kenkui_steps.recipe import Recipe, built_in_recipe
from kenkui_steps.registry import all_steps, find_step
from kenkui_steps.step import Step

StepLike: TypeAlias = Step | str | Callable[[Document], Document]
CUSTOM = "custom"  # the name under which the library shows a list of steps


def recipe_of(steps: Iterable[StepLike]) -> Recipe:
    if isinstance(steps, str) or not isinstance(steps, Iterable):
        raise RecipeError("Give the steps as a list or a tuple, or name a recipe with recipe=.")
    chosen: list[Step] = []
    for each in steps:
        if isinstance(each, str):
            each = find_step(each)
        chosen.append(each if isinstance(each, Step) else _step_of(each, len(chosen) + 1))
    return Recipe(CUSTOM, tuple(chosen)) if chosen else built_in_recipe("empty")


def _step_of(function: Callable[[Document], Document], number: int) -> Step:
    """Nothing says when a plain function has changed, so its results are never kept."""
    if not callable(function):
        raise RecipeError(f"{function!r} is not a step, the name of one or a function.")
    name = re.sub(r"\W", "", getattr(function, "__name__", "")) or "function"
    return Step(f"{name}_{number}", 0, function, cacheable=False)


def toml_of(recipe: Recipe) -> str:
    import tomlkit

    for step in recipe.steps:
        known = all_steps().get(step.id)
        if not known or known.function is not step.function:
            what = "is not registered" if step.cacheable else "is a plain function"
            raise RecipeError(
                f"Step {step.id} {what}, so a recipe file cannot name it. Decorate it with "
                "kenkui_steps.step and register it as an entry point of an installed package."
            )
    table = {
        "description": recipe.description,
        "settings": {s.id: dataclasses.asdict(s.settings) for s in recipe.steps if s.settings},
        "gates": {name: dict(settings) for name, settings in recipe.gates.items()},
    }
    steps = tomlkit.item([step.id for step in recipe.steps]).multiline(True)
    return tomlkit.dumps({"steps": steps, **{key: value for key, value in table.items() if value}})
