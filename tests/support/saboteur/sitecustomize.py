"""On the PYTHONPATH, this makes whichever process opens a marked PDF fail as the mark says."""

import ctypes
import faulthandler
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pypdfium2


def segfault():
    faulthandler.disable()
    ctypes.string_at(0)


def hang():
    """In C and holding the interpreter's lock, as a loop in PDFium may."""
    while True:
        ctypes.PyDLL(None).sleep(600)


def deaf():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    hang()


def hang_with_a_child():
    subprocess.Popen([sys.executable, "-I", "-c", "import time; time.sleep(600)"])
    hang()


def hog():
    held = []
    for _ in range(60):  # no further, should the limit fail
        held.append(b"x" * 2**24)
        time.sleep(0.02)
    hang()


def oom_kill():
    os.kill(os.getpid(), signal.SIGKILL)


def terminated():
    os.kill(os.getpid(), signal.SIGTERM)


def babble():
    os.write(1, b"a library prints\n" * 1000)


def kill_the_job():
    os.kill(os.getppid(), signal.SIGKILL)
    hang()


def stall_once():
    """Leaves the process's number for a test that wants to catch it in mid-book."""
    flag = Path(os.environ["STALL_FLAG"])
    if not flag.exists():
        flag.write_text(str(os.getpid()))
        hang()


def _open(self, source, *arguments, _real=pypdfium2.PdfDocument.__init__, **options):
    if isinstance(source, str | Path) and (
        mark := re.search(rb"%sabotage (\w+)", Path(source).read_bytes())
    ):
        globals()[mark[1].decode()]()
    _real(self, source, *arguments, **options)


pypdfium2.PdfDocument.__init__ = _open
