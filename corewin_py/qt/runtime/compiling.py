"""Compiling a kernel in a child process, since Numba holds the GIL for as long as it takes."""

import multiprocessing
import signal
from collections.abc import Callable

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.warm import compile_kernel
from corewin_py.redcode import Rules

_POLL_SECONDS = 0.05


def compile_in_child(rules: Rules, kind: str, cancelled: Callable[[], bool]) -> None:
    """Wait, on a worker thread, until the kernel is in the disk cache. Raises Cancelled."""
    child = multiprocessing.get_context("spawn").Process(target=_compile, args=(rules, kind), daemon=True)
    child.start()
    try:
        while child.is_alive():
            if cancelled():
                raise Cancelled
            child.join(_POLL_SECONDS)
    finally:
        child.terminate()
        child.join()


def _compile(rules: Rules, kind: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    compile_kernel(rules, kind)
