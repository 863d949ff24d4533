"""Binds the Help menu. Its windows are built when first asked for, and are not modal."""

from functools import cache

from PySide6.QtWidgets import QDialog

from corewin_py.qt.features.help.keys import Keys
from corewin_py.qt.features.help.reference import Reference
from corewin_py.qt.session import Session


def install(session: Session) -> None:
    reference = cache(lambda: Reference(session.window, session.theme))
    keys = cache(lambda: Keys(session.window, session.actions))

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
