"""The two widgets of the Console dock: the transcript and the command line."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from corewin_py.debug.console import MAX_LINES
from corewin_py.qt.state.theme import Theme

_EMPTY = "Type a command, such as step, list, break or why, or a line of Redcode. help lists them all."
_ROLE = QTextCharFormat.Property.UserProperty


class Transcript(QPlainTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True, placeholderText=_EMPTY)
        self._theme = theme
        self.setAccessibleName("Console output")
        self.setMaximumBlockCount(2 * MAX_LINES)
        self.setMinimumHeight(20)
        theme.changed.connect(self._recolour)

    def write(self, text: str, role: str) -> None:
        """Add lines in one of the theme's colours."""
        if not text:
            return
        end = QTextCursor(self.document())
        end.movePosition(QTextCursor.MoveOperation.End)
        end.insertText(text if self.document().isEmpty() else f"\n{text}", self._style(role))
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _style(self, role: str) -> QTextCharFormat:
        style = QTextCharFormat()
        style.setProperty(_ROLE, role)
        style.setForeground(self._theme.colour(role))
        return style

    def _recolour(self) -> None:
        line, more = QTextCursor(self.document()), True
        line.beginEditBlock()
        while more:
            line.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            line.setCharFormat(self._style(line.charFormat().property(_ROLE) or "text"))
            more = line.movePosition(QTextCursor.MoveOperation.NextBlock)
        line.endEditBlock()


class CommandLine(QLineEdit):
    """The input line. Up and Down recall history. Tab completes, or on an empty line moves the focus."""

    entered = Signal(str)
    completing = Signal(str)
    interrupted = Signal()

    def __init__(self) -> None:
        super().__init__(frame=False)
        self.setAccessibleName("Command")
        self.setToolTip("Enter repeats, Tab completes, Up and Down recall, Esc pauses a run")
        self._history = [""]  # The last entry is the line being typed.
        self._recalled = 0

    def event(self, event: QEvent) -> bool:
        is_tab = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Tab
        if is_tab and event.type() == QEvent.Type.KeyPress and self.text():
            self.completing.emit(self.text()[: self.cursorPosition()])
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        copying_nothing = event.matches(QKeySequence.StandardKey.Copy) and not self.hasSelectedText()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._enter(self.text())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._recall(-1 if event.key() == Qt.Key.Key_Up else 1)
        elif event.key() == Qt.Key.Key_Escape or copying_nothing:
            self.interrupted.emit()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        else:
            super().keyPressEvent(event)

    def paste(self) -> None:
        """As in a terminal, each whole line that is pasted is entered."""
        for line in QApplication.clipboard().text().splitlines(keepends=True):
            self.insert(line.rstrip("\r\n"))
            if line.endswith(("\r", "\n")) and self.text().strip():
                self._enter(self.text())

    def _enter(self, line: str) -> None:
        if line.strip() and self._history[-2:-1] != [line]:
            self._history.insert(-1, line)
        self._history[-1], self._recalled = "", len(self._history) - 1
        self.clear()
        self.entered.emit(line)

    def _recall(self, direction: int) -> None:
        last = len(self._history) - 1
        if self._recalled == last:
            self._history[last] = self.text()
        self._recalled = min(max(self._recalled + direction, 0), last)
        self.setText(self._history[self._recalled])
