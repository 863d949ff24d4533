"""The P-space dock's pages that take replays: one cell's history, and the match's rounds."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from corewin_py.debug.pspace import PSpaceChange, PSpaceRound
from corewin_py.debug.text import Phrases
from corewin_py.debug.text.pspace import change_text
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.anatomies import Anatomies
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.replayed import Replayed
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.placeholder import Placeholder
from corewin_py.qt.widgets.pspace_columns import pspace_columns
from corewin_py.qt.widgets.tables import ArrayColumn, ArrayTable, number_column, text_column

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Number = Callable[[int], str]


class HistoryPage(Placeholder):
    """Every value put into one cell since the match began, newest first. A click goes to that moment."""

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        table = ArrayTable("The P-space cell's history", theme, widest_text=600)
        super().__init__(table, table)
        self.table, self._engine, self._selection = table, engine, selection
        self.history = Replayed[tuple[int, list[PSpaceChange]]](engine, self)
        self._shown: object = None
        self._changes: list[PSpaceChange] = []
        table.clicked.connect(lambda index: self._visit(table.item_at(index.row())))
        table.opened.connect(self._visit)

    def follow(self, snapshot: Snapshot, warrior: int, cell: int | None, number: Number) -> None:
        """With no cell chosen, it shows the one in which the warrior keeps its state."""
        self.history.follow(snapshot, (warrior, cell), partial(_read_history, warrior, cell))
        if not (answer := self.history.answer):
            return self.show_message(self.history.message)
        if not answer[1]:
            return self.show_message(f"Nothing has been stored in cell {answer[0]} so far in this match.")
        if (shown := (answer, number(-1))) != self._shown:
            self._shown, self._changes = shown, answer[1][::-1]
            self.table.show_columns(
                _history_columns(self._changes, warrior, Phrases(snapshot.status), number)
            )
        self.show_content()

    def _visit(self, item: int) -> None:
        change = self._changes[item]

        def go(debugger: Debugger) -> None:
            if debugger.round != change.round:
                debugger.enter_round(change.round)
            debugger.seek(change.step)

        # Entering a round again drops its edits, and so changes the history.
        if not any(each.event == "edited" for each in self._changes):
            self.history.keep_at(change.round, change.step)
        self._engine.move(
            go, lambda _: Moment(change.step, change.writer, change.source).show(self._selection)
        )


class RoundsPage(Placeholder):
    """Each round's result, its part, and what it loaded and stored. A double click goes to the round."""

    def __init__(self, engine: Engine, anatomies: Anatomies, theme: Theme) -> None:
        table = ArrayTable("The match's rounds", theme)
        super().__init__(table, table)
        self.table, self._anatomies = table, anatomies
        self.rounds = Replayed[list[PSpaceRound]](engine, self)
        self._shown: object = None
        self._present = -1
        table.opened.connect(lambda item: engine.move(lambda debugger: debugger.enter_round(item)))

    def follow(self, snapshot: Snapshot, warrior: int, number: Number) -> None:
        if not self._anatomies.are_ready(snapshot.match):
            return self.show_message("Finding the warriors' parts…")
        self.rounds.follow(snapshot, warrior, lambda debugger: debugger.pspace_rounds(warrior), by_step=False)
        if not (rounds := self.rounds.answer):
            return self.show_message(self.rounds.message)
        if (shown := (rounds, number(-1))) != self._shown:
            self._shown, self._present = shown, -1
            numbers = number_column(
                "Round", "Double-click a round to go to it", np.arange(1, len(rounds) + 1)
            )
            results = text_column("Result", "How it ended for this warrior", [each.result for each in rounds])
            self.table.show_columns([numbers, results, *pspace_columns(rounds, number)])
        if snapshot.status.round != self._present:
            self._present = snapshot.status.round
            self.table.select(self._present)
            self.table.scrollTo(self.table.currentIndex())
        self.show_content()


def _read_history(warrior: int, cell: int | None, debugger: Debugger) -> tuple[int, list[PSpaceChange]]:
    cell = debugger.pspace_state_cell(warrior) if cell is None else cell
    return cell, debugger.pspace_history(warrior, cell)


def _history_columns(
    changes: list[PSpaceChange], warrior: int, phrases: Phrases, number: Number
) -> list[ArrayColumn]:
    def numbers(title: str, meaning: str, field: Callable[[PSpaceChange], int]) -> ArrayColumn:
        return number_column(title, meaning, np.array([field(each) for each in changes]))

    how = [change_text(phrases, warrior, each) for each in changes]
    return [
        numbers("Round", "Click a row to go to that moment", lambda each: each.round + 1),
        numbers("Cycle", "When it was stored", lambda each: each.cycle),
        numbers("Was", "The cell's value before", lambda each: each.before)._replace(
            text=lambda item: number(changes[item].before)
        ),
        numbers("Became", "The value stored", lambda each: each.value)._replace(
            text=lambda item: number(changes[item].value)
        ),
        text_column("How", "A brainwash is a store by an enemy's STP that this warrior ran", how)._replace(
            colour=lambda item: "error" if changes[item].brainwash else None
        ),
    ]
