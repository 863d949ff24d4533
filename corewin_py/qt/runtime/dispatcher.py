"""The one way from another thread to the UI thread."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec

from PySide6.QtCore import QObject, Qt, Signal

P = ParamSpec("P")


class Dispatcher(QObject):
    """Calls are made in the order posted, and dropped if the courier's parent is gone by then.

    A queued signal of its own would carry a QObject as a bare pointer, and crash once that was deleted.
    """

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[P, object], *arguments: P.args, **named: P.kwargs) -> None:
        self._posted.emit(partial(call, *arguments, **named))

    def _deliver(self, call: Callable[[], object]) -> None:
        call()
