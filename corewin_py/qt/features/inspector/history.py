"""The selected cell: its last write, and every change to it in this round."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from corewin_py.base.wording import counted
from corewin_py.debug.provenance import HistoryEntry, Write
from corewin_py.debug.text import Phrases
from corewin_py.debug.views import CellView
from corewin_py.qt.features.inspector.pane import Pane
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import ElidedLabel, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Entries are made as they are read: a busy pointer has hundreds of thousands.
History = Sequence[HistoryEntry]

_ROOT = QModelIndex()
_CYCLE, _BECAME, _HOW = range(3)
_EMPTY = "Select a cell to see who changed it."


@dataclass(frozen=True)
class CellReport:
    cell: CellView
    last_write: Write | None


class HistoryModel(QAbstractTableModel):
    """A cell's changes, newest first. Those after the present step are greyed."""

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: History = ()
        self.phrases: Phrases | None = None
        self._theme = theme

    def replace(self, entries: History) -> None:
        if entries or self.entries:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()

    def entry(self, row: int) -> HistoryEntry:
        return self.entries[len(self.entries) - 1 - row]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else 3

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry, column, phrases = self.entry(index.row()), index.column(), self.phrases
        if phrases is None:
            return None
        match role:
            case Role.DisplayRole if column == _CYCLE:
                return f"cycle {entry.cycle:,}"
            case Role.DisplayRole if column == _BECAME:
                return phrases.instruction(entry.after)
            case Role.DisplayRole:
                return phrases.change(entry)
            case Role.FontRole if column == _BECAME:
                return self._theme.mono
            case Role.ForegroundRole if entry.step > phrases.status.steps:
                return self._theme.colour("disabled")
            case Role.ForegroundRole if column == _CYCLE:
                return self._theme.colour("accent")
            case Role.ToolTipRole:
                lines = [f"Cycle {entry.cycle:,} (step {entry.step:,}): {phrases.change(entry)}"]
                lines += [phrases.source(entry.source)] if entry.source else []
                lines += [f"It was {phrases.instruction(entry.before)}", "Click to go to that moment."]
                return tooltip("\n".join(lines))
        return None


class HistoryPane(Pane):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__()
        self._engine, self._selection = engine, selection
        self._cell_key: object = None  # which cell of which round
        self._fetched_state: object = None  # and the state of it for which the history was fetched
        self._cancelled_key: object = None
        self._fetching = False
        self.last_write = ElidedLabel(role="muted")
        self.rows = HistoryModel(theme, self)
        self.table = QTableView(showGrid=False, wordWrap=False)
        self.table.setAccessibleName("The cell's history")
        self.table.setModel(self.rows)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setTabKeyNavigation(False)
        self.table.setMinimumSize(40, 20)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        side, top = self.table.verticalHeader(), self.table.horizontalHeader()
        side.hide()
        side.setMinimumSectionSize(0)
        side.setDefaultSectionSize(self.fontMetrics().height() + 3)
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        top.hide()
        top.setStretchLastSection(True)
        top.setResizeContentsPrecision(50)
        self.table.clicked.connect(self._visit)
        self.table.activated.connect(self._visit)
        self.body.addWidget(self.last_write)
        self.body.addWidget(self.table, 1)

    def invalidate(self) -> None:
        """Fetch the history again: the round may have been edited while the dock was hidden."""
        self._cell_key = None

    def show_cell(self, snapshot: Snapshot, report: CellReport | None) -> None:
        phrases = self.rows.phrases = Phrases(snapshot.status)
        cell_key = report and (snapshot.match, snapshot.status.round, report.cell.address)
        if cell_key != self._cell_key or snapshot.running:
            self._cell_key, self._fetched_state, self._cancelled_key = cell_key, None, None
            self.rows.replace(())
        elif self.rows.entries and self.rows.entry(0).step > snapshot.status.furthest:
            self._fetched_state = None  # An edit has discarded that future.
        self.table.viewport().update()
        if report is None:
            self.heading.setText("")
            return self.last_write.setText(_EMPTY)
        cell = report.cell
        count = f"  ·  {counted(len(self.rows.entries), 'entry', 'entries')}" if self.rows.entries else ""
        self.heading.setText(
            f"Cell {phrases.address(cell.address)}: {phrases.instruction(cell.instruction)}{count}"
        )
        self.last_write.setText(_last_write(report, phrases) + " Pause for its history." * snapshot.running)
        # The history takes a replay, so it is fetched only when the cell has changed.
        state = (cell.instruction, report.last_write)
        if (
            state != self._fetched_state
            and cell_key != self._cancelled_key
            and not (snapshot.running or self._fetching)
        ):
            self._fetched_state, self._fetching = state, True
            self._engine.ask(
                lambda debugger: (debugger.cell_history(cell.address), debugger.status().furthest),
                partial(self._show_history, cell_key),
                partial(self._cancelled, cell_key),
            )

    def _cancelled(self, cell_key: object, _: ValueError) -> None:
        """Do not start a cancelled replay again until another cell is selected."""
        self._cancelled_key = cell_key
        self._show_history(cell_key, ((), 0))

    def _show_history(self, cell_key: object, answer: tuple[History, int]) -> None:
        history, furthest = answer
        self._fetching = False
        if cell_key == self._cell_key:
            # After going back, keep what lies ahead, so that one can click forwards again.
            known, last = self.rows.entries, len(history) - 1
            continues = len(known) > last + 1 and (last < 0 or known[last] == history[last])
            if not continues or self.rows.entry(0).step > furthest:
                self.rows.replace(history)
                for column in (_CYCLE, _BECAME):
                    self.table.setColumnWidth(column, self.table.sizeHintForColumn(column) + 8)
        self.stale.emit()

    def _visit(self, index: QModelIndex) -> None:
        entry = self.rows.entry(index.row())
        Moment(entry.step, self._selection.address, by_line=entry.source).visit(self._engine, self._selection)


def _last_write(report: CellReport, phrases: Phrases) -> str:
    write = report.last_write
    if write is None:
        return "No warrior has written to it."
    writer = phrases.writer(write.warrior, write.address, write.source)
    return f"Last written in cycle {write.cycle:,} by {writer}."
