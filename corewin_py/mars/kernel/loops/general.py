"""The general loop, for any number of warriors. It decodes each instruction, and so compiles quickly."""

from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import address_of
from corewin_py.mars.kernel.loops.turns import by_decoding, run_turn
from corewin_py.mars.kernel.observers.monitor import Actor, halts_before
from corewin_py.mars.layout import Machine, Scheduler


@inline
def next_actor(
    machine: Machine, scheduler: Scheduler, warrior: int, step: int, cycle: int
) -> tuple[Actor, int]:
    """A warrior about to take its turn, and its next process."""
    queue, ends = scheduler.processes[at(warrior)], scheduler.queues[at(warrior)]
    process = int64(queue[at(ends.head)])
    pc = address_of(process, machine.volume)
    return Actor(warrior, pc, step, cycle, ends.tail - ends.head, None), process


@inline
def run_general(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    """Run from one to `steps` instructions. Returns how many, and whether the last ended a warrior."""
    clock = scheduler.clock[0]
    first_step, cycle, turn, alive = clock.steps + 1, clock.cycle, clock.turn, clock.alive
    ran, died = 0, False
    while ran < steps:
        actor, process = next_actor(machine, scheduler, scheduler.order[at(turn)], first_step + ran, cycle)
        if ran and halts_before(monitor, machine, actor):
            break
        queue, ends = scheduler.processes[at(actor.warrior)], scheduler.queues[at(actor.warrior)]
        head, word = ends.head + 1, int64(machine.core[at(actor.pc)].word)
        tail, stops = run_turn(by_decoding, machine, monitor, actor, process, word, queue, head, ends.tail)
        ends.head, ends.tail = head, tail
        ran += 1
        if stops:
            died = head == tail
            break
        ends_cycle = turn + 1 == alive
        turn, cycle = 0 if ends_cycle else turn + 1, cycle + ends_cycle
    return ran, died
