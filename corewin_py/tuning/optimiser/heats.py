"""Plays the search's heats: draws their placements, and shares the rounds out among an executor's tasks."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, product, takewhile
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np

from corewin_py.mars.gauntlet import Gauntlet
from corewin_py.mars.layout import Array, Rounds
from corewin_py.mars.match import Match
from corewin_py.mars.placement import schedule
from corewin_py.matches.control import Control
from corewin_py.matches.counts import Outcome, duel_outcomes
from corewin_py.matches.executor import TASKS_PER_SLOT, Executor
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.tunable.editable import EditableSource
from corewin_py.redcode.tunable.template import Template
from corewin_py.redcode.warrior import Warrior
from corewin_py.tuning.optimiser.problem import Problem
from corewin_py.tuning.optimiser.search import Heat
from corewin_py.tuning.optimiser.space import Values

# Longer runs of rounds are cut up, so that many cores can share even a single opponent.
_LONGEST_LEG = 200
_UNPLAYED = len(Outcome)


class Leg(NamedTuple):
    """Consecutive rounds against one opponent, played as one match."""

    opponent: int
    rounds: Rounds


@dataclass(frozen=True)
class _Field:
    """What every task needs."""

    variants: Template | EditableSource
    opponents: tuple[Warrior, ...]
    rules: Rules


class _Task(NamedTuple):
    candidates: Sequence[Values]
    legs: Sequence[Leg]


class HeatPlayer:
    """Plays heats for one problem. The results never depend on how the work was shared out."""

    def __init__(self, problem: Problem, executor: Executor) -> None:
        self._problem, self._executor = problem, executor
        opponents = problem.challenge.lineup.without_sources().warriors[1:]
        self._field = _Field(problem.editable or problem.template, opponents, problem.rules)
        self._held_out = {opponent: self._final_positions(opponent) for opponent in problem.searched}
        self._points = 100 * np.array(problem.challenge.points) / problem.score_scale
        self._seconds_per_round = 0.0

    def play(
        self, heat: Heat, on_rounds: Callable[[int], None], is_over: Callable[[], bool]
    ) -> list[tuple[Values, float, float]]:
        """Each candidate's score and its variance. Those left unfinished once `is_over` are left out.

        In a search for edits the first candidate is the one to beat, and each of the others has the variance
        of its difference from that one.

        `on_rounds` is told of rounds as they are finished, and is called at least ten times a second.
        """
        legs = self.legs(heat)
        ends = np.cumsum([0, *(len(leg.rounds.sizes) for leg in legs)])
        shares = self._shares(len(heat.candidates), len(legs), int(ends[-1]))
        tasks = (_Task(heat.candidates[rows], legs[columns]) for rows, columns in shares)
        outcomes = np.full((len(heat.candidates), ends[-1]), _UNPLAYED, np.uint8)
        for index, (part, seconds) in self._executor.as_completed(
            _play_task, self._field, takewhile(lambda _: not is_over(), tasks), lambda: on_rounds(0)
        ):
            rows, columns = shares[index]
            outcomes[rows, ends[columns.start] : ends[columns.stop]] = part
            self._seconds_per_round += (seconds / part.size - self._seconds_per_round) / 2
            on_rounds(part.size)
        finished = outcomes.max(axis=1) != _UNPLAYED
        scores, variances = self._scores(outcomes, heat.blocks)
        if self._problem.editable:
            finished &= finished[0]
            variances[1:] = self._squared_differences(outcomes[0], outcomes[1:], heat.blocks)
        return list(compress(zip(heat.candidates, scores, variances, strict=True), finished.tolist()))

    def legs(self, heat: Heat) -> list[Leg]:
        """The rounds of a heat, opponent by opponent."""
        problem, legs = self._problem, []
        random = Random(f"{problem.seed:x}/placements/{heat.number}")
        for opponent, block in zip(problem.searched, problem.block, strict=True):
            count = block * heat.blocks
            rounds = self._placements(opponent, count, random.getrandbits(48))
            length = block if problem.uses_pspace[opponent] else _LONGEST_LEG
            for first in range(0, count, length):
                legs.append(Leg(opponent, Rounds(*(column[first : first + length] for column in rounds))))
        return legs

    def _placements(self, opponent: int, count: int, seed: int) -> Rounds:
        """So many rounds, at positions that the final scoring will not use."""
        problem, drawn = self._problem, count
        pair = [problem.original, problem.opponents[opponent].warrior]
        if problem.exact_search or (problem.editable and problem.exact_final):
            return schedule(Match(pair, problem.rules, count, seed, permute=True), count)
        while True:
            drawn *= 4
            rounds = schedule(Match(pair, problem.rules, drawn, seed), drawn)
            free = np.flatnonzero([key not in self._held_out[opponent] for key in _position_keys(rounds)])
            if len(free) >= count:
                chosen = free[_spread_evenly(rounds.positions[free, 1], count, seed)]
                kept = Rounds(*(column[chosen] for column in rounds))
                return kept._replace(first_movers=rounds.first_movers[seed % 2 :][:count])

    def _final_positions(self, opponent: int) -> set[tuple[int, int]]:
        """The positions to keep from the search. There are none if the final scoring has nearly all of them.

        Such a score is of the whole game, not of a sample that the search could have been lucky on.
        """
        problem = self._problem
        matches = problem.final_matches(problem.original, opponent)
        if 2 * sum(match.rounds for match in matches) > problem.placements:
            return set()
        return {key for match in matches for key in _position_keys(schedule(match, match.rounds))}

    def _shares(self, candidates: int, legs: int, rounds: int) -> list[tuple[slice, slice]]:
        """The candidates and legs of each task: enough tasks to keep every slot busy, and each one short."""
        executor = self._executor
        slots = max(1, executor.slots())
        seconds = candidates * rounds * self._seconds_per_round
        # Setting up a task takes milliseconds, so these are longer than the executor's usual ones.
        tasks = slots * (ceil(seconds / slots / (2 * executor.task_seconds)) or TASKS_PER_SLOT)
        return list(product(_split(candidates, tasks), _split(legs, ceil(tasks / candidates))))

    def _scores(self, outcomes: Array, blocks: int) -> tuple[list[float], list[float]]:
        """From each round's outcome, the mean score over the opponents, and its variance."""
        points, rounds = self._points, blocks * np.array(self._problem.block)
        shares = np.stack([_means(outcomes == each, rounds) for each in (Outcome.WIN, Outcome.TIE)], axis=2)
        scores = (shares * points).sum(axis=2).mean(axis=1)
        # The spread over all the opponents together, which can be told even from one round against each.
        spread = (shares * points**2).sum(axis=2).mean(axis=1) - scores**2
        return scores.tolist(), (np.maximum(spread, 0) * (1 / rounds).mean() / len(rounds)).tolist()

    def _squared_differences(self, first: Array, others: Array, blocks: int) -> list[float]:
        """The variance of each score's difference from the first, about a mean of 0."""
        points, rounds = np.pad(self._points, (0, 2)), blocks * np.array(self._problem.block)
        squares = _means((points[others] - points[first]) ** 2, rounds).mean(axis=1)
        variances: list[float] = (squares * (1 / rounds).mean() / len(rounds)).tolist()
        return variances


