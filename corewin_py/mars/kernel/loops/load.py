"""The start and the end of a round."""

from corewin_py.mars.encoding import resize
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import add, move_on
from corewin_py.mars.layout import Array, Code, Machine, Scheduler

_resize = inline(resize)


@inline
def with_size(machine: Machine, size: int) -> Machine:
    """The same machine, using `size` cells of its core."""
    core, _, max_processes, pspace, shared, limits, volume, status = machine
    return Machine(core, size, max_processes, pspace, shared, limits, volume, status)


@subroutine
def load(machine: Machine, scheduler: Scheduler, code: Code, positions: Array, first_mover: int) -> None:
    """Empty the core, and give each warrior its code and one process."""
    size, warriors = machine.size, len(positions)
    for address in range(size):
        cell = machine.core[at(address)]
        cell.word, cell.a, cell.b = code.empty, 0, 0
    for warrior in range(warriors):
        address = int64(positions[warrior])
        for index in range(code.firsts[warrior], code.firsts[warrior + 1]):
            cell, instruction = machine.core[at(address)], code.cells[at(index)]
            cell.word = instruction.word
            cell.a = _resize(int64(instruction.a), code.size, size)
            cell.b = _resize(int64(instruction.b), code.size, size)
            address = move_on(address, size, machine.volume)
        start = _resize(int64(code.starts[warrior]), code.size, size)
        scheduler.processes[warrior, 0] = add(int64(positions[warrior]), start, size, machine.volume)
        scheduler.queues[warrior].head, scheduler.queues[warrior].tail = 0, 1
        scheduler.order[warrior] = (first_mover + warrior) % warriors
    clock = scheduler.clock[0]
    clock.steps = clock.cycle = clock.turn = clock.last_death = 0
    clock.budget = warriors * code.max_cycles
    clock.alive, clock.fewest = warriors, 2 if warriors > 1 else 1
    _reset_status(machine.status)


@inline
def reset_pspace(pspace: Array, size: int) -> None:
    """P-space before a match's first round: zeros, and -1 for the result of the round before."""
    for row in range(pspace.shape[0]):
        for index in range(pspace.shape[1]):
            pspace[row, index] = 0
        pspace[row, 0] = size - 1


@inline
def resize_pspace(pspace: Array, old_size: int, size: int) -> None:
    """Carry P-space over to a round with another core size."""
    if size != old_size:
        for row in range(pspace.shape[0]):
            for index in range(pspace.shape[1]):
                if pspace[row, index]:
                    pspace[row, index] = _resize(int64(pspace[row, index]), old_size, size)


@inline
def record_results(pspace: Array, scheduler: Scheduler) -> None:
    """Leave in each warrior's P-space cell 0 the number of survivors, or 0 if it is not one."""
    for warrior in range(len(pspace)):
        ends = scheduler.queues[warrior]
        pspace[warrior, 0] = scheduler.clock[0].alive if ends.head != ends.tail else 0


@inline
def _reset_status(status: Array | None) -> None:
    if status is not None:
        status[0] = 0
