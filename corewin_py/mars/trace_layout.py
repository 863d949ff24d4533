"""The arrays of a trace: a log of every turn of a warrior that runs alone.

A warrior alone takes one turn a cycle, so a turn's number is its cycle. An *origin* here is an index into the
warrior's instructions. In place of an origin, a turn, a change or an address, -1 means none.
"""

from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array, fields

# One turn. `laid` is the turn that copied the instruction to `pc`, and `change` the latest change to it.
# `a` and `b` are the addresses of its targets. The last four are the origins of its operands' cells.
TURN = np.dtype(
    fields(
        "pc word origin laid change died a b a_origin b_origin a_pointer_origin b_pointer_origin", np.int32
    )
)
# One write, increment or decrement. `origin`, `laid` and `ran` are the cell's own from before it.
CHANGE = np.dtype(
    fields("turn address is_copy origin laid ran new_origin old_word old_a old_b word a b", np.int32)
)
# Two pointers and a target.
_CHANGES_PER_TURN = 3
# What is known of a cell. `ran` is the last turn that ran it since it was laid. Each number is stored plus
# one, so that the pages of a large core that are never touched cost nothing.
HISTORY = np.dtype(fields("origin laid ran change", np.int32))


class TraceLog(NamedTuple):
    """What the kernel fills in as it traces.

    `queue[t]` is the process that runs in turn t, which the turn `parents[t]` queued. `counts` ends up with
    the number of changes, and the length of the queue.
    """

    queue: Array
    parents: Array
    turns: Array
    changes: Array
    cells: Array
    counts: Array


def new_trace_log(size: int, cycles: int) -> TraceLog:
    """Room for so many cycles in a core of this size."""
    return TraceLog(
        queue=np.empty(2 * cycles + 3, np.uint32),
        parents=np.empty(2 * cycles + 3, np.int32),
        turns=np.empty(cycles, TURN),
        changes=np.empty(_CHANGES_PER_TURN * cycles, CHANGE),
        cells=np.zeros(size, HISTORY),
        counts=np.zeros(2, np.int64),
    )
