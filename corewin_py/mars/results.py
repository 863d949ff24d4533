"""What came of a match."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar, overload

import numpy as np

from corewin_py.mars.layout import Array, Rounds
from corewin_py.mars.match import Match
from corewin_py.mars.record_layout import Statistics
from corewin_py.mars.statistics import StatisticsReader, WarriorStatistics

T = TypeVar("T")


class Rows(Sequence[T], Generic[T]):
    """A long table read as objects, each made only when it is asked for."""

    def __init__(self, length: int, row: Callable[[int], T]) -> None:
        self._indexes, self._row = range(length), row

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self._row(each) for each in self._indexes[index]]
        return self._row(self._indexes[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self)) if len(self) <= 10 else f"<{len(self):,} rows>"


@dataclass(frozen=True)
class Round:
    """One played round: how it was set up, and how it ended.

    `length` is in cycles. A drawn round counts as full length, also when it was drawn early.

    `statistics` has an entry for each warrior, if the match was played with them.
    """

    positions: tuple[int, ...]
    first_mover: int
    survivors: tuple[int, ...]
    length: int
    core_size: int
    statistics: tuple[WarriorStatistics, ...] | None = field(default=None, repr=False)


class MatchResult:
    """A played match. `positions`, `alive` and `lengths` are NumPy columns with a row for each round."""

    def __init__(self, match: Match, columns: Rounds, statistics: Statistics | None = None) -> None:
        self.match = match
        self._columns, self._statistics = columns, statistics
        self.positions: Array = columns.positions
        self.alive: Array = columns.alive
        self.lengths: Array = columns.lengths

    @property
    def rounds(self) -> Sequence[Round]:
        return Rows(len(self.lengths), self._round)

    @cached_property
    def tally(self) -> tuple[tuple[int, ...], ...]:
        """For each warrior, its survivals with 1, 2, ... survivors, and then its deaths."""
        warriors = len(self.match.warriors)
        columns = np.where(self.alive, self.alive.sum(axis=1, keepdims=True) - 1, warriors)
        return tuple(tuple(np.bincount(column, minlength=warriors + 1).tolist()) for column in columns.T)

    @cached_property
    def scores(self) -> tuple[int, ...]:
        warriors = len(self.match.warriors)
        occurring = {s for counts in self.tally for s, count in enumerate(counts[:-1], 1) if count}
        points = {survivors: self.match.rules.score(warriors, survivors) for survivors in occurring}
        return tuple(sum(counts[s - 1] * points[s] for s in points) for counts in self.tally)

    def __repr__(self) -> str:
        return f"<{len(self.lengths):,} rounds, scores {self.scores}>"

    def _round(self, index: int) -> Round:
        columns, statistics = self._columns, self._statistics
        return Round(
            positions=tuple(columns.positions[index].tolist()),
            first_mover=int(columns.first_movers[index]),
            survivors=tuple(np.flatnonzero(columns.alive[index]).tolist()),
            length=int(columns.lengths[index]),
            core_size=int(columns.sizes[index]),
            statistics=statistics and StatisticsReader(self.match.warriors).round(statistics, index),
        )
