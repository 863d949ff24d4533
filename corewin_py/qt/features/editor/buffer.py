"""One open source: its text, its file and its analysis."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from corewin_py.anatomy.model import Anatomy
from corewin_py.qt.features.editor.disk import FileContents, read_file
from corewin_py.qt.state.sources import SourceKind
from corewin_py.redcode.editing.analysis import Analysis
from corewin_py.redcode.editing.lines import common_start

# Qt would turn these into line ends or drop them, so the document holds noncharacters in their place.
_ALTERED_BY_QT, _SUBSTITUTES = "\u2029\ufdd0\ufdd1\ufeff\ufffe", "\ufde0\ufde1\ufde2\ufde3\ufde4"


def _translate(text: str, old: str, new: str) -> str:
    """Replace characters. `str.translate` is too slow for each keystroke in a long non-ASCII text."""
    for pair in zip(old, new, strict=True):
        text = text.replace(*pair)
    return text


def qt_length(text: str) -> int:
    """The length of a text in UTF-16 units, in which Qt counts positions."""
    return len(text.encode("utf_16_le", "surrogatepass")) // 2


class DiskState(Enum):
    """What has happened to a file since it was last read or saved."""

    SAME = auto()
    CHANGED = auto()  # by another program, while there were unsaved edits
    GONE = auto()


class SourceAnatomy(NamedTuple):
    """An anatomy, and the text that its lines refer to."""

    source: str
    anatomy: Anatomy


class Buffer(QObject):
    """An open source. `stored` is its file as last read or saved."""

    edited = Signal()
    state_changed = Signal()  # its path, whether it is unsaved, or its DiskState
    analysed = Signal()
    anatomy_changed = Signal()

    def __init__(self, path: Path, kind: SourceKind, stored: FileContents, parent: QObject) -> None:
        super().__init__(parent)
        self.path, self.kind = path, kind
        self.stored = stored
        self.disk = DiskState.SAME
        self.discarded = False  # the user has agreed to discard the unsaved text
        self.analysis: Analysis | None = None  # may lag behind the text
        self.checked = False  # whether the analysis is of the present text and rules
        self.anatomy: SourceAnatomy | None = None  # of the last text that assembled
        self.document = QTextDocument(self)
        self.document.setDocumentLayout(QPlainTextDocumentLayout(self.document))
        self.document.setPlainText(_translate(stored.source.text, _ALTERED_BY_QT, _SUBSTITUTES))
        self.text = stored.source.text
        self.document.contentsChange.connect(self._on_edit)

    @property
    def has_file(self) -> bool:
        return self.kind is SourceKind.FILE

    @property
    def read_only(self) -> bool:
        return self.kind is SourceKind.COPY

    @property
    def unsaved(self) -> bool:
        return self.disk is not DiskState.SAME or self.text != self.stored.source.text

    def set_text(self, text: str) -> None:
        """Replace the text as one step of undo. What is before and after the change is left alone."""
        old, new = self.text, text
        head = common_start(old, new)
        tail = common_start(old[head:][::-1], new[head:][::-1])
        cursor = QTextCursor(self.document)
        cursor.setPosition(qt_length(old[:head]))
        cursor.setPosition(qt_length(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(_translate(new[head : len(new) - tail], _ALTERED_BY_QT, _SUBSTITUTES))
        cursor.endEditBlock()

    def set_anatomy(self, anatomy: SourceAnatomy | None) -> None:
        self.anatomy = anatomy
        self.anatomy_changed.emit()

    def set_disk(self, disk: DiskState, stored: FileContents | None = None) -> None:
        if stored or disk is not self.disk:
            self.disk, self.stored = disk, stored or self.stored
            self.state_changed.emit()

    def check_file(self) -> bool:
        """Load what another program has saved, unless that would lose edits. True if it was loaded."""
        if not self.has_file:
            return False
        found = self._read()
        if found is None:
            self.set_disk(DiskState.GONE)
        elif found.data == self.stored.data:
            self.set_disk(DiskState.SAME)
        elif self.text == found.source.text or (
            self.text == self.stored.source.text and self.disk is not DiskState.CHANGED
        ):
            self._load(found)
            return True
        else:
            self.set_disk(DiskState.CHANGED)
        return False

    def resolve_conflict(self, keep_mine: bool) -> None:
        found = self._read()
        if found is None:
            self.set_disk(DiskState.GONE)
        elif keep_mine:
            self.set_disk(DiskState.SAME, found)
        else:
            self._load(found)

    def mark_conflict(self) -> None:
        """Record that the text was edited from another version of the file than the present one."""
        self.set_disk(DiskState.CHANGED, self.stored.with_text(""))

    def _load(self, found: FileContents) -> None:
        self.disk, self.stored = DiskState.SAME, found
        self.set_text(found.source.text)
        self.state_changed.emit()

    def _read(self) -> FileContents | None:
        try:
            return read_file(self.path, self.stored)
        except OSError:
            return None

    def _on_edit(self) -> None:
        # toPlainText would turn no-break spaces into ordinary spaces.
        text = _translate(self.document.toRawText(), "\u2029" + _SUBSTITUTES, "\n" + _ALTERED_BY_QT)
        if text != self.text:
            was_unsaved = self.unsaved
            self.text, self.discarded = text, False
            self.edited.emit()
            if self.unsaved != was_unsaved:
                self.state_changed.emit()
