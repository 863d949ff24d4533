"""The rounds of one pairing. They are not kept, but played again when they are wanted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corewin_py.mars.cancel import Cancel
from corewin_py.mars.layout import Array, Rounds
from corewin_py.mars.match import Match
from corewin_py.mars.volume import has_rows
from corewin_py.redcode import format_number, to_number, to_point
from corewin_py.tournament.counts import Outcome
from corewin_py.tournament.results import Results


def replay(results: Results, number: int, cancel: Cancel) -> Rounds:
    """A match again, as far as the tournament played it."""
    from corewin_py.mars.play import Arena

    return Arena(results.tournament.match(number), None, cancel).play(results.rounds_of(number))


@dataclass(frozen=True, eq=False)
class Pairing:
    """A match's `played` rounds, as the warrior in one `seat` sees them against another."""

    match: Match
    played: Rounds
    seat: int
    other_seat: int

    @cached_property
    def survivors(self) -> Array:
        return np.asarray(self.played.alive.sum(axis=1))

    @cached_property
    def last_cycles(self) -> Array:
        """The cycle of the death that ended each round, as the debugger numbers it, or else the limit."""
        return np.asarray(self.played.lengths - (self.survivors < 2))

    @cached_property
    def outcomes(self) -> Array:
        alive = self.played.alive[:, self.seat]
        return np.where(alive, np.where(self.survivors == 1, Outcome.WIN, Outcome.TIE), Outcome.LOSS)

    @cached_property
    def distances(self) -> Array:
        """How far ahead the opponent was loaded; in a volume, how far away in a straight line."""
        rules = self.match.rules
        own, other = self.played.positions[:, [self.seat, self.other_seat]].astype(np.int64).T
        if rules.shape is None or not has_rows(rules):
            return np.asarray((other - own) % self.played.sizes)
        # `to_point` is plain arithmetic, which works on whole columns.
        gaps = np.abs(np.subtract(to_point(other, rules.shape), to_point(own, rules.shape)))
        return np.asarray(np.linalg.norm(np.minimum(gaps, np.array(rules.shape)[:, None] - gaps), axis=0))

    def distance_text(self, round: int) -> str:
        rules = self.match.rules
        if rules.shape is None or not has_rows(rules):
            return str(self.distances[round])
        positions = self.played.positions[round].tolist()
        own, other = (to_point(positions[seat], rules.shape) for seat in (self.seat, self.other_seat))
        offset = to_number((other[0] - own[0], other[1] - own[1], other[2] - own[2]), rules.shape)
        return f"{format_number(offset, rules.core_size, rules.shape)}  {self.distances[round]:.1f}"

    def histogram(self, edges: Array) -> Array:
        """Rounds by outcome, and by the range of distance between each edge and the next."""
        return np.array([np.histogram(self.distances[self.outcomes == each], edges)[0] for each in Outcome])

    def nearest(self, distance: float, outcome: Outcome) -> int:
        """The round with that outcome, of which there must be one, that started nearest to a distance."""
        return int(np.argmin(np.where(self.outcomes == outcome, np.abs(self.distances - distance), np.inf)))
