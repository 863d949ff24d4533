"""One open source: its text, its file, and what the assembler makes of it."""

from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from corewin_py.qt.features.editor.disk import Stored, read_file
from corewin_py.redcode import Analysis
from corewin_py.redcode.lines import common_start

# Qt would turn these into line ends or drop them, so noncharacters stand in for them in the document.
_FRAGILE, _STAND_INS = "\u2029\ufdd0\ufdd1\ufeff\ufffe", "\ufde0\ufde1\ufde2\ufde3\ufde4"


def _swap(text: str, old: str, new: str) -> str:
    """As `str.translate`, which is far too slow for each keystroke in a long text that is not ASCII."""
    for pair in zip(old, new, strict=True):
        text = text.replace(*pair)
    return text


def qt_length(text: str) -> int:
    """Qt counts positions in UTF-16 units."""
    return len(text.encode("utf_16_le", "surrogatepass")) // 2


class Disk(Enum):
    """How the file stands to the text that was last read or saved."""

    SAME = auto()
    CHANGED = auto()  # by another program, while there were unsaved edits
    GONE = auto()


class Buffer(QObject):
    """An untitled buffer has a made-up, relative path."""

    edited = Signal()
    state_changed = Signal()  # its path, whether it is unsaved, or how its file stands
    analysed = Signal()

    def __init__(self, path: Path, stored: Stored, parent: QObject) -> None:
        super().__init__(parent)
        self.path = path
        self.stored = stored
        self.disk = Disk.SAME
        self.discarded = False  # the user has agreed to drop the unsaved text
        self.analysis: Analysis | None = None  # may lag behind the text
        self.checked = False  # and whether it has caught up, with the text and the rules
        self.document = QTextDocument(self)
        self.document.setDocumentLayout(QPlainTextDocumentLayout(self.document))
        self.document.setPlainText(_swap(stored.source.text, _FRAGILE, _STAND_INS))
        self.text = stored.source.text
        self.document.contentsChange.connect(self._take_text)

    @property
    def untitled(self) -> bool:
        return not self.path.is_absolute()

    @property
    def unsaved(self) -> bool:
        return self.disk is not Disk.SAME or self.text != self.stored.source.text

    def set_text(self, text: str) -> None:
        """One step of undo. Only the lines that differ are replaced, so the caret and the view stay."""
        old, new = self.text.splitlines(keepends=True), text.splitlines(keepends=True)
        head = common_start(old, new)
        tail = common_start(old[head:][::-1], new[head:][::-1])
        cursor = QTextCursor(self.document)
        cursor.setPosition(qt_length("".join(old[:head])))
        cursor.setPosition(qt_length("".join(old[: len(old) - tail])), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(_swap("".join(new[head : len(new) - tail]), _FRAGILE, _STAND_INS))
        cursor.endEditBlock()

    def set_disk(self, disk: Disk, stored: Stored | None = None) -> None:
        if stored or disk is not self.disk:
            self.disk, self.stored = disk, stored or self.stored
            self.state_changed.emit()

    def check_file(self) -> bool:
        """Take over what another program has saved, unless that would drop edits. True if it was taken."""
        if self.untitled:
            return False
        found = self._read()
        if found is None:
            self.set_disk(Disk.GONE)
        elif found.data == self.stored.data:
            self.set_disk(Disk.SAME)
        elif self.text == found.source.text or (
            self.text == self.stored.source.text and self.disk is not Disk.CHANGED
        ):
            self._take(found)
            return True
        else:
            self.set_disk(Disk.CHANGED)
        return False

    def settle_conflict(self, keep_mine: bool) -> None:
        found = self._read()
        if found is None:
            self.set_disk(Disk.GONE)
        elif keep_mine:
            self.set_disk(Disk.SAME, found)
        else:
            self._take(found)

    def forget_file(self) -> None:
        """The text was edited from some other version of the file than the one that is there now."""
        self.set_disk(Disk.CHANGED, self.stored.with_text(""))

    def _take(self, found: Stored) -> None:
        self.disk, self.stored = Disk.SAME, found
        self.set_text(found.source.text)
        self.state_changed.emit()

    def _read(self) -> Stored | None:
        try:
            return read_file(self.path, self.stored)
        except OSError:
            return None

    def _take_text(self) -> None:
        # toPlainText would turn no-break spaces into blanks.
        text = _swap(self.document.toRawText(), "\u2029" + _STAND_INS, "\n" + _FRAGILE)
        if text != self.text:
            was_unsaved = self.unsaved
            self.text, self.discarded = text, False
            self.edited.emit()
            if self.unsaved != was_unsaved:
                self.state_changed.emit()
