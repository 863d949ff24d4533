"""The final scoring: the search's winner against the original, on placements that the search never used.

The winner was chosen for its high score, so its score in the search is partly luck, and is never reported.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from corewin_py.anatomy.model import Family
from corewin_py.base.tables import Column
from corewin_py.mars.layout import Array
from corewin_py.matches.counts import count_match
from corewin_py.matches.driver import play_matches
from corewin_py.matches.executor import Executor
from corewin_py.matches.intervals import Estimate, mean_score, paired_difference
from corewin_py.matches.lineup import MatchSpec
from corewin_py.redcode.tunable.changes import Change
from corewin_py.redcode.warrior import Warrior
from corewin_py.tournament.families import Families, by_family, family_column
from corewin_py.tuning.optimiser.changes import changed, find_changes, same_code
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
    held_back: bool = False  # from the search


@dataclass(frozen=True)
class FamilyScores:
    """The final scoring against the `opponents` of one family."""

    family: Family
    opponents: int
    scores: Scores


@dataclass(frozen=True)
class OwnGain:
    """What one change adds to all the others: the winner's gain over the version `without` it."""

    without: Warrior
    gain: Estimate
    opponents: tuple[OpponentScores, ...]


_SCORE_COLUMNS: list[Column[Any]] = [
    Column("baseline", "Original", "The original's score", lambda row: row.scores.baseline.value, "{:.1f}"),
    Column("score", "Tuned", "The score of what was found", lambda row: row.scores.score.value, "{:.1f}"),
    Column("gain", "Gain", "Tuned less original", lambda row: row.scores.gain.value, "{:+.1f}"),
    Column("gain_margin", "±", "The gain's 95% margin", lambda row: row.scores.gain.margin, "{:.1f}"),
]
OPPONENT_COLUMNS: list[Column[OpponentScores]] = [
    Column("opponent", "Opponent", "Its name", lambda row: row.name),
    *_SCORE_COLUMNS,
]
FAMILY_COLUMNS: list[Column[FamilyScores]] = [
    family_column(lambda row: row.family),
    Column("opponents", "Opponents", "How many are of this family", lambda row: row.opponents, "{:,}"),
    *_SCORE_COLUMNS,
]
_HELD_BACK = Column[OpponentScores](
    "held_back", "Held back", "The search never met it", lambda row: "yes" if row.held_back else None
)


@dataclass(frozen=True)
class Verdict:
    """What a search found, and whether it is better than the original.

    A search for edits also has `own_gains`, for each change without which the winner still assembles, and
    scores against the opponents that were `held_back`, if any were.
    """

    problem: Problem
    values: Values
    winner: Warrior
    total: Scores
    opponents: tuple[OpponentScores, ...]
    changes: tuple[Change, ...]
    own_gains: Mapping[Change, OwnGain]
    held_back: Scores | None

    @property
    def improved(self) -> bool:
        """Whether the gain is real: the whole of its 95% interval is above 0."""
        return self.total.gain.value > self.total.gain.margin

    @property
    def unchanged(self) -> bool:
        return same_code(self.winner, self.problem.original)

    @property
    def opponent_columns(self) -> list[Column[OpponentScores]]:
        return OPPONENT_COLUMNS + [_HELD_BACK] * bool(self.held_back)

    def against_families(self, families: Families) -> list[FamilyScores]:
        """The final scoring by family, the least gain first. `families` are by the challenge's entrants."""
        opponents, rows = dict(enumerate(self.opponents, 1)), []
        for family, members in by_family(opponents, families.get).items():
            old = [opponents[each].old_outcomes for each in members]
            new = [opponents[each].new_outcomes for each in members]
            rows.append(FamilyScores(family, len(members), _scores(self.problem, old, new)))
        return sorted(rows, key=lambda row: row.scores.gain.value)

    def advice(self) -> str:
        gain = self.total.gain
        current, found = ("original", "edits") if self.problem.editable else ("current values", "values")
        if self.unchanged:
            return f"Nothing better than the {current} was found. Keep the original."
        if self.improved:
            return f"The gain of {self.text(gain)} points is real."
        if gain.significant or not gain.margin:
            return f"The {found} found are no better ({self.text(gain, '+')} points). Keep the original."
        return f"The difference of {self.text(gain, '+')} points may be only luck. Keep the original."

    def carry_over(self) -> str:
        """A sentence on whether the gain holds against the opponents that were held back, if any were."""
        if self.held_back is None or self.unchanged:
            return ""
        gain, count = self.held_back.gain, len(self.problem.held_back)
        if gain.significant:
            finding = "It carries over" if gain.value > 0 else "It does not carry over"
        else:
            finding = "It may not carry over" if gain.margin else "It does not carry over"
        return f"{finding} to the {count} opponents held back from the search: {self.text(gain, '+')} points."

    def heading(self, change: Change) -> str:
        """Where an edit is, and what it adds."""
        own = self.own_gains.get(change)
        gain = f"adds {self.text(own.gain, '+')} points" if own else "is needed for the others to assemble"
        return f"The edit at line {change.line} {gain}" + " to the others" * bool(own and self.changes[1:])

    def summary(self) -> str:
        total = self.total
        return f"Score {self.text(total.score)} tuned, {self.text(total.baseline)} originally"

    def basis(self) -> str:
        """What the scores rest on."""
        if self.problem.exact_final:
            return f"on all {self.problem.placements:,} placements of each opponent, so the scores are exact"
        rounds = sum(each.new_outcomes.size for each in self.opponents)
        return f"in {rounds:,} fresh rounds each, with 95% intervals"

    def text(self, estimate: Estimate, sign: str = "") -> str:
        """A score or a gain, with its margin unless it is exact."""
        if self.problem.exact_final:
            return f"{estimate.value:{sign}.2f}"
        return f"{estimate.value:{sign}.1f} ± {estimate.margin:.1f}"


