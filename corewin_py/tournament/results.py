"""The counts of every match in a tournament, and each entrant's share of them."""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.mars.memory import require
from corewin_py.matches.counts import COUNTS, CYCLES, ROUNDS, row_width
from corewin_py.matches.intervals import Spread, reads_pspace, repeat_seed
from corewin_py.matches.lineup import MatchSpec
from corewin_py.tournament.schedule import Kind, Tournament

# One pairing's interval needs so many repeats: with fewer, they too often all miss a match that goes another
# way. Journals number the repeats, so none of these figures may change.
_REPEATS = 5
# In a round robin with at least so many opponents each, these repeats are enough for the standings.
_FEWER_REPEATS = {40: 1, 12: 2}


class Repeats(NamedTuple):
    """The entrants that read P-space, and how often each of their matches is repeated on other seeds.

    Repeats show how much a score would vary. They are no part of it. A challenger's matches may have `more`.
    """

    entrants: tuple[int, ...]
    times: int
    more: int = 0

    @classmethod
    def needed_by(cls, tournament: Tournament) -> "Repeats":
        readers = (at for at, each in enumerate(tournament.entrants) if reads_pspace([each.warrior]))
        opponents = len(tournament.entrants) - 1 if tournament.kind in (Kind.ROUND_ROBIN, Kind.HILL) else 0
        times = next((times for least, times in _FEWER_REPEATS.items() if opponents >= least), _REPEATS)
        return cls(tuple(readers), times, _REPEATS - times)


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

    def combined(self, rows: Array | slice = slice(None)) -> "Totals":
        return Totals(*(column[rows].sum(axis=0, keepdims=True) for column in vars(self).values()))


