"""The debugger's entry points: beginning a round, running it, and previewing an instruction."""

from collections.abc import Callable

from corewin_py.mars.encoding import NOWHERE, WARRIOR_SHIFT
from corewin_py.mars.kernel.breakpoints import matching, sites
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import move_on
from corewin_py.mars.kernel.isa.execute import decode, fields_of
from corewin_py.mars.kernel.isa.turn import take_turn
from corewin_py.mars.kernel.loops.checks import make_queue_room, only_imps
from corewin_py.mars.kernel.loops.clock import is_over, steps_until, tick
from corewin_py.mars.kernel.loops.duel import can_duel, run_duel
from corewin_py.mars.kernel.loops.general import next_actor, run_general
from corewin_py.mars.kernel.loops.load import load, record_results, with_size
from corewin_py.mars.kernel.loops.melee import run_melee
from corewin_py.mars.kernel.observers import wounds
from corewin_py.mars.kernel.observers.deaths import cause_of_death
from corewin_py.mars.kernel.observers.fast_monitor import FastMonitor, add_pending_counts
from corewin_py.mars.kernel.observers.general_monitor import GeneralMonitor, recorder_for
from corewin_py.mars.kernel.observers.map import summarise
from corewin_py.mars.layout import (
    CHECK_CYCLES,
    STANDARD_SIZE,
    Array,
    Code,
    ExitReason,
    Machine,
    Record,
    Scheduler,
)
from corewin_py.mars.record_layout import (
    CHART_DENSITY,
    CHART_SHIFT,
    EVERY_TOUCH,
    EXECUTE_BIT,
    FAST_LOOP_STEPS,
    SPARE_ROWS,
    HaltCause,
    HaltMode,
    Records,
    only_counts,
)
from corewin_py.mars.touch import Touch

_only_counts = inline(only_counts)

Loop = Callable[[Machine, Scheduler, Records, int], tuple[int, bool]]


def begin(
    machine: Machine, scheduler: Scheduler, records: Records, code: Code, positions: Array, first: int
) -> int:
    """Load a round in which warrior `first` moves first. The records' state must be all zeros."""
    load(machine, scheduler, code, positions, first)
    sites.reserve_sites(records)
    records.authors[0] = -1
    for warrior in range(len(positions)):
        address, stamp = int64(positions[warrior]), (warrior << WARRIOR_SHIFT) + Touch.LOADED
        for origin in range(code.firsts[warrior] + 1, code.firsts[warrior + 1] + 1):
            record = records.provenance[address]
            record.touch, record.write, record.origin = stamp, stamp, origin
            records.authors[origin] = warrior
            if len(records.summary):
                summarise(records.summary, machine.size, address, stamp)
            if len(records.residents):
                records.residents[address] = warrior + 1
            if len(records.copies):
                copies = records.copies[origin]
                copies.loaded, copies.used, copies.newest = address, NOWHERE, NOWHERE
            if len(records.wounds.cells):
                wounds.load_cell(records.wounds, address, warrior, origin)
            address = move_on(address, machine.size, machine.volume)
    return 0


def conclude(machine: Machine, scheduler: Scheduler, records: Records, pspace: Array) -> int:
    """Write a decided round's results into a copy of P-space."""
    record_results(pspace, scheduler)
    return 0


def preview(
    machine: Machine, scheduler: Scheduler, records: Records, warrior: int, out: Array, successors: Array
) -> int:
    """Run a warrior's next instruction for the caller to undo from `records.accesses`, and describe it.

    Returns how many processes it queues, which it puts in the two slots of `successors`.
    """
    clock, control = scheduler.clock[0], records.control[0]
    actor, process = next_actor(machine, scheduler, warrior, clock.steps + 1, clock.cycle)
    opcode, modifier, a_mode, b_mode = decode(int64(machine.core[at(actor.pc)].word))
    control.logs_accesses = True
    recorder, head = recorder_for(records, actor, True), 1 - actor.processes
    turn = take_turn(
        opcode, modifier, a_mode, b_mode, machine, recorder, warrior, process, successors, head, int64(0)
    )
    result, a, b = out[0], turn.a, turn.b
    result.a_pointer, result.a_source, result.a_target = a.pointer, a.source, a.target
    result.b_pointer, result.b_source, result.b_target = b.pointer, b.source, b.target
    result.uses_a, result.uses_b, result.for_a, result.for_b = fields_of(modifier, a)
    result.b_a, result.b_b = b.a, b.b
    result.cause = cause_of_death(machine, records, actor) if turn.died else -1
    return turn.tail


