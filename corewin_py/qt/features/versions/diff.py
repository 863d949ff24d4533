"""The lines that differ between two versions."""

from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from corewin_py.base.wording import terminal_text
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.store.history import diff_lines

_ROLES = {"-": "error", "+": "ok"}


class DiffView(QTextEdit):
    """Removed lines are red and added ones green. With no old version, it shows the new one whole."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True, lineWrapMode=QTextEdit.LineWrapMode.NoWrap, tabChangesFocus=True)
        self.setAccessibleName("Changes to the source")
        self.setFont(theme.mono)
        self.setUndoRedoEnabled(False)
        self._theme = theme
        self._lines: list[tuple[str, int, str]] = []
        theme.changed.connect(self._draw)

    def show_sources(self, old: str | None, new: str) -> None:
        whole = ((" ", number, text) for number, text in enumerate(new.splitlines(), 1))
        self._lines = list(whole if old is None else diff_lines(old, new))
        self._draw()

    def _draw(self) -> None:
        self.clear()
        cursor, muted = QTextCursor(self.document()), QTextCharFormat()
        muted.setForeground(self._theme.colour("muted"))
        cursor.beginEditBlock()
        for at, (mark, number, text) in enumerate(self._lines):
            block = QTextBlockFormat()
            if mark in _ROLES:
                block.setBackground(faint(self._theme.colour(_ROLES[mark]), 0.16))
            elif at and self._lines[at - 1][0] == " " and number > self._lines[at - 1][1] + 1:
                block.setTopMargin(self.fontMetrics().height())  # Lines have been left out here.
            cursor.insertBlock(block) if at else cursor.setBlockFormat(block)
            cursor.insertText(f"{number:4} {mark} ", muted)
            cursor.insertText(terminal_text(text).expandtabs(), QTextCharFormat())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
