"""The loop for two warriors. Each has its queue's ends in registers, and a jump of its own to predict."""

from corewin_py.mars.kernel.compiler.intrinsics import rarely
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import address_of
from corewin_py.mars.kernel.loops.turns import by_form, look_ahead, run_turn
from corewin_py.mars.kernel.observers.monitor import Actor, halts_before, word_to_run
from corewin_py.mars.layout import Machine, Scheduler


@inline
def can_duel(scheduler: Scheduler) -> bool:
    """Whether two warriors are at the start of a cycle, with the heads of their queues level."""
    clock, queues, order = scheduler.clock[0], scheduler.queues, scheduler.order
    return bool(clock.alive == 2 and clock.turn == 0 and queues[order[0]].head == queues[order[1]].head)


@subroutine
def run_duel(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    """Run up to `steps // 2` cycles, given `can_duel`. Returns the steps run, and whether a warrior died."""
    return _run(machine, scheduler, monitor, steps, int64(scheduler.order[0]), int64(scheduler.order[1]))


@inline
def run_duel_by_order(
    machine: Machine, scheduler: Scheduler, monitor: object, steps: int
) -> tuple[int, bool]:
    """`run_duel` for warriors 0 and 1, compiled once for each order.

    A monitor's records of each are then at fixed places, which is worth a fifteenth of an analysis.
    """
    if scheduler.order[0]:
        return _run_one_first(machine, scheduler, monitor, steps)
    return _run_zero_first(machine, scheduler, monitor, steps)


@subroutine
def _run_zero_first(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    return _run(machine, scheduler, monitor, steps, int64(0), int64(1))


@subroutine
def _run_one_first(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    return _run(machine, scheduler, monitor, steps, int64(1), int64(0))


@inline
def _run(
    machine: Machine, scheduler: Scheduler, monitor: object, steps: int, first: int, second: int
) -> tuple[int, bool]:
    first_queue, second_queue = scheduler.processes[at(first)], scheduler.processes[at(second)]
    first_ends, second_ends = scheduler.queues[at(first)], scheduler.queues[at(second)]
    # Each takes one process a cycle, so one counter gives both heads, the step and the cycle.
    start, first_tail, second_tail = first_ends.head, first_ends.tail, second_ends.tail
    step, cycle = scheduler.clock[0].steps - 2 * start, scheduler.clock[0].cycle - start
    head, end, half_cycle = start, start + steps // 2, 0
    process, word = look_ahead(machine, monitor, first_queue, head)
    while head != end:
        other_process, other_word = look_ahead(machine, monitor, second_queue, head)
        pc = address_of(process, machine.volume)
        actor = Actor(first, pc, step + 2 * head + 1, cycle + head, first_tail - head, second)
        if halts_before(monitor, machine, actor) and head != start:
            break
        word = word_to_run(monitor, word, int64(machine.core[at(pc)].word))
        first_tail, stops = run_turn(
            by_form, machine, monitor, actor, process, word, first_queue, head + 1, first_tail
        )

        pc = address_of(other_process, machine.volume)
        actor = Actor(second, pc, actor.step + 1, actor.cycle, second_tail - head, first)
        if rarely(stops) or halts_before(monitor, machine, actor):
            half_cycle = 1
            break
        head += 1
        process, word = look_ahead(machine, monitor, first_queue, head)
        other_word = word_to_run(monitor, other_word, int64(machine.core[at(pc)].word))
        second_tail, stops = run_turn(
            by_form, machine, monitor, actor, other_process, other_word, second_queue, head, second_tail
        )
        if rarely(stops):
            break
    first_ends.head, first_ends.tail = head + half_cycle, first_tail
    second_ends.head, second_ends.tail = head, second_tail
    return 2 * (head - start) + half_cycle, (first_tail == head + half_cycle) | (second_tail == head)
