"""The load file beside the source: each instruction as it will be loaded into core."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from corewin_py.qt.features.editor.code_view import selection
from corewin_py.qt.features.editor.highlighter import Highlighter
from corewin_py.qt.state.theme import Theme
from corewin_py.redcode.listing import load_file
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


class LoadView(QPlainTextEdit):
    line_chosen = Signal(int)  # of the source

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True)
        self._theme = theme
        self._lines: dict[int, int] = {}  # the source line of each row
        self._highlighter = Highlighter(self.document())
        self.setAccessibleName("Load file")
        self.setPlaceholderText("The load file appears here when the source assembles.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setFont(theme.mono)

    def show_warrior(self, warrior: Warrior | None, rules: Rules) -> None:
        rows = [row.strip() for row in load_file(warrior, rules).splitlines()] if warrior else []
        lines = warrior.lines if warrior else ()
        self._lines = dict(enumerate(lines, 1 if rows and rows[0].startswith("ORG") else 0))
        self._highlighter.set_style(rules, self._theme.dark)
        if (text := "\n".join(rows)) != self.toPlainText():
            scrolled = self.verticalScrollBar().value()
            self.setPlainText(text)
            self.verticalScrollBar().setValue(scrolled)

    def mark(self, line: int) -> None:
        """Shade what a line of the source makes."""
        rows = [row for row, each in self._lines.items() if each == line]
        cursors = [QTextCursor(self.document().findBlockByNumber(row)) for row in rows[:500]]
        self.setExtraSelections([selection(each, self._theme.colour("selection"), True) for each in cursors])
        if cursors and not self.hasFocus():
            self.setTextCursor(cursors[0])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self.textCursor().hasSelection() and (
            line := self._lines.get(self.textCursor().blockNumber())
        ):
            self.line_chosen.emit(line)
