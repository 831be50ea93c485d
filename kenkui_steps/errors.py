"""Errors with a stable code and the exit status of the command that meets them."""

from __future__ import annotations


class KenkuiError(Exception):
    code = "error"
    exit_status = 1


class UsageError(KenkuiError):
    code = "usage"
    exit_status = 2


class RecipeError(UsageError):
    code = "invalid_recipe"


class StepError(KenkuiError):
    """A step raised, returned invalid records, or changed text without logging it."""

    code = "step_failed"
