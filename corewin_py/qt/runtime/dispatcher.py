"""Making calls on the UI thread from any other thread."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

P = ParamSpec("P")


class Dispatcher(QObject):
    """Makes the posted calls on the UI thread, in order. They are dropped once its parent is deleted.

    Use this in place of a queued signal, which carries a QObject as a bare pointer and crashes if that
    object is deleted on the way.
    """

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[P, object], *arguments: P.args, **named: P.kwargs) -> None:
        self._posted.emit(partial(call, *arguments, **named))

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


def is_alive(callback: Callable[..., object]) -> bool:
    """False for a method, or a partial of one, whose Qt object has been deleted."""
    method = callback.func if isinstance(callback, partial) else callback
    return shiboken6.isValid(getattr(method, "__self__", method))
