"""Building the arrays that the kernel works on."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from corewin_py.mars import layout
from corewin_py.mars.cells import encode, encode_warrior
from corewin_py.mars.encoding import resize
from corewin_py.mars.layout import Array, Code, Limits, Machine, Scheduler, Volume
from corewin_py.mars.memory import require
from corewin_py.redcode import Rules, Warrior

# Queues start with this many places, enough for any standard hill, and grow on demand.
_FIRST_CAPACITY = 2**14


class Variant(NamedTuple):
    """A specialisation of the kernel. In a `narrow` one, fields and processes have 16 bits."""

    name: str
    narrow: bool
    limited: bool


def variant(rules: Rules, debugging: bool) -> Variant:
    """The one that these rules need. The debugger's is always wide, which spares it a second compile."""
    used = {"limits": _limits(rules), "volume": rules.shape, "x16": rules.dialect == "x16"}
    features = "_".join(name for name, value in used.items() if value) or "plain"
    narrow = not debugging and rules.core_size <= layout.NARROW_SIZE and rules.shape is None
    return Variant(features if debugging else f"{features}_{narrow:d}", narrow, bool(used["limits"]))


def new_machine(rules: Rules, warriors: Sequence[Warrior], narrow: bool) -> Machine:
    """A machine as it is before a match's first round."""
    size = rules.core_size
    pspace = np.zeros((len(warriors), max(1, rules.pspace_size)), np.uint32)
    pspace[:, 0] = size - 1
    return Machine(
        core=np.empty(size, layout.NARROW_CELL if narrow else layout.WIDE_CELL),
        size=size,
        max_processes=rules.max_processes,
        pspace=pspace,
        shared=_shared_rows(warriors),
        limits=_limits(rules),
        volume=Volume(*rules.shape) if rules.shape else None,
        status=np.zeros(1, np.int64) if rules.dialect == "x16" else None,
    )


def new_scheduler(rules: Rules, warriors: int, narrow: bool) -> Scheduler:
    # A power of two with a place to spare, which a SPL in a full queue writes to.
    capacity = min(_FIRST_CAPACITY, 1 << rules.max_processes.bit_length())
    return Scheduler(
        processes=np.empty((warriors, capacity), np.uint16 if narrow else np.uint32),
        queues=np.zeros(warriors, layout.QUEUE),
        order=np.zeros(warriors, np.int64),
        clock=np.zeros(1, layout.CLOCK),
    )


def larger_queues(scheduler: Scheduler) -> Array:
    """Room, not filled in, for four times the processes."""
    warriors, capacity = scheduler.processes.shape
    require(4 * scheduler.processes.nbytes, "max_processes", f"past {capacity:,}")
    return np.empty((warriors, 4 * capacity), scheduler.processes.dtype)


def new_code(rules: Rules, warriors: Sequence[Warrior]) -> Code:
    size = rules.core_size
    cells = b"".join(encode_warrior(warrior, size) for warrior in warriors)
    return Code(
        cells=np.frombuffer(bytearray(cells), layout.WIDE_CELL),
        firsts=np.array([0, *accumulate(len(warrior.instructions) for warrior in warriors)], np.int64),
        starts=np.array([resize(w.start, w.core_size, size) for w in warriors], np.int64),
        size=size,
        empty=encode(rules.empty_cell)[0],
        max_cycles=rules.max_cycles,
    )


def _limits(rules: Rules) -> Limits | None:
    size = rules.core_size
    read, write = rules.read_limit or size, rules.write_limit or size
    return None if read == write == size else Limits(read, write, rules.limit_style == "pmars")


def _shared_rows(warriors: Sequence[Warrior]) -> Array:
    """Equal PINs share. As in pMARS, a warrior with no PIN joins an earlier one's PIN 0."""
    rows: dict[int, int] = {}
    shared = [
        rows.get(0, index) if warrior.pin is None else rows.setdefault(warrior.pin, index)
        for index, warrior in enumerate(warriors)
    ]
    return np.array(shared, np.int64)
