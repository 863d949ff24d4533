"""Hearing back from the engine."""

from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from corewin_py.redcode import AssemblyError

T = TypeVar("T")


def reason(error: ValueError) -> str:
    """Why a line typed into a field was refused. Its line number would say nothing."""
    text = error.diagnostics[0].message if isinstance(error, AssemblyError) else str(error)
    return text[:1].upper() + text[1:]


class FaultLine(QLabel):
    """Hidden until the debugger refuses something."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "error")
        self.hide()

    def complain(self, error: ValueError) -> None:
        self.setText(reason(error))
        self.show()

    def or_else(
        self, then: Callable[[T], object]
    ) -> tuple[Callable[[T], None], Callable[[ValueError], None]]:
        """The `then` and `failed` of an engine's job, which may end after the user has closed the view."""

        def succeeded(reply: T) -> None:
            if shiboken6.isValid(self):
                then(reply)

        def failed(error: ValueError) -> None:
            if shiboken6.isValid(self):
                self.complain(error)

        return succeeded, failed
