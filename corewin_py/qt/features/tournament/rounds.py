"""The Rounds page: one pairing's rounds, as a table and by starting distance. Each opens in the debugger."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from corewin_py.debug.pspace import PSpaceRound
from corewin_py.mars.layout import Array, Rounds
from corewin_py.mars.native import build, variants
from corewin_py.matches.counts import Outcome
from corewin_py.matches.executor import wait_for_simulator
from corewin_py.qt.features.tournament.distance import DistancePlot
from corewin_py.qt.features.tournament.standings_page import LOWEST_TO_STACK
from corewin_py.qt.runtime.jobs import Job, Jobs
from corewin_py.qt.state.anatomies import find_anatomies
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.placeholder import Placeholder
from corewin_py.qt.widgets.plain import ElidedLabel
from corewin_py.qt.widgets.plots import captioned, outcome_column
from corewin_py.qt.widgets.pspace_columns import pspace_columns
from corewin_py.qt.widgets.tables import ArrayColumn, ArrayTable, number_column
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.shape import format_number
from corewin_py.tournament.pairing import Pairing, replay
from corewin_py.tournament.results import Results
from corewin_py.tournament.schedule import Tournament


class _Replay(NamedTuple):
    """The first `rounds` rounds of a tournament's match."""

    tournament: Tournament
    number: int
    rounds: int


class RoundsPage(Placeholder):
    """One pairing's rounds. A tournament keeps only totals, so a job plays the match again.

    For a warrior that uses P-space, a second job adds what each round loaded, stored and started.
    """

    opened = Signal(object, int, int)  # match, round, the warrior whose outcomes are shown

    def __init__(self, theme: Theme, jobs: Jobs) -> None:
        table, split = ArrayTable("Rounds", theme), QSplitter(childrenCollapsible=False)
        super().__init__(split, table)
        self.table, self._split = table, split
        self.pairing: Pairing | None = None
        self._jobs = jobs
        self._replay: _Replay | None = None
        self._pair = (0, 0)
        self._played: Rounds | None = None
        self.plot = DistancePlot(theme)
        self._caption = ElidedLabel(role="muted")
        self._split.addWidget(captioned(self.plot, self._caption, ("won", "tied", "lost")))
        self._split.addWidget(self.table)
        self._split.setSizes([5000, 5000])
        self.table.opened.connect(self._open)
        self.plot.opened.connect(self._open)

    def show_pair(self, results: Results, entrant: int, opponent: int, final: bool) -> None:
        """Show two entrants' rounds. Until the results are `final`, an unfinished match is replayed once."""
        tournament, last = results.tournament, self._replay
        number = tournament.number(entrant, opponent)
        rounds = results.rounds_of(number)
        other_pair, self._pair = self._pair != (entrant, opponent), (entrant, opponent)
        same_match = last and last.tournament is tournament and last.number == number
        still_playing = rounds < tournament.rounds and not final
        if last and same_match and (last.rounds == rounds or (last.rounds and still_playing)):
            if other_pair and self._played:  # The same match, from the other side.
                self._show_rounds(self._played)
            return

        def work(job: Job) -> Rounds:
            wait_for_simulator(job, tournament.rules, tournament.match_size)
            return replay(results, number, job.stop)

        self._replay, self._played, self.pairing = _Replay(tournament, number, rounds), None, None
        self._jobs.discard(self)
        self._jobs.discard(self.table)
        if rounds:
            self._jobs.start(work, self._show_rounds, key=self)
        self.show_message(f"{self._title()}: {'playing the rounds again…' if rounds else 'not played yet'}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        stacked = self.height() >= LOWEST_TO_STACK
        orientation = Qt.Orientation.Vertical if stacked else Qt.Orientation.Horizontal
        if orientation != self._split.orientation():
            self._split.setOrientation(orientation)
            self._split.setSizes([3500, 6500] if stacked else [5000, 5000])

    def _title(self) -> str:
        assert self._replay
        return " against ".join(self._replay.tournament.entrants[entrant].name for entrant in self._pair)

    def _show_rounds(self, played: Rounds) -> None:
        assert self._replay
        tournament, number, _ = self._replay
        entrants, self._played = tournament.participants(number), played
        self.pairing = Pairing(tournament.match(number), played, *map(entrants.index, self._pair))
        columns = _columns(self.pairing, [tournament.entrants[each].name for each in entrants])
        self.table.show_columns(columns)
        self._add_pspace(self.pairing, columns)
        self.plot.show_pairing(self.pairing)
        self._caption.setText(f"{self._title()}, by starting distance. Double-click a round to debug it.")
        self.show_content()
        first_loss = int(np.argmax(self.pairing.outcomes[self.table.order] == Outcome.LOSS))
        self.table.selectRow(first_loss)

    def _add_pspace(self, pairing: Pairing, columns: list[ArrayColumn]) -> None:
        rules, code = pairing.match.rules, pairing.match.warriors[pairing.warrior].instructions

        def show(rounds: list[PSpaceRound]) -> None:
            number = partial(format_number, core_size=rules.core_size, shape=rules.shape)
            selected = self.table.currentIndex()
            item = self.table.item_at(selected.row()) if selected.isValid() else None
            self.table.show_columns([*columns[:2], *pspace_columns(rounds, number), *columns[2:]])
            self.table.select(item)
            self.table.scrollTo(self.table.currentIndex())

        self._jobs.discard(self.table)
        if any(each.opcode in (Opcode.LDP, Opcode.STP) for each in code):
            self._jobs.start(partial(_pspace_rounds, pairing), show, key=self.table)

    def _open(self, round: int) -> None:
        if self.pairing:
            self.opened.emit(self.pairing.match, round, self.pairing.warrior)


def _pspace_rounds(pairing: Pairing, job: Job) -> list[PSpaceRound]:
    from corewin_py.debug.debugger import Debugger

    match = replace(pairing.match, rounds=len(pairing.outcomes))
    build.prepare(match.rules, [variants.Job.DEBUG], cancelled=job.stop.is_set)
    find_anatomies(match.warriors, match.rules, job)
    debugger = Debugger.of(match)
    debugger.on_progress = lambda _: job.check()
    return debugger.pspace_rounds(pairing.warrior)


def _columns(pairing: Pairing, names: list[str]) -> list[ArrayColumn]:
    played, movers = pairing.rounds, pairing.rounds.first_movers
    numbers: Array = np.arange(1, len(movers) + 1)
    columns = [
        number_column("Round", "Double-click a round, or press Enter, to debug it", numbers),
        outcome_column("Outcome", "How it ended", pairing.outcomes),
        ArrayColumn("Distance", "Where the opponent was loaded", pairing.distances, pairing.distance_text),
        number_column("Last cycle", "The cycle in which it ended", pairing.last_cycles),
    ]
    if len(names) > 2:
        columns.append(number_column("Survivors", "Warriors alive at its end", pairing.survivors))
    if pairing.match.rules.min_core_size:
        columns.append(number_column("Core", "The size drawn for it", played.sizes))
    first = ArrayColumn("First to move", "Who moved first", movers, lambda round: names[movers[round]], False)
    return [*columns, first]
