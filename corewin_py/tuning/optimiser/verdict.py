"""The final scoring: the search's winner against the original, on placements that the search never used.

The winner was chosen for its high score, so its score in the search is partly luck, and is never reported.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from corewin_py.base.tables import Column
from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.matches.batch import Batch, Lineup, MatchSpec, PlayedBatch, play_batch
from corewin_py.matches.control import Control
from corewin_py.matches.executor import Executor
from corewin_py.matches.intervals import Estimate, mean_score, paired_difference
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


def judge(
    problem: Problem, values: Values, executor: Executor, on_progress: Callable[[float], None]
) -> Verdict:
    """Score the original and these values. `on_progress` gets the share of the matches played."""
    winner = problem.warrior(values)
    versions = [problem.original] if _same_code(winner, problem.original) else [problem.original, winner]
    groups = [
        problem.final_matches(version, opponent)
        for version in versions
        for opponent in range(len(problem.opponents))
    ]
    played = iter(_play([match for group in groups for match in group], executor, on_progress))
    outcomes = [np.array([next(played) for _ in group]) for group in groups]
    old, new = outcomes[: len(problem.opponents)], outcomes[-len(problem.opponents) :]
    opponents = tuple(
        OpponentScores(entrant.name, _scores(problem, [before], [after]), before, after)
        for entrant, before, after in zip(problem.opponents, old, new, strict=True)
    )
    return Verdict(problem, values, winner, _scores(problem, old, new), opponents)


def _same_code(one: Warrior, other: Warrior) -> bool:
    return (one.instructions, one.start, one.pin) == (other.instructions, other.start, other.pin)


def _scores(problem: Problem, old_outcomes: Sequence[Array], new_outcomes: Sequence[Array]) -> Scores:
    win, tie = problem.challenge.points
    points = np.array([win, tie, 0])  # by Outcome
    old, new = [points[each] for each in old_outcomes], [points[each] for each in new_outcomes]
    estimates = [mean_score(old, win), mean_score(new, win), paired_difference(old, new, win)]
    if problem.exact_final:  # Rounded, so that gains and losses that cancel out come to exactly 0.
        estimates = [Estimate(round(each.value, 9), 0.0) for each in estimates]
    return Scores(*estimates)


def _play(matches: Sequence[Match], executor: Executor, on_progress: Callable[[float], None]) -> list[Array]:
    """The first warrior's outcome in each round of each match."""
    batches: list[PlayedBatch] = []
    threads = ceil(max(1, executor.slots()) / len(matches))
    for batch in executor.map(
        _play_match, threads, matches, lambda: on_progress(len(batches) / len(matches))
    ):
        batches.append(batch)
    return [batch.outcomes[0] for batch in batches]


def _play_match(threads: int, match: Match, control: Control) -> PlayedBatch:
    assert match.seed is not None
    lineup = Lineup(tuple(match.warriors), match.rules, match.rounds, match.permute)
    return play_batch(
        lineup, Batch(0, (MatchSpec((0, 1), match.seed),), threads, keep_outcomes=True), control
    )
