"""A window for a benchmark, which leaves the user's settings and last workspace alone."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import move_home
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from corewin_py.qt.app import SWITCH_SECONDS
from corewin_py.qt.window import Window


@contextmanager
def open_window(*warriors, rules=None):
    sys.setswitchinterval(SWITCH_SECONDS)
    _ = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        move_home(Path(home), patch)
        window = Window()
        window.resize(1366, 768)
        window.start(warriors, rules)
        window.show()
        try:
            settle(window)
            yield window
        finally:
            window.session.close()
            window.close()
            window.deleteLater()


def wait(seconds):
    """Unlike QTest.qWait, this lets go of the GIL."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def settle(window):
    wait(0.1)
    while not window.session.engine.idle:
        wait(0.1)
