"""Binds the Help menu. Its windows are built when first asked for, and are not modal."""

from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog

from corewin_py.qt.session import Session

if TYPE_CHECKING:
    from corewin_py.qt.features.help.reference import Reference


def install(session: Session) -> None:
    @cache
    def reference() -> "Reference":
        from corewin_py.qt.features.help.reference import Reference

        return Reference(session.window, session.theme)

    @cache
    def keys() -> QDialog:
        from corewin_py.qt.features.help.keys import Keys

        return Keys(session.window, session.actions)

    def look_up(word: str) -> None:
        _show_dialog(reference())
        reference().look_up(word)

    session.actions.bind("help_redcode", lambda: look_up(""))
    session.actions.bind("help_keys", lambda: _show_dialog(keys()))
    session.selection.show_help.connect(look_up)


def _show_dialog(dialog: QDialog) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
