"""The arrays that make up a machine and a match, as Python hands them to the kernel."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# One element of a structured array. In the kernel it is a pointer, whose fields are attributes.
Record = Any


def fields(names: str, dtype: type = np.int64) -> list[tuple[str, type]]:
    """Fields of one type, for a structured dtype."""
    return [(name, dtype) for name in names.split()]


# A standard core of narrow cells is 64 kB, which matters to the processor's caches.
NARROW_CELL = np.dtype([("word", np.uint32), *fields("a b", np.uint16)], align=True)
WIDE_CELL = np.dtype(fields("word a b", np.uint32), align=True)
NARROW_SIZE = 2**16
# The core of most hills, and that in which most warriors are evolved.
STANDARD_SIZE, NANO_SIZE = 8000, 80

# The ends of a process queue. Both move along its array, and now and then it is moved back to the start.
# That spares each turn the masking that a ring buffer would need.
QUEUE = np.dtype(fields("head tail"), align=True)
# The melee loop's copy of a living warrior's QUEUE, as places in all the queues laid end to end. `next` is
# the seat whose turn follows.
SEAT = np.dtype(fields("head tail next warrior"), align=True)
# `budget` is the instructions left to the round, and `turn` an index into the `alive` living warriors.
# With fewer than `fewest` alive the round is over. `last_death` is a cycle.
CLOCK = np.dtype(fields("steps cycle budget turn alive fewest last_death"), align=True)

# How often the kernel checks for an early draw, for room in its arrays and for cancellation. To the eye that
# is at once, and it is too seldom to cost measurable time. Nobody watches a match, so it checks less often.
CHECK_CYCLES = 128
MATCH_CHECK_CYCLES = 4 * CHECK_CYCLES
# The furthest that a queue's tail can move between two checks, and some places to read ahead.
QUEUE_MARGIN = 2 * MATCH_CHECK_CYCLES + 4
# A step or a cycle that no round reaches.
NEVER = 2**62

# A number and its point in a volume, kept in the row that the number's low bits name. All zeros is true too.
POINT = np.dtype(fields("number x y z", np.uint32), align=True)
POINT_ROWS = 2**14

# pMARS's random numbers: the next is the last times the multiplier, modulo the modulus.
MULTIPLIER, MODULUS = 16807, 2**31 - 1


class Limits(NamedTuple):
    """Read and write limits, and whether they work as pMARS's or as CoreWin's.

    A fast variant looks up what an offset becomes, in `folds[2 * offset + writing]`. Others work it out.
    """

    read: int
    write: int
    pmars: bool
    folds: Array | None = None


class Volume(NamedTuple):
    """The sides of a 3-D core. In `points` the kernel remembers the points of recent numbers."""

    x: int
    y: int
    z: int
    points: Array


class Machine(NamedTuple):
    """Core, P-space and the rules that instructions obey. What the rules do not use is None.

    `shared[w]` is the row of `pspace` that holds all of warrior w's cells but the first. `status` is X16's
    status byte, which only FLP reads.
    """

    core: Array
    size: int
    max_processes: int
    pspace: Array
    shared: Array
    limits: Limits | None
    volume: Volume | None
    status: Array | None


class Scheduler(NamedTuple):
    """Who runs next: warrior w's queue is `processes[w]`, and the living take turns in `order`.

    `ring` is scratch space for the melee loop.
    """

    processes: Array
    queues: Array
    order: Array
    clock: Array
    ring: Array


class Code(NamedTuple):
    """All warriors' instructions, as assembled for `size` cells.

    Warrior w's are `cells[firsts[w] : firsts[w + 1]]`. `empty` is the word of an empty cell.
    """

    cells: Array
    firsts: Array
    starts: Array
    size: int
    empty: int
    max_cycles: int


class Rounds(NamedTuple):
    """A row for each round of a match: how it is set up, and how it ended."""

    sizes: Array
    positions: Array
    first_movers: Array
    alive: Array
    lengths: Array


class Work(NamedTuple):
    """How threads share a match. Each takes `batch` rounds at a time from `next_round`, until `cancel`.

    The two flags allow early draws: when every process is an imp, and when no warrior has time left to die.
    """

    imp_draws: bool
    late_draws: bool
    next_round: Array
    batch: int
    cancel: Array


class ExitReason(IntEnum):
    """Why the kernel returned."""

    LIMIT = auto()
    OVER = auto()
    EARLY_DRAW = auto()
    HALT = auto()
    NEEDS_ROOM = auto()


def queue_capacity(processes: int) -> int:
    """The length of array that a queue of so many processes needs, if it is not to be moved often."""
    return 2 * (processes + QUEUE_MARGIN)


def is_over(clock: Record) -> bool:
    """Whether the round has ended."""
    return bool((clock["budget"] <= 0) | (clock["alive"] < clock["fewest"]))


def pspace_row(shared: Array, warrior: int, index: int) -> int:
    """The row of P-space that holds one of a warrior's cells. Cell 0 is never shared."""
    return int(shared[warrior]) if index else warrior
