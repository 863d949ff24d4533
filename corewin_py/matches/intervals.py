"""Scores, and differences between scores, with their 95% intervals.

The input is the points of each round: for each opponent, an array with a row for each match. Rounds are
independent samples unless a warrior reads P-space. Then a round depends on those before it, and the first may
decide all the rest, so several matches are played and each is one sample. `match_seeds` says which.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import sqrt
from statistics import NormalDist

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.warrior import Warrior

PSPACE_MATCHES = 8
_Z = NormalDist().inv_cdf(0.975)
# As in Agresti and Min's interval, imagined rounds are added to the variance, one won and one lost. Without
# them, a few rounds that happen to agree would give an interval of no width.
_IMAGINED_ROUNDS = 2


@dataclass(frozen=True)
class Estimate:
    """A score or a difference, in mean points a round × 100. Its 95% interval is `value` ± `margin`."""

    value: float
    margin: float

    @property
    def significant(self) -> bool:
        """Whether the interval leaves out 0: for a difference, whether the change is real."""
        return abs(self.value) > self.margin


def reads_pspace(warriors: Iterable[Warrior]) -> bool:
    """Whether a round between these warriors can depend on earlier rounds."""
    return any(each.opcode == Opcode.LDP for warrior in warriors for each in warrior.instructions)


def match_seeds(seed: int, warriors: Iterable[Warrior]) -> list[int]:
    """The seeds of the matches that an interval needs: `seed`, and more if a warrior reads P-space.

    For a difference, pass both versions and the opponent, and play both versions on every seed.
    """
    more = range(1, PSPACE_MATCHES if reads_pspace(warriors) else 1)
    return [seed, *(int.from_bytes(sha256(f"{seed:x}/{each}".encode()).digest()[:6]) for each in more)]


def mean_score(points: Sequence[Array], win_points: float) -> Estimate:
    """The mean over the opponents, each of equal weight. `win_points` is what a win scores, usually 3.

    Each array is the rounds of one match, or has a row of rounds for each of several matches.
    """
    means, variances, degrees = np.transpose([_sample(np.atleast_2d(each)) for each in points])
    imagined = _IMAGINED_ROUNDS * np.mean([(win_points / each.size) ** 2 for each in points])
    variance = variances.sum() + imagined
    # Welch and Satterthwaite's degrees of freedom for a sum of estimated variances.
    uncertainty = (variances**2 / degrees).sum()
    quantile = _student_quantile(variance**2 / uncertainty) if uncertainty else _Z
    return Estimate(100 * float(means.mean()), 100 * quantile * sqrt(variance) / len(points))


def paired_difference(old: Sequence[Array], new: Sequence[Array], win_points: float) -> Estimate:
    """The score of `new` less that of `old`, which played the same opponents at the same placements.

    Luck that the two share cancels out, so the margin is often far smaller than that of either score.
    """
    return mean_score([np.subtract(b, a, dtype=float) for a, b in zip(old, new, strict=True)], win_points)


def _sample(points: Array) -> tuple[float, float, int]:
    """The mean against one opponent, the variance of that mean, and its degrees of freedom."""
    samples = points[0] if len(points) == 1 else points.mean(axis=1)
    degrees = max(1, len(samples) - 1)
    return float(samples.mean()), float(samples.var()) / degrees, degrees


def _student_quantile(degrees: float) -> float:
    """The 97.5% point of Student's t, by the Cornish-Fisher expansion. From 3 degrees on it is within 1%."""
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return float(sum(term / degrees**power for power, term in enumerate(terms)))
