"""The arrays and bundles that Python hands to the kernel."""

from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corewin_py.mars.touch import Touch

Array = NDArray[Any]
# One element of a structured array. In the kernel it is a pointer, whose fields are attributes.
Record = Any


def _numbers(names: str, dtype: type = np.int64) -> list[tuple[str, type]]:
    return [(name, dtype) for name in names.split()]


# The machine

# A standard core of narrow cells is 64 kB, which matters to the processor's caches.
NARROW_CELL = np.dtype([("word", np.uint32), *_numbers("a b", np.uint16)], align=True)
WIDE_CELL = np.dtype(_numbers("word a b", np.uint32), align=True)
NARROW_SIZE = 2**16

# `head` and `tail` only ever grow. The queue's capacity is a power of two, and they are masked to it.
QUEUE = np.dtype(_numbers("head tail"), align=True)
# `budget` is the instructions left to the round, and `turn` an index into the `alive` living warriors.
# With fewer than `fewest` alive the round is over. `last_death` is a cycle.
CLOCK = np.dtype(_numbers("steps cycle budget turn alive fewest last_death"), align=True)

# Early draw, room in the queues and cancelling are seen to this often: at once to the eye, and too seldom
# to measure.
CHECK_CYCLES = 128
DUEL_STEPS = 2 * CHECK_CYCLES
# A step or a cycle that no round reaches.
NEVER = 2**62

# pMARS's random numbers: the next is the last times the multiplier, modulo the modulus.
MULTIPLIER, MODULUS = 16807, 2**31 - 1


class Limits(NamedTuple):
    read: int
    write: int
    pmars: bool


class Volume(NamedTuple):
    x: int
    y: int
    z: int


class Machine(NamedTuple):
    """`shared[w]` is the row of `pspace` that holds all of warrior w's cells but the first."""

    core: Array
    size: int
    max_processes: int
    pspace: Array
    shared: Array
    limits: Limits | None
    volume: Volume | None
    status: Array | None


class Scheduler(NamedTuple):
    """`processes[w]` holds warrior w's queue, and `order` the living warriors as they take turns."""

    processes: Array
    queues: Array
    order: Array
    clock: Array


class Code(NamedTuple):
    """All warriors' instructions, as assembled for `size` cells. Warrior w's begin at `firsts[w]`."""

    cells: Array
    firsts: Array
    starts: Array
    size: int
    empty: int
    max_cycles: int


class Rounds(NamedTuple):
    """A row for each round: how it is set up, and how it ended. `lengths` start at the cycle limit."""

    sizes: Array
    positions: Array
    first_movers: Array
    alive: Array
    lengths: Array


class Orders(NamedTuple):
    """A thread takes `batch` rounds at a time from `ticket`, which all share, until `cancel` is set."""

    early_draw: bool
    ticket: Array
    batch: int
    cancel: Array


class ExitReason(IntEnum):
    """Why the kernel returned."""

    LIMIT = auto()
    OVER = auto()
    EARLY_DRAW = auto()
    HALT = auto()
    NEEDS_ROOM = auto()


# The debugger's records

# `touch` and `write` are stamps, `writer` the address of the writing instruction, an origin one more than an
# index into Code.cells, and `stand` the first in the cell's list of breakpoints. Zero is none throughout.
# With every touch drawn, the map shows the later of `touch` and `write`.
PROVENANCE = np.dtype(
    [*_numbers("touch write"), *_numbers("writer writer_origin origin site", np.uint32)], align=True
)
EVERY_TOUCH = sum(1 << touch for touch in Touch)
# Above this size the latest touch of each block of 16, 256 and 4,096 cells is kept too, for the map.
SUMMARY_SIZE = 2**16
SUMMARY_LEVELS, SUMMARY_SHIFT = 3, 4


def summary_start(size: int, level: int) -> int:
    """Where a level's blocks begin in the summary. Level 1 has the smallest."""
    start = 0
    for below in range(1, level):
        start += (size >> SUMMARY_SHIFT * below) + 1
    return start


