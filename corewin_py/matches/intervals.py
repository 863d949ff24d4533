"""Scores, and differences between scores, with their 95% intervals. Every margin comes from `Spread`.

Rounds are independent samples unless a warrior reads P-space. Then a round depends on those before it, and
the first may decide all the rest, so only further matches can show how much a score varies.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import comb
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.warrior import Warrior

PSPACE_MATCHES = 8


@dataclass(frozen=True)
class Estimate:
    """A score or a difference, in mean points a round × 100. Its 95% interval is `value` ± `margin`."""

    value: float
    margin: float

    @property
    def significant(self) -> bool:
        """Whether the interval leaves out 0: for a difference, whether the change is real."""
        return abs(self.value) > self.margin


class Spread(NamedTuple):
    """How much each of several independent means would vary with the seed, in points a round squared.

    `variance` is that of independent rounds. `excess` is what P-space adds, known with `degrees` of freedom.
    """

    variance: Array
    excess: Array
    degrees: Array

    @classmethod
    def of_rounds(cls, counts: Array, points: Array, pooled: int = 1, imagined: float = 2) -> "Spread":
        """For each row of `counts`, which has the rounds that scored each of `points`, from best to worst.

        As in Agresti and Coull's interval, `imagined` best and worst rounds are added, or a few rounds that
        agree would give no variance. They are shared among the `pooled` means that make one score.
        """
        shares, rounds = counts.astype(np.float64), np.maximum(counts.sum(axis=1), 1)
        shares[:, [0, -1]] += max(imagined / pooled, imagined / 4)
        shares /= shares.sum(axis=1, keepdims=True)
        variance = (shares * (points - (shares @ points)[:, None]) ** 2).sum(axis=1) / rounds
        return cls(variance, np.zeros(len(counts)), np.ones(len(counts)))

    def widen(self, at: Array | int, variance: Array | float, degrees: float) -> None:
        """Allow for the variance that some of the means showed from one match to the next."""
        self.excess[at], self.degrees[at] = np.maximum(variance - self.variance[at], 0), degrees

    def margins(self) -> Array:
        """Half the width of each mean's interval, × 100."""
        return _margin(self.variance + self.excess, self.excess**2 / self.degrees)

    def margin(self, weights: Array | float, choices: int = 1) -> float:
        """The same for a weighted sum of the means, which may have been picked from so many `choices`."""
        variance, excess = self.variance * weights**2, self.excess * weights**2
        return float(_margin((variance + excess).sum(), (excess**2 / self.degrees).sum(), choices))


def reads_pspace(warriors: Iterable[Warrior]) -> bool:
    """Whether a round between these warriors can depend on earlier rounds."""
    return any(each.opcode == Opcode.LDP for warrior in warriors for each in warrior.instructions)


def match_seeds(seed: int, warriors: Iterable[Warrior], times: int = 1) -> list[int]:
    """The seeds of the matches that an interval needs: `seed`, and more if a warrior reads P-space.

    For a difference, pass both versions and the opponent, and play both versions on every seed. The list for
    several `times` as many rounds starts with the list for fewer.
    """
    more = range(1, times * (PSPACE_MATCHES if reads_pspace(warriors) else 1))
    return [seed, *(repeat_seed(seed, each) for each in more)]


def repeat_seed(seed: int, repeat: int) -> int:
    """The seed with which a match is played again, to see how much it varies. Repeats count from 1."""
    return int.from_bytes(sha256(f"{seed:x}/{repeat}".encode()).digest()[:6])


def mean_score(points: Sequence[Array], win_points: float) -> Estimate:
    """The mean over the opponents, each of equal weight. `win_points` is what a win scores, usually 3.

    Each array is the rounds of one match, or has a row of rounds for each of several matches.
    """
    return _estimate(points, win_points, 0, imagined=2)


def paired_difference(
    old: Sequence[Array], new: Sequence[Array], win_points: float, choices: int = 1
) -> Estimate:
    """The score of `new` less that of `old`, which played the same opponents at the same placements.

    Luck that the two share cancels out, so the margin is often far smaller than that of either score.
    The interval of one of several `choices` is wider: it misses that many times less often.
    """
    changes = [np.subtract(b, a, dtype=float) for a, b in zip(old, new, strict=True)]
    return _estimate(changes, win_points, -win_points, 1, choices)  # The range is twice as wide.


def could_be_luck(counts: Array, points: Array, pspace: Spread, parts: int = 2) -> bool:
    """Whether two groups of rounds, the best and worst of so many `parts`, could differ by luck alone.

    `counts` is by group, opponent and outcome. `pspace` is that of the match against each opponent.
    """
    totals = counts.sum(axis=1)
    rounds = totals.sum(axis=1, keepdims=True)
    # A group takes its share of the luck that is common to a match's rounds.
    excess = pspace.excess * ((counts.sum(axis=2) / rounds) ** 2).sum(axis=0)
    shared = Spread(np.zeros_like(excess), excess, pspace.degrees)
    spread = Spread(*map(np.concatenate, zip(Spread.of_rounds(totals, points), shared, strict=True)))
    return bool(100 * np.ptp(totals / rounds @ points) <= spread.margin(1, comb(parts, 2)))


def _estimate(
    samples: Sequence[Array], best: float, worst: float, imagined: float, choices: int = 1
) -> Estimate:
    values = np.unique(np.concatenate([np.unique(each) for each in samples]))
    counts = np.array([[0, *(np.count_nonzero(each == value) for value in values), 0] for each in samples])
    spread = Spread.of_rounds(counts, np.array([best, *values, worst]), len(samples), imagined)
    for opponent, matches in enumerate(map(np.atleast_2d, samples)):
        if degrees := len(matches) - 1:
            spread.widen(opponent, matches.mean(axis=1).var() / degrees, degrees)
    return Estimate(
        100 * float(np.mean([each.mean() for each in samples])), spread.margin(1 / len(samples), choices)
    )


def _margin(variance: Array, uncertainty: Array, choices: int = 1) -> Array:
    """Student's interval, with Welch and Satterthwaite's `variance² / uncertainty` degrees of freedom.

    The quantile is the Cornish-Fisher expansion, which is within 3% from 2 degrees on.
    """
    z = round(NormalDist().inv_cdf(1 - 0.025 / choices), 2)
    terms = (
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (z**3 + z) / 4,
        z,
    )
    quantile = np.polyval(terms, uncertainty / np.maximum(variance**2, np.finfo(float).tiny))
    return np.asarray(100 * quantile * np.sqrt(variance))
