"""The open sources."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from corewin_py.qt.features.editor.buffer import Buffer
from corewin_py.qt.features.editor.disk import EMPTY_FILE, FileContents, read_file
from corewin_py.qt.state.documents import Documents


class Buffers(QObject):
    """Every open buffer. Each signal carries the buffer that it is about."""

    added = Signal(Buffer)
    removed = Signal(Buffer)
    edited = Signal(Buffer)
    state_changed = Signal(Buffer)
    analysed = Signal(Buffer)
    saved = Signal(Buffer)

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self.documents = documents
        self._open: list[Buffer] = []

    def __iter__(self) -> Iterator[Buffer]:
        return iter(tuple(self._open))

    def find(self, path: Path) -> Buffer | None:
        return next((buffer for buffer in self._open if buffer.path == path), None)

    def open(self, path: Path) -> Buffer:
        """The buffer of a file, which is read if it has none. Raises OSError."""
        return self.find(path) or self.find(path.resolve()) or self.add(path.resolve(), read_file(path))

    def untitled(
        self, stored: FileContents = EMPTY_FILE, name: str = "Untitled", taken: Iterable[Path] = ()
    ) -> Buffer:
        names = {path.name for path in (*taken, *(buffer.path for buffer in self._open))}
        title = next(title for number in count(1) if (title := f"{name} {number}") not in names)
        return self.add(self.documents.new_untitled(title), stored)

    def add(self, path: Path, stored: FileContents) -> Buffer:
        buffer = Buffer(path, self.documents.source(path).kind, stored, self)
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
