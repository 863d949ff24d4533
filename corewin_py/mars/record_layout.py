"""Everything that the kernel records beyond the machine itself, with each array declared once.

A declaration gives an array's type and shape, and whether it belongs to the state of a round. arrays.py
allocates, clears, saves and restores by these declarations, so a new array needs nothing else.

An *origin* names a loaded instruction, as one more than its index in `Code.cells`. Zero means none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from corewin_py.mars.layout import CHECK_CYCLES, MATCH_CHECK_CYCLES, Array, Record, fields
from corewin_py.mars.touch import Touch

# Provenance and the map

# `touch` and `write` are stamps, `writer` the address of the instruction that last wrote the cell, and
# `site` the first in the cell's list of breakpoint sites. Zero is none throughout.
# With every kind of touch drawn, the map shows the later of `touch` and `write`.
PROVENANCE = np.dtype(
    [*fields("touch write"), *fields("writer writer_origin origin site", np.uint32)], align=True
)
EVERY_TOUCH = sum(1 << touch for touch in Touch)
# A larger core also keeps the latest touch of each block of 16, 256 and 4,096 cells, so that the map never
# scans it. One of up to this size gives every cell a breakpoint site of its own, and can use the fast loop.
SMALL_CORE = 2**16
SUMMARY_LEVELS, SUMMARY_SHIFT = 3, 4


def summary_start(size: int, level: int) -> int:
    """Where a level's blocks begin in the summary. Level 1 has the smallest."""
    start = 0
    for below in range(1, level):
        start += (size >> (SUMMARY_SHIFT * below)) + 1
    return start


# One read or change of a cell by the instruction being run, with the cell before and after it and its
# provenance before it. `is_use` marks a pointer or a value copied or calculated with. `source` is where a
# MOV.I copied from. A store to P-space has the index in `a`, the row in `old_a` and the values in the `b`s.
ACCESS = np.dtype(
    fields("event address is_use source old_word old_a old_b word a b write origin"), align=True
)
# No instruction makes more: two for each pointer, two targets, a write and a store.
MAX_ACCESSES = 8
# A change to a cell, for its history or for the log of attacks.
CHANGE = np.dtype(
    [*fields("stamp cycle"), *fields("victim target writer origin old_word old_a old_b word a b", np.uint32)],
    align=True,
)
RECENT_ATTACKS = 256


class DeathCause(IntEnum):
    """Why a process died."""

    ENEMY_DAT = 0
    OWN_DAT = 1
    EMPTY_CORE = 2
    DIVISION = 3


# A warrior's latest process death, and the count of all its deaths by cause.
DEATHS = np.dtype([*fields("step cycle address cause"), ("counts", np.int64, (len(DeathCause),))], align=True)
# The chart samples every 2**CHART_SHIFT cycles at first, and later CHART_DENSITY times for each doubling of
# the cycle. It has rows for more doublings than any round lasts.
CHART_SHIFT, CHART_DENSITY = 4, 256
CHART_ROWS = 36 * CHART_DENSITY


