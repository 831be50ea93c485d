"""A user's corrections to one book, as steps."""

from __future__ import annotations

from pathlib import Path

from kenkui_steps.step import Step


def corrected_steps(steps: tuple[Step, ...], source: Path) -> tuple[Step, ...]:
    """The recipe's steps, with those that apply the corrections kept beside the source."""
    return steps
