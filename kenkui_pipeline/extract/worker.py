"""Runs tasks in a child process, within limits on time, memory and output.

Starting Python costs more than reading a short book, so a worker that ends a task well is kept for
the next. One that fails or is abandoned is killed.
"""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, get_args

from kenkui_pipeline.errors import DeadReason, MissingDependencyError, UnreadableBookError
from kenkui_pipeline.extract.protocol import Message, OversizedMessageError, receive
from kenkui_pipeline.options import Limits
from kenkui_pipeline.progress import Control
from kenkui_steps.errors import KenkuiError, UsageError

MAX_MESSAGE_BYTES = 512 * 2**20
POLL_SECONDS = 0.1
GRACE_SECONDS = 2.0  # for an idle worker to leave by itself
_ERRORS = {error.code: error for error in (MissingDependencyError, UsageError, KenkuiError)}

Arguments = Mapping[str, Any]
_Inbox = queue.SimpleQueue[tuple["_Worker", str, Message]]


class _Worker:
    def __init__(self) -> None:
        # subprocess, not multiprocessing: it works under Celery and without a __main__ guard.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kenkui_pipeline.extract.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self.heard_at = 0.0

    def start(self, task: str, arguments: Arguments, inbox: _Inbox) -> None:
        assert self.process.stdin
        self.heard_at = time.monotonic()
        request = json.dumps({"task": task, "arguments": dict(arguments)})
        with contextlib.suppress(BrokenPipeError):  # the listener reports the death
            self.process.stdin.write(request.encode() + b"\n")
            self.process.stdin.flush()
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: _Inbox) -> None:
        assert self.process.stdout
        kind = "result"
        while kind == "result":
            try:
                kind, message = receive(self.process.stdout, MAX_MESSAGE_BYTES)
            except EOFError:
                status = self.process.wait()
                how = f"signal {-status}" if status < 0 else f"status {status}"
                kind, message = _failure("crashed", f"The reader crashed ({how}).")
            except OversizedMessageError:
                kind, message = _failure("too_large", "The reader's output is over the limit.")
            except Exception as error:
                kind, message = _failure("crashed", f"The reader's output is malformed: {error}")
            self.heard_at = time.monotonic()
            inbox.put((self, kind, message))

    def enforce(self, limits: Limits) -> None:
        import psutil

        if time.monotonic() - self.heard_at > limits.timeout:
            message = f"A page took more than {limits.timeout:g} s. Raise --timeout to wait longer."
            raise UnreadableBookError("timeout", message)
        with contextlib.suppress(psutil.Error):
            if psutil.Process(self.process.pid).memory_info().rss > limits.max_memory:
                message = f"Reading took over {limits.max_memory:,} bytes of memory (--max-memory)."
                raise UnreadableBookError("too_large", message)

    def stop(self, grace: float = 0.0) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(grace)
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


_idle: list[_Worker] = []


def _failure(code: DeadReason, message: str) -> tuple[str, Message]:
    return "error", Message({"code": code, "message": message})


def _take_worker() -> _Worker:
    with contextlib.suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker()


@atexit.register
def stop_workers() -> None:
    """End the idle workers, and free their memory."""
    while _idle:
        _idle.pop().stop(GRACE_SECONDS)


def run_tasks(
    task: str, calls: Sequence[Arguments], limits: Limits, control: Control
) -> Iterator[Message]:
    """Call `task` with each set of arguments, `control.jobs` at a time, yielding as results come.

    The time limit is on the wait for a task's next message, so a task yields after each page.
    """
    waiting = list(reversed(calls))
    busy: set[_Worker] = set()
    inbox: _Inbox = queue.SimpleQueue()
    enforce = _at_most_every(min(POLL_SECONDS, limits.timeout))
    try:
        while waiting or busy:
            while waiting and len(busy) < control.jobs:
                worker = _take_worker()
                busy.add(worker)
                worker.start(task, waiting.pop(), inbox)
            control.check()
            if enforce():
                for worker in busy:
                    worker.enforce(limits)
            try:
                worker, kind, message = inbox.get(timeout=min(POLL_SECONDS, limits.timeout))
            except queue.Empty:
                continue
            if kind == "result":
                yield message
            elif kind == "end":
                busy.remove(worker)
                _idle.append(worker)
            else:
                raise _error(message.data)
    finally:
        for worker in busy:
            worker.stop()


def _at_most_every(seconds: float) -> Callable[[], bool]:
    last = time.monotonic()

    def due() -> bool:
        nonlocal last
        if time.monotonic() - last < seconds:
            return False
        last = time.monotonic()
        return True

    return due


def _error(data: Mapping[str, Any]) -> Exception:
    code, message = data.get("code"), str(data.get("message"))
    if code == "os":
        return OSError(data["errno"], message)
    if code in _ERRORS:
        return _ERRORS[code](message)
    return UnreadableBookError(data["code"] if code in get_args(DeadReason) else "crashed", message)
