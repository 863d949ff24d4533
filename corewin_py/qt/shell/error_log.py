"""Uncaught exceptions: each is logged and shown, and the window carries on so that work can be saved."""

import logging
import sys
import threading
import traceback
from contextlib import closing
from time import monotonic
from types import TracebackType

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.settings import state_folder

LOG_BYTES = 2**20
# A bug in a view recurs with every frame. It is reported again only after this long without it.
QUIET_SECONDS = 10


class ErrorLog(QObject):
    """Logs uncaught exceptions and shows them in the banner. It has Python's hooks until `close`."""

    def __init__(self, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self.path = state_folder() / "faults.log"
        self._notices = notices
        self._last_seen: dict[object, float] = {}
        self._dispatcher = Dispatcher(self)
        self._hooks = sys.excepthook, threading.excepthook
        sys.excepthook = self._report
        threading.excepthook = lambda error: self._report(
            error.exc_type, error.exc_value, error.exc_traceback
        )

    def close(self) -> None:
        if sys.excepthook == self._report:
            sys.excepthook = self._hooks[0]
        threading.excepthook = self._hooks[1]

    def _report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        place = (kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)[-1:]))
        now = monotonic()
        last, self._last_seen[place] = self._last_seen.get(place), now
        if last is None or now - last > QUIET_SECONDS:
            summary = f"{kind.__name__}: {error}"
            self._write(summary, error)
            self._hooks[0](kind, error or kind(), trace)
            self._dispatcher.post(self._show, summary)

    def _write(self, summary: str, error: BaseException | None) -> None:
        from logging.handlers import RotatingFileHandler  # slow to import

        with closing(RotatingFileHandler(self.path, "a", LOG_BYTES, 1, "utf-8", delay=True)) as file:
            file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log = logging.Logger("corewin")
            log.addHandler(file)
            log.error(summary, exc_info=error)

    def _show(self, summary: str) -> None:
        self._notices.warn(
            "CoreWin-py had an internal error. You can still save your work. "
            f"{summary} (logged in {self.path})",
            ("Open Log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self.path))),
            topic="internal error",
        )
