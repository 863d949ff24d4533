"""Decides which edits play next and which are kept. Like the search for constants, it plays nothing itself.

It climbs from the original. Each heat has the best variant so far and some moves from it. A move plays a few
rounds at first, and then about twice as many each time, for as long as no other has more to gain from them.
Once one is clearly better it is made, and what is known of the others is carried over. If no move is left to
try, pairs of moves play. The end of the budget tests each edit again, and takes back those that add nothing.

All that a decision depends on is in `EditState`, so a search can be saved between heats and resumed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt
from random import Random

import numpy as np
from numpy.typing import NDArray

from corewin_py.tuning.optimiser.edits.evidence import LEAST_GAIN, Best, Estimates, Evidence, Gain, Mean
from corewin_py.tuning.optimiser.edits.moves import Move, Moves, moved
from corewin_py.tuning.optimiser.model import Candidate, highest_first
from corewin_py.tuning.optimiser.search import Heat
from corewin_py.tuning.optimiser.space import Values

# A move is made once it is so likely to gain: at the start, and when no time is left to make sure.
_SURE_AT_FIRST, _SURE_AT_LAST = 0.9, 0.7
# Its gain must be so many times its regret at the start. That falls to nothing by this share of the budget.
_PATIENCE, _PATIENT_SHARE = 4.0, 0.5
# What is left of the promise of a move that is only waiting for that.
_WAITING_SHARE = 0.03
# A move first plays at least so many rounds. A large budget makes it more, since set-up then takes longer.
_FIRST_ROUNDS, _ROUNDS_PER_ROOT = 12, 1 / 26
# The shares of the budget for a heat of many moves, and for one move in the longest heat.
_HEAT_SHARE, _LONGEST_SHARE = 1 / 100, 1 / 64
# The best variant plays in every heat, and so should have some company.
_LEAST_WIDTH, _GREATEST_WIDTH = 4, 512
# The share of the budget that it takes to be sure of a typical gain.
_CONFIRMING_SHARE = 0.04
# A move joins a heat if its promise is at least this share of the greatest.
_JOINING_SHARE = 0.15
# Random moves come in batches: one move for each so many first heats' worth of rounds.
_BATCH, _PLAYED_PER_DRAW = 32, 50
# The least promising moves are forgotten beyond so many.
_REMEMBERED = 3000
# The moves that a leaderboard shows.
_LEADERS = 50
# The share of the budget for testing the edits again, and the most heats that this takes.
_REVIEW_SHARE, _REVIEW_HEATS = 0.04, 2
# The weight, in rounds, of a heat that had every placement; and of a score from before the last move.
_EXACT_WEIGHT, _EARLIER_WEIGHT = 1e9, 500


@dataclass
class EditState:
    """All that a search for edits has learnt."""

    best: Values
    moves: dict[Move, Evidence] = field(default_factory=dict)
    score: Mean = field(default_factory=Mean)  # of `best`, since it became that
    noise: Mean = field(default_factory=Mean)  # the variance of one round of `best` and those before it
    expected: float = 0.0  # the score of `best`, as estimated when it became that
    tried: int = 0
    skipped: int = 0
    heats: int = 0
    blocks: int = 0
    spent: float = 0.0  # the share of the budget
    drawn: int = 0
    reviews: int = 0  # heats of the review
    heat: Heat | None = None  # chosen, but not yet recorded


class EditSearch:
    """Call `next_heat`, play the heat, and `record` it, until there is none.

    `is_viable` says whether a variant is worth playing in place of the best. A block is as telling as
    `block_rounds` rounds. `exact_blocks` blocks are every placement, unless that is None.
    """

    def __init__(
        self,
        moves: Moves,
        is_viable: Callable[[Values, Values], bool],
        seed: int,
        block_rounds: float,
        exact_blocks: int | None,
        state: EditState,
    ) -> None:
        self._moves, self._is_viable, self._seed = moves, is_viable, seed
        self._block_rounds, self._exact_blocks = block_rounds, exact_blocks
        self.state = state
        if not state.heats and not state.heat:
            self._list_moves()

    @property
    def leaders(self) -> list[Candidate]:
        """The best variant, and then the moves from it that have played, the most promising first."""
        state = self.state
        if not state.heats:
            return []
        score = self._best_score()
        played = [(move, each) for move, each in state.moves.items() if each.difference.weight]
        gains = self._estimates(each for _, each in played).gain
        rivals = [(*played[index], float(gains[index])) for index in highest_first(gains)[:_LEADERS]]
        return [
            self._candidate(state.best, score, state.score),
            *(
                self._candidate(moved(state.best, move), score + gain, each.difference, each.best_score.value)
                for move, each, gain in rivals
            ),
        ]

    def next_heat(self, blocks_left: int) -> Heat | None:
        """The next heat, of at most `blocks_left` blocks in all, or None if the search is over."""
        state = self.state
        if state.heat is None:
            total = max(1, state.blocks + blocks_left)
            state.spent = state.blocks / total
            if not state.reviews:
                reserve = int(_REVIEW_SHARE * total) if self._moves.undoing(state.best) else 0
                state.heat = self._race(blocks_left - reserve, total)
                if state.heat is None:  # No single move is left to try, so the budget goes to pairs.
                    random = Random(f"{self._seed:x}/pairs/{state.heats}")
                    self._add(self._moves.paired(state.best, _GREATEST_WIDTH, random))
                    state.heat = self._race(blocks_left - reserve, total)
            state.heat = state.heat or self._review(blocks_left)
        return state.heat

    def record(self, heat: Heat, results: Sequence[tuple[Values, float, float]]) -> None:
        """Take in each variant's score and variance, as `HeatPlayer.play` gives them."""
        state, rounds, weight = self.state, heat.blocks * self._block_rounds, self._weight(heat.blocks)
        state.heats, state.heat = state.heats + 1, None
        state.blocks += heat.blocks * len(results)
        if not results:
            return
        (_, best_score, best_variance), *others = results
        state.score.add(best_score, weight)
        state.noise.add(best_variance * rounds, rounds)
        moves = [_move_between(state.best, values) for values, _, _ in others]
        for move, (_, score, variance) in zip(moves, others, strict=True):
            evidence = state.moves.setdefault(move, Evidence())
            state.tried += not evidence.difference.weight
            evidence.difference.add(score - best_score, weight)
            evidence.best_score.add(best_score, weight)
            evidence.squares.add(variance * rounds, rounds)
        self._decide(moves if state.reviews else list(state.moves))

    def _decide(self, moves: Sequence[Move]) -> None:
        """Make the best of these moves that has earned it, if any has."""
        state = self.state
        estimates = self._estimates(state.moves[move] for move in moves)
        good = estimates.gain > -LEAST_GAIN if state.reviews else self._sure_of(estimates)
        # A fair move can lead away from a far better one, so at first it waits until none is likely.
        patience = 0 if state.reviews else _PATIENCE * (1 - state.spent / _PATIENT_SHARE)
        if patience > 0 and not estimates.rounds.all():
            return
        for index in highest_first(estimates.gain):
            gain = Gain(float(estimates.gain[index]), float(estimates.variance[index]))
            if (
                good[index]
                and state.moves[moves[index]].difference.weight
                and (patience <= 0 or patience * estimates.regret(index) <= gain.mean)
            ):
                self._make(moves[index], gain)
                return

    def _sure_of(self, estimates: Estimates) -> NDArray[np.bool_]:
        sure = _SURE_AT_FIRST + (_SURE_AT_LAST - _SURE_AT_FIRST) * self.state.spent**2
        return (estimates.gain > LEAST_GAIN) & (estimates.chance > sure)

    def _race(self, blocks_left: int, total: int) -> Heat | None:
        """A heat for the moves with the most to gain from it."""
        state = self.state
        lengths = self._lengths(total)
        self._draw_moves(lengths[0])
        while state.moves and blocks_left >= 2 * lengths[0]:
            moves = list(state.moves)
            played = np.array([each.difference.weight > 0 for each in state.moves.values()])
            estimates, rounds = self._estimates(state.moves.values()), np.array(lengths) * self._block_rounds
            # A move's next heat about doubles its rounds. Its promise is what it may gain for each round
            # that it would take to find out.
            rungs = np.searchsorted(rounds, 0.6 * estimates.rounds).clip(max=len(lengths) - 1)
            promise = estimates.upside() / (estimates.rounds + _CONFIRMING_SHARE * total * self._block_rounds)
            # One that is sure to gain needs no more rounds. It is waiting for the others to have theirs.
            promise[self._sure_of(estimates) & played] *= _WAITING_SHARE
            if state.spent < _PATIENT_SHARE and not estimates.rounds.all():
                promise = (estimates.rounds == 0).astype(float)  # Every move gets a first look.
            order = highest_first(np.log(promise + 1e-12))
            for index in order[_REMEMBERED:]:
                del state.moves[moves[index]]
            top = order[0]
            if promise[top] * total * self._block_rounds < LEAST_GAIN / 100:
                return None  # Everything is settled.
            length = min(lengths[rungs[top]], blocks_left // 2)
            width = min(max(_LEAST_WIDTH, int(_HEAT_SHARE * total) // length), _GREATEST_WIDTH)
            joining = (promise >= _JOINING_SHARE * promise[top]) & (abs(rungs - rungs[top]) <= 1)
            entrants = self._viable(
                [moves[index] for index in order[:_REMEMBERED] if joining[index]],
                min(width, blocks_left // length - 1),
            )
            if entrants:
                return Heat(state.heats, [state.best, *entrants], length)
        return None

    def _review(self, blocks_left: int) -> Heat | None:
        """A heat of the best variant without each of its edits. One that adds nothing is then taken back."""
        state = self.state
        undoing = self._moves.undoing(state.best)
        # After an edit is taken back the others are tested again, since one may now be needed.
        if state.reviews and state.score.weight and state.reviews >= _REVIEW_HEATS:
            return None
        state.reviews += 1
        entrants = self._viable(undoing, min(len(undoing), blocks_left - 1))
        if not entrants:
            return None
        length = max(1, blocks_left // (len(entrants) + 1) // 2)
        return Heat(state.heats, [state.best, *entrants], min(length, self._exact_blocks or length))

    def _viable(self, moves: Sequence[Move], most: int) -> list[Values]:
        """The variants that the first of these moves give. Broken ones are counted, and forgotten."""
        state, found = self.state, list[Values]()
        for move in moves:
            if len(found) >= most:
                break
            values, evidence = moved(state.best, move), state.moves.get(move)
            if (evidence and evidence.difference.weight) or self._is_viable(values, state.best):
                found.append(values)
            else:
                state.moves.pop(move, None)
                state.skipped += 1
        return found

    def _lengths(self, total: int) -> list[int]:
        """The blocks in a heat, on each rung."""
        first = max(_FIRST_ROUNDS, _ROUNDS_PER_ROOT * sqrt(total * self._block_rounds))
        lengths = [max(1, min(ceil(first / self._block_rounds - 0.25), total // 8))]
        while 2 * lengths[-1] <= _LONGEST_SHARE * total:
            lengths.append(2 * lengths[-1])
        return sorted({min(each, self._exact_blocks or each) for each in lengths})

    def _make(self, made: Move, gain: Gain) -> None:
        state = self.state
        evidence, before, best = state.moves.pop(made), state.best, Best(state.score.value, state.noise.value)
        state.expected = self._best_score() + gain.mean
        state.best, state.score = moved(before, made), Mean()
        sites, lines = {index for index, _ in made}, self._moves.lines_of(made)
        old, state.moves = state.moves, {_move_between(state.best, before): evidence.undone(gain)}
        for move, each in old.items():
            if any(state.best[index] == value for index, value in move):
                continue
            if sites == {index for index, _ in move}:
                state.moves.setdefault(move, each.carried_over(evidence, gain, best))
            # Any other move in the same line now means something else, and starts afresh.
            elif lines.isdisjoint(self._moves.lines_of(move)):
                state.moves[move] = each.carried_over(evidence, Gain(0, 0), best)
        self._list_moves()

    def _list_moves(self) -> None:
        listed = self._moves.listed(self.state.best)
        Random(f"{self._seed:x}/order").shuffle(listed)  # A short search should not see only the first lines.
        self._add(listed)

    def _add(self, moves: Iterable[Move]) -> None:
        for move in moves:
            self.state.moves.setdefault(move, Evidence())

    def _draw_moves(self, first_length: int) -> None:
        state = self.state
        due = _BATCH + state.blocks // (first_length * _PLAYED_PER_DRAW) - state.drawn
        if due >= _BATCH:
            state.drawn += due
            self._add(self._moves.drawn(state.best, due, Random(f"{self._seed:x}/{state.heats}")))

    def _weight(self, blocks: int) -> float:
        """What a heat is worth, in independent rounds. It is more as it comes to have every placement."""
        unplayed = 1 - blocks / self._exact_blocks if self._exact_blocks else 1
        return blocks * self._block_rounds / unplayed if unplayed else _EXACT_WEIGHT

    def _estimates(self, moves: Iterable[Evidence]) -> Estimates:
        return Estimates(moves, Best(self.state.score.value, self.state.noise.value))

    def _best_score(self) -> float:
        state = self.state
        score = Mean(state.expected, _EARLIER_WEIGHT * bool(state.expected))
        if state.score.weight:
            score.add(state.score.value, state.score.weight)
        return score.value

    def _candidate(self, values: Values, estimate: float, played: Mean, offset: float = 0) -> Candidate:
        blocks = min(round(played.weight / self._block_rounds), self._exact_blocks or self.state.blocks)
        return Candidate(values, offset + played.value, estimate, {0: blocks})


def _move_between(old: Values, new: Values) -> Move:
    return tuple((index, value) for index, value in enumerate(new) if value != old[index])
