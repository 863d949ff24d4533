"""A match's way into the kernel: whole rounds, one after another."""

from collections.abc import Callable

from corewin_py.mars.kernel.clock import is_over, steps_until, tick
from corewin_py.mars.kernel.duel import run_duel
from corewin_py.mars.kernel.hints import fetch_add
from corewin_py.mars.kernel.jit import inline, weave, wide
from corewin_py.mars.kernel.load import load, record_results, resize_pspace
from corewin_py.mars.kernel.queues import lacks_room, only_imps
from corewin_py.mars.kernel.stretch import run_stretch
from corewin_py.mars.layout import CHECK_CYCLES, Code, ExitReason, Machine, Orders, Rounds, Scheduler

# No one watches a match, so its chores can be rarer than the debugger's.
MATCH_CHECK_CYCLES = 4 * CHECK_CYCLES


Run = Callable[[Machine, Scheduler, None, int], tuple[int, bool]]


def play_duels(machine: Machine, scheduler: Scheduler, code: Code, rounds: Rounds, orders: Orders) -> int:
    return _play_rounds(run_duel, machine, scheduler, code, rounds, orders)


def play_melees(machine: Machine, scheduler: Scheduler, code: Code, rounds: Rounds, orders: Orders) -> int:
    return _play_rounds(run_stretch, machine, scheduler, code, rounds, orders)


@weave
def _play_rounds(
    run: Run, machine: Machine, scheduler: Scheduler, code: Code, rounds: Rounds, orders: Orders
) -> int:
    size = machine.size
    while True:
        first = fetch_add(orders.ticket, orders.batch)
        if first >= len(rounds.sizes):
            return ExitReason.OVER.value
        for index in range(first, min(first + orders.batch, len(rounds.sizes))):
            resize_pspace(machine.pspace, size, wide(rounds.sizes[index]))
            size = wide(rounds.sizes[index])
            m = _with_size(machine, size)
            load(m, scheduler, code, rounds.positions[index], wide(rounds.first_movers[index]))
            ending = _play_round(run, m, scheduler, orders)
            if ending != ExitReason.OVER:
                return ending
            record_results(m.pspace, scheduler)
            clock = scheduler.clock[0]
            for turn in range(clock.alive):
                rounds.alive[index, scheduler.order[turn]] = True
            if clock.alive < clock.fewest:
                rounds.lengths[index] = min(clock.last_death + 1, code.max_cycles)


@inline
def _with_size(m: Machine, size: int) -> Machine:
    return Machine(m.core, size, m.max_processes, m.pspace, m.shared, m.limits, m.volume, m.status)


@weave
def _play_round(run: Run, m: Machine, scheduler: Scheduler, orders: Orders) -> int:
    clock = scheduler.clock[0]
    while not is_over(clock):
        if fetch_add(orders.cancel, 0):
            return ExitReason.HALT.value
        if lacks_room(m, scheduler, MATCH_CHECK_CYCLES):
            return ExitReason.NEEDS_ROOM.value
        if orders.early_draw and only_imps(m, scheduler):
            break
        steps = steps_until(clock, clock.cycle + MATCH_CHECK_CYCLES)
        ran, died = run(m, scheduler, None, steps)
        tick(scheduler, ran, died)
    return ExitReason.OVER.value
