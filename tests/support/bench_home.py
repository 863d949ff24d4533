"""A window for a benchmark, which leaves the user's settings and last workspace alone."""

import tempfile
from contextlib import contextmanager

import pytest
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from corewin_py.qt.shell.app import collect_on_ui_thread, shorten_stalls
from corewin_py.qt.shell.window import Window


@contextmanager
def open_window(*warriors, rules=None):
    if not QApplication.instance():
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
        collect_on_ui_thread(QApplication([]))
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(variable, home)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        window = Window()
        shorten_stalls(window.session.engine)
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
    while not window.session.idle:
        wait(0.1)
