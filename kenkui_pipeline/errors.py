"""What can go wrong outside the steps. Each error has a stable code and an exit status."""

from __future__ import annotations

from typing import Literal

from kenkui_steps.errors import KenkuiError

DeadReason = Literal["malformed", "encrypted", "timeout", "crashed", "too_large"]


class UnreadableBookError(KenkuiError):
    """The file cannot be read: a dead letter."""

    code = "unreadable"

    def __init__(self, reason: DeadReason, message: str, *, cached: bool = False) -> None:
        super().__init__(message)
        self.reason = reason
        self.cached = cached


class MissingDependencyError(KenkuiError):
    """An engine, extra or model is not installed. The message says how to get it."""

    code = "missing_dependency"
    exit_status = 3


class SourceChangedError(KenkuiError):
    code = "source_changed"


class StoreError(KenkuiError):
    code = "store_unusable"
    exit_status = 2


class CancelledError(KenkuiError):
    code = "cancelled"
    exit_status = 130
