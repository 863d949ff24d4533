"""Saving the results as a file."""

import os
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from corewin_py.qt.features.tournament.dock import ResultsDock
from corewin_py.qt.features.tournament.jobs import Lane
from corewin_py.qt.state.notices import Notices
from corewin_py.redcode.files import replace_file
from corewin_py.tournament.export import export

_TOPIC = "export"
# Each choice in the dialog: its format, and whether it has the pairings.
EXPORTS = {
    "Text (*.txt)": ("table", True),
    "CSV, a row for each warrior (*.csv)": ("csv", False),
    "CSV, a row for each pairing (*.csv)": ("csv", True),
    "JSON (*.json)": ("json", True),
}


class Exporter(QObject):
    """A million pairings take a while, so they are written on a thread, one file at a time."""

    ready_changed = Signal()

    def __init__(self, dock: ResultsDock, notices: Notices) -> None:
        super().__init__(dock)
        self.lane = Lane("corewin-export", self)
        self._dock, self._notices = dock, notices
        self._choice = next(iter(EXPORTS))
        self._writing = False
        self.lane.told.connect(self._written)

    @property
    def ready(self) -> bool:
        return self._dock.standings is not None and not self._writing

    def ask(self) -> None:
        dialog = QFileDialog(self._dock.window(), "Export Results")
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
        dock, (style, details) = self._dock, EXPORTS[choice]
        assert dock.standings
        percent, skipped = dock.percent.isChecked(), dock.report.skipped
        pieces = export(dock.standings, style, details=details, percent=percent, skipped=skipped)
        self._choice, self._writing = choice, True
        self.ready_changed.emit()
        self.lane.start(lambda _, tell: tell((path, _save(path, pieces))))

    def _written(self, outcome: tuple[Path, str | None]) -> None:
        path, trouble = outcome
        self._writing = False
        self.ready_changed.emit()
        if trouble:
            self._notices.warn(
                f"{path} was not saved: {trouble}", ("Save Elsewhere…", self.ask), topic=_TOPIC
            )
        else:
            self._notices.withdraw(_TOPIC)
            self._notices.say(f"Exported the results to {path}")


def _suffix(choice: str) -> str:
    return choice.removesuffix(")").rpartition("*")[2]


def _choice(name: str, dialog: QFileDialog) -> str:
    """A suffix that was typed overrules the list."""
    selected = dialog.selectedNameFilter()
    return next((each for each in (selected, *EXPORTS) if name.lower().endswith(_suffix(each))), selected)


def _save(path: Path, pieces: Iterable[str]) -> str | None:
    """None, or why the file is as it was."""
    try:
        replace_file(path, "".join(pieces).replace("\n", os.linesep).encode(errors="backslashreplace"))
    except OSError as error:
        return error.strerror
    return None
