"""The values that the constants may take, and how new candidates are made from good ones."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import count
from math import gcd, prod
from random import Random

# One value for each tuned constant.
Values = tuple[int, ...]

# The share of proposals in which every value is random.
_FRESH = 0.1
# The chance that a proposal changes one more constant.
_ANOTHER_CHANGE = 0.45
# The shares of changes that move a value a little, borrow another leader's, or keep its mod. The rest are
# random values.
_STEP_CHANGES, _DISTANCE_CHANGES = (0.25, 0.1, 0.3), (0.5, 0.1, 0.1)
_TRIES_FOR_SAME_MOD = 40


class Space:
    """Every combination of the constants' values."""

    def __init__(self, ranges: Sequence[Sequence[int]], core_size: int) -> None:
        self.ranges = [each if isinstance(each, range) else sorted(each) for each in ranges]
        self.core_size = core_size
        self.size = prod(map(len, self.ranges))
        # A constant that may be any number in the core is probably a step, whose neighbours can behave quite
        # differently. Any other is probably a distance or a count.
        self.is_step = [each[-1] - each[0] > 0.98 * core_size for each in self.ranges]
        self._variable = [index for index, each in enumerate(self.ranges) if len(each) > 1] or [0]
        # A stride near the golden section spreads any part of a sweep evenly over the space.
        self._stride = next(step for step in count(self.size * 618 // 1000) if gcd(step, self.size) == 1)

    def nearest(self, values: Sequence[int | None]) -> Values:
        """The allowed values that are closest to these. None stands for the middle of the range."""
        return tuple(self._nearest(*each) for each in zip(values, self.ranges, strict=True))

    def swept(self, number: int) -> Values:
        """The combination with this number. The numbers up to `size` give each combination once."""
        rest, values = number * self._stride % self.size, []
        for allowed in self.ranges:
            rest, index = divmod(rest, len(allowed))
            values.append(allowed[index])
        return tuple(values)

    def propose(self, best: Sequence[Values], random: Random) -> Values:
        """Random values, or a change to one of `best`. The earlier ones in `best` are chosen more often."""
        if not best or random.random() < _FRESH:
            return tuple(map(random.choice, self.ranges))
        values = list(best[log_uniform(len(best), random) - 1])
        while True:
            constant = random.choice(self._variable)
            values[constant] = self.changed(constant, values[constant], best, random)
            if random.random() >= _ANOTHER_CHANGE:
                return tuple(values)

    def changed(self, constant: int, value: int, best: Sequence[Values], random: Random) -> int:
        """Another value for one constant, which may be borrowed from one of `best`."""
        allowed, kind = self.ranges[constant], random.random()
        nearby, borrowed, same_mod = _STEP_CHANGES if self.is_step[constant] else _DISTANCE_CHANGES
        if kind < nearby:
            distance = random.choice((-1, 1)) * log_uniform(len(allowed) // 4 + 1, random)
            return allowed[min(max(bisect_left(allowed, value) + distance, 0), len(allowed) - 1)]
        if kind < nearby + borrowed:
            return random.choice(best)[constant]
        if kind < nearby + borrowed + same_mod:  # With another mod, a stone bombs itself.
            mod = gcd(value, self.core_size)
            for _ in range(_TRIES_FOR_SAME_MOD):
                other = random.choice(allowed)
                other -= other % mod
                if gcd(other, self.core_size) == mod and other == self._nearest(other, allowed):
                    return other
        return random.choice(allowed)

    def _nearest(self, value: int | None, allowed: Sequence[int]) -> int:
        if value is None:
            return allowed[len(allowed) // 2]
        if not allowed[0] <= value <= allowed[-1]:  # -1 and CORESIZE-1 are the same address
            wrapped = allowed[0] + (value - allowed[0]) % self.core_size
            value = wrapped if wrapped <= allowed[-1] else value
        index = bisect_left(allowed, value)
        return min(allowed[max(0, index - 1) : index + 1], key=lambda each: abs(each - value))


def log_uniform(highest: int, random: Random) -> int:
    """A number from 1 to `highest`, as likely to be from 1 to 9 as from 10 to 99."""
    return int((highest + 1) ** random.random())
