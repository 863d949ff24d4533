"""The start and the end of a round."""

from corewin_py.mars.encoding import ADD, resize
from corewin_py.mars.kernel.address import calculate, move_on
from corewin_py.mars.kernel.jit import at, inline, subroutine, wide
from corewin_py.mars.layout import Array, Code, Machine, Scheduler

_resize = inline(resize)


@subroutine
def load(m: Machine, scheduler: Scheduler, code: Code, positions: Array, first_mover: int) -> None:
    """Empty the core, and give each warrior its code and one process."""
    for address in range(m.size):
        cell = m.core[at(address)]
        cell.word, cell.a, cell.b = code.empty, 0, 0
    warriors = len(positions)
    for warrior in range(warriors):
        address = wide(positions[warrior])
        for index in range(code.firsts[warrior], code.firsts[warrior + 1]):
            cell, instruction = m.core[at(address)], code.cells[at(index)]
            cell.word = instruction.word
            cell.a = _resize(wide(instruction.a), code.size, m.size)
            cell.b = _resize(wide(instruction.b), code.size, m.size)
            address = move_on(address, m.size, m.volume)
        start = _resize(wide(code.starts[warrior]), code.size, m.size)
        scheduler.processes[warrior, 0] = calculate(ADD, wide(positions[warrior]), start, m.size, m.volume)
        scheduler.queues[warrior].head, scheduler.queues[warrior].tail = 0, 1
        scheduler.order[warrior] = (first_mover + warrior) % warriors
    clock = scheduler.clock[0]
    clock.steps = clock.cycle = clock.turn = 0
    clock.budget = warriors * code.max_cycles
    clock.alive, clock.fewest = warriors, 2 if warriors > 1 else 1
    _reset_status(m.status)


@subroutine
def resize_pspace(pspace: Array, old_size: int, size: int) -> None:
    if size != old_size:
        for row in range(pspace.shape[0]):
            for index in range(pspace.shape[1]):
                if pspace[row, index]:
                    pspace[row, index] = _resize(wide(pspace[row, index]), old_size, size)


@subroutine
def record_results(pspace: Array, scheduler: Scheduler) -> None:
    """Leave in each warrior's P-space cell 0 the number of survivors, or 0 if it is not one."""
    for warrior in range(len(pspace)):
        ends = scheduler.queues[warrior]
        pspace[warrior, 0] = scheduler.clock[0].alive if ends.head != ends.tail else 0


@inline
def _reset_status(status: Array | None) -> None:
    if status is not None:
        status[0] = 0
