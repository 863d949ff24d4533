"""What is kept of a match: one row of counts, however many rounds it has.

A duel's row is its rounds, their total length, and the wins of each side. A melee's is its rounds and their
length, then each warrior's survivals by number of survivors, then how often each pair survived together.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corewin_py.mars.layout import Array

if TYPE_CHECKING:
    from corewin_py.mars.cancel import Cancel
    from corewin_py.mars.results import MatchResult
    from corewin_py.matches.lineup import Lineup, MatchSpec

# The columns of a row. COUNTS is the first of the rest.
ROUNDS, CYCLES, COUNTS = range(3)
_CHUNK = 4096


class Outcome(IntEnum):
    """How a round ended for one warrior."""

    WIN = 0
    TIE = 1
    LOSS = 2


class CountedMatch(NamedTuple):
    """A match's row of counts and, if they were kept, the first warrior's outcomes."""

    counts: Array
    outcomes: Array | None

    @property
    def played(self) -> int:
        return int(self.counts[ROUNDS])


def count_match(
    lineup: Lineup, spec: MatchSpec, threads: int, stop: Cancel, keep_outcomes: bool = True
) -> Iterator[CountedMatch]:
    """Play a match, as a driver's `Player`. Only a finished duel has outcomes."""
    from corewin_py.mars.play import play_stages  # The window imports this module as it starts.

    match, row = lineup.match(spec), np.zeros(row_width(len(spec.warriors)), np.int64)
    for result, played in play_stages(match, threads, stop):
        row = row + count_rounds(result, row[ROUNDS], played)
        yield CountedMatch(
            row, duel_outcomes(result.alive) if keep_outcomes and played == match.rounds else None
        )


def row_width(warriors: int) -> int:
    return COUNTS + (2 if warriors == 2 else 2 * warriors * warriors)


def count_rounds(result: MatchResult, first: int, end: int) -> Array:
    """The row for a match's rounds from `first` up to `end`. Rows of the same match can be added."""
    alive, rounds = result.alive[first:end], end - first
    cycles, warriors = result.lengths[first:end].sum(), alive.shape[1]
    if warriors == 2:  # A duel ends at its first death, so one side's deaths are the other's wins.
        wins, losses = rounds - np.count_nonzero(alive[:, 1]), rounds - np.count_nonzero(alive[:, 0])
        return np.array([rounds, cycles, wins, losses], np.int64)
    counts = np.zeros((2, warriors, warriors), np.int64)
    for start in range(0, rounds, _CHUNK):
        # Matrix products are fast only for floats, in which a chunk's counts are still exact.
        part = alive[start : start + _CHUNK].astype(np.float32)
        survivors = part.sum(axis=1, keepdims=True) == np.arange(1, warriors + 1)
        counts += (part.T @ np.array([survivors, part], np.float32)).astype(np.int64)
    return np.concatenate([[rounds, cycles], counts.ravel()])


def duel_outcomes(alive: Array) -> Array:
    """The first warrior's `Outcome` in each round of a duel, from who was alive at its end."""
    return np.where(alive[:, 0], alive[:, 1], Outcome.LOSS).astype(np.uint8)