# `events` has a bit for each Touch. `test` and `condition` index the bytecode, and `warrior` may be -1.
# Before step `since` a breakpoint is fixed and uncounted. `period` is its frequency, or 0 if disabled.
BREAKPOINT = np.dtype(_numbers("events period movable since warrior test condition"), align=True)
COUNTS = np.dtype(_numbers("hits copies"), align=True)
# A breakpoint standing at an address. `made` is the stamp of the MOV.I that copied it there from `source`.
# Stand 0 ends a list, and breakpoint 0 is none.
VACANT = 0
# No breakpoint has any of the first rows. They take turns at the counts of none, which in one row would
# each have to wait for the last.
SPARE_ROWS = 4
SITE = np.dtype(
    [*_numbers("made"), *_numbers("breakpoint next hits address source writer", np.uint32)],
    align=True,
)
# What one turn of a quiet duel has to add to the counts.
SLIP = np.dtype(_numbers("origin hit copied spare", np.uint32), align=True)
HALT = np.dtype(_numbers("breakpoint event warrior address"), align=True)
# A change to a cell, for its history or for the log of hits.
CHANGE = np.dtype(
    [
        *_numbers("stamp cycle"),
        *_numbers("victim target writer origin old_word old_a old_b word a b", np.uint32),
    ],
    align=True,
)


class DeathCause(IntEnum):
    """Why a process died."""

    ENEMY_DAT = 0
    OWN_DAT = 1
    EMPTY_CORE = 2
    DIVISION = 3


# A warrior's latest process death, and the count of them all by cause.
DEATHS = np.dtype(
    [*_numbers("step cycle address cause"), ("deaths", np.int64, (len(DeathCause),))], align=True
)
# The chart samples every 2**CHART_SHIFT cycles at first, and later CHART_DENSITY times for each doubling.
CHART_SHIFT, CHART_DENSITY = 4, 256

# The part of the debugger's scalars that belongs to the round's state. `contact` is the stamp of the first
# write to an enemy's cell.
TOTALS = np.dtype(_numbers("reserved_sites sites_used free_site hits contact contact_cycle"), align=True)

# No instruction makes more notes than this: two for each pointer, two targets, a write and a store.
MAX_NOTES = 8
STACK_DEPTH = 128
# What the debugger asks for, and the kernel's scratch space. A note holds what its cell was before.
# From step `quiet_from` on, no breakpoint is waiting to be set or has a condition to check.
CONTROL = np.dtype(
    [
        *_numbers(
            "mode round drawn listening halt_on halts_before quiet_from history_address log_hits history"
        ),
        *_numbers("halts last_halt notes"),
        *[
            (name, np.int64, (MAX_NOTES,))
            for name in ("event", "address", "word", "a", "b", "write", "writer", "writer_origin")
        ],
        ("stack", np.int64, (STACK_DEPTH,)),
    ],
    align=True,
)


class HaltMode(IntEnum):
    """What a halt does: nothing, stop the run, or only leave its step in `last_halt`."""

    IGNORE = 0
    STOP = 1
    SCAN = 2


class HaltCause(IntEnum):
    """Causes of a halt other than a Touch, numbered after those."""

    PSPACE_STORE = 8
    TEST = 9
    PROCESS_DEATH = 10
    WARRIOR_DEATH = 11
    ENEMY_WRITE = 12


class Records(NamedTuple):
    """Everything that the debugger has the kernel record or watch for.

    By origin: `authors` has the warrior that loaded it, `runs` how often its copies ran, and `last_runs` the
    last step at which one did. `residents[address]` is one more than the warrior that was loaded or last ran
    there. Those two, and the rings `history` and `hit_log`, are empty unless wanted.
    """

    control: Array
    totals: Array
    provenance: Array
    residents: Array
    summary: Array
    runs: Array
    last_runs: Array
    authors: Array
    deaths: Array
    chart: Array
    breakpoints: Array
    counts: Array
    sites: Array
    slips: Array
    bytecode: Array
    halts: Array
    history: Array
    hit_log: Array
    hit_counts: Array


class Op(IntEnum):
    """The bytecode of tests and conditions: each row is an operation and its argument."""

    END = 0
    NUMBER = auto()
    A = auto()
    B = auto()
    CYCLE = auto()
    ROUND = auto()
    PROCESSES = auto()
    NEGATE = auto()
    NOT = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    REMAINDER = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    LESS = auto()
    GREATER = auto()
    AT_MOST = auto()
    AT_LEAST = auto()
    AND = auto()
    OR = auto()