class Results:
    """The row of counts for each of a tournament's matches. Those not played yet are zero.

    `rows` has the scheduled matches. `all_rows` goes on with the repeats, which are numbered after them.
    """

    def __init__(self, tournament: Tournament, repeats: Repeats | None = None) -> None:
        self.tournament, self.repeats = tournament, repeats or Repeats.needed_by(tournament)
        numbers = [self._matches_of(each)[1] for each in self.repeats.entrants]
        self._pspace = np.unique(np.concatenate([np.zeros(0, np.int64), *numbers]))  # the matches that use it
        times = np.full(len(self._pspace), self.repeats.times)
        if tournament.challenger is not None:
            times[np.isin(self._pspace, self._matches_of(tournament.challenger)[1])] += self.repeats.more
        self._repeated = np.repeat(self._pspace, times)  # the match of each repeat
        matches = tournament.matches + len(self._repeated)
        shape = matches, row_width(tournament.match_size)
        require(8 * prod(shape), "a field", f"of {len(tournament.entrants):,} warriors")
        self.all_rows: Array = np.full(shape, 0, np.int64)  # Unlike zeros, this claims the memory at once.
        self.rows = self.all_rows[: tournament.matches]
        # Each round's outcome for the first warrior, by match number, for the matches that kept them.
        self.outcomes: dict[int, Array] = {}
        self.stored = np.zeros(matches, bool)  # the matches that the store has
        self.matches_reused = 0  # scheduled ones, from the store
        self.rounds_played = 0
        self.rounds_planned = matches * tournament.rounds

    @property
    def complete(self) -> bool:
        return self.rounds_played == self.rounds_planned

    def record(self, first: int, rows: Array) -> None:
        """Replace the rows of the matches from `first` on."""
        old = self.all_rows[first : first + len(rows)]
        self.rounds_played += int(rows[:, ROUNDS].sum() - old[:, ROUNDS].sum())
        old[:] = rows
        vars(self).pop("melee_points", None)

    def copy(self) -> "Results":
        copy = Results(self.tournament, self.repeats)
        copy.record(0, self.all_rows)
        copy.matches_reused = self.matches_reused
        return copy

    def spec(self, number: int) -> MatchSpec:
        """A scheduled match, or a repeat."""
        if number < len(self.rows):
            return self.tournament.spec(number)
        match = self._repeated[number - len(self.rows)]
        repeat = number - len(self.rows) - int(np.searchsorted(self._repeated, match))
        spec = self.tournament.spec(int(match))
        return spec._replace(seed=repeat_seed(spec.seed, repeat + 1))

    def rounds_of(self, number: int) -> int:
        return int(self.rows[number, ROUNDS])

    def totals(self, entrant: int) -> Totals:
        opponents, numbers = self._matches_of(entrant)
        rows, points = self.rows[numbers], np.array(self.tournament.points, np.float64)
        outcomes = self._outcomes(entrant, opponents, rows)
        if self.tournament.match_size > 2:
            given = np.delete(self.melee_points, entrant).mean(keepdims=True)
        else:
            given = outcomes[:, :0:-1] @ points
        return Totals(rows[:, ROUNDS], rows[:, CYCLES], outcomes, given)

    def spread(self, entrant: int, pooled: int = 1) -> Spread:
        """How much the entrant's score in each row of `totals` would vary, if `pooled` make one score."""
        tournament, (opponents, numbers) = self.tournament, self._matches_of(entrant)
        points, rounds = np.array([*tournament.points, 0], np.float64), self.rows[numbers, ROUNDS]
        outcomes = self._outcomes(entrant, opponents, self.rows[numbers])
        spread = Spread.of_rounds(outcomes, points, pooled, max(4 / tournament.match_size, 0.5))
        pspace = np.searchsorted(self._pspace, numbers, "right") > np.searchsorted(self._pspace, numbers)
        if tournament.lineup.exhaustive:  # With P-space, even every placement is only a sample.
            spread.variance[~pspace & (rounds == tournament.rounds)] = 0
        if not pspace.any():
            return spread
        # Until enough repeats are played, a match could have gone any way.
        spread.widen(pspace, (np.ptp(points) / 2) ** 2, np.inf)
        first, end = (np.searchsorted(self._repeated, numbers, side) for side in ("left", "right"))
        counts = end - first
        for times in set(counts[counts >= (_REPEATS if pooled == 1 else 1)].tolist()):
            at = np.flatnonzero(counts == times)
            repeats = len(self.rows) + first[at, None] + np.arange(times)
            rows = self.all_rows[np.column_stack([numbers[at], repeats])]
            scores = self._outcomes(entrant, opponents[at, None], rows) @ points / tournament.rounds
            done = (rows[..., ROUNDS] == tournament.rounds).all(axis=1)
            spread.widen(at[done], scores[done].var(axis=1, ddof=1), times)
        return spread

    def margin(self, entrant: int) -> float:
        """Half the width of the entrant's interval. The opponents are fixed, so only luck counts."""
        rounds = self.rows[self._matches_of(entrant)[1], ROUNDS]
        return self.spread(entrant, max(1, int(np.count_nonzero(rounds)))).margin(
            rounds / max(rounds.sum(), 1)
        )

    def head_to_head(self, entrant: int) -> tuple[Array, Array, Array]:
        """For each opponent in a melee: the rounds survived by the entrant only, by it only, and by both."""
        together, opponents = self._melee()[1], self.tournament.opponents(entrant)
        both = together[entrant, opponents]
        return together[entrant, entrant] - both, together.diagonal()[opponents] - both, both

    @cached_property
    def melee_points(self) -> Array:
        """Each entrant's total points in a melee."""
        return np.asarray(self._melee()[0] @ np.array(self.tournament.points, np.float64))

    def _matches_of(self, entrant: int) -> tuple[Array, Array]:
        """The entrant's opponents, and its matches' numbers. A melee has just one of each."""
        opponents = self.tournament.opponents(entrant)[: 1 if self.tournament.match_size > 2 else None]
        return opponents, self.tournament.numbers(entrant, opponents)

    def _outcomes(self, entrant: int, opponents: Array, rows: Array) -> Array:
        """For each row of counts: the entrant's rounds as one of 1, 2, ... survivors, then its deaths."""
        size, rounds, counts = self.tournament.match_size, rows[..., ROUNDS, None], rows[..., COUNTS:]
        if size > 2:
            survivals = counts[..., entrant * size : (entrant + 1) * size]
            return np.concatenate([survivals, rounds - survivals.sum(axis=-1, keepdims=True)], axis=-1)
        counts = np.where((entrant < opponents)[..., None], counts, counts[..., ::-1])
        wins, losses = counts[..., :1], counts[..., 1:]
        return np.concatenate([wins, rounds - wins - losses, losses], axis=-1)

    def _melee(self) -> Array:
        match_size = self.tournament.match_size
        return self.rows[0, COUNTS:].reshape(2, match_size, match_size)
