"""The entry points of a match, which play whole rounds one after another."""

from collections.abc import Callable

from corewin_py.mars.kernel.compiler.intrinsics import fetch_add
from corewin_py.mars.kernel.compiler.jit import inline, int64
from corewin_py.mars.kernel.loops.checks import make_queue_room, none_can_die_in_time, only_imps
from corewin_py.mars.kernel.loops.clock import is_over, steps_until, tick
from corewin_py.mars.kernel.loops.duel import can_duel, run_duel, run_duel_by_order
from corewin_py.mars.kernel.loops.general import run_general
from corewin_py.mars.kernel.loops.load import load, record_results, reset_pspace, resize_pspace, with_size
from corewin_py.mars.kernel.loops.melee import run_melee
from corewin_py.mars.kernel.observers.monitor import begin_round, end_round, make_room, pause
from corewin_py.mars.kernel.observers.statistics import StatisticsMonitor
from corewin_py.mars.layout import (
    MATCH_CHECK_CYCLES,
    NANO_SIZE,
    STANDARD_SIZE,
    Code,
    ExitReason,
    Machine,
    Rounds,
    Scheduler,
    Work,
)
from corewin_py.mars.record_layout import Counters, Statistics

Loop = Callable[[Machine, Scheduler, object, int], tuple[int, bool]]


@inline
def _run_survivors(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
    """Run a melee, on the faster duel loop once only two are left."""
    if steps > 1 and can_duel(scheduler):
        return run_duel(machine, scheduler, monitor, steps)
    return run_melee(machine, scheduler, monitor, steps)


def _in_core_of(size: int, loop: Loop) -> Loop:
    """The loop with the core size compiled in, which is worth up to a tenth of the speed."""

    @inline
    def run(machine: Machine, scheduler: Scheduler, monitor: object, steps: int) -> tuple[int, bool]:
        return loop(with_size(machine, int64(size)), scheduler, monitor, steps)

    return run


def _plain(loop: Loop) -> Callable[[Machine, Scheduler, Code, Rounds, Work], int]:
    return lambda machine, scheduler, code, rounds, work: _play_rounds(
        loop, None, machine, scheduler, code, rounds, work
    )


def _with_statistics(loop: Loop, is_brief: bool | None) -> Callable[..., int]:
    """An entry point for brief statistics or full ones. With None it serves both, and is slower."""

    def play_rounds(
        machine: Machine,
        scheduler: Scheduler,
        code: Code,
        rounds: Rounds,
        work: Work,
        counters: Counters,
        statistics: Statistics,
    ) -> int:
        brief = not counters.visits.shape[1] if is_brief is None else bool(is_brief)
        monitor = StatisticsMonitor(counters, statistics, brief)
        return _play_rounds(loop, monitor, machine, scheduler, code, rounds, work)

    return play_rounds


play = _plain(run_general)
play_duels = _plain(run_duel)
play_melees = _plain(_run_survivors)
play_standard_duels = _plain(_in_core_of(STANDARD_SIZE, run_duel))
play_standard_melees = _plain(_in_core_of(STANDARD_SIZE, _run_survivors))
play_nano_duels = _plain(_in_core_of(NANO_SIZE, run_duel))
play_with_statistics = _with_statistics(run_general, None)
play_duels_with_statistics = _with_statistics(run_duel, False)
play_melees_with_statistics = _with_statistics(run_melee, False)
analyse_duels = _with_statistics(run_duel, True)
analyse_standard_duels = _with_statistics(_in_core_of(STANDARD_SIZE, run_duel_by_order), True)


@inline
def _play_rounds(
    loop: Loop,
    monitor: object,
    machine: Machine,
    scheduler: Scheduler,
    code: Code,
    rounds: Rounds,
    work: Work,
) -> int:
    """Play batches of a match's rounds with `loop`, and write each result into `rounds`.

    Several threads may run this at once, each on its own machine; they claim batches from `work`. Returns
    OVER when no round is left, HALT if cancelled, or NEEDS_ROOM if Python must grow an array.
    """
    clock = scheduler.clock[0]
    while True:
        first = fetch_add(work.next_round, work.batch)
        if first >= len(rounds.sizes):
            return ExitReason.OVER.value
        for index in range(first, min(first + work.batch, len(rounds.sizes))):
            sized = with_size(machine, int64(rounds.sizes[index]))
            if index:
                resize_pspace(machine.pspace, int64(rounds.sizes[index - 1]), sized.size)
            else:
                reset_pspace(machine.pspace, sized.size)
            load(sized, scheduler, code, rounds.positions[index], int64(rounds.first_movers[index]))
            begin_round(monitor, sized, code, rounds.positions[index])
            reason = _play_round(loop, monitor, sized, scheduler, work, index, code.max_cycles)
            if reason != ExitReason.OVER:
                return reason
            end_round(monitor, sized, index)
            record_results(machine.pspace, scheduler)
            for warrior in range(len(scheduler.queues)):
                rounds.alive[index, warrior] = (
                    scheduler.queues[warrior].head != scheduler.queues[warrior].tail
                )
            is_decided = clock.alive < clock.fewest
            rounds.lengths[index] = (
                min(clock.last_death + 1, code.max_cycles) if is_decided else code.max_cycles
            )


@inline
def _play_round(
    loop: Loop,
    monitor: object,
    machine: Machine,
    scheduler: Scheduler,
    work: Work,
    index: int,
    max_cycles: int,
) -> int:
    """Run a loaded round until it is over or a draw is certain. Returns as `_play_rounds` does."""
    clock = scheduler.clock[0]
    while not is_over(clock):
        if fetch_add(work.cancel, 0):
            return ExitReason.HALT.value
        wanted = pause(monitor, index, clock.cycle, max_cycles)
        steps = steps_until(clock, min(wanted, clock.cycle + MATCH_CHECK_CYCLES))
        if not (make_queue_room(scheduler) and make_room(monitor, steps)):
            return ExitReason.NEEDS_ROOM.value
        if work.imp_draws and only_imps(machine, scheduler):
            break
        if work.late_draws and none_can_die_in_time(scheduler):
            break
        ran, died = loop(machine, scheduler, monitor, steps)
        tick(scheduler, ran, died)
    return ExitReason.OVER.value
