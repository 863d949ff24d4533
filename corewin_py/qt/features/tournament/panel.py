"""The Results panel. Choosing a warrior shows its opponents, and opening an opponent shows their rounds."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStackedWidget, QVBoxLayout, QWidget

from corewin_py.base.wording import without_direction_marks
from corewin_py.mars.match import Match
from corewin_py.matches.control import Control, Stage
from corewin_py.qt.features.tournament.bar import Bar
from corewin_py.qt.features.tournament.matrix import Matrix
from corewin_py.qt.features.tournament.report import Report
from corewin_py.qt.features.tournament.rounds import RoundsPage
from corewin_py.qt.features.tournament.standings_page import StandingsPage
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import action_button, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import plain_label, tooltip
from corewin_py.qt.widgets.plots import captioned
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.export import export
from corewin_py.tournament.families import find_families
from corewin_py.tournament.schedule import Tournament
from corewin_py.tournament.standings import Standings

_PERCENT = "tournament/percent"
# In pixels. In a lower panel, such as the Debug layout's, the results need all the room.
_LOWEST_FOR_CHALLENGE_BAR = 400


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


class ResultsPanel(QWidget):
    """The pages of results under their bar, or until there are any, an invitation to play."""

    file_opened = Signal(object, int)  # path, line

    def __init__(self, session: Session, dock: Dock) -> None:
        super().__init__()
        self.standings: Standings | None = None
        self._report = Report(Stage.ENDED)
        self._dock, theme, actions = dock, session.theme, session.actions
        self._file_to_select: Path | None = None
        self.percent = QAction(theme.icon("mdi6.percent-outline"), "Percentages", self, checkable=True)
        self.percent.setToolTip("Show percentages, not counts")
        self.percent.setChecked(session.settings.get(_PERCENT, False))
        self.bar = Bar()
        self.bar.add_buttons(
            *(
                actions[name]
                for name in ("pause_tournament", "cancel_tournament", "run_again", "new_tournament")
            ),
            self.percent,
            actions["export_results"],
            session.docks.maximise_action(dock, theme.icon("mdi6.arrow-expand")),
        )
        self.tables = StandingsPage(theme, session.jobs)
        self.matrix = Matrix(theme)
        self.rounds = RoundsPage(theme, session.jobs)
        self.skipped = QListWidget()
        self.skipped.setAccessibleName("Skipped files")
        self.invitation = _invitation(actions["new_tournament"])
        self._challenge_bar = ChallengeBar(session.tuning, session.battle)
        self.score = action_button(actions["score_warrior"], "Score")
        self._challenge_bar.row.addWidget(self.score)
        self._pages = self._make_pages()
        self._content = stack(self.bar, self._pages, main=self._pages)
        self._content.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._challenge_bar)
        layout.addWidget(self.invitation, 1)
        layout.addWidget(self._content, 1)
        self.setFocusProxy(self.score)
        # Otherwise its tall arrangement would set the height of the Debug layout's bottom strip.
        self.setMinimumHeight(5 * self.fontMetrics().height())
        order: tuple[QWidget, ...] = (
            self.bar.tabs,
            self.tables.summary,
            self.tables.details,
            self.matrix,
            self.rounds.table,
            self.skipped,
        )
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

        self.bar.tabs.currentChanged.connect(self._draw)
        dock.on_screen_changed.connect(self._draw)
        self.percent.toggled.connect(self._draw)
        self.tables.families.found.connect(self._draw)
        self.percent.toggled.connect(lambda on: session.settings.set(_PERCENT, on))
        self.tables.opened.connect(self._open_rounds)
        self.matrix.opened.connect(self._open_pair)
        self.rounds.opened.connect(partial(self._view_round, session))
        self.skipped.activated.connect(lambda index: self._open_file(self._report.skipped[index.row()]))

    def begin(self, chosen: Path | None) -> None:
        """Make ready for a new tournament. `chosen` is the file whose row to select."""
        self._file_to_select = chosen
        had_focus = self.score.hasFocus()
        self._content.show()
        self.invitation.hide()
        self._fit_challenge_bar()
        if self.bar.tabs.currentIndex() == Page.ROUNDS:
            self.show_page(Page.STANDINGS)
        self._draw()
        if had_focus:
            self.setFocus()

    def show_report(self, report: Report, paused: bool) -> None:
        """Show a tournament's state. The last one's standings stay until the next has some."""
        before, self._report = self._report, report
        self.bar.show_report(report, paused)
        if report.skipped != before.skipped:
            self._list_skipped(report.skipped)
        if report.standings and (report.standings is not self.standings or report.stage != before.stage):
            self._keep_choices(report.standings.tournament)
            self.standings = report.standings
            self._draw()
            if report.stage is Stage.ENDED and self.tables.summary.wanted is not None:
                self.tables.summary.scrollTo(self.tables.summary.currentIndex())
        elif report.stage is Stage.ENDED and report.error and report.skipped:
            self.show_page(Page.SKIPPED)

    def show_page(self, page: Page) -> None:
        self.bar.tabs.setCurrentIndex(page)

    def export(self, style: str, details: bool) -> Iterator[str]:
        """The standings that are shown, as the text of a file. The work is left to whoever reads it."""
        assert self.standings
        standings, percent, skipped = self.standings, self.percent.isChecked(), self._report.skipped

        def pieces() -> Iterator[str]:
            families = dict(find_families(standings.tournament.lineup, Control()))
            yield from export(standings, style, families, details=details, percent=percent, skipped=skipped)

        return pieces()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_challenge_bar()

    def _fit_challenge_bar(self) -> None:
        self._challenge_bar.setVisible(self._content.isHidden() or self.height() >= _LOWEST_FOR_CHALLENGE_BAR)

    def _make_pages(self) -> QStackedWidget:
        caption = plain_label("The row's wins less its losses, per 100 rounds against the column", "muted")
        matrix = captioned(self.matrix, caption, ("ahead", "level", "behind"))
        pages = QStackedWidget()
        for page, widget in zip(Page, (self.tables, matrix, self.rounds, self.skipped), strict=True):
            pages.addWidget(widget)
            self.bar.tabs.addTab(page.name.title())
            self.bar.tabs.setTabToolTip(page, _TIPS[page])
        self.bar.tabs.setTabVisible(Page.SKIPPED, False)
        return pages

    def _keep_choices(self, tournament: Tournament) -> None:
        """In a new tournament, select the files that were selected in the last, or else the challenger."""
        old = self.standings.tournament if self.standings else None
        if old is tournament:
            return
        old_paths = dict[object, Path](enumerate(each.path for each in old.entrants) if old else ())
        numbers = {each.path: number for number, each in reversed(list(enumerate(tournament.entrants)))}
        entrant = self._file_to_select or old_paths.get(self.tables.summary.wanted)
        opponent = old_paths.get(self.tables.details.wanted)
        chosen = numbers.get(entrant) if entrant and tournament.challenger is None else tournament.challenger
        self.tables.choose_pair(chosen, numbers.get(opponent) if opponent else None)

    def _list_skipped(self, skipped: Sequence[Skipped]) -> None:
        self.skipped.clear()
        for row, file in enumerate(skipped):
            text = file.message.partition("\n")[0].replace(str(file.path), file.path.name, 1)
            self.skipped.addItem(without_direction_marks(text))
            self.skipped.item(row).setToolTip(tooltip(f"{file.message}\nDouble-click to edit it"))
        if not skipped and self.bar.tabs.currentIndex() == Page.SKIPPED:
            self.show_page(Page.STANDINGS)
        self.bar.tabs.setTabText(Page.SKIPPED, f"Skipped ({len(skipped):,})")
        self.bar.tabs.setTabVisible(Page.SKIPPED, bool(skipped))
        self.bar.tabs.updateGeometry()

    def _draw(self) -> None:
        page, standings = self.bar.tabs.currentIndex(), self.standings
        self._pages.setCurrentIndex(page)
        if self.invitation.isHidden():
            self.setFocusProxy((self.tables, self.matrix, self.rounds, self.skipped)[page])
        if not standings or not self._dock.on_screen:
            return
        self.tables.show_standings(standings, self.percent.isChecked())
        if page == Page.MATRIX:
            self.matrix.show_standings(standings)
        elif page == Page.ROUNDS and (pair := self.tables.pair):
            if pair[1] == standings.tournament.challenger:  # A loss is the challenger's, from either row.
                pair = pair[1], pair[0]
            # Fix the choice, or it would follow the first row as the results come in.
            self.tables.choose_pair(*pair)
            self.tables.show_standings(standings, self.percent.isChecked())
            self.rounds.show_pair(standings.results, *pair, self._report.stage is Stage.ENDED)

    def _open_pair(self, entrant: int, opponent: int) -> None:
        self.tables.choose_pair(entrant, opponent)
        self._open_rounds()

    def _open_rounds(self) -> None:
        self.show_page(Page.ROUNDS)
        self.rounds.setFocus()

    def _view_round(self, session: Session, match: Match, round: int, warrior: int) -> None:
        """A stored run's warriors may be old versions, which must not pass for the editor's."""
        stored = match.warriors if self._report.progress is None else ()
        titles = {index: f"{each.path.stem} (as played)" for index, each in enumerate(stored) if each.path}
        session.open_round(match, round, warrior, titles=titles)

    def _open_file(self, file: Skipped) -> None:
        self.file_opened.emit(file.path, file.line)


def _invitation(new_tournament: QAction) -> QWidget:
    text = plain_label(
        "Scores over many rounds appear here. Choose a warrior and its opponents, and press Score.\n"
        f"For a hill or a round robin, choose Tournament > {new_tournament.toolTip()}.",
        "muted",
    )
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    text.setWordWrap(True)
    return text
