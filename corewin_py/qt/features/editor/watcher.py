"""Notices what other programs do to the open files."""

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.buffers import Buffers

_SETTLE_MS = 200  # an editor that saves by renaming leaves no file for a moment


class Watcher(QObject):
    """Checks the open files whenever they or their folders change, or the window is activated."""

    reloaded = Signal(Buffer)

    def __init__(self, buffers: Buffers) -> None:
        super().__init__(buffers)
        self._buffers = buffers
        self._files = QFileSystemWatcher(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._check)
        self._files.fileChanged.connect(lambda: self._timer.start())
        self._files.directoryChanged.connect(self._check_soon)
        for signal in (buffers.added, buffers.removed, buffers.state_changed):
            signal.connect(self._watch)
        # Network drives send no notification of a change.
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._check_soon)

    def stop(self) -> None:
        self._timer.stop()
        self._timer.timeout.disconnect()

    def _check_soon(self) -> None:
        # Not restarted: in a busy folder it would never fire.
        if not self._timer.isActive():
            self._timer.start()

    def _check(self) -> None:
        for buffer in self._buffers:
            if buffer.check_file():
                self.reloaded.emit(buffer)
        self._watch()

    def _watch(self) -> None:
        """Watch each file and its folder. Qt drops a file that is replaced, and its folder reports that."""
        paths = {buffer.path for buffer in self._buffers if buffer.has_file}
        wanted = {str(path) for path in paths | {path.parent for path in paths}}
        watched = {*self._files.files(), *self._files.directories()}
        for name in watched - wanted:
            self._files.removePath(name)
        for name in wanted - watched:
            self._files.addPath(name)