def chart_cycles(last_cycle: int) -> Array:
    """The cycles, up to `last_cycle`, for which the kernel has charted the processes."""
    rows = np.arange(CHART_ROWS)
    shifts = np.maximum(rows // CHART_DENSITY - 1, 0)
    cycles: Array = (rows - shifts * CHART_DENSITY) << (shifts + CHART_SHIFT)
    return cycles[: np.searchsorted(cycles, last_cycle, "right")]


# Logs that only a replay keeps

LOG_ROWS = 2**16
# A turn of `control.logged_warrior`: the instruction as it was run, and how many processes it queued.
LOGGED_TURN = np.dtype([*fields("step"), *fields("address origin word a b queued", np.int32)], align=True)
# An LDP or STP at `address`, and the cell of P-space that it used.
PSPACE_ACCESS = np.dtype(
    [*fields("stamp"), *fields("address origin is_store row index before value", np.uint32)], align=True
)
# A breakpoint's copy, with the `made` and `hits` of its site, that the MOV.I at `writer` overwrote. `by_copy`
# is set if the new instruction carries the breakpoint too.
LOST_COPY = np.dtype(
    [*fields("stamp made"), *fields("hits address writer origin word a b by_copy", np.uint32)], align=True
)

# Live copies. Addresses are NOWHERE until there is one.

# For an origin: where it was loaded, the copy that its warrior last used and when, and the newest copy.
COPIES = np.dtype(fields("loaded used used_step newest"), align=True)
# For a warrior: the last instruction of its own that it ran, and the last step at which it ran a loaded cell.
# It `has_moved` once it has had a turn for each of its processes since then; `turns_away` counts those.
LAST_RUN = np.dtype(fields("address origin loaded_step turns_away has_moved"), align=True)

# Wounds

# The columns of `Wounds.cells`, which has a row for each cell so that a turn touches few cache lines. OWNER
# is one more than the warrior that loaded ORIGIN. PLACER is twice the origin of the MOV.I that last wrote the
# cell or, if that replaced an enemy's instruction with one that does the same, twice that one's plus TWIN.
# Column DAMAGED + w is 0 unless the cell is damaged for warrior w. Then it is twice the index of the damage,
# plus REPLACED if a MOV.I did it.
ORIGIN, OWNER, PLACER, DAMAGED = range(4)
TWIN = REPLACED = 1
# A change that warrior `by` made to the cell at `address`, which descended from `origin`. It did so with the
# instruction at `writer`, which descended from `by_origin`. After a MOV.I, `kind` is the new opcode and
# `bomb_origin` what that descends from; otherwise `kind` is a FieldDamage. The `used` fields are of the
# victim's first use of it, and `turns` counts its runs. `new_index` is scratch space for compacting.
DAMAGE = np.dtype(
    [
        *fields("turns used_step used_cycle step cycle"),
        *fields("used_address address origin writer by_origin bomb_origin new_index", np.uint32),
        *fields("by kind", np.uint16),
    ],
    align=True,
)
# A warrior's notable wounds, as indexes of damages, and the turns spent on the most run.
NOTABLE_WOUNDS = np.dtype(fields("first most_run last most_turns"), align=True)
# For an origin: the turns in which its `owner` ran an intact copy, and the steps of the first and the last.
# `wound` is the damage to it that was last used, at `wound_step`.
RUNS = np.dtype(fields("owner turns first_step last_step wound wound_step"), align=True)
# A warrior's turn is *lost* if it does not run its own intact code. Its lost turns less its other turns were
# last at their `lowest` just before `since_step`. `blamed` is the origin that last cost it a turn by
# replacing a cell.
LOST_TURNS = np.dtype(fields("turns first_step lowest since_step since_address blamed"), align=True)


class Cost(IntEnum):
    """What a lost turn ran: a DAT, a SPL or a JMP, or anything else."""

    FATAL = 0
    HOLDING = 1
    WORKING = 2


COSTS = np.dtype([("turns", np.int64, (len(Cost),))], align=True)


# One instruction can damage the cells of its two pointers and its target.
MAX_DAMAGES_PER_STEP = 3


def decisive_wound(notable: Record) -> int:
    """The replaced instruction on which a warrior has spent the most turns, or else the last wound used."""
    return int(notable["most_run"] or notable["last"])


class FieldDamage(IntEnum):
    """The kinds of damage that leave the opcode alone, numbered after the opcodes."""

    DECREMENT = 32
    INCREMENT = 33
    FIELDS = 34


# Breakpoints

# `events` has a bit for each Touch. `test` and `condition` index the bytecode; they and `warrior` may be -1.
# Before step `since` a breakpoint is fixed and uncounted. `period` is its frequency, or 0 if disabled.
BREAKPOINT = np.dtype(fields("events period movable since warrior test condition"), align=True)
EXECUTE_BIT = 1 << Touch.EXECUTED
COUNTS = np.dtype(fields("hits copies"), align=True)
# A site is one breakpoint at one address, in that address's linked list. `made` is the stamp of the MOV.I,
# at `writer`, that copied it there from `source`. Site 0 ends a list.
SITE = np.dtype(
    [*fields("made"), *fields("breakpoint next hits address source writer", np.uint32)], align=True
)
# The number of the breakpoint in an unused site.
VACANT = 0
# The first rows of `counts` belong to no breakpoint. To avoid a branch, the fast loop adds to one of them
# when a cell has no breakpoint. It uses them in turn, because repeated additions to one row would stall.
SPARE_ROWS = 4
# The counts that one turn of the fast loop has yet to add: to an origin's runs, and to breakpoints.
PENDING_COUNTS = np.dtype(fields("origin hit copied padding", np.uint32), align=True)
FAST_LOOP_STEPS = 2 * CHECK_CYCLES
HALT = np.dtype(fields("breakpoint event warrior address"), align=True)
STACK_DEPTH = 128


class HaltMode(IntEnum):
    """What a halt does: nothing, stop the run, or only leave its step in `control.last_halt`."""

    IGNORE = 0
    STOP = 1
    SCAN = 2


def only_counts(settings: Record, mode: int) -> Any:
    """Whether a breakpoint counts every execution and does nothing else. It takes an array of them too."""
    is_unfiltered = (settings["condition"] < 0) & (settings["warrior"] < 0) & (settings["test"] < 0)
    never_halts = (settings["period"] == 0) | (mode == HaltMode.IGNORE)
    return (settings["events"] == EXECUTE_BIT) & is_unfiltered & never_halts


class HaltCause(IntEnum):
    """Causes of a halt other than a Touch, numbered after those."""

    PSPACE_STORE = 8
    TEST = 9
    PROCESS_DEATH = 10
    WARRIOR_DEATH = 11
    ENEMY_WRITE = 12
    WOUND = 13
    SELF_OVERWRITE = 14


class Op(IntEnum):
    """The bytecode of tests and conditions: each row is an operation and its argument."""

    END = 0
    # These push a value.
    NUMBER = auto()
    A = auto()
    B = auto()
    CYCLE = auto()
    ROUND = auto()
    PROCESSES = auto()
    # These replace one. DISTANCE takes an offset from the cell, and gives the distance from there to the
    # nearest live code of the cell's warrior.
    NEGATE = auto()
    NOT = auto()
    DISTANCE = auto()
    # These replace two. With an argument of 1, EQUAL and UNEQUAL compare modulo the core size.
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


# Scalars

# Those that belong to the state of a round. `contact` is the stamp of the first write to an enemy's cell.
# `attacks` and `changes` count the entries ever made in the two ring buffers, and the last three
# fields the rows in use of the logs that they are named after.
TOTALS = np.dtype(
    [
        *fields("reserved_sites sites_used free_site attacks changes contact contact_cycle"),
        *fields("turn_log pspace_log lost_copy_log"),
    ],
    align=True,
)
CONTROL = np.dtype(
    [
        # Set by Python. `drawn` has a bit for each Touch on the map, and `halt_on` for each HaltCause.
        *fields("mode round drawn halt_on history_address logged_warrior"),
        # Worked out by the kernel from the breakpoints, at the start of each run.
        *fields("halts_before logs_accesses needs_every_access counts_sites fast_from"),
        # The lengths in use of `halts` and `accesses`, what a scan has found, and the fast loop's steps.
        *fields("halts accesses last_halt fast_steps"),
    ],
    align=True,
)
# What an instruction would do. For each operand: its pointer, the cell that it reads and the one that it
# names. `uses_a` and `uses_b` say which fields of the B-target the modifier names, `for_a` and `for_b` are
# the A-operand's values for them, and `b_a` and `b_b` the B-operand's own. `cause` is a DeathCause or -1.
PREVIEW = np.dtype(
    fields("a_pointer a_source a_target b_pointer b_source b_target uses_a uses_b for_a for_b b_a b_b cause"),
    align=True,
)

# Statistics of a match

# `death_cycle` is -1 for a survivor.
ROUND_STATISTICS = np.dtype(fields("death_cycle spawned peak_processes cells_run cells_written"), align=True)
VISITS = np.dtype(fields("ran wrote", np.uint8), align=True)
# What brief statistics must still record in a warrior's turns, besides what it runs and copies: the damage
# that it `uses` as a pointer or a value, and the fields that it `changes`. Each has all bits set, or none.
WATCHES = np.dtype(fields("uses changes", np.int32), align=True)


def last_eighth(cycles: int) -> int:
    """The first cycle of the last eighth of a round of this length."""
    return 7 * cycles // 8


# The declarations


class Sizes(NamedTuple):
    """What the shapes of the arrays depend on: the round, and which optional records are wanted.

    `origins` counts origin 0 too. `attacks` are writes to cells that another warrior loaded or last wrote.
    `history` is how many changes to keep of the cell at `control.history_address`.
    `log` names the one log of `Records` that is kept.
    `visits` marks the cells that each warrior has run and written, for a match's full statistics. Brief ones,
    without it, have the ledgers instead.
    """

    cells: int
    warriors: int
    origins: int
    attacks: bool = False
    history: int = 0
    residents: bool = False
    live_copies: bool = False
    wounds: bool = False
    visits: bool = False
    log: str | None = None

    @property
    def small_cells(self) -> int:
        return self.cells if self.cells <= SMALL_CORE else 0


@dataclass(frozen=True)
class Declaration:
    """An array's type and shape. State is cleared when a round begins, and saved in checkpoints.

    An array that `grows` keeps its length when it is cleared. If `used` is given, it says how many rows of
    the array are worth saving, from the bundle that holds it.
    """

    dtype: DTypeLike
    shape: Callable[[Sizes], int | tuple[int, ...]]
    is_state: bool
    grows: bool = False
    used: Callable[[Any], int] | None = None


def state(dtype: DTypeLike, shape: Callable[[Sizes], int | tuple[int, ...]], **more: Any) -> Declaration:
    """Part of the state of a round: cleared at its start, and checkpointed."""
    return Declaration(dtype, shape, True, **more)


def kept(dtype: DTypeLike, shape: Callable[[Sizes], int | tuple[int, ...]], **more: Any) -> Declaration:
    """A setting or scratch space: neither cleared nor checkpointed."""
    return Declaration(dtype, shape, False, **more)


def _damage_rows(n: Sizes) -> int:
    """The length of `Wounds.damages`: enough that compacting it, which scans the core, is rare."""
    between_checks = MAX_DAMAGES_PER_STEP * MATCH_CHECK_CYCLES * n.warriors
    return (2**14 + n.cells // 8 + 4 * between_checks) * n.wounds


class Ledger(NamedTuple):
    """How each warrior has spent its turns.

    `costs[w, origin].turns[Cost]` counts the turns that warrior w lost to an instruction of that origin.
    Those that no enemy caused are under origin 0, or under one of its own.
    """

    runs: Annotated[Array, state(RUNS, lambda n: n.origins * n.wounds)]
    costs: Annotated[Array, state(COSTS, lambda n: (n.warriors, n.origins * n.wounds))]
    lost: Annotated[Array, state(LOST_TURNS, lambda n: n.warriors)]


class Wounds(NamedTuple):
    """The damage done to each warrior's code. Row 0 of `damages` is blank, and stands for none."""

    cells: Annotated[Array, state(np.uint32, lambda n: (n.cells * n.wounds, DAMAGED + n.warriors))]
    damages: Annotated[Array, state(DAMAGE, _damage_rows, grows=True, used=lambda w: w.damage_count[0] + 1)]
    damage_count: Annotated[Array, state(np.int64, lambda n: 1)]
    notable: Annotated[Array, state(NOTABLE_WOUNDS, lambda n: n.warriors)]
    ledger: Ledger


class Records(NamedTuple):
    """What the debugger has the kernel record or watch for. An array that is not wanted is empty."""

    control: Annotated[Array, kept(CONTROL, lambda n: 1)]
    totals: Annotated[Array, state(TOTALS, lambda n: 1)]
    accesses: Annotated[Array, kept(ACCESS, lambda n: MAX_ACCESSES)]

    provenance: Annotated[Array, state(PROVENANCE, lambda n: n.cells)]
    # One more than the warrior that was loaded or last ran in each cell.
    residents: Annotated[Array, state(np.uint16, lambda n: n.cells * n.residents)]
    summary: Annotated[
        Array, state(np.int64, lambda n: 0 if n.small_cells else summary_start(n.cells, SUMMARY_LEVELS + 1))
    ]

    # By origin: the warrior that loaded it, how often its copies ran, and the last step at which one did.
    authors: Annotated[Array, state(np.int64, lambda n: n.origins)]
    runs: Annotated[Array, state(np.int64, lambda n: n.origins)]
    last_runs: Annotated[Array, state(np.int64, lambda n: n.origins * n.attacks)]
    copies: Annotated[Array, state(COPIES, lambda n: n.origins * n.live_copies)]

    last_own_run: Annotated[Array, state(LAST_RUN, lambda n: n.warriors)]
    deaths: Annotated[Array, state(DEATHS, lambda n: n.warriors)]
    # Process counts. After a step back, the chart still shows as far as the round has been run.
    chart: Annotated[Array, kept(np.uint32, lambda n: (CHART_ROWS, n.warriors))]

    # Two ring buffers, and the attacks counted by attacker and victim.
    history: Annotated[Array, state(CHANGE, lambda n: n.history)]
    attack_log: Annotated[Array, state(CHANGE, lambda n: RECENT_ATTACKS * n.attacks)]
    attack_counts: Annotated[Array, state(np.int64, lambda n: (n.warriors * n.attacks,) * 2)]

    turn_log: Annotated[Array, kept(LOGGED_TURN, lambda n: LOG_ROWS * (n.log == "turn_log"))]
    pspace_log: Annotated[Array, kept(PSPACE_ACCESS, lambda n: LOG_ROWS * (n.log == "pspace_log"))]
    lost_copy_log: Annotated[Array, kept(LOST_COPY, lambda n: LOG_ROWS * (n.log == "lost_copy_log"))]

    breakpoints: Annotated[Array, kept(BREAKPOINT, lambda n: SPARE_ROWS, grows=True)]
    counts: Annotated[Array, state(COUNTS, lambda n: SPARE_ROWS, grows=True)]
    sites: Annotated[
        Array,
        state(SITE, lambda n: n.small_cells + 4096, grows=True, used=lambda r: r.totals["sites_used"][0]),
    ]
    # A bit for each Touch of a cell that the fast loop must match against the breakpoints there.
    watched: Annotated[Array, kept(np.uint8, lambda n: n.small_cells)]
    pending_counts: Annotated[Array, kept(PENDING_COUNTS, lambda n: FAST_LOOP_STEPS)]
    bytecode: Annotated[Array, kept(np.int64, lambda n: (0, 2), grows=True)]
    stack: Annotated[Array, kept(np.int64, lambda n: STACK_DEPTH)]
    halts: Annotated[Array, kept(HALT, lambda n: 2 * MAX_ACCESSES, grows=True)]

    wounds: Wounds


class Counters(NamedTuple):
    """What one thread counts during a round of a match with statistics."""

    totals: Annotated[Array, state(ROUND_STATISTICS, lambda n: n.warriors)]
    visits: Annotated[Array, state(VISITS, lambda n: (n.warriors, n.cells * n.visits))]
    watches: Annotated[Array, state(WATCHES, lambda n: n.warriors)]
    wounds: Wounds


class Statistics(NamedTuple):
    """A row for each round of a match: `Counters.totals`, the origins that ran, and each warrior's wounds.

    Those are the first and the decisive wound. One that there was not has the step 0. Brief statistics leave
    out the first wound, the `used` fields and all totals but `death_cycle`. They have instead the arrays of
    the round's Ledger at two moments: as the last eighth of the cycles began, and at the end.
    """

    totals: Array
    ran: Array
    wounds: Array
    runs: Array
    costs: Array
    lost: Array


def new_statistics(rounds: int, sizes: Sizes) -> Statistics:
    moments = 0 if sizes.visits else 2
    return Statistics(
        totals=np.zeros((rounds, sizes.warriors), ROUND_STATISTICS),
        ran=np.zeros((rounds, sizes.origins), np.bool_),
        wounds=np.zeros((rounds, sizes.warriors, 2), DAMAGE),
        runs=np.zeros((rounds, moments, sizes.origins), RUNS),
        costs=np.zeros((rounds, moments, sizes.warriors, sizes.origins), COSTS),
        lost=np.zeros((rounds, moments, sizes.warriors), LOST_TURNS),
    )
