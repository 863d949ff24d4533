"""The bar above a source whose file another program has changed or deleted."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from corewin_py.qt.features.editor.buffer import Buffer, DiskState
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import button
from corewin_py.qt.widgets.plain import plain_label


class DiskBar(QFrame):
    """Offers the ways out. Tab indents in the editor, so the buttons have mnemonics."""

    save_asked = Signal()

    def __init__(self, buffer: Buffer, theme: Theme) -> None:
        super().__init__()
        self._buffer, self._theme = buffer, theme
        self.setObjectName("disk-bar")
        self.label = plain_label()
        self.label.setWordWrap(True)
        self.take = button(
            QPushButton(),
            "&Load the File",
            lambda: buffer.resolve_conflict(keep_mine=False),
            "Undo brings your edits back (Alt+L)",
        )
        self.keep = button(
            QPushButton(),
            "&Keep My Text",
            lambda: buffer.resolve_conflict(keep_mine=True),
            "Saving will replace the file (Alt+K)",
        )
        self.save = button(QPushButton(), "&Save Again", self.save_asked.emit)
        column, row = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(8, 6, 8, 6)
        column.addWidget(self.label)
        column.addLayout(row)
        row.addStretch()
        for each in (self.take, self.keep, self.save):
            row.addWidget(each)
        buffer.state_changed.connect(self.follow)
        theme.changed.connect(self.follow)

    def follow(self) -> None:
        gone = self._buffer.disk is DiskState.GONE
        self.label.setText(
            "This file has been deleted, or can no longer be read. Its text is kept here."
            if gone
            else "Another program has changed this file, and you have unsaved edits."
        )
        self.take.setVisible(not gone)
        self.keep.setVisible(not gone)
        self.save.setVisible(gone)
        self.setStyleSheet(f"#disk-bar {{ background: {self._theme.colour('banner').name()} }}")
        self.setVisible(self._buffer.disk is not DiskState.SAME)
