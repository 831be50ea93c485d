"""The built-in steps, in an order that satisfies them all."""

from kenkui_steps.step import Step

BUILT_IN: tuple[Step, ...] = ()
