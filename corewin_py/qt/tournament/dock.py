"""The Results dock. Choosing a warrior shows its opponents, and opening an opponent shows their rounds."""

from collections.abc import Sequence
from enum import IntEnum

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from corewin_py.qt.dock import Dock
from corewin_py.qt.engine import Engine
from corewin_py.qt.plain import plain_label, tooltip
from corewin_py.qt.theme import Theme
from corewin_py.qt.tournament.bar import Bar
from corewin_py.qt.tournament.jobs import Report, Stage
from corewin_py.qt.tournament.matrix import Matrix
from corewin_py.qt.tournament.plots import captioned
from corewin_py.qt.tournament.rounds import RoundsPage
from corewin_py.qt.tournament.tables import RecordTable
from corewin_py.tournament.columns import detail_columns, summary_columns
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.schedule import Tournament
from corewin_py.tournament.standings import Standings


class Page(IntEnum):
    STANDINGS = 0
    MATRIX = 1
    ROUNDS = 2
    SKIPPED = 3


_TIPS = (
    "Every warrior's score, and the chosen one's against each opponent",
    "Every pairing at a glance",
    "The rounds between the chosen warrior and opponent",
    "Files that do not assemble",
)


class ResultsDock(Dock):
    file_opened = Signal(object, int)  # path, line

    def __init__(self, engine: Engine, theme: Theme, actions: Sequence[QAction], percent: QAction) -> None:
        super().__init__("results", "Results", engine)
        self.report = Report(Stage.ENDED)
        self.standings: Standings | None = None
        self.bar = Bar(actions)
        self.summary = RecordTable("Standings", theme, lambda record: record.entrant)
        self.details = RecordTable("Results against each opponent", theme, lambda record: record.opponent)
        self.matrix = Matrix(theme)
        self.rounds = RoundsPage(theme)
        self.skipped = QListWidget()
        self.skipped.setAccessibleName("Skipped files")
        self.percent = percent
        self._views = self._lay_out()
        self.bar.tabs.currentChanged.connect(self._draw)
        self.on_screen_changed.connect(self._draw)
        percent.toggled.connect(self._draw)
        self.summary.picked.connect(self._draw_details)
        self.summary.opened.connect(self._open_rounds)
        self.details.opened.connect(self._open_rounds)
        self.matrix.opened.connect(self._open_pair)
        self.skipped.activated.connect(lambda index: self._open_file(self.report.skipped[index.row()]))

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
        content = QWidget()
        content.setFocusProxy(self.bar.tabs)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.bar)
        layout.addWidget(pages, 1)
        self.set_content(content)
        return pages

    def _keep_choices(self, tournament: Tournament) -> None:
        """In a new tournament, the same files stay chosen."""
        if not self.standings or self.standings.tournament is tournament:
            return
        old, paths = self.standings.tournament.entrants, [each.path for each in tournament.entrants]
        for table in (self.summary, self.details):
            kept = table.wanted is not None and old[table.wanted].path in paths
            table.wanted = paths.index(old[table.wanted or 0].path) if kept else None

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
        self.summary.show_records(columns, standings.summary)
        self._draw_details()
        entrant, opponent = self.summary.chosen, self.details.chosen
        if page == Page.MATRIX:
            self.matrix.show_standings(standings)
        elif page == Page.ROUNDS and entrant is not None and opponent is not None:
            self.summary.wanted, self.details.wanted = entrant, opponent  # The lead may change hands.
            self.rounds.show_pair(standings.results, entrant, opponent, self.report.stage is Stage.ENDED)

    def _draw_details(self) -> None:
        if self.standings and (entrant := self.summary.chosen) is not None:
            columns = detail_columns(self.standings.tournament, self.percent.isChecked())
            self.details.show_records(columns, self.standings.details(entrant))

    def _open_pair(self, entrant: int, opponent: int) -> None:
        self.summary.wanted, self.details.wanted = entrant, opponent
        self._open_rounds()

    def _open_rounds(self) -> None:
        self.show_page(Page.ROUNDS)
        self.rounds.table.setFocus()

    def _open_file(self, file: Skipped) -> None:
        self.file_opened.emit(file.path, file.line)
