"""Process queues: a turn, and the test for an early draw."""

from typing import NamedTuple

from corewin_py.mars import encoding as w
from corewin_py.mars.kernel.address import address_of, move_on, reach
from corewin_py.mars.kernel.execute import execute
from corewin_py.mars.kernel.jit import at, inline, subroutine, wide
from corewin_py.mars.kernel.trace import Trace, descend
from corewin_py.mars.layout import Array, Machine, Scheduler

_MOV_I = w.pack(w.MOV, w.WHOLE, w.IMMEDIATE, w.DIRECT)
_IMP = w.pack(w.MOV, w.WHOLE, w.DIRECT, w.DIRECT)


class Turn(NamedTuple):
    """`carries` is set when MOV.I has copied `source` to `target` and either may have a breakpoint."""

    tail: int
    died: bool
    carries: bool
    source: int
    target: int


@inline
def slot(queue: Array, position: int) -> int:
    return at(position & len(queue) - 1)


@inline
def take_turn(
    opcode: int,
    modifier: int,
    a_mode: int,
    b_mode: int,
    m: Machine,
    trace: Trace | None,
    warrior: int,
    process: int,
    queue: Array,
    head: int,
    tail: int,
) -> Turn:
    """Run a process just taken from its queue."""
    effect = execute(opcode, modifier, a_mode, b_mode, m, trace, warrior, process)
    # The opcode is a constant where the test of `onward` is not.
    died = (opcode == w.DAT) | ((opcode == w.DIV) | (opcode == w.MOD)) & (effect.onward == w.NOWHERE)
    if not died:
        queue[slot(queue, tail)] = effect.onward
        tail += 1
    if opcode == w.SPL:
        # There is always a spare slot, and a store costs less than a branch.
        queue[slot(queue, tail)] = effect.child
        tail += tail - head < m.max_processes
    source, target = effect.a.source, effect.b.target
    carries = opcode == w.MOV and modifier == w.WHOLE and descend(trace, source, target)
    return Turn(tail, died, carries, source, target)


@subroutine
def lacks_room(m: Machine, scheduler: Scheduler, cycles: int) -> bool:
    """Whether a queue might overflow within so many cycles."""
    capacity = scheduler.processes.shape[1]
    if capacity <= m.max_processes:
        for warrior in range(len(scheduler.queues)):
            if scheduler.queues[warrior].tail - scheduler.queues[warrior].head + cycles >= capacity:
                return True
    return False


@subroutine
def only_imps(m: Machine, scheduler: Scheduler) -> bool:
    """Whether every process stands on an imp. Imps write only imps, so then none can ever die."""
    # All the heads first: one warrior's thousands of imps are not worth a look while the other has none.
    for depth in (1, m.max_processes):
        for turn in range(scheduler.clock[0].alive):
            warrior = at(scheduler.order[turn])
            queue, ends = scheduler.processes[warrior], scheduler.queues[warrior]
            for position in range(ends.head, min(ends.tail, ends.head + depth)):
                if not _is_imp(m, wide(queue[slot(queue, position)])):
                    return False
    return bool(scheduler.clock[0].alive >= 2)


@inline
def _is_imp(m: Machine, process: int) -> bool:
    pc = address_of(process, m.volume)
    cell = m.core[at(pc)]
    code = wide(cell.word) & w.CODE_MASK
    if cell.b != 1 or not (code == _MOV_I or (code == _IMP and cell.a == 0)):
        return False
    target = reach(pc, wide(cell.b), m.size, m.limits, m.volume, True)
    return target == address_of(move_on(process, m.size, m.volume), m.volume)