def judge(problem: Problem, values: Values, executor: Executor) -> Verdict:
    """Score the original and these values, and in a search for edits also the winner without each change."""
    changes = find_changes(problem, values)
    winner = changed(problem, changes) or problem.warrior(values)
    lacking = {
        change: warrior
        for change in changes
        if problem.editable and (warrior := changed(problem, changes.keys() - {change}))
    }
    old, new, *others = _play(problem, [problem.original, winner, *lacking.values()], executor)
    own_gains = {}
    for (change, without), outcomes in zip(lacking.items(), others, strict=True):
        # Dropping a change that alters no round alters no score, so the scores stay unbiased.
        if changes[change] != values and all(map(np.array_equal, outcomes, new)):
            return judge(problem, changes[change], executor)
        gain = _scores(problem, outcomes, new).gain
        own_gains[change] = OwnGain(without, gain, _by_opponent(problem, outcomes, new))
    held_back = [[each[opponent] for opponent in problem.held_back] for each in (old, new)]
    return Verdict(
        problem,
        values,
        winner,
        _scores(problem, old, new),
        _by_opponent(problem, old, new),
        tuple(changes),
        own_gains,
        _scores(problem, *held_back) if problem.held_back else None,
    )


def _play(problem: Problem, versions: Sequence[Warrior], executor: Executor) -> list[list[Array]]:
    """Each version's outcomes against each opponent. Versions with the same code play only once."""
    lineup = problem.challenge.lineup
    first = len(lineup.warriors)  # The versions come after the original and the opponents.
    lineup = replace(lineup, warriors=(*lineup.warriors, *versions), permute=problem.exact_final)
    matches = [problem.final_matches(problem.original, each) for each in range(len(problem.opponents))]

    def specs(version: Warrior) -> list[list[MatchSpec]]:
        index = next(index for index, each in enumerate(versions, first) if same_code(each, version))
        return [
            [MatchSpec((index, opponent), match.seed or 0, match.rounds) for match in group]
            for opponent, group in enumerate(matches, 1)
        ]

    groups = list(map(specs, versions))
    played = play_matches(executor, lineup, chain(*chain(*groups)), count_match)
    executor.control.check()
    return [[np.array([played[spec].outcomes for spec in group]) for group in each] for each in groups]


def _by_opponent(problem: Problem, old: Iterable[Array], new: Iterable[Array]) -> tuple[OpponentScores, ...]:
    return tuple(
        OpponentScores(
            entrant.name, _scores(problem, [before], [after]), before, after, index in problem.held_back
        )
        for index, (entrant, before, after) in enumerate(zip(problem.opponents, old, new, strict=True))
    )


def _scores(problem: Problem, old_outcomes: Sequence[Array], new_outcomes: Sequence[Array]) -> Scores:
    points, win = problem.challenge.lineup.points, problem.challenge.points[0]
    old, new = [points[each] for each in old_outcomes], [points[each] for each in new_outcomes]
    estimates = [mean_score(old, win), mean_score(new, win), paired_difference(old, new, win)]
    if problem.exact_final:  # Rounded, so that gains and losses that cancel out come to exactly 0.
        estimates = [Estimate(round(each.value, 9), 0.0) for each in estimates]
    return Scores(*estimates)
