"""What Ctrl-C and other signals do while the engine works."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FrameType


def ctrl_c_calls(action: Callable[[], None]) -> AbstractContextManager[None]:
    """Make Ctrl-C call `action`. For work that must stop at a safe point, which an exception would not."""
    return _handled_by(lambda *_: action())


@contextmanager
def termination_calls(action: Callable[[int], None]) -> Iterator[None]:
    """Make SIGTERM and SIGHUP call `action` with the signal's number, unless ignored, as under nohup."""
    with ExitStack() as stack:
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is not signal.SIG_IGN:
                stack.enter_context(_handled_by(lambda number, _: action(number), number))
        yield


def ctrl_c_kills() -> AbstractContextManager[None]:
    """Make Ctrl-C end the process at once. Python cannot handle it inside the compiler or the kernel."""
    # A shell starts a background job with the signal ignored, and that must hold.
    ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN
    return _handled_by(signal.SIG_IGN if ignored else signal.SIG_DFL)


@contextmanager
def _handled_by(
    handler: Callable[[int, FrameType | None], None] | signal.Handlers, number: int = signal.SIGINT
) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
