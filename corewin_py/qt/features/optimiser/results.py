"""The tables of a run: the search's leaderboard, the final scoring by opponent, and the edits found."""

from functools import cache, partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget

from corewin_py.base.tables import Column
from corewin_py.qt.features.optimiser.diff import EditsTree, gain_role
from corewin_py.qt.features.optimiser.runner import Report
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.families import LineupFamilies
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tournament.families import family_column
from corewin_py.tuning.optimiser.model import Entry
from corewin_py.tuning.optimiser.verdict import FAMILY_COLUMNS, FamilyScores, OpponentScores, Verdict

_ESTIMATE = "The search's guess at its score. The leaders have been lucky, so trust only the final scoring."


class ResultTabs(QTabWidget):
    candidate_opened = Signal(object)  # its values
    opponent_opened = Signal(int, bool)  # its index, and whether to show the tuned version or the original

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        super().__init__(documentMode=True)
        self.leaderboard: ColumnTable[Entry] = ColumnTable("Leaderboard", theme, lambda row: row.values)
        self.final: ColumnTable[OpponentScores] = ColumnTable("Final scoring", theme, lambda row: row.name)
        self.edits = EditsTree(theme)
        self.families = ColumnTable[FamilyScores]("Final scoring by family", theme, lambda row: row.family)
        self._verdict: Verdict | None = None
        self._columns: list[Column[OpponentScores]] = []  # of the final scoring
        self._known_families = LineupFamilies(jobs, self)
        self._known_families.found.connect(self._show_final)
        self.addTab(self.leaderboard, "Leaderboard")
        self.addTab(self.final, "Final Scoring")
        self.addTab(self.edits, "Edits")
        self.addTab(self.families, "Families")
        self.setTabToolTip(0, "The best candidates so far. Double-click one to watch a round.")
        self.setTabToolTip(1, "Double-click the original's or the tuned score to watch a round that differs.")
        self.setTabToolTip(
            2, "Untick the edits that you do not want. Double-click one for a round it changes."
        )
        self.setTabToolTip(3, "The final scoring against each family of opponent.")
        for tab in (1, 2, 3):
            self.setTabVisible(tab, False)
        self.leaderboard.opened.connect(
            lambda item: self.candidate_opened.emit(self.leaderboard.rows[item].values)
        )
        self.final.opened.connect(self._open_opponent)

    def show_report(self, report: Report) -> None:
        self.leaderboard.show_rows(_leader_columns(report), report.leaders)
        verdict = self._verdict = report.verdict
        has_edits = bool(verdict and verdict.changes and report.problem.editable)
        self.edits.show_verdict(verdict if has_edits else None)
        self.setTabVisible(1, verdict is not None)
        self.setTabVisible(2, has_edits)
        self.setTabVisible(3, verdict is not None)
        self._show_final()
        if verdict:
            self.setCurrentWidget(self.edits if has_edits else self.final)

    def _show_final(self) -> None:
        if verdict := self._verdict:
            families = self._known_families.of(verdict.problem.challenge.lineup)
            by_name = {row.name: families.get(entrant) for entrant, row in enumerate(verdict.opponents, 1)}
            name, *scores = verdict.opponent_columns
            self._columns = [name, family_column(lambda row: by_name[row.name]), *scores]
            self.final.show_rows(self._columns, verdict.opponents, _gain_colour)
            self.families.show_rows(FAMILY_COLUMNS, verdict.against_families(families), _gain_colour)

    def _open_opponent(self, item: int) -> None:
        baseline = [column.key for column in self._columns].index("baseline")
        self.opponent_opened.emit(item, self.final.currentIndex().column() != baseline)


def _leader_columns(report: Report) -> list[Column[Entry]]:
    def value(index: int, row: Entry) -> int:
        return row.values[index]

    @cache
    def edits(row: Entry) -> str:
        best = report.leaders[0].values
        if row.values == best:
            return problem.edits_between(problem.start, best) or "none"
        return (
            f"the best, with {text}" if (text := problem.edits_between(best, row.values)) else "as the best"
        )

    problem = report.problem
    title, meaning = ("Score", "On every placement") if problem.exact_search else ("Estimate", _ESTIMATE)
    return [
        Column("estimate", title, meaning, lambda row: row.estimate, "{:.1f}"),
        Column("rounds", "Rounds", "The rounds that it has played", lambda row: row.rounds, "{:,}"),
        *(Column(name, name, "Its value", partial(value, at), "{}") for at, name in enumerate(problem.names)),
        *[Column("edits", "Edits", "The lines that it changes", edits)] * bool(problem.editable),
    ]


def _gain_colour(column: Column[Any], row: OpponentScores | FamilyScores) -> str | None:
    return gain_role(row.scores.gain) if column.key == "gain" else None
