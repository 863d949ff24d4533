"""A match's way into the kernel: whole rounds, one after another."""

from corewin_py.mars.kernel.clock import is_over, steps_until, tick
from corewin_py.mars.kernel.duel import run_duel
from corewin_py.mars.kernel.jit import either, fetch_add, inline, wide
from corewin_py.mars.kernel.layout import CHORE_CYCLES, Array, Battle, Code, Ending, Machine, Rounds
from corewin_py.mars.kernel.load import load, record_results, resize_pspace
from corewin_py.mars.kernel.queues import lacks_room, only_imps
from corewin_py.mars.kernel.stretch import run_stretch

# No one watches a match, so its chores can be rarer than the debugger's.
MATCH_CHORE_CYCLES = 8 * CHORE_CYCLES


def play_rounds(
    machine: Machine,
    battle: Battle,
    code: Code,
    rounds: Rounds,
    duel: bool | None,
    early_draw: bool,
    ticket: Array,
    batch: int,
    cancel: Array,
) -> int:
    """Take `batch` rounds at a time from `ticket`, which all threads share, until none are left.

    `duel` is None unless there are two warriors, so that only one of the two loops is compiled.
    """
    size = machine.size
    while True:
        first = fetch_add(ticket, batch)
        if first >= len(rounds.sizes):
            return Ending.OVER.value
        for index in range(first, min(first + batch, len(rounds.sizes))):
            resize_pspace(machine.pspace, size, wide(rounds.sizes[index]))
            size = wide(rounds.sizes[index])
            m = _with_size(machine, size)
            load(m, battle, code, rounds.positions[index], wide(rounds.first_movers[index]))
            ending = _play_round(m, battle, duel, early_draw, cancel)
            if ending != Ending.OVER:
                return ending
            record_results(m.pspace, battle)
            clock = battle.clock[0]
            for turn in range(clock.alive):
                rounds.alive[index, battle.order[turn]] = True
            if clock.alive < clock.fewest:
                rounds.lengths[index] = min(clock.last_death + 1, code.max_cycles)


@inline
def _run_melee(duel: None, m: Machine, battle: Battle, steps: int) -> tuple[int, bool]:
    return run_stretch(m, battle, None, steps)


@inline
def _run_duel(duel: bool | None, m: Machine, battle: Battle, steps: int) -> tuple[int, bool]:
    return run_duel(m, battle, steps)


_run = either(_run_melee, _run_duel)


@inline
def _with_size(m: Machine, size: int) -> Machine:
    return Machine(m.core, size, m.max_processes, m.pspace, m.shared, m.limits, m.volume, m.status)


@inline
def _play_round(m: Machine, battle: Battle, duel: bool | None, early_draw: bool, cancel: Array) -> int:
    clock = battle.clock[0]
    while not is_over(clock):
        if fetch_add(cancel, 0):
            return Ending.HALT.value
        if lacks_room(m, battle, MATCH_CHORE_CYCLES):
            return Ending.NEEDS_ROOM.value
        if early_draw and only_imps(m, battle):
            break
        steps = steps_until(clock, clock.cycle + MATCH_CHORE_CYCLES)
        ran, died = _run(duel, m, battle, steps)
        tick(battle, ran, died)
    return Ending.OVER.value
