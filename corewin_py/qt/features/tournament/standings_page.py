"""The Standings page: every warrior's score, and the chosen one's against each opponent."""

from dataclasses import replace
from math import inf

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QWidget

from corewin_py.base.tables import Column
from corewin_py.base.wording import counted
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.families import LineupFamilies
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import restyle, stack
from corewin_py.qt.widgets.plain import ElidedLabel, plain_label
from corewin_py.qt.widgets.tables import ColumnTable
from corewin_py.tournament.columns import CHANGE, RANK, detail_columns, summary_columns
from corewin_py.tournament.export import describe_rank
from corewin_py.tournament.schedule import Kind
from corewin_py.tournament.standings import Record, Standings

# In pixels. Below this height the tables go side by side, as they do from this width on.
LOWEST_TO_STACK = 330
_WIDTH_FOR_BOTH = 1400
_LONGEST_NAME_IN_TITLE = 14


class StandingsPage(QSplitter):
    """`summary` is keyed by entrant and `details` by opponent. A challenge has only the details."""

    opened = Signal()  # the user wants the rounds of the chosen pair

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        super().__init__(childrenCollapsible=False)
        self._standings: Standings | None = None
        self._percent = self._is_challenge = False
        self.families = LineupFamilies(jobs, self)
        self._arranged_by_user = False
        self.summary = ColumnTable[Record]("Standings", theme, lambda record: record.entrant)
        self.details = ColumnTable[Record](
            "Results against each opponent", theme, lambda record: record.opponent
        )
        self.summary_heading, self.details_heading = ElidedLabel(role="heading"), ElidedLabel(role="heading")
        self.change, self.outcomes = plain_label(), ElidedLabel(role="muted")
        self.outcomes.setContentsMargins(6, 3, 6, 3)
        self.change.setToolTip(CHANGE.meaning)
        self.by_family = plain_label()
        self.by_family.setWordWrap(True)
        self.by_family.setToolTip(
            "The score against each family of opponent, worst first, with its 95% margin"
        )
        for label in (self.summary_heading, self.details_heading, self.change, self.by_family):
            label.setContentsMargins(6, 3, 6, 3)
        self._ranking = stack(self.summary_heading, self.summary, main=self.summary)
        self.addWidget(self._ranking)
        self._details_title = QWidget()
        row = QHBoxLayout(self._details_title)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.details_heading)
        row.addWidget(self.change)
        row.addWidget(self.outcomes, 1)
        self._opponents = stack(self._details_title, self.by_family, self.details, main=self.details)
        self.addWidget(self._opponents)
        for table in (self.summary, self.details):
            table.opened.connect(self.opened)
        self.setFocusProxy(self.summary)
        self.summary.picked.connect(self._show_details)
        self.splitterMoved.connect(lambda: setattr(self, "_arranged_by_user", True))

    @property
    def pair(self) -> tuple[int, int] | None:
        """The chosen entrant and opponent."""
        record = self.details.chosen
        return None if record is None or record.opponent is None else (record.entrant, record.opponent)

    def choose_pair(self, entrant: int | None, opponent: int | None) -> None:
        """Select these the next time that standings are shown."""
        self.summary.wanted, self.details.wanted = entrant, opponent

    def set_kind(self, kind: Kind) -> None:
        self._is_challenge = kind is Kind.CHALLENGE
        had_focus = self.summary.hasFocus()
        self._ranking.setVisible(not self._is_challenge)
        if self._is_challenge:
            self._opponents.show()
        self.setFocusProxy(self.details if self._is_challenge else self.summary)
        if had_focus:
            self.setFocus()

    def clear(self) -> None:
        if not self._standings:
            return
        self._standings = None
        for table in (self.summary, self.details):
            table.show_rows([replace(RANK, title="")], [])
        for label in (self.summary_heading, self.details_heading, self.change, self.outcomes, self.by_family):
            label.setText("")

    def show_standings(self, standings: Standings, percent: bool) -> None:
        self._standings, self._percent = standings, percent
        self.set_kind(standings.tournament.kind)
        # Between two warriors, the details would only repeat the summary.
        self._opponents.setVisible(self._is_challenge or len(standings.tournament.entrants) > 2)
        if not self._is_challenge:
            families = self.families.of(standings.tournament.lineup)
            columns = summary_columns(standings.tournament, percent, _any_change(standings.summary), families)
            self.summary.show_rows(columns, standings.summary, self._colour)
            self.summary_heading.setText(describe_rank(standings) or "Standings")
        self._show_details()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _show_details(self) -> None:
        chosen = self._standings and self._standings.summary[0] if self._is_challenge else self.summary.chosen
        if not self._standings or not chosen:
            return
        tournament = self._standings.tournament
        name, families = tournament.entrants[chosen.entrant].name, self.families.of(tournament.lineup)
        records = sorted(self._standings.details(chosen.entrant), key=_lead)
        short = name if len(name) <= _LONGEST_NAME_IN_TITLE else f"{name[: _LONGEST_NAME_IN_TITLE - 1]}…"
        titles = {"score": f"{short}'s score", "given": "Their score"}
        columns = [
            replace(column, title=titles.get(column.key, column.title))
            for column in detail_columns(tournament, self._percent, _any_change(records), families)
        ]
        self.details.show_rows(columns, records, self._colour)
        self._show_heading(name, chosen)
        by_family = self._standings.against_families(chosen.entrant, families)
        scores = (f"{each.family}\u00a0{each.score:.0f}\u00a0±{each.margin:.0f}" for each in by_family)
        self.by_family.setText(f"By family: {' · '.join(scores)}")
        self.by_family.setVisible(len(by_family) > 1)

    def _show_heading(self, name: str, total: Record) -> None:
        """In a challenge, the heading has the overall score."""
        scored = self._is_challenge and total.rounds
        self.details_heading.setText(
            f"{name} scores {total.score:.1f} ±{total.margin:.1f}"
            if scored
            else f"{name} against each opponent, worst first"
        )
        counts = (total.wins, "win", "wins"), (total.losses, "loss", "losses"), (total.ties[0], "tie", "ties")
        self.outcomes.setText(", ".join(counted(*each) for each in counts) if scored else "")
        changed = scored and total.change is not None
        self.change.setText(f"{CHANGE.text(total)} since the last score" if changed else "")
        self.change.setVisible(bool(changed))
        restyle(self.change, "role", self._colour(CHANGE, total))

    def _colour(self, column: Column[Record], record: Record) -> str | None:
        assert self._standings
        tournament = self._standings.tournament
        if column.key == "change" and record.change and record.change_is_real:
            # An opponent's gain is the challenger's loss.
            is_opponent = tournament.challenger not in (None, record.entrant)
            return "ok" if (record.change > 0) != is_opponent else "error"
        if column.key == "name" and record.entrant == tournament.challenger:
            return "accent"
        return "muted" if column.key in ("rank", "margin", "change") else None

    def _arrange(self) -> None:
        """Put the tables side by side or one above the other, and share the room between them."""
        tall = self.height() >= LOWEST_TO_STACK
        stacked = tall and self.width() < _WIDTH_FOR_BOTH
        orientation = Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal
        self.summary_heading.setVisible(tall)
        self._details_title.setVisible(tall or self._is_challenge)
        if orientation != self.orientation():
            self._arranged_by_user = False
            self.setOrientation(orientation)
        if self._arranged_by_user or self._is_challenge:
            return
        if not stacked:
            self.setSizes([self.width() // 2] * 2)
            return
        room, title = self.height() - self.handleWidth(), self.details_heading.sizeHint().height() + 6
        below = self.details.full_height + title
        below += 0 if self.by_family.isHidden() else self.by_family.heightForWidth(self.width())
        above = min(self.summary.full_height + title, max(0.55 * room, room - below))
        self.setSizes([int(above), room - int(above)])


def _any_change(records: list[Record]) -> bool:
    return any(record.change is not None for record in records)


def _lead(record: Record) -> float:
    """Wins less losses a round, as in the matrix. By score, a paper's ties would come before defeats."""
    return (record.wins - record.losses) / record.rounds if record.rounds else inf
