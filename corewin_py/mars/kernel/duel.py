"""The loop for two warriors, each with its queue's ends in registers and a jump of its own to predict."""

from corewin_py.mars.encoding import YES
from corewin_py.mars.kernel.address import address_of
from corewin_py.mars.kernel.dispatch import dispatch
from corewin_py.mars.kernel.hints import rarely
from corewin_py.mars.kernel.hits import Actor
from corewin_py.mars.kernel.jit import at, weave, wide
from corewin_py.mars.kernel.queues import slot
from corewin_py.mars.kernel.watch import begin_turn, end_turn, fetch_ahead
from corewin_py.mars.layout import Array, Machine, Records, Scheduler


@weave
def run_duel(m: Machine, scheduler: Scheduler, records: Records | None, steps: int) -> tuple[int, bool]:
    """Run the whole cycles in `steps`, from the start of one. Returns the steps run, and whether one lost.

    The queues' heads must be level, and a probe quiet: it may record and track, but not halt.
    """
    first, second = wide(scheduler.order[0]), wide(scheduler.order[1])
    queue, other_queue = scheduler.processes[at(first)], scheduler.processes[at(second)]
    ends, other_ends = scheduler.queues[at(first)], scheduler.queues[at(second)]
    # Each takes one process a cycle, so their heads stay level, and one counter also gives the step.
    start, tail, other_tail = ends.head, ends.tail, other_ends.tail
    head, end, step = start, start + steps // 2, scheduler.clock[0].steps - 2 * start
    while head != end:
        head += 1
        tail = _move(m, scheduler, records, first, queue, head, tail, step + 2 * head - 1)
        if rarely(tail == head):
            break
        other_tail = _move(m, scheduler, records, second, other_queue, head, other_tail, step + 2 * head)
        if rarely(other_tail == head):
            break
    ends.head, ends.tail = head, tail
    other_ends.head, other_ends.tail = head - (tail == head), other_tail
    return 2 * (head - start) - (tail == head), (tail == head) | (other_tail == head)


@weave
def _move(
    m: Machine,
    scheduler: Scheduler,
    records: Records | None,
    warrior: int,
    queue: Array,
    head: int,
    tail: int,
    step: int,
) -> int:
    process = wide(queue[slot(queue, head - 1)])
    actor = Actor(warrior, address_of(process, m.volume), step)
    fetch_ahead(records, m, address_of(wide(queue[slot(queue, head)]), m.volume))
    word = wide(m.core[at(actor.pc)].word)
    trace = begin_turn(records, m, scheduler, actor, YES)
    turn = dispatch(word, (m, trace, warrior, process, queue, head, tail), None)
    end_turn(records, m, scheduler, actor, trace, turn)
    return turn.tail
