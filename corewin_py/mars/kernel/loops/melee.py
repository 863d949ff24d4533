"""The loop with code for each form, for two or more warriors."""

from corewin_py.mars.kernel.compiler.intrinsics import flattened, rarely
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import address_of
from corewin_py.mars.kernel.loops.turns import by_form, look_ahead, run_turn
from corewin_py.mars.kernel.observers.monitor import Actor, halts_before, word_to_run
from corewin_py.mars.layout import Machine, Scheduler


@subroutine
def run_melee(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    """Run from one to `steps` instructions. Returns how many, and whether the last ended a warrior."""
    clock, ring, all_queues = scheduler.clock[0], scheduler.ring, flattened(scheduler.processes)
    _enter_ring(scheduler)
    seat, step, cycle = ring[at(clock.turn)], clock.steps, clock.cycle
    start, end, died, following, tail = step, step + steps, False, ring[at(seat.next)], seat.tail
    process, word = look_ahead(machine, monitor, all_queues, seat.head)
    while step != end:
        pc, head = address_of(process, machine.volume), seat.head + 1
        actor = Actor(seat.warrior, pc, step + 1, cycle, tail - seat.head, None)
        if halts_before(monitor, machine, actor) and step != start:
            break
        # The next turn's loads come now. After this turn's stores, they would have to wait for those.
        next_process, next_word = look_ahead(machine, monitor, all_queues, following.head)
        next_tail, after = following.tail, ring[at(following.next)]
        seat.head, step = head, step + 1
        word = word_to_run(monitor, word, int64(machine.core[at(pc)].word))
        seat.tail, stops = run_turn(by_form, machine, monitor, actor, process, word, all_queues, head, tail)
        if rarely(stops):
            died = seat.head == seat.tail
            break
        cycle += seat.next == 0
        seat, following, process, word, tail = following, after, next_process, next_word, next_tail
    _leave_ring(scheduler)
    return step - start, died


@inline
def _enter_ring(scheduler: Scheduler) -> None:
    alive = scheduler.clock[0].alive
    for turn in range(alive):
        seat, warrior = scheduler.ring[at(turn)], scheduler.order[at(turn)]
        ends, row = scheduler.queues[at(warrior)], warrior * scheduler.processes.shape[1]
        seat.head, seat.tail, seat.warrior = row + ends.head, row + ends.tail, warrior
        seat.next = turn + 1 if turn + 1 < alive else 0


@inline
def _leave_ring(scheduler: Scheduler) -> None:
    for turn in range(scheduler.clock[0].alive):
        seat = scheduler.ring[at(turn)]
        ends, row = scheduler.queues[at(seat.warrior)], seat.warrior * scheduler.processes.shape[1]
        ends.head, ends.tail = seat.head - row, seat.tail - row
