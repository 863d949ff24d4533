"""The rounds of one pairing, as a table and by starting distance. Each opens in the debugger."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from corewin_py.mars.layout import Array, Rounds
from corewin_py.qt.features.tournament.distance import DistancePlot
from corewin_py.qt.features.tournament.jobs import Lane
from corewin_py.qt.features.tournament.plots import OUTCOME_ROLES, captioned
from corewin_py.qt.features.tournament.tables import Rows, Table
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.tournament.counts import Outcome
from corewin_py.tournament.pairing import Pairing, replay
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Tournament

_OUTCOME_COLUMN = 1


class _Column(NamedTuple):
    title: str
    meaning: str
    values: Array  # to sort by
    text: Callable[[int], str]


def _columns(pairing: Pairing, names: list[str]) -> list[_Column]:
    def numbers(title: str, meaning: str, values: Array) -> _Column:
        return _Column(title, meaning, values, lambda round: f"{values[round]:,}")

    played, outcomes, movers = pairing.played, pairing.outcomes, pairing.played.first_movers
    columns = [
        numbers(
            "Round", "Double-click a round, or press Enter, to debug it", np.arange(1, len(outcomes) + 1)
        ),
        _Column("Outcome", "How it ended", outcomes, lambda round: Outcome(outcomes[round]).name.title()),
        _Column("Distance", "Where the opponent was loaded", pairing.distances, pairing.distance_text),
        numbers("Last cycle", "The cycle in which it ended", pairing.last_cycles),
    ]
    if len(names) > 2:
        columns.append(numbers("Survivors", "Warriors alive at its end", pairing.survivors))
    if pairing.match.rules.min_core_size:
        columns.append(numbers("Core", "The size drawn for it", played.sizes))
    return [*columns, _Column("First to move", "Who moved first", movers, lambda round: names[movers[round]])]


class _RoundRows(Rows):
    """Its items are rounds, from 0."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.columns: list[_Column] = []

    def text(self, item: int, column: int) -> str:
        return self.columns[column].text(item)

    def ink(self, item: int, column: int) -> str | None:
        return OUTCOME_ROLES[self.columns[column].values[item]] if column == _OUTCOME_COLUMN else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if self.columns:
            values = self.columns[column if 0 <= column < len(self.columns) else 0].values.astype(np.float64)
            rounds = np.argsort(-values if order == Qt.SortOrder.DescendingOrder else values, kind="stable")
            self.text_column = self.ascending_to = len(self.columns) - 1
            self.arrange([(each.title, each.meaning) for each in self.columns], rounds.data)


class RoundsPage(QStackedWidget):
    opened = Signal(object, int, int)  # match, round, the seat whose outcomes are shown

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.pairing: Pairing | None = None
        self.lane = Lane("corewin-replay", self)
        self._asked: tuple[Tournament, int, int] | None = None  # with the match's number and its rounds
        self._pair = (0, 0)
        self._played: Rounds | None = None
        self._model = _RoundRows(theme)
        self.table = Table("Rounds", self._model)
        self.plot = DistancePlot(theme)
        self._caption = plain_label(role="muted")
        self._waiting = plain_label(role="muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._waiting.setWordWrap(True)
        self._split = QSplitter(childrenCollapsible=False)
        self._split.addWidget(self.table)
        self._split.addWidget(captioned(self.plot, self._caption, ("won", "tied", "lost")))
        self._split.setSizes([1700, 3300])
        self.addWidget(self._waiting)
        self.addWidget(self._split)
        self._waiting.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # to keep the focus for the table
        self.lane.told.connect(self._take)
        self.table.opened.connect(self._open)
        self.plot.opened.connect(self._open)

    def show_pair(self, results: Results, entrant: int, opponent: int, final: bool) -> None:
        """Until the results are `final`, a match that is still being played is replayed just once."""
        tournament = results.tournament
        number = tournament.number(entrant, opponent)
        rounds = results.rounds_of(number)
        moved, self._pair = self._pair != (entrant, opponent), (entrant, opponent)
        if self._asked and self._asked[0] is tournament and self._asked[1] == number:
            had = self._asked[2]
            if had == rounds or (had and rounds < tournament.rounds and not final):
                if moved and self._played:
                    self._take(self._played)
                return
        self._asked, self._played = (tournament, number, rounds), None
        self.lane.drop()
        if rounds:
            self.lane.start(lambda control, tell: tell(replay(results, number, control.stop)))
        self._waiting.setText(
            f"{self._title()}: {'playing the rounds again…' if rounds else 'not played yet'}"
        )
        self.pairing = None
        self._turn_to(self._waiting, self._waiting)

    def _title(self) -> str:
        assert self._asked
        return " against ".join(self._asked[0].entrants[entrant].name for entrant in self._pair)

    def _take(self, played: Rounds) -> None:
        assert self._asked
        tournament, number, _ = self._asked
        seated, self._played = tournament.seated(number), played
        self.pairing = Pairing(tournament.match(number), played, *map(seated.index, self._pair))
        self._model.columns = columns = _columns(self.pairing, [tournament.entrants[e].name for e in seated])
        header = self.table.horizontalHeader()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.table.fit_columns([each.text(int(each.values.argmax())) for each in columns])
        self.plot.show_pairing(self.pairing)
        self._caption.setText(f"{self._title()}, by starting distance. Double-click a round to debug it.")
        self._turn_to(self._split, self.table)
        lost = self.pairing.outcomes[np.asarray(self._model.order)] == Outcome.LOSS
        self.table.selectRow(int(lost.argmax()))

    def _turn_to(self, page: QWidget, focus: QWidget) -> None:
        focused = self.hasFocus()
        self.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if focused:
            self.setFocus()

    def _open(self, round: int) -> None:
        if self.pairing:
            self.opened.emit(self.pairing.match, round, self.pairing.seat)
