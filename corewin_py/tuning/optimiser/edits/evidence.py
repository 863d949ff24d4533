"""What the rounds so far say about a move's gain over the best variant.

A move and the best variant play the same placements, and only the rounds that they end differently count. The
mean square of a round's difference is the move's noise. A move with little noise can gain or lose only a
little. Of those with much, nearly all lose, so among hundreds a good result is usually luck. The estimates
allow for both.

Scores here are on the usual scale, on which winning every round is 300.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from corewin_py.tuning.optimiser.model import Floats

# A smaller gain is not worth the player's attention.
LEAST_GAIN = 0.25
# So many points more make a move far better than another.
_FAR_BETTER = 10.0
# The noise of a move that has not played.
_USUAL_NOISE = 90.0**2
# One imagined round with this noise keeps a few rounds that agree from looking like certainty.
_IMAGINED_NOISE = 150.0**2
# The kinds of move, from a survey of every move of our stone, paper and scanner. Each has its share of the
# moves, and the mean and the spread of its gains, in units that grow with the noise.
_SHARES, _MEANS, _SPREADS = np.transpose(
    [
        (0.3, -0.03, 0.1),  # harmless
        (0.25, -0.6, 0.3),  # harmful
        (0.37, -2.0, 0.9),  # ruinous
        (0.075, 0.2, 0.5),  # helpful
        (0.005, 1.5, 0.8),  # the repair of a bug
    ]
)
_NOISE_PER_UNIT = 500.0
# After another move is made, a gain may have changed by this share of itself and of a unit.
_DRIFT = 0.3
# The rounds that a noise from before that move counts as, if that move had the usual noise.
_KEPT_ROUNDS = 24


class Gain(NamedTuple):
    """A measured gain, and its variance."""

    mean: float
    variance: float


_UNMEASURED = Gain(0.0, 1e12)


@dataclass(slots=True)
class Mean:
    """A weighted mean."""

    value: float = 0.0
    weight: float = 0.0

    def add(self, value: float, weight: float) -> None:
        self.weight += weight
        self.value += (value - self.value) * weight / self.weight


class Best(NamedTuple):
    """The best variant's score in all its heats, and the variance of one of its rounds."""

    score: float
    noise: float


@dataclass(slots=True)
class Evidence:
    """A move's results against the best variant, and what is kept from those against earlier ones."""

    difference: Mean = field(default_factory=Mean)
    best_score: Mean = field(default_factory=Mean)  # in the same heats
    squares: Mean = field(default_factory=Mean)  # of each round's difference, weighted by rounds
    kept: Gain = _UNMEASURED

    @property
    def noise(self) -> float:
        rounds = self.squares.weight
        return (self.squares.value * rounds + _IMAGINED_NOISE) / (rounds + 1) if rounds else _USUAL_NOISE

    def measured(self, best: Best) -> Gain:
        """The gain that the rounds show, taken at face value."""
        if not self.difference.weight:
            return self.kept
        noise, kept = self.noise, self.kept
        # The less a move has in common with the best variant, the less it shared that one's luck.
        unshared = min(1.0, noise / (2 * best.noise + 1))
        mean = self.difference.value + unshared * (self.best_score.value - best.score)
        variance = noise / self.difference.weight
        share = variance / (variance + kept.variance)
        return Gain(mean + share * (kept.mean - mean), share * kept.variance)

    def carried_over(self, made: "Evidence", lost: Gain, best: Best) -> "Evidence":
        """What is still known once another move is made. `lost` is its gain, if this one replaces it."""
        if not self.squares.weight:
            return self
        mean, variance = self.measured(best)
        mean, variance = mean - lost.mean, variance + lost.variance
        overlap = min(1.0, made.noise / self.noise)
        variance += (_DRIFT * overlap) ** 2 * (mean**2 + (self.noise / _NOISE_PER_UNIT) ** 2)
        # Two moves often cure the same fault, so a gain must be shown again.
        kept = Gain(min(mean, mean * (1 - overlap / 2)), variance)
        rounds = min(self.squares.weight, _KEPT_ROUNDS * _USUAL_NOISE / made.noise)
        return Evidence(squares=Mean(self.squares.value, rounds), kept=kept)

    def undone(self, gain: Gain) -> "Evidence":
        """The evidence for taking this move back, once it has been made for that gain."""
        return Evidence(squares=Mean(self.squares.value, _KEPT_ROUNDS), kept=Gain(-gain.mean, gain.variance))


class Estimates:
    """Bayesian estimates of some moves' true gains. Each attribute has a number for each move."""

    def __init__(self, moves: Iterable[Evidence], best: Best) -> None:
        rows = np.array([(*each.measured(best), each.noise) for each in moves]).reshape(-1, 3)
        measured, error, noise = rows.T[:, :, None]
        # From here on there is a column for each kind of move.
        means, variances = _MEANS * noise / _NOISE_PER_UNIT, (_SPREADS * noise / _NOISE_PER_UNIT) ** 2
        fit = -((measured - means) ** 2 / (variances + error) + np.log(variances + error)) / 2
        shares = _SHARES * np.exp(fit - fit.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        trust = variances / (variances + error)
        means, variances = means + trust * (measured - means), trust * error
        self.gain: Floats = (shares * means).sum(axis=1)
        self.variance: Floats = (shares * (variances + (means - self.gain[:, None]) ** 2)).sum(axis=1)
        # The logistic distribution stands in for the normal one, since NumPy has its integrals.
        scales = np.sqrt(variances) / 1.7
        self.chance: Floats = (shares * (1 + np.tanh(means / scales / 2)) / 2).sum(axis=1)  # of any gain
        self.rounds: Floats = np.where(error < _UNMEASURED.variance, noise / error, 0)[:, 0]  # behind each
        self._kinds, self._noise = (shares, means, scales), noise[:, 0]

    def upside(self, least: float = LEAST_GAIN) -> Floats:
        """By how much each move can be expected to beat this gain, counting a shortfall as 0."""
        shares, means, scales = self._kinds
        upside: Floats = (shares * scales * np.logaddexp(0, (means - least) / scales)).sum(axis=1)
        return upside

    def regret(self, index: int) -> float:
        """What making one move may cost: the chance that another is far better, and would be spoilt by it."""
        regrets = self.upside(self.gain[index] + _FAR_BETTER) * np.minimum(
            1, self._noise[index] / self._noise
        )
        return float(regrets.sum() - regrets[index])
