"""Starting and ending the program."""

import gc
import signal
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from corewin_py.redcode import Rules

if TYPE_CHECKING:
    from PySide6.QtCore import QObject

    from corewin_py.qt.runtime.engine import Engine

# While the worker runs Python, the UI thread waits this long for the GIL after every call into Qt.
SWITCH_SECONDS = 0.0005
# Python sees a signal only while it has code to run.
SIGNAL_POLL_MS = 100
COLLECT_SECONDS = 0.2


def run(files: Sequence[str], rules: Rules | None, threads: int | None = None) -> int:
    """Open the window on warriors or a workspace, and return the exit code once it is closed."""
    # Imported here, since the child that compiles the kernel imports the main module again.
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from corewin_py.qt.shell.window import Window
    from corewin_py.qt.widgets.plain import PRODUCT

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    application = QApplication(sys.argv[:1])
    application.setApplicationName(PRODUCT)
    application.setDesktopFileName("corewin")
    window = Window()
    window.session.threads = threads
    shorten_stalls(window.session.engine)
    collect_on_ui_thread(application)
    application.setWindowIcon(window.windowIcon())
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(
            number, lambda number, frame: QTimer.singleShot(0, lambda: application.exit(128 + number))
        )
    poll = QTimer(window, interval=SIGNAL_POLL_MS)
    poll.timeout.connect(lambda: None)
    poll.start()
    window.start(files, rules)
    window.show()
    try:
        return application.exec()
    finally:
        window.session.close()


def collect_on_ui_thread(owner: "QObject") -> None:
    """Python collects garbage on whichever thread allocates, but only its own may delete a Qt object."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    owner.setProperty("collector", GarbageCollector(COLLECT_SECONDS))


def shorten_stalls(engine: "Engine") -> None:
    def freeze() -> None:
        # By now Numba is loaded, and a full collection of its objects would stop the window for 0.1 s.
        engine.published.disconnect(freeze)
        gc.freeze()

    sys.setswitchinterval(SWITCH_SECONDS)
    engine.published.connect(freeze)
