"""The tables of a run: the search's leaderboard, and the final scoring by opponent."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from corewin_py.base.tables import Column
from corewin_py.qt.features.optimiser.runner import Report
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tuning.optimiser.model import Entry
from corewin_py.tuning.optimiser.verdict import OPPONENT_COLUMNS, OpponentScores

_ESTIMATE = "The search's guess at its score. The leaders have been lucky, so trust only the final scoring."


class ResultTabs(QTabWidget):
    candidate_opened = Signal(object)  # its values
    opponent_opened = Signal(int, bool)  # its index, and whether to show the tuned version or the original

    def __init__(self, theme: Theme) -> None:
        super().__init__(documentMode=True)
        self.leaderboard: ColumnTable[Entry] = ColumnTable("Leaderboard", theme, lambda row: row.values)
        self.final: ColumnTable[OpponentScores] = ColumnTable("Final scoring", theme, lambda row: row.name)
        self.addTab(self.leaderboard, "Leaderboard")
        self.addTab(self.final, "Final Scoring")
        self.setTabToolTip(0, "The best candidates so far. Double-click one to watch a round.")
        self.setTabToolTip(1, "Double-click the original's or the tuned score to watch a round that differs.")
        self.setTabVisible(1, False)
        self.leaderboard.opened.connect(
            lambda item: self.candidate_opened.emit(self.leaderboard.rows[item].values)
        )
        self.final.opened.connect(self._open_opponent)

    def show_report(self, report: Report) -> None:
        self.leaderboard.show_rows(_leader_columns(report), report.leaders)
        self.setTabVisible(1, report.verdict is not None)
        if report.verdict:
            self.final.show_rows(OPPONENT_COLUMNS, report.verdict.opponents, _gain_colour)
            self.setCurrentWidget(self.final)

    def _open_opponent(self, item: int) -> None:
        column = OPPONENT_COLUMNS[max(0, self.final.currentIndex().column())]
        self.opponent_opened.emit(item, column.key != "baseline")


def _leader_columns(report: Report) -> list[Column[Entry]]:
    def value(index: int, row: Entry) -> int:
        return row.values[index]

    problem = report.problem
    title, meaning = ("Score", "On every placement") if problem.exact_search else ("Estimate", _ESTIMATE)
    return [
        Column("estimate", title, meaning, lambda row: row.estimate, "{:.1f}"),
        Column("rounds", "Rounds", "The rounds that it has played", lambda row: row.rounds, "{:,}"),
        *(Column(name, name, "Its value", partial(value, at), "{}") for at, name in enumerate(problem.names)),
    ]


def _gain_colour(column: Column[OpponentScores], row: OpponentScores) -> str | None:
    if column.key != "gain":
        return None
    gain = row.scores.gain
    return "muted" if not gain.significant else "ok" if gain.value > 0 else "error"
