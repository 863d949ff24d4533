"""Saving the results as a file."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from corewin_py.base.files import replace_file
from corewin_py.qt.session import Session

_TOPIC = "export"
# Each choice in the dialog: its format, and whether it has the pairings.
EXPORTS = {
    "Text (*.txt)": ("table", True),
    "CSV, a row for each warrior (*.csv)": ("csv", False),
    "CSV, a row for each pairing (*.csv)": ("csv", True),
    "JSON (*.json)": ("json", True),
}


class Exporter(QObject):
    """Asks for a file and writes it in a job, since a million pairings take a while.

    `export(format, details)` gives the text in pieces.
    """

    busy_changed = Signal()

    def __init__(self, session: Session, export: Callable[[str, bool], Iterator[str]]) -> None:
        super().__init__(session)
        self._session, self._export = session, export
        self._choice = next(iter(EXPORTS))

    @property
    def busy(self) -> bool:
        return self._session.jobs.busy(self)

    def ask(self) -> None:
        dialog = QFileDialog(self._session.window, "Export Results")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(EXPORTS))
        dialog.selectNameFilter(self._choice)
        dialog.setDefaultSuffix(_suffix(self._choice))
        dialog.selectFile("results")
        dialog.filterSelected.connect(lambda choice: dialog.setDefaultSuffix(_suffix(choice)))
        dialog.fileSelected.connect(lambda name: self._write(Path(name), _choice(name, dialog)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _write(self, path: Path, choice: str) -> None:
        self._choice = choice
        pieces = (
            piece.replace("\n", os.linesep).encode(errors="backslashreplace")
            for piece in self._export(*EXPORTS[choice])
        )
        self._session.jobs.start(
            lambda job: replace_file(path, pieces),
            lambda _: self._written(path),
            failed=lambda error: self._failed(path, error),
            key=self,
        )
        self.busy_changed.emit()

    def _written(self, path: Path) -> None:
        self.busy_changed.emit()
        self._session.notices.withdraw(_TOPIC)
        self._session.notices.say(f"Exported the results to {path}")

    def _failed(self, path: Path, error: Exception) -> None:
        self.busy_changed.emit()
        reason = getattr(error, "strerror", None) or str(error) or type(error).__name__
        self._session.notices.warn(
            f"{path} was not saved: {reason}", ("Save Elsewhere…", self.ask), topic=_TOPIC
        )


def _suffix(choice: str) -> str:
    return choice.removesuffix(")").rpartition("*")[2]


def _choice(name: str, dialog: QFileDialog) -> str:
    """The format to write. A suffix that was typed overrules the dialog's list."""
    selected = dialog.selectedNameFilter()
    return next((each for each in (selected, *EXPORTS) if name.lower().endswith(_suffix(each))), selected)
