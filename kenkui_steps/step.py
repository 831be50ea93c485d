"""A step: a pure function from document to document, with what a recipe must know about it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, get_args, get_origin, get_type_hints

from kenkui_steps.document import Document
from kenkui_steps.errors import RecipeError

Need = Literal["geometry", "tags", "outline", "layout"]


@dataclass(frozen=True)
class Step:
    id: str
    version: int  # raise it whenever the output can change: cached results are keyed by it
    function: Callable[..., Document]
    settings: Any = None  # a frozen dataclass, passed as the function's second argument
    needs: tuple[Need, ...] = ()  # a recipe skips the step for a book without this evidence
    after: tuple[str, ...] = ()  # steps that must come first, where the recipe has them
    before: tuple[str, ...] = ()
    cacheable: bool = True

    def __call__(self, document: Document, **settings: object) -> Document:
        chosen = self.configured(settings).settings
        return self.function(document) if chosen is None else self.function(document, chosen)

    def __reduce__(self) -> tuple[Callable[..., Step], tuple[object, ...]]:
        # The decorator took the function's name, so pickle cannot find it unaided.
        fields = {name: value for name, value in vars(self).items() if name != "function"}
        return _restore, (self.function.__module__, self.function.__name__, fields)

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    @property
    def identity(self) -> dict[str, object]:
        settings = {} if self.settings is None else dataclasses.asdict(self.settings)
        return {"id": self.id, "version": self.version, "settings": settings}

    def configured(self, values: Mapping[str, object]) -> Step:
        """This step with other settings, checked against their types."""
        if not values:
            return self
        types = {} if self.settings is None else get_type_hints(type(self.settings))
        for name, value in values.items():
            if name not in types:
                known = f"Its settings are: {', '.join(types)}." if types else "It has none."
                raise RecipeError(f"Step {self.id} has no setting {name!r}. {known}")
            if not _fits(value, types[name]):
                raise RecipeError(
                    f"Setting {name} of step {self.id} is {value!r}. "
                    f"Make it {_describe(types[name])}."
                )
        frozen = {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
        return dataclasses.replace(self, settings=dataclasses.replace(self.settings, **frozen))

    def lacks(self, document: Document) -> list[Need]:
        """The evidence that this step needs and the book does not have."""
        evidence = document.evidence
        has: dict[Need, Callable[[], bool]] = {
            "geometry": lambda: evidence.metadata.format == "pdf",
            "tags": lambda: evidence.metadata.tagged,
            "outline": lambda: bool(evidence.outline),
            "layout": lambda: any(line.label for page in evidence.pages for line in page.lines),
        }
        return [need for need in self.needs if not has[need]()]


def step(
    *,
    version: int,
    settings: object = None,
    needs: tuple[Need, ...] = (),
    after: tuple[str, ...] = (),
    before: tuple[str, ...] = (),
) -> Callable[[Callable[..., Document]], Step]:
    """Make a step of a function. Its id is the function's name; `settings` are its defaults."""
    return lambda function: Step(
        function.__name__, version, function, settings, needs, after, before
    )


def _restore(module: str, name: str, fields: dict[str, Any]) -> Step:
    found = getattr(import_module(module), name)
    return Step(function=found.function if isinstance(found, Step) else found, **fields)


def _fits(value: object, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is tuple:
        item = get_args(kind)[0]
        return isinstance(value, list | tuple) and all(_fits(each, item) for each in value)
    return type(value) is kind or (kind is float and type(value) is int)


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return "one of " + ", ".join(f'"{choice}"' for choice in get_args(kind))
    if get_origin(kind) is tuple:
        return f"a list in which each item is {_describe(get_args(kind)[0])}"
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}
    return words.get(kind, str(kind))
