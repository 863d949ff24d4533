"""Lets the menus' shortcuts through text fields.

On Linux, Qt's text fields take several Ctrl keys for Emacs-style editing, such as Ctrl+E for End.
"""

from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from corewin_py.qt.state.actions import Actions

_TEXT_FIELDS = (QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit)


class ShortcutGuard(QObject):
    """An event filter on the focused text field. One on the application would slow every event."""

    def __init__(self, actions: Actions, parent: QObject) -> None:
        super().__init__(parent)
        # Standard keys such as Copy and Undo still belong to the field.
        own = (actions[row.name] for row in actions.rows if isinstance(row.key, str))
        self._keys = {key.toString() for action in own for key in action.shortcuts()}
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._guard)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
            and QKeySequence(event.keyCombination()).toString() in self._keys
        )

    def _guard(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(old, _TEXT_FIELDS):
            old.removeEventFilter(self)
        if isinstance(new, _TEXT_FIELDS):
            new.installEventFilter(self)
