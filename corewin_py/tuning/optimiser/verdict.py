"""The final scoring: the search's winner against the original, on placements that the search never used.

The winner was chosen for its high score, so its score in the search is partly luck, and is never reported.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from corewin_py.base.tables import Column
from corewin_py.mars.layout import Array
from corewin_py.matches.counts import count_match
from corewin_py.matches.driver import play_matches
from corewin_py.matches.executor import Executor
from corewin_py.matches.intervals import Estimate, mean_score, paired_difference
from corewin_py.matches.lineup import MatchSpec
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.optimiser.problem import Problem
from corewin_py.tuning.optimiser.space import Values


@dataclass(frozen=True)
class Scores:
    """The two versions' scores, and the winner's gain over the original. An exact one has no margin."""

    baseline: Estimate
    score: Estimate
    gain: Estimate


@dataclass(frozen=True)
class OpponentScores:
    """The final scoring against one opponent. The outcomes have a row of rounds for each match."""

    name: str
    scores: Scores
    old_outcomes: Array
    new_outcomes: Array


OPPONENT_COLUMNS: list[Column[OpponentScores]] = [
    Column("opponent", "Opponent", "Its name", lambda row: row.name),
    Column("baseline", "Original", "The original's score", lambda row: row.scores.baseline.value, "{:.1f}"),
    Column("score", "Tuned", "The score with the values found", lambda row: row.scores.score.value, "{:.1f}"),
    Column("gain", "Gain", "Tuned less original", lambda row: row.scores.gain.value, "{:+.1f}"),
    Column("gain_margin", "±", "The gain's 95% margin", lambda row: row.scores.gain.margin, "{:.1f}"),
]


@dataclass(frozen=True)
class Verdict:
    """What a search found, and whether it is better than the original."""

    problem: Problem
    values: Values
    winner: Warrior
    total: Scores
    opponents: tuple[OpponentScores, ...]

    @property
    def improved(self) -> bool:
        """Whether the gain is real: the whole of its 95% interval is above 0."""
        return self.total.gain.value > self.total.gain.margin

    @property
    def unchanged(self) -> bool:
        return _same_code(self.winner, self.problem.original)

    def advice(self) -> str:
        gain = self.total.gain
        if self.unchanged:
            return "Nothing better than the current values was found. Keep the original."
        if self.improved:
            return f"The gain of {self._text(gain)} points is real."
        if gain.significant or not gain.margin:
            return f"The values found are no better ({self._text(gain, '+')} points). Keep the original."
        return f"The difference of {self._text(gain, '+')} points may be only luck. Keep the original."

    def summary(self) -> str:
        total = self.total
        return f"Score {self._text(total.score)} tuned, {self._text(total.baseline)} originally"

    def basis(self) -> str:
        """What the scores rest on."""
        if self.problem.exact_final:
            return f"on all {self.problem.placements:,} placements of each opponent, so the scores are exact"
        rounds = sum(each.new_outcomes.size for each in self.opponents)
        return f"in {rounds:,} fresh rounds each, with 95% intervals"

    def _text(self, estimate: Estimate, sign: str = "") -> str:
        if self.problem.exact_final:
            return f"{estimate.value:{sign}.2f}"
        return f"{estimate.value:{sign}.1f} ± {estimate.margin:.1f}"


def judge(problem: Problem, values: Values, executor: Executor) -> Verdict:
    """Score the original and these values."""
    winner, lineup = problem.warrior(values), problem.challenge.lineup
    # The winner comes last, after the original and the opponents.
    lineup = replace(lineup, warriors=(*lineup.warriors, winner), permute=problem.exact_final)
    versions = [0] if _same_code(winner, problem.original) else [0, len(lineup.warriors) - 1]
    groups = [
        [
            MatchSpec((version, 1 + opponent), match.seed or 0, match.rounds)
            for match in problem.final_matches(winner, opponent)
        ]
        for version in versions
        for opponent in range(len(problem.opponents))
    ]
    played = play_matches(executor, lineup, chain(*groups), count_match)
    executor.control.check()
    outcomes = [np.array([played[spec].outcomes for spec in group]) for group in groups]
    old, new = outcomes[: len(problem.opponents)], outcomes[-len(problem.opponents) :]
    opponents = tuple(
        OpponentScores(entrant.name, _scores(problem, [before], [after]), before, after)
        for entrant, before, after in zip(problem.opponents, old, new, strict=True)
    )
    return Verdict(problem, values, winner, _scores(problem, old, new), opponents)


def _same_code(one: Warrior, other: Warrior) -> bool:
    return (one.instructions, one.start, one.pin) == (other.instructions, other.start, other.pin)


def _scores(problem: Problem, old_outcomes: Sequence[Array], new_outcomes: Sequence[Array]) -> Scores:
    points, win = problem.challenge.lineup.points, problem.challenge.points[0]
    old, new = [points[each] for each in old_outcomes], [points[each] for each in new_outcomes]
    estimates = [mean_score(old, win), mean_score(new, win), paired_difference(old, new, win)]
    if problem.exact_final:  # Rounded, so that gains and losses that cancel out come to exactly 0.
        estimates = [Estimate(round(each.value, 9), 0.0) for each in estimates]
    return Scores(*estimates)
