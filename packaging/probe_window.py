"""Opens the installed window as `corewin` does, and exits 0 once it has its icon and has stepped a battle."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from corewin_py.cli import main
from corewin_py.qt.shell.window import Window

run_events = QApplication.exec


def run_probed(application: QApplication) -> int:
    (window,) = (widget for widget in application.topLevelWidgets() if isinstance(widget, Window))
    if window.windowIcon().pixmap(32).isNull():
        sys.exit("The window has no icon.")
    engine = window.session.engine

    def look() -> None:
        if engine.snapshot is None or not engine.snapshot.status.warriors:
            return
        if engine.snapshot.status.steps:
            application.exit(0)
        else:
            window.session.actions["step"].trigger()

    timer = QTimer(window, interval=200, timeout=look)
    timer.start()
    return run_events()


if __name__ == "__main__":
    QApplication.exec = run_probed
    sys.exit(main([]))
