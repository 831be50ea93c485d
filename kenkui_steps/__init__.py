"""The pure half of Kenkui Pipeline: records, steps, recipes and accounting."""

from kenkui_steps.document import (
    Action,
    Block,
    Division,
    Document,
    Edit,
    Issue,
    Kind,
    Mark,
    Severity,
    Span,
)
from kenkui_steps.evidence import Box, Evidence, Line, Page, Run, Style
from kenkui_steps.step import Step, step

__all__ = [
    "Action",
    "Block",
    "Box",
    "Division",
    "Document",
    "Edit",
    "Evidence",
    "Issue",
    "Kind",
    "Line",
    "Mark",
    "Page",
    "Run",
    "Severity",
    "Span",
    "Step",
    "Style",
    "step",
]
