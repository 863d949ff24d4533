"""The Results panel. Choosing a warrior shows its opponents, and opening an opponent shows their rounds."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QListWidget, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from corewin_py.base.wording import without_direction_marks
from corewin_py.mars.match import Match
from corewin_py.matches.control import Control, Stage
from corewin_py.qt.features.tournament.bar import Bar, title
from corewin_py.qt.features.tournament.matrix import Matrix
from corewin_py.qt.features.tournament.report import Report
from corewin_py.qt.features.tournament.rounds import RoundsPage
from corewin_py.qt.features.tournament.standings_page import StandingsPage
from corewin_py.qt.session import Session
from corewin_py.qt.state.tuning import renamed, subject
from corewin_py.qt.widgets.challenge_bar import ChallengeBar
from corewin_py.qt.widgets.controls import Strip, button, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label, tooltip
from corewin_py.qt.widgets.plots import captioned
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.export import export
from corewin_py.tournament.families import find_families
from corewin_py.tournament.plan import Plan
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
    """The pages of results under their bar, or else an invitation to play.

    The challenge bar stands only above results of what it names. Any others get their own title instead.
    """

    file_opened = Signal(object, int)  # path, line

    def __init__(self, session: Session, dock: Dock) -> None:
        super().__init__()
        self.standings: Standings | None = None
        self._report = Report(Stage.ENDED)
        self._dock, theme, actions = dock, session.theme, session.actions
        self._tuning = session.tuning
        self._begun = False
        self._plan: Plan | None = None  # of the results, unless they are from the store
        self._asked_for = False  # whether to show them even if the challenge bar names something else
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
        self.show_last = button(QPushButton(), "Show the Last Results", lambda: self._ask_for(True))
        self.invitation = _invitation(actions["new_tournament"], self.show_last)
        self.title, self._title_bar = ElidedLabel(role="heading"), Strip()
        self.back = button(QPushButton(), "Back to Scoring", lambda: self._ask_for(False))
        self._title_bar.row.addWidget(self.title, 1)
        self._title_bar.row.addWidget(self.back)
        self._challenge_bar = ChallengeBar(session.tuning, session.battle)
        self._challenge_bar.add_score_buttons(actions)
        self.score = self._challenge_bar.score
        self._pages = self._make_pages()
        self._content = stack(self.bar, self._pages, main=self._pages)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._challenge_bar)
        layout.addWidget(self._title_bar)
        layout.addWidget(self.invitation, 1)
        layout.addWidget(self._content, 1)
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
        session.tuning.changed.connect(self._arrange)
        session.battle.renamed.connect(self._follow_rename)
        self._arrange()

    def begin(self, plan: Plan | None, chosen: Path | None) -> None:
        """Make ready for a tournament, or with no plan for a stored one. `chosen` is the file to select."""
        if not (plan and self._plan and subject(plan) == subject(self._plan)):
            self.standings = None
        self._begun, self._plan, self._file_to_select = True, plan, chosen
        if plan:
            self.tables.set_kind(plan.kind)
        if self.bar.tabs.currentIndex() == Page.ROUNDS or self._report.error:
            self.show_page(Page.STANDINGS)
        self._ask_for(not self._is_of_challenge())

    def show_report(self, report: Report, paused: bool) -> None:
        """Show a tournament's state. If it is played again, its standings stay until there are new ones."""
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
        elif report.stage is Stage.ENDED and not report.standings:
            self.standings = None
            if report.error and report.skipped:
                self.show_page(Page.SKIPPED)
            self._draw()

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
        self._fit_bars()

    def _is_of_challenge(self) -> bool:
        plan = self._plan
        return bool(plan and plan.kind.has_challenger and subject(plan) == subject(self._tuning.choices))

    def _follow_rename(self, old: Path, new: Path) -> None:
        self._plan = self._plan and renamed(self._plan, old, new)
        self._arrange()

    def _ask_for(self, asked: bool) -> None:
        had_focus = any(each.hasFocus() for each in (self.score, self.back, self.show_last))
        self._asked_for = asked
        self._arrange()
        if had_focus:
            self.setFocus()

    def _arrange(self) -> None:
        """Show the results if they are of the challenge or were asked for, and otherwise the invitation."""
        self._asked_for &= not self._is_of_challenge()
        shown = self._asked_for or self._is_of_challenge()
        self._content.setVisible(shown)
        self.invitation.setVisible(not shown)
        self.show_last.setVisible(self._begun)
        self._fit_bars()
        self._draw()

    def _fit_bars(self) -> None:
        has_room = self._content.isHidden() or self.height() >= _LOWEST_FOR_CHALLENGE_BAR
        self._challenge_bar.setVisible(has_room and not self._asked_for)
        self._title_bar.setVisible(has_room and self._asked_for)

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
        self._pages.setCurrentIndex(page if standings or page == Page.SKIPPED else Page.STANDINGS)
        self.title.setText(title(standings.tournament) if standings else "")
        pages = self.tables, self.matrix, self.rounds, self.skipped
        self.setFocusProxy(pages[self._pages.currentIndex()] if self.invitation.isHidden() else self.score)
        if not standings:
            self.tables.clear()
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


def _invitation(new_tournament: QAction, show_last: QPushButton) -> QWidget:
    text = plain_label(
        "Press Score to play this warrior against these opponents, or Rank to see where it would stand "
        f"among them.\nFor a round robin or a melee, choose Tournament > {new_tournament.toolTip()}.",
        "muted",
    )
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    text.setWordWrap(True)
    column = QVBoxLayout(page := QWidget())
    column.addStretch()
    column.addWidget(text)
    column.addWidget(show_last, 0, Qt.AlignmentFlag.AlignHCenter)
    column.addStretch()
    return page
