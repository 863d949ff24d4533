"""Starting and ending the program."""

import gc
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.shell.window import Window
from corewin_py.qt.widgets.plain import PRODUCT
from corewin_py.redcode.rules import Rules

# While another thread runs Python, the UI thread waits this long for the GIL after every call into Qt.
SWITCH_SECONDS = 0.0005
COLLECT_MS = 200


def run(files: Sequence[str], rules: Rules | None, threads: int | None = None) -> int:
    """Open the window on warriors or a workspace, and return the exit code once it is closed."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    application = QApplication(sys.argv[:1])
    application.setApplicationName(PRODUCT)
    application.setDesktopFileName("corewin")
    collect_on_ui_thread(application)
    window = Window()
    window.session.threads = threads
    window.session.engine.compile_ahead()
    shorten_stalls(window.session.engine)
    application.setWindowIcon(window.windowIcon())
    if sys.platform == "darwin":  # A filter here sees every event, so other systems are spared it.
        application.installEventFilter(FileOpenFilter(window.opening.open, window))
    # Python handles a signal only when it has code to run, which the collector's timer gives it.
    for number in (each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")):
        signal.signal(
            number, lambda number, frame: QTimer.singleShot(0, lambda: application.exit(128 + number))
        )
    # The engine's imports would compete with the window for the GIL, so the window goes first.
    window.installEventFilter(AfterFirstPaint(window.session.engine.hold(), window))
    window.start(files, rules)
    window.show()
    try:
        return application.exec()
    finally:
        window.session.close()


class AfterFirstPaint(QObject):
    """An event filter that calls a function once its widget has been painted."""

    def __init__(self, function: Callable[[], None], parent: QObject) -> None:
        super().__init__(parent)
        self._function = function

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self._function)
        return False


class FileOpenFilter(QObject):
    """Opens the files that macOS sends to the application, from the Finder or a drop on the Dock."""

    def __init__(self, open_files: Callable[[Sequence[Path]], object], parent: QObject) -> None:
        super().__init__(parent)
        self._open_files = open_files

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        path = Path(event.file())
        QTimer.singleShot(0, self, lambda: self._open_files([path]))  # Opening may ask a question.
        return True


def collect_on_ui_thread(owner: QObject) -> None:
    """Collect garbage from a timer on the UI thread, in place of Python's automatic collection.

    Python collects garbage on whichever thread allocates, but only the UI thread may delete a widget.
    """

    def collect() -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        if due := [generation for generation, (count, limit) in enumerate(counts) if count > limit > 0]:
            gc.collect(due[-1])

    gc.disable()
    timer = QTimer(owner, interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()


def shorten_stalls(engine: Engine) -> None:
    """Keep other threads and the garbage collector from holding up the window."""

    def freeze() -> None:
        # By now most modules are loaded, and a full collection of their objects would take 0.1 s.
        engine.generation_changed.disconnect(freeze)
        gc.freeze()

    gc.freeze()
    sys.setswitchinterval(SWITCH_SECONDS)
    engine.generation_changed.connect(freeze)
