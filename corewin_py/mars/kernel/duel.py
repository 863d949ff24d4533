"""A round of two warriors, with both queues' ends in registers."""

from corewin_py.mars.kernel.address import address_of
from corewin_py.mars.kernel.dispatch import dispatcher
from corewin_py.mars.kernel.forms import DUEL
from corewin_py.mars.kernel.jit import at, subroutine, wide
from corewin_py.mars.kernel.layout import Battle, Machine
from corewin_py.mars.kernel.queues import slot

_turn = dispatcher(DUEL)


@subroutine
def run_duel(m: Machine, battle: Battle, steps: int) -> tuple[int, bool]:
    """Run up to `steps` instructions from the start of a cycle. Returns how many, and whether one lost."""
    mover, waiter = wide(battle.order[0]), wide(battle.order[1])
    queue, other_queue = battle.processes[at(mover)], battle.processes[at(waiter)]
    head, tail = battle.queues[at(mover)].head, battle.queues[at(mover)].tail
    other_head, other_tail = battle.queues[at(waiter)].head, battle.queues[at(waiter)].tail
    left = steps
    while left:
        left -= 1
        process = wide(queue[slot(queue, head)])
        head += 1
        tail, _, _ = _turn(
            wide(m.core[at(address_of(process, m.volume))].word), (m, None, mover, process, queue, head, tail)
        )
        if head == tail:
            break
        mover, waiter = waiter, mover
        queue, other_queue = other_queue, queue
        head, tail, other_head, other_tail = other_head, other_tail, head, tail
    battle.queues[at(mover)].head, battle.queues[at(mover)].tail = head, tail
    battle.queues[at(waiter)].head, battle.queues[at(waiter)].tail = other_head, other_tail
    return steps - left, head == tail
