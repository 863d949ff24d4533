"""The debugger's ways into the kernel."""

from corewin_py.mars import encoding as w
from corewin_py.mars.kernel.address import address_of, move_on
from corewin_py.mars.kernel.clock import cycle_of, is_over, steps_until, tick
from corewin_py.mars.kernel.dispatch import decode
from corewin_py.mars.kernel.duel import run_duel
from corewin_py.mars.kernel.execute import Effect, execute
from corewin_py.mars.kernel.hits import Actor, list_due
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.load import load, record_results
from corewin_py.mars.kernel.queues import lacks_room, only_imps, slot
from corewin_py.mars.kernel.sites import has_spare_stands, seat
from corewin_py.mars.kernel.stretch import run_stretch
from corewin_py.mars.kernel.tally import add_up
from corewin_py.mars.kernel.trace import Trace, summarise
from corewin_py.mars.layout import (
    CHART_DENSITY,
    CHART_SHIFT,
    CHECK_CYCLES,
    DUEL_STEPS,
    EVERY_TOUCH,
    Array,
    Code,
    ExitReason,
    HaltMode,
    Machine,
    Record,
    Records,
    Scheduler,
)


def begin(
    m: Machine, scheduler: Scheduler, records: Records, code: Code, positions: Array, first_mover: int
) -> None:
    """Load a round, into records that are all zero."""
    load(m, scheduler, code, positions, first_mover)
    if not len(records.summary):
        seat(records, m.size)
    for warrior in range(len(positions)):
        address, stamp = wide(positions[warrior]), warrior << w.WARRIOR_SHIFT | w.LOADED
        for index in range(code.firsts[warrior], code.firsts[warrior + 1]):
            record = records.provenance[address]
            record.touch = record.write = stamp
            record.origin = index + 1
            if len(records.residents):
                records.residents[address] = warrior + 1
            if len(records.summary):
                summarise(records.summary, m.size, address, stamp)
            address = move_on(address, m.size, m.volume)


def conclude(pspace: Array, scheduler: Scheduler) -> None:
    record_results(pspace, scheduler)


def advance(
    m: Machine,
    scheduler: Scheduler,
    records: Records,
    step: int,
    cycle: int,
    early_draw: bool,
    duels: bool | None,
) -> int:
    """Run until a step, the start of a cycle, or a halt. The halts of the step reached are left listed.

    With `duels` None, the loop for two warriors is not compiled.
    """
    clock, control = scheduler.clock[0], records.control[0]
    control.halts = 0
    if lacks_room(m, scheduler, CHECK_CYCLES) or not has_spare_stands(records, DUEL_STEPS):
        return ExitReason.NEEDS_ROOM.value
    ending = _ending(clock, step, cycle)
    if ending:
        _list_next_halts(m, scheduler, records)
    while not ending:
        next_sample = _sample(scheduler, records)
        chores = min((clock.cycle // CHECK_CYCLES + 1) * CHECK_CYCLES, next_sample, cycle)
        steps = min(step - clock.steps, steps_until(clock, chores))
        if duels is not None and steps > 1 and _is_level_duel(scheduler) and _is_quiet(records, clock):
            ran, died = run_duel(m, scheduler, records, steps)
            add_up(records, wide(clock.steps + 1), ran)
        else:
            ran, died = run_stretch(m, scheduler, records, steps)
        _date_events(scheduler, records, ran, died)
        tick(scheduler, ran, died)
        _list_next_halts(m, scheduler, records)
        ending = _ending(clock, step, cycle)
        at_chores = clock.turn == 0 and clock.cycle % CHECK_CYCLES == 0
        if at_chores and early_draw and ending != ExitReason.OVER and only_imps(m, scheduler):
            ending = ExitReason.EARLY_DRAW.value
        if control.halts and not ending:
            if control.mode == HaltMode.STOP:
                ending = ExitReason.HALT.value
            else:
                control.last_halt, control.halts = clock.steps, 0
        if not ending and (
            (at_chores and lacks_room(m, scheduler, CHECK_CYCLES))
            or not has_spare_stands(records, DUEL_STEPS)
        ):
            ending = ExitReason.NEEDS_ROOM.value
    _sample(scheduler, records)
    return ending


def rehearse(m: Machine, records: Records, warrior: int, process: int) -> Effect:
    """Run one instruction, leaving queues and counts alone. The caller undoes it from the notes."""
    pc = address_of(process, m.volume)
    trace = Trace(
        records.control, records.totals, records.provenance, records.summary, wide(0), pc, wide(0), w.NO
    )
    opcode, modifier, a_mode, b_mode = decode(wide(m.core[pc].word))
    return execute(opcode, modifier, a_mode, b_mode, m, trace, warrior, process)


@inline
def _ending(clock: Record, step: int, cycle: int) -> int:
    if is_over(clock):
        return ExitReason.OVER.value
    return ExitReason.LIMIT.value if clock.steps >= step or clock.cycle >= cycle else 0


@inline
def _is_level_duel(scheduler: Scheduler) -> bool:
    clock, queues, order = scheduler.clock[0], scheduler.queues, scheduler.order
    return bool(clock.alive == 2 and clock.turn == 0 and queues[order[0]].head == queues[order[1]].head)


@inline
def _is_quiet(records: Records, clock: Record) -> bool:
    """Whether there is only recording and tracking to do, as in most runs and every replay."""
    control = records.control[0]
    can_halt = control.mode != HaltMode.IGNORE and (control.halts_before or control.halt_on)
    plain_map = control.drawn == EVERY_TOUCH and not len(records.summary)
    return bool(
        records.totals[0].contact
        and plain_map
        and not can_halt
        and not control.listening
        and clock.steps >= control.quiet_from
    )


@inline
def _date_events(scheduler: Scheduler, records: Records, ran: int, died: bool) -> None:
    """Work out the cycles of the first contact and of a warrior's death, before the clock moves on."""
    clock, totals = scheduler.clock[0], records.totals[0]
    if totals.contact >> w.STEP_SHIFT > clock.steps:
        totals.contact_cycle = cycle_of(clock, (totals.contact >> w.STEP_SHIFT) - 1)
    if died:
        warrior = scheduler.order[(clock.turn + ran - 1) % clock.alive]
        records.deaths[warrior].cycle = cycle_of(clock, clock.steps + ran - 1)


@inline
def _list_next_halts(m: Machine, scheduler: Scheduler, records: Records) -> None:
    clock = scheduler.clock[0]
    if records.control[0].halts_before and not is_over(clock):
        warrior = wide(scheduler.order[clock.turn])
        queue = scheduler.processes[warrior]
        pc = address_of(wide(queue[slot(queue, scheduler.queues[warrior].head)]), m.volume)
        list_due(m, scheduler, records, Actor(warrior, pc, wide(clock.steps + 1)))


@inline
def _sample(scheduler: Scheduler, records: Records) -> int:
    """Chart the processes if this is a moment for it. Returns the cycle of the next such moment."""
    clock = scheduler.clock[0]
    cycle, shift = wide(clock.cycle), CHART_SHIFT
    while cycle >> shift >= 2 * CHART_DENSITY:
        shift += 1
    if clock.turn == 0 and cycle >> shift << shift == cycle:
        row = records.chart[at((cycle >> shift) + (shift - CHART_SHIFT) * CHART_DENSITY)]
        for warrior in range(len(row)):
            row[warrior] = scheduler.queues[warrior].tail - scheduler.queues[warrior].head
    return (cycle >> shift) + 1 << shift