def _means(values: Array, rounds: Array) -> Array:
    """Each row's mean against each opponent, given so many consecutive columns for each."""
    means: Array = np.add.reduceat(values, rounds.cumsum() - rounds, axis=1, dtype=float) / rounds
    return means


def _position_keys(rounds: Rounds) -> Iterator[tuple[int, int]]:
    return zip(rounds.sizes.tolist(), rounds.positions[:, 1].tolist(), strict=True)


def _spread_evenly(positions: Array, count: int, seed: int) -> Array:
    """The indexes, in order, of so many positions that cover near and far alike.

    Distance decides many of a scanner's rounds, so this takes some of the luck out of a short trial.
    """
    ranks = (np.arange(count) * len(positions) + Random(seed).randrange(len(positions))) // count
    return np.sort(np.argsort(positions, kind="stable")[ranks])


def _split(count: int, parts: int) -> list[slice]:
    parts = min(parts, count)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def _play_task(field: _Field, task: _Task, control: Control) -> tuple[Array, float]:
    """Each candidate's outcome in each round, and the processor time that this took."""
    started = time.thread_time()
    opponents = [field.opponents[leg.opponent] for leg in task.legs]
    gauntlet = Gauntlet(opponents, field.rules, [leg.rounds for leg in task.legs], control.stop)
    outcomes = []
    for values in task.candidates:
        control.check()
        warrior = field.variants.warrior(values)
        assert warrior is not None, "the search has checked that it assembles"
        outcomes.append(duel_outcomes(gauntlet.play(warrior)))
    return np.array(outcomes), time.thread_time() - started
