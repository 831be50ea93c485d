"""Holding a slot of a Dagster concurrency pool for part of a run.

A pool set on an op would make every batch wait for it, with or without a scan among its books.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from dagster._core.execution.plan.instance_concurrency_context import InstanceConcurrencyContext

POLL_SECONDS = 0.5


@contextmanager
def pool_slot(context: dg.OpExecutionContext, pool: str) -> Iterator[None]:
    holder = f"{context.op_handle.name}.{pool}"
    with InstanceConcurrencyContext(context.instance, context.run) as slots:
        if not slots.claim(pool, holder):
            context.log.info(f"Waiting for a slot in the pool {pool}.")
            while not slots.claim(pool, holder):
                time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            slots.free_step(holder)
