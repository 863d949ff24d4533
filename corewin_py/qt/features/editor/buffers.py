"""The open sources."""

from collections.abc import Container, Iterator
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.disk import EMPTY_FILE, FileContents, read_file


class Buffers(QObject):
    """Every open buffer. Each signal carries the buffer that it is about."""

    added = Signal(Buffer)
    removed = Signal(Buffer)
    edited = Signal(Buffer)
    state_changed = Signal(Buffer)
    analysed = Signal(Buffer)
    saved = Signal(Buffer)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open: list[Buffer] = []

    def __iter__(self) -> Iterator[Buffer]:
        return iter(tuple(self._open))

    def find(self, path: Path) -> Buffer | None:
        return next((buffer for buffer in self._open if buffer.path == path), None)

    def open(self, path: Path) -> Buffer:
        """The buffer of a file, which is read if it has none. Raises OSError."""
        return self.find(path) or self.find(path.resolve()) or self.add(path.resolve(), read_file(path))

    def untitled(
        self, stored: FileContents = EMPTY_FILE, name: str = "Untitled", taken: Container[Path] = ()
    ) -> Buffer:
        paths = (Path(f"{name} {number}") for number in count(1))
        return self.add(next(path for path in paths if path not in taken and not self.find(path)), stored)

    def add(self, path: Path, stored: FileContents) -> Buffer:
        buffer = Buffer(path, stored, self)
        buffer.edited.connect(lambda: self.edited.emit(buffer))
        buffer.state_changed.connect(lambda: self.state_changed.emit(buffer))
        buffer.analysed.connect(lambda: self.analysed.emit(buffer))
        self._open.append(buffer)
        self.added.emit(buffer)
        return buffer

    def remove(self, buffer: Buffer) -> None:
        self._open.remove(buffer)
        self.removed.emit(buffer)
        buffer.deleteLater()
