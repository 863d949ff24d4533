"""Reading the rows that `RecordedRound.take_log` returns."""

from typing import NamedTuple

import numpy as np

from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import step_of, unpack, warrior_of
from corewin_py.mars.layout import Array, pspace_row
from corewin_py.mars.record_layout import LOG_ROWS, LOGGED_TURN
from corewin_py.mars.recorded_round.round import RecordedRound
from corewin_py.redcode.instruction import Instruction

# The steps between two calls of `take_log`. The rest of the log is for the user's edits.
LOG_STEPS = LOG_ROWS // 2
# The values of `is_store` in the P-space log. The kernel writes the first two.
LOAD, STORE, EDIT = range(3)


class LostCopy(NamedTuple):
    """A row of the log of overwritten copies. `made_step` is 0 where the breakpoint was set."""

    step: int
    warrior: int
    made_step: int
    hits: int
    address: int
    writer: int
    writer_origin: int
    instruction: Instruction
    by_copy: bool


class PSpaceAccess(NamedTuple):
    """A row of the P-space log, which stands for `times` like it. `kind` is LOAD, STORE or EDIT."""

    step: int
    warrior: int
    address: int
    origin: int
    kind: int
    row: int
    cell: int
    before: int
    value: int
    times: int


def no_turns() -> Array:
    """An empty turn log. Its columns are `step`, `address`, `origin` and `queued`, and the instruction."""
    return np.zeros(0, LOGGED_TURN)


def turn_opcodes(turns: Array) -> Array:
    return unpack(turns["word"])[0]


def turn_instruction(turns: Array, index: int) -> Instruction:
    return decode(*turns[["word", "a", "b"]][index].item())


def steps_of(rows: Array) -> Array:
    """The step of each row of the P-space log or the log of overwritten copies."""
    return step_of(rows["stamp"])


def lost_copy(rows: Array, index: int) -> LostCopy:
    stamp, made, hits, address, writer, origin, word, a, b, by_copy = rows[index].item()
    when = step_of(stamp), warrior_of(stamp), step_of(made)
    return LostCopy(*when, hits, address, writer, origin, decode(word, a, b), bool(by_copy))


def pspace_accesses(rows: Array) -> list[PSpaceAccess]:
    """The P-space log in order. Where a line uses a cell again and again, only its first and last use."""
    keys = np.column_stack(
        [warrior_of(rows["stamp"]), *(rows[f] for f in ("origin", "is_store", "row", "index"))]
    )
    order = np.lexsort(keys.T)  # It is stable, so each group stays in order of time.
    starts = np.flatnonzero(np.diff(keys[order], axis=0, prepend=-1).any(axis=1))
    counts, times = np.diff(starts, append=len(rows)), np.zeros(len(rows), np.int64)
    times[order[starts + counts - 1]] = counts - 1
    times[order[starts]] = 1
    times[rows["is_store"] == EDIT] = 1
    kept = np.flatnonzero(times)
    return [
        PSpaceAccess._make((step_of(stamp), warrior_of(stamp), *rest, count))
        for (stamp, *rest), count in zip(rows[kept].tolist(), times[kept].tolist(), strict=True)
    ]


def row_of(recorded: RecordedRound, warrior: int, index: int) -> int:
    """The `row` under which the P-space log has one of a warrior's cells. A PIN shares a row."""
    return pspace_row(recorded.machine.shared, warrior, index)
