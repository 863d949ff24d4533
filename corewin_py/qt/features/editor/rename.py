"""Asks for a new name for the label or EQU at the caret, and renames it."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from corewin_py.qt.features.editor import editing
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.plain import tooltip
from corewin_py.redcode.editing.renaming import Renaming


class Rename(QObject):
    """One use of the command. Both finding the name and renaming it assemble the text, so they are jobs."""

    def __init__(self, session: Session, page: Page) -> None:
        super().__init__(page)
        self._session, self._page, self._text = session, page, page.buffer.text
        setup, text, line, column = session.battle.setup, self._text, page.code.line, page.code.column
        session.jobs.start(
            lambda job: Renaming(text, line, column, setup.rules, setup.warrior_count, setup.rounds),
            self._begin,
            failed=self._give_up,
            key=Rename,
        )

    def _begin(self, renaming: Renaming) -> None:
        self._renaming = renaming
        self._typed = renaming.name
        self._ask()

    def _ask(self, problem: Exception | None = None) -> None:
        dialog = QInputDialog(self._page)
        dialog.setWindowTitle("Rename")
        question = f"{problem or ''}\nA new name for {self._renaming.name}:"
        dialog.setLabelText(tooltip(question.strip()))
        dialog.setTextValue(self._typed)
        dialog.textValueSelected.connect(self._rename)
        dialog.rejected.connect(self.deleteLater)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _rename(self, typed: str) -> None:
        self._typed, renaming = typed.strip(), self._renaming
        self._session.jobs.start(
            lambda job: renaming.to(typed.strip()), self._apply, failed=self._ask, key=Rename
        )

    def _apply(self, text: str) -> None:
        code = self._page.code
        if self._page.buffer.text != self._text:
            self._session.notices.say("The text has changed meanwhile, so nothing was renamed.")
        elif text != self._text:
            line, column = code.line, code.column
            editing.replace_lines(code.textCursor(), text)
            code.go_to(line, column)
            self._session.notices.say(f"Renamed {self._renaming.name} to {self._typed}")
        self.deleteLater()

    def _give_up(self, error: Exception) -> None:
        self._session.notices.say(str(error))
        self.deleteLater()
