"""The general loop: any number of warriors, with or without the debugger's records."""

from corewin_py.mars.encoding import NO
from corewin_py.mars.kernel.address import address_of
from corewin_py.mars.kernel.dispatch import dispatch
from corewin_py.mars.kernel.hits import Actor
from corewin_py.mars.kernel.jit import at, inline, weave, wide
from corewin_py.mars.kernel.queues import slot
from corewin_py.mars.kernel.sites import has_spare_stands
from corewin_py.mars.kernel.watch import begin_turn, end_turn, halts_before
from corewin_py.mars.layout import Machine, Records, Scheduler


@weave
def run_stretch(m: Machine, scheduler: Scheduler, records: Records | None, steps: int) -> tuple[int, bool]:
    """Run up to `steps` instructions, and one at least. Returns how many, and whether a warrior then died."""
    clock = scheduler.clock[0]
    first, index, alive = wide(clock.steps), wide(clock.turn), wide(clock.alive)
    ran, lost = 0, False
    while ran < steps:
        warrior = wide(scheduler.order[at(index)])
        queue, ends = scheduler.processes[at(warrior)], scheduler.queues[at(warrior)]
        head = ends.head + 1
        process = wide(queue[slot(queue, head - 1)])
        actor = Actor(warrior, address_of(process, m.volume), first + ran + 1)
        if ran and halts_before(records, m, scheduler, actor):
            break
        word = wide(m.core[at(actor.pc)].word)
        trace = begin_turn(records, m, scheduler, actor, NO)
        # With everything recorded, code for each form would gain little and take a minute to compile.
        turn = dispatch(word, (m, trace, warrior, process, queue, head, ends.tail), records)
        ends.head, ends.tail = head, turn.tail
        end_turn(records, m, scheduler, actor, trace, turn)
        ran, lost = ran + 1, head == turn.tail
        if lost or _must_pause(records):
            break
        index = (index + 1) * (index + 1 != alive)
    return ran, lost


@inline
def _must_pause(records: Records | None) -> bool:
    if records is None:
        return False
    return bool(records.control[0].halts != 0 or not has_spare_stands(records, 1))
