"""What Ctrl-C does while the engine works."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType


def ctrl_c_calls(action: Callable[[], None]) -> AbstractContextManager[None]:
    """For work that must stop at a safe place: an exception could come anywhere."""
    return _handled_by(lambda *_: action())


def ctrl_c_kills() -> AbstractContextManager[None]:
    """For work with nothing to save. Python sees Ctrl-C neither in the compiler nor in the kernel."""
    # A shell starts a background job with the signal ignored, and that must hold.
    ignored = signal.getsignal(signal.SIGINT) is signal.SIG_IGN
    return _handled_by(signal.SIG_IGN if ignored else signal.SIG_DFL)


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None] | signal.Handlers) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
