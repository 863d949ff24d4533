"""Estimates candidates' true scores from the few rounds that each has played.

A hundred rounds give a score that is only good to about 25 points. But candidates with similar values tend to
score alike, so each one's rounds also say something about the others. Gaussian process regression makes use
of that. It gives every candidate, played or not, an expected score and an uncertainty.

Scores here are on the usual scale, on which winning every round is 300.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from corewin_py.tuning.optimiser.space import Space, Values

Floats = NDArray[np.float64]

# How far candidates' true scores are expected to spread, and how much more comes from the exact combination.
_SPREAD, _OWN_SPREAD = 17.0, 2.5
# What is left of the likeness of two candidates when a constant differs, and what is given back if its values
# are close, have the same mod, or are equal.
_STEP_LIKENESS, _DISTANCE_LIKENESS = (0.5, 0.3, 0.05, 0.15), (0.55, 0.42, 0.01, 0.02)
# Values are close within about this share of their range.
_CLOSE_WITHIN = 0.22
# The share of the luck in a score that is common to all candidates on the same placements.
_SHARED_LUCK = 0.2
# A candidate that kills itself says nothing about good ones nearby, so it counts as only this far behind.
_WORST_DEFICIT = 30.0


@dataclass(slots=True)
class Candidate:
    """Values that have played. `score` is their mean so far, and `estimate` is what the model makes of it."""

    values: Values
    score: float = 0.0
    estimate: float = 0.0
    # The number of blocks of rounds that it played in each heat, by the heat's number.
    heats: dict[int, int] = field(default_factory=dict)

    @property
    def blocks(self) -> int:
        return sum(self.heats.values())


class Entry(NamedTuple):
    """A candidate as it is shown to the user. Luck makes the leaders' scores and estimates too high."""

    values: Values
    score: float  # in the rounds that it has played
    estimate: float
    rounds: int


class Model:
    """A fit to the candidates' scores. `block_variance` is the variance of the score of one block."""

    def __init__(self, space: Space, candidates: Sequence[Candidate], block_variance: float) -> None:
        self._space = space
        self._values = np.array([each.values for each in candidates])
        blocks = np.array([each.blocks for each in candidates])
        scores, errors = np.array([each.score for each in candidates]), np.sqrt(block_variance / blocks)
        scores = np.maximum(scores, np.max(scores - 2 * errors) - _WORST_DEFICIT - errors)
        self._mean = scores.mean()
        with _one_blas_thread():
            covariance = self._covariance(self._values) + _OWN_SPREAD**2 * np.eye(len(candidates))
            luck = _SHARED_LUCK * _shared_blocks(candidates) + (1 - _SHARED_LUCK) * np.diag(blocks)
            self._inverse = np.linalg.inv(covariance + block_variance * luck / np.outer(blocks, blocks))
            self._weights = self._inverse @ (scores - self._mean)
            self.estimates, self.errors = self._posterior(covariance)

    def predict(self, untried: Sequence[Values]) -> tuple[Floats, Floats]:
        """The expected scores of values that have not played, and their standard errors."""
        with _one_blas_thread():
            return self._posterior(self._covariance(np.array(untried)))

    def _posterior(self, covariance: Floats) -> tuple[Floats, Floats]:
        variance = _SPREAD**2 + _OWN_SPREAD**2 - ((covariance @ self._inverse) * covariance).sum(axis=1)
        return self._mean + covariance @ self._weights, np.sqrt(np.maximum(variance, 0))

    def _covariance(self, values: NDArray[np.int64]) -> Floats:
        """The covariance of the true scores of `values` (rows) with those of the candidates (columns)."""
        covariance = np.full((len(values), len(self._values)), _SPREAD**2)
        space, size = self._space, self._space.core_size
        for constant, allowed in enumerate(space.ranges):
            rows, columns = values[:, constant], self._values[:, constant]
            likeness = _STEP_LIKENESS if space.is_step[constant] else _DISTANCE_LIKENESS
            base, if_close, if_same_mod, if_equal = likeness
            distance = np.abs(rows[:, None] - columns) / (_CLOSE_WITHIN * max(1, allowed[-1] - allowed[0]))
            close = (1 + distance) * np.exp(-distance)  # Matérn 3/2
            same_mod = np.gcd(rows, size)[:, None] == np.gcd(columns, size)
            covariance *= base + if_close * close + if_same_mod * same_mod + if_equal * (distance == 0)
        return covariance


def highest_first(scores: Floats) -> list[int]:
    """Indexes, sorted by score. Rounding keeps the last bits of floating point from deciding a tie."""
    order: list[int] = np.argsort(-scores.round(6), kind="stable").tolist()
    return order


def _shared_blocks(candidates: Sequence[Candidate]) -> Floats:
    """For each pair of candidates, the number of blocks that both have played."""
    heats = sorted({heat for each in candidates for heat in each.heats})
    column = {heat: index for index, heat in enumerate(heats)}
    played = np.zeros((len(candidates), len(heats)))
    for row, each in zip(played, candidates, strict=True):
        for heat, blocks in each.heats.items():
            row[column[heat]] = blocks
    return played @ (played > 0).T


def _one_blas_thread() -> AbstractContextManager[object]:
    """BLAS's idle threads spin, on cores that should be playing rounds, and their number affects rounding."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
