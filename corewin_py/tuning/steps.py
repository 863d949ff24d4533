"""Step calculators: how well a bombing or scanning step covers the core, and the steps of imp rings.

A step s in a core of N cells hits 0, s, 2s, ... until it is back at 0. The gaps between the hits shrink as
the remainders do in Euclid's algorithm for N and s (the three-distance theorem), so one step is scored in
O(log N), without visiting its hits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import gcd, isqrt

import numpy as np
from numpy.typing import NDArray

from corewin_py.base.refusal import Refusal
from corewin_py.base.tables import Column
from corewin_py.mars.cancel import Cancel, Cancelled

Numbers = NDArray[np.int64]

# Steps scored at once. It bounds the memory that a huge core needs.
_CHUNK = 2**16
# The find-X of a step that leaves X cells in a row untouched. It sorts last.
_NEVER = np.iinfo(np.int64).max


@dataclass(frozen=True)
class StepScore:
    """How one step covers the core.

    `mod` is the distance between hits once the pattern is complete. `optima` is the sum, over the hits, of
    the distance to the nearest earlier hit; higher is better. `find` is the number of hits after which no X
    cells in a row are untouched; it is None if no X was given, or if that never happens.
    """

    step: int
    mod: int
    optima: int
    find: int | None


@dataclass(frozen=True)
class ImpStep:
    """The step of an imp ring with this many points."""

    points: int
    step: int


IMP_COLUMNS: list[Column[ImpStep]] = [
    Column("points", "Points", "The number of imps in the ring", lambda row: row.points, "{}"),
    Column("step", "Step", "The distance from each to the next", lambda row: row.step, "{}"),
]


def step_columns(find: int | None) -> list[Column[StepScore]]:
    """The columns of a table of steps, with find-X if X is given."""
    optima = "The sum, over all hits, of the distance to the nearest earlier hit. Higher is better."
    columns: list[Column[StepScore]] = [
        Column("step", "Step", "Its negative is equally good", lambda row: row.step, "{}"),
        Column("mod", "Mod", "The distance between hits in the end", lambda row: row.mod, "{}"),
        Column("optima", "Optima", optima, lambda row: row.optima, "{:,}"),
    ]
    if find is not None:
        meaning = f"The hits until no {find} cells in a row are untouched. Blank means never."
        columns.append(Column("find", f"Find-{find}", meaning, lambda row: row.find, "{:,}"))
    return columns


def score_steps(core_size: int, steps: Sequence[int], find: int | None = None) -> list[StepScore]:
    """The scores of the given steps, in the same order. `find` is the X of find-X."""
    optima, hits = _score(core_size, np.array([step % core_size for step in steps], np.int64), find)
    return [
        StepScore(step, gcd(step, core_size), int(score), None if count == _NEVER else int(count))
        for step, score, count in zip(steps, optima, hits, strict=True)
    ]


def best_steps(
    core_size: int, count: int, mod: int | None = None, find: int | None = None, cancel: Cancel | None = None
) -> list[StepScore]:
    """The best steps of one mod or of any, by find-X if `find` is given and otherwise by optima score.

    A step and its negative are equally good, so only steps up to half the core are listed.
    """
    if mod is not None and (mod < 1 or mod >= core_size or core_size % mod):
        raise Refusal(
            f"no step has mod {mod:,}: the mod must divide the core size, {core_size:,}, and be less than it"
        )
    every = range(mod or 1, core_size // 2 + 1, mod or 1)
    best = np.empty(0, np.int64)
    for first in range(0, len(every), _CHUNK):
        if cancel is not None and cancel.is_set():
            raise Cancelled
        chunk = every[first : first + _CHUNK]
        steps = np.concatenate([best, np.arange(chunk.start, chunk.stop, chunk.step)])
        if mod is not None:
            steps = steps[np.gcd(steps, core_size) == mod]
        optima, hits = _score(core_size, steps, find)
        best = steps[np.lexsort((steps, -optima, hits))[:count]]
    return score_steps(core_size, best.tolist(), find)


def imp_steps(core_size: int, count: int) -> list[ImpStep]:
    """The smallest rings that the core allows: those in which points × step is 1, modulo the core size."""
    possible = (points for points in range(2, core_size) if gcd(points, core_size) == 1)
    return [ImpStep(points, pow(points, -1, core_size)) for points in islice(possible, count)]


def hit_addresses(core_size: int, step: int, count: int) -> Numbers:
    """The first `count` cells that a step hits, or fewer if it is back at 0 before then."""
    count = min(count, core_size // gcd(step, core_size))
    return np.arange(count, dtype=np.int64) * (step % core_size) % core_size


def longest_gap(core_size: int, hits: Numbers) -> tuple[int, int]:
    """The first cell and the length of the longest run of cells that `hit_addresses` leaves untouched."""
    cells = np.sort(hits)
    lengths = np.diff(cells, append=core_size) - 1
    return int(cells[lengths.argmax()]) + 1, int(lengths.max())


def possible_mods(core_size: int) -> list[int]:
    """The mods that steps can have: the divisors of the core size, but for itself."""
    small = [mod for mod in range(1, isqrt(core_size) + 1) if core_size % mod == 0]
    return sorted({*small, *(core_size // mod for mod in small[1:])})


def _score(core_size: int, steps: Numbers, find: int | None) -> tuple[Numbers, Numbers]:
    """Each step's optima score and find-X.

    One pass of the loop is one stage of Euclid's algorithm. It starts with gaps of two sizes, `wide` and
    `narrow`. Every `period` hits cut one narrow gap off each wide one, until the rest is the narrower.
    """
    optima = np.zeros(len(steps), np.int64)
    hits = np.full(len(steps), 1 if find is not None and find >= core_size else _NEVER)
    rows = np.flatnonzero(steps)
    wide, narrow = np.full(len(rows), core_size), np.minimum(steps, core_size - steps)[rows]
    last_period, period = np.zeros_like(wide), np.ones_like(wide)
    while len(rows):
        cuts, rest = np.divmod(wide, narrow)
        next_period = cuts * period + last_period
        optima[rows] += (next_period - period) * narrow
        if find is not None and find < core_size:
            cuts_needed = np.maximum(0, -((find - wide) // narrow))
            total = (cuts_needed + 1) * period + last_period
            hits[rows] = np.minimum(hits[rows], np.where(cuts_needed < cuts, total, _NEVER))
        rows, wide, narrow, last_period, period = (
            column[rest > 0] for column in (rows, narrow, rest, period, next_period)
        )
    return optima, hits
