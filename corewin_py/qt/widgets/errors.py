"""Showing why the debugger refused what the user typed."""

from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from corewin_py.redcode.diagnostics import AssemblyError

T = TypeVar("T")


def reason(error: ValueError) -> str:
    """An error's message for one line of input, without a line number."""
    text = error.diagnostics[0].message if isinstance(error, AssemblyError) else str(error)
    return text[:1].upper() + text[1:]


class ErrorLabel(QLabel):
    """A label that is hidden until it has an error to show."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "error")
        self.hide()

    def show_error(self, error: ValueError) -> None:
        self.setText(reason(error))
        self.show()

    def callbacks(
        self, then: Callable[[T], object]
    ) -> tuple[Callable[[T], None], Callable[[ValueError], None]]:
        """The `then` and `failed` for an engine job. They do nothing once the label has been deleted."""

        def succeeded(reply: T) -> None:
            if shiboken6.isValid(self):
                then(reply)

        def failed(error: ValueError) -> None:
            if shiboken6.isValid(self):
                self.show_error(error)

        return succeeded, failed
