"""The counts of every match in a tournament, and each entrant's share of them."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.mars.memory import require
from corewin_py.matches.counts import COUNTS, CYCLES, ROUNDS, row_width
from corewin_py.tournament.schedule import Tournament


@dataclass(frozen=True)
class Totals:
    """An entrant's results, with a row for each opponent in a duel, and a single row in a melee.

    `outcomes` counts its rounds as one of 1, 2, ... survivors, then its deaths. `given` is the points of its
    opponent, or the mean of its opponents'.
    """

    rounds: Array
    cycles: Array
    outcomes: Array
    given: Array

    def combined(self) -> "Totals":
        return Totals(*(column.sum(axis=0, keepdims=True) for column in vars(self).values()))


class Results:
    """The row of counts for each of a tournament's matches. Those not played yet are zero."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        shape = tournament.matches, row_width(tournament.match_size)
        require(8 * prod(shape), "a field", f"of {len(tournament.entrants):,} warriors")
        self.rows: Array = np.full(shape, 0, np.int64)  # Unlike zeros, this claims the memory at once.
        # Each round's outcome for the first warrior, by match number, for the matches that kept them.
        self.outcomes: dict[int, Array] = {}
        self.matches_reused = 0  # from the store
        self.rounds_played = 0
        self.rounds_planned = tournament.matches * tournament.rounds

    @property
    def complete(self) -> bool:
        return self.rounds_played == self.rounds_planned

    def record(self, first: int, rows: Array) -> None:
        """Replace the rows of the matches from `first` on."""
        old = self.rows[first : first + len(rows)]
        self.rounds_played += int(rows[:, ROUNDS].sum() - old[:, ROUNDS].sum())
        old[:] = rows
        vars(self).pop("melee_points", None)

    def copy(self) -> "Results":
        copy = Results(self.tournament)
        copy.record(0, self.rows)
        copy.matches_reused = self.matches_reused
        return copy

    def rounds_of(self, number: int) -> int:
        return int(self.rows[number, ROUNDS])

    def totals(self, entrant: int) -> Totals:
        tournament = self.tournament
        if tournament.match_size > 2:
            survivals, rounds = self._melee()[0, entrant], self.rows[:, ROUNDS]
            outcomes = np.append(survivals, rounds - survivals.sum())[None]
            given = np.delete(self.melee_points, entrant).mean(keepdims=True)
            return Totals(rounds, self.rows[:, CYCLES], outcomes, given)
        opponents = tournament.opponents(entrant)
        rounds, cycles, first_wins, second_wins = self.rows[tournament.numbers(entrant, opponents)].T
        wins, losses = np.where(entrant < opponents, (first_wins, second_wins), (second_wins, first_wins))
        ties = rounds - wins - losses
        given = losses * float(tournament.points[0]) + ties * float(tournament.points[1])
        return Totals(rounds, cycles, np.stack([wins, ties, losses], axis=1), given)

    def head_to_head(self, entrant: int) -> tuple[Array, Array, Array]:
        """For each opponent in a melee: the rounds survived by the entrant only, by it only, and by both."""
        together, opponents = self._melee()[1], self.tournament.opponents(entrant)
        both = together[entrant, opponents]
        return together[entrant, entrant] - both, together.diagonal()[opponents] - both, both

    @cached_property
    def melee_points(self) -> Array:
        """Each entrant's total points in a melee."""
        return np.asarray(self._melee()[0] @ np.array(self.tournament.points, np.float64))

    def _melee(self) -> Array:
        match_size = self.tournament.match_size
        return self.rows[0, COUNTS:].reshape(2, match_size, match_size)
