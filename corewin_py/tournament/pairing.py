"""The rounds between two entrants. A tournament keeps only totals, so they are played again when needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corewin_py.mars.cancel import Cancel
from corewin_py.mars.layout import Array, Rounds
from corewin_py.mars.match import Match
from corewin_py.mars.play import Arena
from corewin_py.mars.volume import has_rows
from corewin_py.matches.counts import Outcome
from corewin_py.redcode.shape import format_number, to_number, to_point
from corewin_py.tournament.results import Results


def replay(results: Results, number: int, cancel: Cancel) -> Rounds:
    """Play a match again, for as many rounds as the tournament did."""
    return Arena(results.tournament.match(number), None, cancel).play(results.rounds_of(number))


@dataclass(frozen=True, eq=False)
class Pairing:
    """A match's rounds from one warrior's side. `warrior` and `opponent` are indexes into its warriors."""

    match: Match
    rounds: Rounds
    warrior: int
    opponent: int

    @cached_property
    def survivors(self) -> Array:
        return np.asarray(self.rounds.alive.sum(axis=1))

    @cached_property
    def last_cycles(self) -> Array:
        """The cycle of the death that ended each round, as the debugger numbers it, or else the limit."""
        return np.asarray(self.rounds.lengths - (self.survivors < 2))

    @cached_property
    def outcomes(self) -> Array:
        alive = self.rounds.alive[:, self.warrior]
        return np.where(alive, np.where(self.survivors == 1, Outcome.WIN, Outcome.TIE), Outcome.LOSS)

    @cached_property
    def distances(self) -> Array:
        """How far ahead the opponent was loaded; in a volume, how far away in a straight line."""
        rules = self.match.rules
        own, other = self.rounds.positions[:, [self.warrior, self.opponent]].astype(np.int64).T
        if rules.shape is None or not has_rows(rules):
            return np.asarray((other - own) % self.rounds.sizes)
        # `to_point` is plain arithmetic, which works on whole columns.
        gaps = np.abs(np.subtract(to_point(other, rules.shape), to_point(own, rules.shape)))
        return np.asarray(np.linalg.norm(np.minimum(gaps, np.array(rules.shape)[:, None] - gaps), axis=0))

    def distance_text(self, round: int) -> str:
        rules = self.match.rules
        if rules.shape is None or not has_rows(rules):
            return str(self.distances[round])
        positions = self.rounds.positions[round].tolist()
        own, other = (to_point(positions[warrior], rules.shape) for warrior in (self.warrior, self.opponent))
        offset = to_number((other[0] - own[0], other[1] - own[1], other[2] - own[2]), rules.shape)
        return f"{format_number(offset, rules.core_size, rules.shape)}  {self.distances[round]:.1f}"

    def histogram(self, edges: Array) -> Array:
        """Counts of rounds: a row for each outcome, and a column for the distances between two edges."""
        return np.array([np.histogram(self.distances[self.outcomes == each], edges)[0] for each in Outcome])

    def nearest(self, distance: float, outcome: Outcome) -> int:
        """Of the rounds with an outcome (there must be one), the one that started nearest to a distance."""
        return int(np.argmin(np.where(self.outcomes == outcome, np.abs(self.distances - distance), np.inf)))
