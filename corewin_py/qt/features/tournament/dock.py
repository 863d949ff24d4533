"""The Results dock. Choosing a warrior shows its opponents, and opening an opponent shows their rounds."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from math import inf
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QSplitter, QStackedWidget, QWidget

from corewin_py.qt.features.tournament.bar import Bar
from corewin_py.qt.features.tournament.jobs import Report, Stage
from corewin_py.qt.features.tournament.matrix import Matrix
from corewin_py.qt.features.tournament.plots import captioned
from corewin_py.qt.features.tournament.rounds import RoundsPage
from corewin_py.qt.features.tournament.tables import RecordTable
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import plain_label, tooltip
from corewin_py.tournament.columns import detail_columns, summary_columns
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.schedule import Kind, Tournament
from corewin_py.tournament.standings import Record, Standings


class Page(IntEnum):
    STANDINGS = 0
    MATRIX = 1
    ROUNDS = 2
    SKIPPED = 3


_TIPS = (
    "Every warrior's score, and the chosen one's against each opponent, worst first",
    "Every pairing at a glance",
    "The rounds between the chosen warrior and opponent",
    "Files that do not assemble",
)


class ResultsDock(Dock):
    file_opened = Signal(object, int)  # path, line

    def __init__(self, engine: Engine, theme: Theme, percent: QAction) -> None:
        super().__init__("results", "Results", engine)
        self.report = Report(Stage.ENDED)
        self.standings: Standings | None = None
        self.bar = Bar()
        self.summary = RecordTable("Standings", theme, lambda record: record.entrant)
        self.details = RecordTable("Results against each opponent", theme, lambda record: record.opponent)
        self.matrix = Matrix(theme)
        self.rounds = RoundsPage(theme)
        self.skipped = QListWidget()
        self.skipped.setAccessibleName("Skipped files")
        self.percent = percent
        self._favoured: Path | None = None
        self._views = self._lay_out()
        self.bar.tabs.currentChanged.connect(self._draw)
        self.on_screen_changed.connect(self._draw)
        percent.toggled.connect(self._draw)
        self.summary.picked.connect(self._draw_details)
        self.summary.opened.connect(self._open_rounds)
        self.details.opened.connect(self._open_rounds)
        self.matrix.opened.connect(self._open_pair)
        self.skipped.activated.connect(lambda index: self._open_file(self.report.skipped[index.row()]))

    def begin(self, chosen: Path | None) -> None:
        """A new tournament is played for its scores. `chosen` is the file whose row to select."""
        self._favoured = chosen
        if self.bar.tabs.currentIndex() == Page.ROUNDS:
            self.show_page(Page.STANDINGS)

    def show_report(self, report: Report, paused: bool) -> None:
        """The last tournament's standings stay until the next has some."""
        before, self.report = self.report, report
        self.show_empty(None)
        self.bar.show_report(report, paused)
        if report.skipped != before.skipped:
            self._list_skipped(report.skipped)
        if report.standings and (report.standings is not self.standings or report.stage != before.stage):
            self._keep_choices(report.standings.tournament)
            self.standings = report.standings
            self._draw()
            if report.stage is Stage.ENDED and self.summary.wanted is not None:
                self.summary.scrollTo(self.summary.currentIndex())
        elif report.stage is Stage.ENDED and report.trouble and report.skipped:
            self.show_page(Page.SKIPPED)

    def reveal(self) -> None:
        super().reveal()
        if self.empty_text is None:
            (self.summary, self.matrix, self.rounds, self.skipped)[self.bar.tabs.currentIndex()].setFocus()

    def show_page(self, page: Page) -> None:
        self.bar.tabs.setCurrentIndex(page)

    def _lay_out(self) -> QStackedWidget:
        tables = QSplitter(childrenCollapsible=False)
        tables.addWidget(self.summary)
        tables.addWidget(self.details)
        tables.setSizes([5400, 4600])
        caption = plain_label("The row's wins less its losses, per 100 rounds against the column", "muted")
        matrix = captioned(self.matrix, caption, ("ahead", "level", "behind"))
        pages = QStackedWidget()
        for page, widget in zip(Page, (tables, matrix, self.rounds, self.skipped), strict=True):
            pages.addWidget(widget)
            self.bar.tabs.addTab(page.name.title())
            self.bar.tabs.setTabToolTip(page, _TIPS[page])
        self.bar.tabs.setTabVisible(Page.SKIPPED, False)
        self.set_content(stack(self.bar, pages, main=pages))
        order: list[QWidget] = [
            self.bar.tabs,
            self.summary,
            self.details,
            self.matrix,
            self.rounds.table,
            self.skipped,
        ]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)
        return pages

    def _keep_choices(self, tournament: Tournament) -> None:
        """In a new tournament, the same files stay chosen."""
        old = self.standings.tournament if self.standings else None
        if old is tournament:
            return
        paths = [each.path for each in tournament.entrants]
        for table, favoured in ((self.summary, self._favoured), (self.details, None)):
            path = favoured or (old.entrants[table.wanted].path if old and table.wanted is not None else None)
            table.wanted = paths.index(path) if path in paths else None

    def _list_skipped(self, skipped: Sequence[Skipped]) -> None:
        self.skipped.clear()
        for row, file in enumerate(skipped):
            self.skipped.addItem(file.message.partition("\n")[0].replace(str(file.path), file.path.name, 1))
            self.skipped.item(row).setToolTip(tooltip(f"{file.message}\nDouble-click to edit it"))
        if not skipped and self.bar.tabs.currentIndex() == Page.SKIPPED:
            self.show_page(Page.STANDINGS)
        self.bar.tabs.setTabText(Page.SKIPPED, f"Skipped ({len(skipped):,})")
        self.bar.tabs.setTabVisible(Page.SKIPPED, bool(skipped))
        self.bar.tabs.updateGeometry()

    def _draw(self) -> None:
        page, standings = self.bar.tabs.currentIndex(), self.standings
        self._views.setCurrentIndex(page)
        if not standings or not self.on_screen:
            return
        changed = any(record.change is not None for record in standings.summary)
        columns = summary_columns(standings.tournament, self.percent.isChecked(), changed)
        self.summary.show_records(columns, standings.summary, _challenger(standings.tournament))
        self._draw_details()
        entrant, opponent = self.summary.chosen, self.details.chosen
        if page == Page.MATRIX:
            self.matrix.show_standings(standings)
        elif page == Page.ROUNDS and entrant is not None and opponent is not None:
            if opponent == _challenger(standings.tournament):  # A loss is the challenger's, from either row.
                self._choose_pair(opponent, entrant)
                self._draw()
                return
            self._choose_pair(entrant, opponent)  # The lead may change hands.
            self.rounds.show_pair(standings.results, entrant, opponent, self.report.stage is Stage.ENDED)

    def _draw_details(self) -> None:
        if self.standings and (entrant := self.summary.chosen) is not None:
            columns = detail_columns(self.standings.tournament, self.percent.isChecked())
            self.details.show_records(columns, sorted(self.standings.details(entrant), key=_worst_first))

    def _choose_pair(self, entrant: int, opponent: int) -> None:
        self.summary.wanted, self.details.wanted = entrant, opponent

    def _open_pair(self, entrant: int, opponent: int) -> None:
        self._choose_pair(entrant, opponent)
        self._open_rounds()

    def _open_rounds(self) -> None:
        self.show_page(Page.ROUNDS)
        self.rounds.setFocus()

    def _open_file(self, file: Skipped) -> None:
        self.file_opened.emit(file.path, file.line)


def _challenger(tournament: Tournament) -> int | None:
    return 0 if tournament.kind is Kind.CHALLENGE else None


def _worst_first(record: Record) -> float:
    """By lead, as in the matrix. By score, a paper's endless ties would come before its defeats."""
    return (record.wins - record.losses) / record.rounds if record.rounds else inf
