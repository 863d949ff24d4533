"""What the loops check every so many cycles: room in the queues, and whether a draw is already certain."""

from corewin_py.mars.encoding import CODE_MASK, pack
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import address_of, move_on, reach
from corewin_py.mars.layout import QUEUE_MARGIN, Machine, Scheduler, queue_capacity
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

_queue_capacity = inline(queue_capacity)
# The two imps: MOV.I #x, $1 and MOV.I $0, $1.
_IMMEDIATE_IMP = pack(Opcode.MOV, Modifier.I, Mode.IMMEDIATE, Mode.DIRECT)
_DIRECT_IMP = pack(Opcode.MOV, Modifier.I, Mode.DIRECT, Mode.DIRECT)


@inline
def make_queue_room(scheduler: Scheduler) -> bool:
    """See that no queue reaches the end of its array before the next check.

    Returns False if Python must first grow the array.
    """
    capacity, queues = scheduler.processes.shape[1], scheduler.queues
    longest = furthest = 0
    for warrior in range(len(queues)):
        longest = max(longest, queues[warrior].tail - queues[warrior].head)
        furthest = max(furthest, queues[warrior].tail)
    if furthest + QUEUE_MARGIN <= capacity:
        return True
    for warrior in range(len(queues)):
        queue, ends = scheduler.processes[warrior], queues[warrior]
        head, count = ends.head, ends.tail - ends.head
        for position in range(count):
            queue[at(position)] = queue[at(head + position)]
        ends.head, ends.tail = 0, count
    return bool(_queue_capacity(longest) <= capacity)


@inline
def none_can_die_in_time(scheduler: Scheduler) -> bool:
    """Whether every warrior has more processes than turns left. It can lose only one a turn."""
    clock = scheduler.clock[0]
    for turn in range(clock.alive):
        ends = scheduler.queues[at(scheduler.order[turn])]
        if (ends.tail - ends.head - 1) * clock.alive < clock.budget:
            return False
    return True


@subroutine
def only_imps(machine: Machine, scheduler: Scheduler) -> bool:
    """Whether every process is on an imp. Imps write only imps, so then none can ever die."""
    # Each warrior's next process first: one's thousands of imps are not worth a look if another has none.
    return bool(
        scheduler.clock[0].alive >= 2
        and _all_imps(machine, scheduler, int64(1))
        and _all_imps(machine, scheduler, machine.max_processes)
    )


@inline
def _all_imps(machine: Machine, scheduler: Scheduler, depth: int) -> bool:
    """Whether the first `depth` processes of each living warrior are on imps."""
    for turn in range(scheduler.clock[0].alive):
        warrior = at(scheduler.order[turn])
        queue, ends = scheduler.processes[warrior], scheduler.queues[warrior]
        for position in range(ends.head, min(ends.tail, ends.head + depth)):
            if not _is_imp(machine, int64(queue[at(position)])):
                return False
    return True


@inline
def _is_imp(machine: Machine, process: int) -> bool:
    pc = address_of(process, machine.volume)
    cell = machine.core[at(pc)]
    code = int64(cell.word) & CODE_MASK
    if cell.b != 1 or not (code == _IMMEDIATE_IMP or (code == _DIRECT_IMP and cell.a == 0)):
        return False
    target = reach(pc, int64(cell.b), machine.size, machine.limits, machine.volume, True)
    return target == address_of(move_on(process, machine.size, machine.volume), machine.volume)
