"""Decides which candidates play next, and how much. It plays nothing itself.

The search is a series of heats. All the candidates in a heat play the same placements, and each heat has new
ones. Work is counted in blocks: a block is a few rounds against every opponent.

Heats go in cycles. First, new candidates play briefly. Then, in longer races, fewer and fewer of the
candidates play again: those that could still be the best. The end of the budget goes to a last series of
races. If a block is every placement, scores are exact, and there are no races.

All that a decision depends on is in `SearchState`, so a search can be saved between heats and resumed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain, islice
from math import sqrt
from random import Random

import numpy as np

from corewin_py.tuning.optimiser.model import Candidate, Floats, Model, highest_first
from corewin_py.tuning.optimiser.space import Space, Values

# The races of a cycle. Each is its number of candidates and its length, as multiples of the first heat's.
_RACES = ((0.35, 2), (0.15, 5))
# The share of the budget that is kept for the last races, and the number of candidates in each.
_LAST_SHARE, _LAST_RACES = 0.2, (10, 5, 3)
# A candidate is chosen by its expected score plus so many standard errors.
_NEW_OPTIMISM, _RACE_OPTIMISM = 2.0, 0.8
# For each place in a heat, the model chooses from so many proposals.
_PROPOSALS_PER_PLACE = 8
# The number of leading candidates that proposals start from. Exact scores leave more room for variety.
_PARENTS, _EXACT_PARENTS = 8, 200
# The space is swept if that takes at most this share of the remaining budget.
_SWEEP_SHARE = 0.6
# The model's cost is cubic in the number of candidates that it sees.
_MODELLED = 300
# After so many proposals that are invalid or not new, a heat starts with the candidates that it has.
_ATTEMPTS = 10_000
# Memory holds so many candidates. Then old ones are forgotten, unless they are among the leaders.
_REMEMBERED = 20_000


@dataclass(frozen=True)
class Heat:
    """Candidates that each play the same `blocks` blocks."""

    number: int
    candidates: Sequence[Values]
    blocks: int


@dataclass
class SearchState:
    """All that a search has learnt."""

    candidates: dict[Values, Candidate] = field(default_factory=dict)
    invalid: set[Values] = field(default_factory=set)
    tried: int = 0  # candidates played, including those since forgotten
    skipped: int = 0  # likewise, those that were invalid
    heats: int = 0
    blocks: int = 0
    variance_sum: float = 0.0  # of a block's score, over all blocks played
    swept: int = 0
    races_run: int = len(_RACES)  # in the current cycle
    last_races_run: int = 0
    used_up: bool = False  # no new candidate can be found
    heat: Heat | None = None  # chosen, but not yet recorded


class Search:
    """Call `next_heat`, play the heat, and `record` it, until there is none.

    `is_valid` says whether values assemble. With `exact`, one block gives a candidate's true score.
    """

    def __init__(
        self,
        space: Space,
        start: Values,
        is_valid: Callable[[Values], bool],
        seed: int,
        exact: bool,
        state: SearchState | None = None,
    ) -> None:
        self._space, self._start, self._is_valid = space, start, is_valid
        self._seed, self._exact = seed, exact
        self.state = state or SearchState()
        # The best candidates, best first, and the standard error of each one's estimate.
        self.leaders: list[Candidate] = []
        self.errors: Floats = np.empty(0)
        self._model: Model | None = None
        if self.state.candidates:
            self._rank(self.state.candidates.values())

    def next_heat(self, blocks_left: int) -> Heat | None:
        """The next heat, of at most `blocks_left` blocks in all, or None if the search is over."""
        self.state.heat = self.state.heat or self._choose_heat(blocks_left)
        return self.state.heat

    def record(self, heat: Heat, results: Iterable[tuple[Values, float, float]]) -> None:
        """Take in each candidate's score in the heat, and the variance of that score."""
        state, played = self.state, []
        for values, score, variance in results:
            state.tried += values not in state.candidates
            # Put last, so that the candidates stay in the order in which they last played.
            each = state.candidates[values] = state.candidates.pop(values, Candidate(values))
            each.heats[heat.number] = heat.blocks
            each.score += (score - each.score) * heat.blocks / each.blocks
            each.estimate = each.score
            state.blocks += heat.blocks
            state.variance_sum += variance * heat.blocks**2
            played.append(each)
        state.heats, state.heat = state.heats + 1, None
        if played:
            self._forget_old()
            self._rank([*self.leaders, *played] if self._exact else state.candidates.values())

    def _choose_heat(self, blocks_left: int) -> Heat | None:
        state = self.state
        if blocks_left < 1:
            return None
        total = state.blocks + blocks_left
        width, length = self._heat_size(total)
        can_race = not self._exact and len(self.leaders) > 1
        if can_race and (state.last_races_run or blocks_left <= _LAST_SHARE * total):
            return self._last_race(blocks_left)
        if can_race and state.races_run < len(_RACES):
            share, longer = _RACES[state.races_run]
            state.races_run += 1
            return self._race(round(share * width), longer * length, blocks_left)
        sweeping = self._space.size - state.swept <= blocks_left * (1 if self._exact else _SWEEP_SHARE)
        length = 1 if sweeping else min(length, blocks_left)
        if new := self._new_candidates(min(width, blocks_left // length), sweeping):
            state.races_run = len(_RACES) if sweeping else 0
            return Heat(state.heats, new, length)
        state.races_run = 0
        return self._choose_heat(blocks_left) if can_race else None

    def _heat_size(self, total_blocks: int) -> tuple[int, int]:
        """The number of new candidates in a heat, and the blocks that each plays."""
        if self._exact:
            return min(max(8, round(2 * sqrt(total_blocks))), 512), 1
        length = max(1, round(sqrt(total_blocks / 1000)))
        return min(max(6, round(sqrt(total_blocks / length) / 2)), 64), length

    def _race(self, width: int, length: int, blocks_left: int) -> Heat:
        width = min(max(2, width), len(self.leaders), blocks_left)
        hopes = np.array([each.estimate for each in self.leaders]) + _RACE_OPTIMISM * self.errors
        chosen = [self.leaders[index].values for index in highest_first(hopes)[:width]]
        return Heat(self.state.heats, chosen, max(1, min(length, blocks_left // width)))

    def _last_race(self, blocks_left: int) -> Heat | None:
        races = _LAST_RACES[self.state.last_races_run :]
        if not races:
            return None
        self.state.last_races_run += 1
        blocks = max(1, blocks_left // len(races))
        return self._race(races[0], blocks, blocks)

    def _new_candidates(self, count: int, sweeping: bool) -> list[Values]:
        """Valid values that have not played. There are none once the space is used up."""
        state = self.state
        if state.used_up:
            return []
        found = {self._start: None} if not state.heats and self._is_new(self._start) else {}
        if not sweeping:
            random = Random(f"{self._seed:x}/{state.heats}")
            parents = [each.values for each in self.leaders[: _EXACT_PARENTS if self._exact else _PARENTS]]
            wanted = count * (_PROPOSALS_PER_PLACE if self._model else 1)
            for _ in range(min(_ATTEMPTS, self._space.size) + wanted):
                if len(found) == wanted:
                    break
                if self._is_new(values := self._space.propose(parents, random)):
                    found[values] = None
        # The sweep also finds the last untried values, which proposals would miss.
        end = self._space.size if sweeping else min(self._space.size, state.swept + _ATTEMPTS)
        while len(found) < count and state.swept < end:
            if self._is_new(values := self._space.swept(state.swept)):
                found[values] = None
            state.swept += 1
        new = list(found)
        if self._model and len(new) > count:
            expected, errors = self._model.predict(new)
            new = [new[index] for index in highest_first(expected + _NEW_OPTIMISM * errors)[:count]]
        state.used_up = not new
        return new

    def _is_new(self, values: Values) -> bool:
        """Whether the values are valid and have not played. Invalid ones are counted, once."""
        state = self.state
        if values in state.candidates or values in state.invalid:
            return False
        if not (valid := self._is_valid(values)):
            state.invalid.add(values)
            state.skipped += 1
        return valid

    def _rank(self, candidates: Iterable[Candidate]) -> None:
        if self._exact:  # Of equals, the first to play stays ahead, and so the original does.
            self.leaders = nlargest(_EXACT_PARENTS, candidates, key=lambda each: each.score)
            self.errors = np.zeros(len(self.leaders))
            return
        modelled = _most_informative(list(candidates))
        self._model = Model(self._space, modelled, self.state.variance_sum / self.state.blocks)
        for each, estimate in zip(modelled, self._model.estimates.tolist(), strict=True):
            each.estimate = estimate
        order = highest_first(self._model.estimates)
        self.leaders, self.errors = [modelled[index] for index in order], self._model.errors[order]

    def _forget_old(self) -> None:
        state = self.state
        if len(state.candidates) > _REMEMBERED:
            leaders = {each.values for each in self.leaders}
            others = [values for values in state.candidates if values not in leaders]
            for values in others[: _REMEMBERED // 2]:
                del state.candidates[values]
        if len(state.invalid) > _REMEMBERED * 10:
            state.invalid.clear()


def _most_informative(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates for the model: the most played, the highest scoring, and then the latest to play."""
    most_played = nlargest(_MODELLED // 3, candidates, key=lambda each: each.blocks)
    highest = nlargest(_MODELLED // 3, candidates, key=lambda each: each.score)
    chosen = {each.values: each for each in chain(most_played, highest, reversed(candidates[-_MODELLED:]))}
    return list(islice(chosen.values(), _MODELLED))
