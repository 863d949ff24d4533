"""Building the arrays that the kernel works on."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from corewin_py.mars import layout
from corewin_py.mars.arrays import grown
from corewin_py.mars.cells import encode, encode_warrior
from corewin_py.mars.encoding import resize
from corewin_py.mars.layout import Array, Code, Limits, Machine, Scheduler, Volume
from corewin_py.mars.memory import require
from corewin_py.mars.native.library import load
from corewin_py.mars.native.variants import PLACEMENT, needs_limits
from corewin_py.mars.record_layout import Wounds
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# Queues start with room for this many processes, enough for any standard hill, and grow on demand.
_FIRST_PROCESSES = 10_000


def new_machine(rules: Rules, warriors: Sequence[Warrior], narrow: bool) -> Machine:
    """A machine as it is before a match's first round."""
    size = rules.core_size
    pspace = np.zeros((len(warriors), max(1, rules.pspace_size)), np.uint32)
    pspace[:, 0] = size - 1
    limits = None
    if needs_limits(rules):
        limits = Limits(rules.read_limit or size, rules.write_limit or size, rules.limit_style == "pmars")
        limits = with_folds(limits, size) if narrow else limits
    return Machine(
        core=np.empty(size, layout.NARROW_CELL if narrow else layout.WIDE_CELL),
        size=size,
        max_processes=rules.max_processes,
        pspace=pspace,
        shared=shared_rows(warriors),
        limits=limits,
        volume=Volume(*rules.shape, np.zeros(layout.POINT_ROWS, layout.POINT)) if rules.shape else None,
        status=np.zeros(1, np.uint8) if limits or rules.shape else None,
    )


def with_folds(limits: Limits, size: int) -> Limits:
    """The limits as a fast variant takes them, with a table that covers the sum of any two fields."""
    return limits._replace(folds=_folds(size, limits.read, limits.write, limits.pmars))


@lru_cache(8)
def _folds(size: int, read: int, write: int, pmars: bool) -> Array:
    folds = np.empty(4 * size, np.uint16)
    load(PLACEMENT)["tabulate_folds"](size, Limits(read, write, pmars), folds)
    return folds


def new_scheduler(rules: Rules, warriors: int, narrow: bool) -> Scheduler:
    capacity = layout.queue_capacity(min(rules.max_processes, _FIRST_PROCESSES))
    return Scheduler(
        processes=np.empty((warriors, capacity), np.uint16 if narrow else np.uint32),
        queues=np.zeros(warriors, layout.QUEUE),
        order=np.zeros(warriors, np.int64),
        clock=np.zeros(1, layout.CLOCK),
        ring=np.zeros(warriors, layout.SEAT),
    )


def larger_queues(scheduler: Scheduler) -> Array:
    """Room, not filled in, for four times the processes."""
    warriors, capacity = scheduler.processes.shape
    require(4 * scheduler.processes.nbytes, "max_processes", f"past {capacity:,}")
    return np.empty((warriors, 4 * capacity), scheduler.processes.dtype)


def larger_wounds(wounds: Wounds) -> Wounds:
    """The same wounds, with room for twice the damages if they fill more than a quarter of the present."""
    damages = wounds.damages
    if 4 * wounds.damage_count[0] <= len(damages):
        return wounds
    require(2 * damages.nbytes, "core_size", f"with {len(damages):,} damaged cells")
    return wounds._replace(damages=grown(damages, 2 * len(damages)))


def new_code(rules: Rules, warriors: Sequence[Warrior]) -> Code:
    """The warriors' instructions as the kernel loads them. They must have passed `validation.loadable`."""
    cells = b"".join(encode_warrior(warrior, rules.core_size) for warrior in warriors)
    return Code(
        cells=np.frombuffer(bytearray(cells), layout.WIDE_CELL),
        firsts=np.array([0, *accumulate(len(warrior.instructions) for warrior in warriors)], np.int64),
        starts=np.array([start_of(warrior, rules) for warrior in warriors], np.int64),
        size=rules.core_size,
        empty=encode(rules.empty_cell)[0],
        max_cycles=rules.max_cycles,
    )


def start_of(warrior: Warrior, rules: Rules) -> int:
    return resize(warrior.start, warrior.core_size or rules.core_size, rules.core_size)


def shared_rows(warriors: Sequence[Warrior]) -> Array:
    """Each warrior's row of P-space. Equal PINs share. As in pMARS, no PIN joins an earlier PIN 0."""
    rows: dict[int, int] = {}
    shared = [
        rows.get(0, index) if warrior.pin is None else rows.setdefault(warrior.pin, index)
        for index, warrior in enumerate(warriors)
    ]
    return np.array(shared, np.int64)


def pspace_of(machine: Machine, warrior: int, first: int = 0, count: int | None = None) -> Array:
    """A copy of some or all of a warrior's P-space."""
    row = layout.pspace_row(machine.shared, warrior, 1)
    values: Array = machine.pspace[row][first:][:count].copy()
    if first == 0:
        values[:1] = machine.pspace[layout.pspace_row(machine.shared, warrior, 0), 0]
    return values