def advance(
    machine: Machine, scheduler: Scheduler, records: Records, step: int, cycle: int, early_draw: bool
) -> int:
    """Run until a step, the start of a cycle, or a halt. The halts of the step reached are left listed."""
    _prepare(records)
    return _advance(_run_general, machine, scheduler, records, step, cycle, early_draw)


def advance_fast(
    machine: Machine, scheduler: Scheduler, records: Records, step: int, cycle: int, early_draw: bool
) -> int:
    """`advance` for two warriors, using the fast loop whenever it can."""
    _prepare_to_watch(records)
    return _advance(_run_watching, machine, scheduler, records, step, cycle, early_draw)


def advance_melee(
    machine: Machine, scheduler: Scheduler, records: Records, step: int, cycle: int, early_draw: bool
) -> int:
    """`advance_fast` for more than two warriors."""
    _prepare_to_watch(records)
    return _advance(_run_melee, machine, scheduler, records, step, cycle, early_draw)


def advance_tracking(
    machine: Machine, scheduler: Scheduler, records: Records, step: int, cycle: int, early_draw: bool
) -> int:
    """`advance_fast` for a core of the standard size, in which every breakpoint only counts."""
    _prepare(records)
    return _advance(_run_tracking, machine, scheduler, records, step, cycle, early_draw)


@inline
def _prepare(records: Records) -> None:
    """Work out from the breakpoints and the wanted records what the loops have to look out for."""
    control = records.control[0]
    control.halts = control.halts_before = control.counts_sites = control.fast_from = 0
    control.logs_accesses = 0
    control.needs_every_access = (
        len(records.history)
        + len(records.attack_log)
        + len(records.lost_copy_log)
        + len(records.residents)
        + len(records.copies)
        + len(records.wounds.cells)
        + ((control.halt_on >> HaltCause.PSPACE_STORE.value) & 1)
    ) != 0
    for number in range(SPARE_ROWS, len(records.breakpoints)):
        settings = records.breakpoints[number]
        can_halt = settings.period != 0 and control.mode != HaltMode.IGNORE
        control.halts_before |= can_halt and (settings.events & EXECUTE_BIT) != 0
        control.counts_sites |= settings.movable != 0 or _only_counts(settings, control.mode)
        control.logs_accesses |= (settings.events & ~EXECUTE_BIT) != 0
        control.needs_every_access |= settings.test >= 0
        control.fast_from = max(control.fast_from, settings.since)
    control.logs_accesses |= control.needs_every_access


@inline
def _prepare_to_watch(records: Records) -> None:
    _prepare(records)
    for address in range(len(records.watched)):
        sites.mark_watched(records, address)


@inline
def _run_general(machine: Machine, scheduler: Scheduler, records: Records, steps: int) -> tuple[int, bool]:
    return run_general(machine, scheduler, GeneralMonitor(records, scheduler), steps)


@inline
def _run_watching(machine: Machine, scheduler: Scheduler, records: Records, steps: int) -> tuple[int, bool]:
    fits = steps > 1 and can_duel(scheduler)
    return _run_fastest(run_duel, fits, machine, scheduler, FastMonitor(records, True), steps)


@inline
def _run_tracking(machine: Machine, scheduler: Scheduler, records: Records, steps: int) -> tuple[int, bool]:
    fits, standard = steps > 1 and can_duel(scheduler), with_size(machine, int64(STANDARD_SIZE))
    return _run_fastest(run_duel, fits, standard, scheduler, FastMonitor(records, False), steps)


@inline
def _run_melee(machine: Machine, scheduler: Scheduler, records: Records, steps: int) -> tuple[int, bool]:
    fits, steps = scheduler.clock[0].alive > 1, min(steps, FAST_LOOP_STEPS)
    return _run_fastest(run_melee, fits, machine, scheduler, FastMonitor(records, True), steps)


