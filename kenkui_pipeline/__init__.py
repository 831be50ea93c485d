"""Turn PDF books into text that can be read aloud: `book("novel.pdf").write("novel.epub")`."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Book",
    "Event",
    "InspectedChapter",
    "Inspection",
    "KenkuiError",
    "Limits",
    "Pauses",
    "Range",
    "Report",
    "Voice",
    "book",
]

if TYPE_CHECKING:
    from kenkui_pipeline.api import (
        Book,
        Event,
        InspectedChapter,
        Inspection,
        KenkuiError,
        Limits,
        Pauses,
        Range,
        Report,
        Voice,
        book,
    )
else:
    # Every command and worker imports this package, and must not pay for the API.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.api"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
