"""A match's way into the kernel: whole rounds, one after another."""

from collections.abc import Callable

from corewin_py.mars.kernel.clock import is_over, steps_until, tick
from corewin_py.mars.kernel.duel import run_duel
from corewin_py.mars.kernel.hints import fetch_add
from corewin_py.mars.kernel.jit import inline, weave, wide
from corewin_py.mars.kernel.layout import CHORE_CYCLES, Battle, Code, Ending, Machine, Orders, Rounds
from corewin_py.mars.kernel.load import load, record_results, resize_pspace
from corewin_py.mars.kernel.queues import lacks_room, only_imps
from corewin_py.mars.kernel.stretch import run_stretch

# No one watches a match, so its chores can be rarer than the debugger's.
MATCH_CHORE_CYCLES = 4 * CHORE_CYCLES


Run = Callable[[Machine, Battle, None, int], tuple[int, bool]]


def play_duels(machine: Machine, battle: Battle, code: Code, rounds: Rounds, orders: Orders) -> int:
    return _play_rounds(run_duel, machine, battle, code, rounds, orders)


def play_melees(machine: Machine, battle: Battle, code: Code, rounds: Rounds, orders: Orders) -> int:
    return _play_rounds(run_stretch, machine, battle, code, rounds, orders)


@weave
def _play_rounds(
    run: Run, machine: Machine, battle: Battle, code: Code, rounds: Rounds, orders: Orders
) -> int:
    size = machine.size
    while True:
        first = fetch_add(orders.ticket, orders.batch)
        if first >= len(rounds.sizes):
            return Ending.OVER.value
        for index in range(first, min(first + orders.batch, len(rounds.sizes))):
            resize_pspace(machine.pspace, size, wide(rounds.sizes[index]))
            size = wide(rounds.sizes[index])
            m = _with_size(machine, size)
            load(m, battle, code, rounds.positions[index], wide(rounds.first_movers[index]))
            ending = _play_round(run, m, battle, orders)
            if ending != Ending.OVER:
                return ending
            record_results(m.pspace, battle)
            clock = battle.clock[0]
            for turn in range(clock.alive):
                rounds.alive[index, battle.order[turn]] = True
            if clock.alive < clock.fewest:
                rounds.lengths[index] = min(clock.last_death + 1, code.max_cycles)


@inline
def _with_size(m: Machine, size: int) -> Machine:
    return Machine(m.core, size, m.max_processes, m.pspace, m.shared, m.limits, m.volume, m.status)


@weave
def _play_round(run: Run, m: Machine, battle: Battle, orders: Orders) -> int:
    clock = battle.clock[0]
    while not is_over(clock):
        if fetch_add(orders.cancel, 0):
            return Ending.HALT.value
        if lacks_room(m, battle, MATCH_CHORE_CYCLES):
            return Ending.NEEDS_ROOM.value
        if orders.early_draw and only_imps(m, battle):
            break
        steps = steps_until(clock, clock.cycle + MATCH_CHORE_CYCLES)
        ran, died = run(m, battle, None, steps)
        tick(battle, ran, died)
    return Ending.OVER.value