@inline
def _run_fastest(
    fast_loop: Callable[[Machine, Scheduler, object, int], tuple[int, bool]],
    fits: bool,
    machine: Machine,
    scheduler: Scheduler,
    monitor: FastMonitor,
    steps: int,
) -> tuple[int, bool]:
    """Run a fast loop if it `fits` the battle and can record all that is wanted, or else the general one."""
    records = monitor.records
    clock, control = scheduler.clock[0], records.control[0]
    if not (
        fits
        and len(records.watched)
        and records.totals[0].contact
        and control.drawn == EVERY_TOUCH
        and not control.needs_every_access
        and clock.steps >= control.fast_from
    ):
        return _run_general(machine, scheduler, records, steps)
    ran, died = fast_loop(machine, scheduler, monitor, steps)
    add_pending_counts(monitor, clock.steps + 1, ran)
    control.fast_steps += ran
    return ran, died


@inline
def _advance(
    loop: Loop,
    machine: Machine,
    scheduler: Scheduler,
    records: Records,
    step: int,
    cycle: int,
    early_draw: bool,
) -> int:
    clock, control = scheduler.clock[0], records.control[0]
    reason = _reason_to_stop(clock, step, cycle)
    if reason:
        _list_next_halts(machine, scheduler, records)
    while not reason:
        if not _make_room(scheduler, records):
            return ExitReason.NEEDS_ROOM.value
        next_check = (clock.cycle // CHECK_CYCLES + 1) * CHECK_CYCLES
        until = min(next_check, _sample_chart(scheduler, records.chart), cycle)
        ran, died = loop(machine, scheduler, records, min(step - clock.steps, steps_until(clock, until)))
        tick(scheduler, ran, died)
        _list_next_halts(machine, scheduler, records)
        reason = _reason_to_stop(clock, step, cycle)
        is_check = clock.turn == 0 and clock.cycle % CHECK_CYCLES == 0
        if is_check and early_draw and reason != ExitReason.OVER and only_imps(machine, scheduler):
            reason = ExitReason.EARLY_DRAW.value
        if control.halts and not reason:
            if control.mode == HaltMode.STOP:
                reason = ExitReason.HALT.value
            else:
                control.last_halt, control.halts = clock.steps, 0
    _sample_chart(scheduler, records.chart)
    return reason


@inline
def _make_room(scheduler: Scheduler, records: Records) -> bool:
    """See that every array that grows will last until the next check. False if Python must grow one."""
    return (
        make_queue_room(scheduler)
        and sites.has_spare_sites(records, int64(FAST_LOOP_STEPS))
        and wounds.make_room(records.wounds, CHECK_CYCLES * scheduler.clock[0].alive)
    )


@inline
def _reason_to_stop(clock: Record, step: int, cycle: int) -> int:
    """OVER if the round has ended, LIMIT if it has reached the step or the cycle, or else 0."""
    if is_over(clock):
        return ExitReason.OVER.value
    return ExitReason.LIMIT.value if clock.steps >= step or clock.cycle >= cycle else 0


@inline
def _list_next_halts(machine: Machine, scheduler: Scheduler, records: Records) -> None:
    """List the halts that come before the next instruction."""
    clock = scheduler.clock[0]
    if records.control[0].halts_before and not is_over(clock):
        actor, _ = next_actor(machine, scheduler, scheduler.order[clock.turn], clock.steps + 1, clock.cycle)
        matching.list_due(machine, records, actor)


@inline
def _sample_chart(scheduler: Scheduler, chart: Array) -> int:
    """Chart the processes if this is a moment for it. Returns the cycle of the next such moment."""
    clock = scheduler.clock[0]
    cycle, shift = int64(clock.cycle), CHART_SHIFT
    while cycle >> shift >= 2 * CHART_DENSITY:
        shift += 1
    if clock.turn == 0 and (cycle >> shift) << shift == cycle:
        row = chart[at((cycle >> shift) + (shift - CHART_SHIFT) * CHART_DENSITY)]
        for warrior in range(len(row)):
            row[warrior] = scheduler.queues[warrior].tail - scheduler.queues[warrior].head
    return ((cycle >> shift) + 1) << shift
