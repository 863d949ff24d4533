"""The page for one outcome: its causes, and under them the wounds of the chosen cause."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from corewin_py.anatomy.endings import How
from corewin_py.base.tables import Column
from corewin_py.matches.counts import Outcome
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tuning.losses.causes import PLURALS, Cause, cause_columns
from corewin_py.tuning.losses.wounds import WoundRow, wound_columns, wound_rows

# In a large field a cause has thousands of wounds, nearly all from a single round.
_MOST_WOUNDS = 200


class CausePage(QSplitter):
    opened = Signal(object)  # Example

    def __init__(self, outcome: Outcome, theme: Theme, jobs: Jobs) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._outcome, self._jobs, self._several = outcome, jobs, False
        self.causes = ColumnTable[Cause](f"Causes of {PLURALS[outcome]}", theme, lambda cause: cause.text)
        self.wounds = ColumnTable[WoundRow]("Decisive wounds of the chosen cause", theme, _identity)
        for table in (self.causes, self.wounds):
            self.addWidget(table)
            table.opened.connect(lambda item, table=table: self.opened.emit(table.rows[item].example))
        self.setSizes([5500, 4500])
        self.causes.picked.connect(self._find_wounds)
        self.setFocusProxy(self.causes)

    def show_causes(self, causes: list[Cause], several_opponents: bool) -> None:
        self._several = several_opponents
        self.causes.show_rows(cause_columns(self._outcome, several_opponents), causes, _colour)
        self._find_wounds()

    def _find_wounds(self) -> None:
        cause = self.causes.chosen
        self._show_wounds([])
        self._jobs.start(lambda job: _wounds(job, cause), self._show_wounds, key=self)

    def _show_wounds(self, rows: list[WoundRow]) -> None:
        self.wounds.show_rows(wound_columns(self._outcome, self._several), rows)


def _wounds(job: Job, cause: Cause | None) -> list[WoundRow]:
    rows = wound_rows(cause.analysis, cause.outcome, cause.group)[:_MOST_WOUNDS] if cause else []
    for row in rows:
        job.check()
        _ = row.example, row.median_cycle  # A row keeps these, so the UI thread will find them ready.
    return rows


def _identity(row: WoundRow) -> tuple[object, ...]:
    return row.example.opponent, row.kind_text, row.line_text(True), row.line_text(False)


def _colour(column: Column[Cause], cause: Cause) -> str | None:
    is_own_fault = cause.outcome is Outcome.LOSS and cause.how is How.SELF_INFLICTED
    return "warning" if column.key == "cause" and is_own_fault else None
