"""The debugger's ways into the kernel."""

from corewin_py.mars.kernel import words as w
from corewin_py.mars.kernel.address import address_of, move_on
from corewin_py.mars.kernel.clock import cycle_of, is_over, steps_until, tick
from corewin_py.mars.kernel.dispatch import decode
from corewin_py.mars.kernel.duel import run_duel
from corewin_py.mars.kernel.execute import Effect, execute
from corewin_py.mars.kernel.hits import Actor, list_due
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.layout import (
    CHART_DENSITY,
    CHART_SHIFT,
    CHORE_CYCLES,
    DUEL_STEPS,
    EVERY_TOUCH,
    Array,
    Battle,
    Code,
    Ending,
    Halting,
    Machine,
    Probe,
    Record,
)
from corewin_py.mars.kernel.load import load, record_results
from corewin_py.mars.kernel.queues import lacks_room, only_imps, slot
from corewin_py.mars.kernel.stands import has_spare_stands, seat
from corewin_py.mars.kernel.stretch import run_stretch
from corewin_py.mars.kernel.tally import add_up
from corewin_py.mars.kernel.trace import Trace, summarise


def begin(m: Machine, battle: Battle, probe: Probe, code: Code, positions: Array, first_mover: int) -> None:
    """Load a round, into records that are all zero."""
    load(m, battle, code, positions, first_mover)
    if not len(probe.summary):
        seat(probe, m.size)
    for warrior in range(len(positions)):
        address, stamp = wide(positions[warrior]), warrior << w.WARRIOR_SHIFT | w.LOADED
        for index in range(code.firsts[warrior], code.firsts[warrior + 1]):
            record = probe.provenance[address]
            record.touch = record.write = stamp
            record.origin = index + 1
            if len(probe.residents):
                probe.residents[address] = warrior + 1
            if len(probe.summary):
                summarise(probe.summary, m.size, address, stamp)
            address = move_on(address, m.size, m.volume)


def conclude(pspace: Array, battle: Battle) -> None:
    record_results(pspace, battle)


def advance(
    m: Machine, battle: Battle, probe: Probe, step: int, cycle: int, early_draw: bool, duels: bool | None
) -> int:
    """Run until a step, the start of a cycle, or a halt. The halts of the step reached are left listed.

    With `duels` None, the loop for two warriors is not compiled.
    """
    clock, control = battle.clock[0], probe.control[0]
    control.halts = 0
    if lacks_room(m, battle, CHORE_CYCLES) or not has_spare_stands(probe, DUEL_STEPS):
        return Ending.NEEDS_ROOM.value
    ending = _ending(clock, step, cycle)
    if ending:
        _list_next_halts(m, battle, probe)
    while not ending:
        next_sample = _sample(battle, probe)
        chores = min((clock.cycle // CHORE_CYCLES + 1) * CHORE_CYCLES, next_sample, cycle)
        steps = min(step - clock.steps, steps_until(clock, chores))
        if duels is not None and steps > 1 and _is_level_duel(battle) and _is_quiet(probe, clock):
            ran, died = run_duel(m, battle, probe, steps)
            add_up(probe, wide(clock.steps + 1), ran)
        else:
            ran, died = run_stretch(m, battle, probe, steps)
        _date_events(battle, probe, ran, died)
        tick(battle, ran, died)
        _list_next_halts(m, battle, probe)
        ending = _ending(clock, step, cycle)
        at_chores = clock.turn == 0 and clock.cycle % CHORE_CYCLES == 0
        if at_chores and early_draw and ending != Ending.OVER and only_imps(m, battle):
            ending = Ending.EARLY_DRAW.value
        if control.halts and not ending:
            if control.mode == Halting.STOP:
                ending = Ending.HALT.value
            else:
                control.last_halt, control.halts = clock.steps, 0
        if not ending and (
            (at_chores and lacks_room(m, battle, CHORE_CYCLES)) or not has_spare_stands(probe, DUEL_STEPS)
        ):
            ending = Ending.NEEDS_ROOM.value
    _sample(battle, probe)
    return ending


def rehearse(m: Machine, probe: Probe, warrior: int, process: int) -> Effect:
    """Run one instruction, leaving queues and counts alone. The caller undoes it from the notes."""
    pc = address_of(process, m.volume)
    trace = Trace(probe.control, probe.ledger, probe.provenance, probe.summary, wide(0), pc, wide(0), w.NO)
    opcode, modifier, a_mode, b_mode = decode(wide(m.core[pc].word))
    return execute(opcode, modifier, a_mode, b_mode, m, trace, warrior, process)


@inline
def _ending(clock: Record, step: int, cycle: int) -> int:
    if is_over(clock):
        return Ending.OVER.value
    return Ending.LIMIT.value if clock.steps >= step or clock.cycle >= cycle else 0


@inline
def _is_level_duel(battle: Battle) -> bool:
    clock, queues, order = battle.clock[0], battle.queues, battle.order
    return bool(clock.alive == 2 and clock.turn == 0 and queues[order[0]].head == queues[order[1]].head)


@inline
def _is_quiet(probe: Probe, clock: Record) -> bool:
    """Whether there is only recording and tracking to do, as in most runs and every replay."""
    control = probe.control[0]
    can_halt = control.mode != Halting.IGNORE and (control.halts_before or control.halt_on)
    plain_map = control.drawn == EVERY_TOUCH and not len(probe.summary)
    return bool(
        probe.ledger[0].contact
        and plain_map
        and not can_halt
        and not control.listening
        and clock.steps >= control.quiet_from
    )


@inline
def _date_events(battle: Battle, probe: Probe, ran: int, died: bool) -> None:
    """Work out the cycles of the first contact and of a warrior's death, before the clock moves on."""
    clock, ledger = battle.clock[0], probe.ledger[0]
    if ledger.contact >> w.STEP_SHIFT > clock.steps:
        ledger.contact_cycle = cycle_of(clock, (ledger.contact >> w.STEP_SHIFT) - 1)
    if died:
        warrior = battle.order[(clock.turn + ran - 1) % clock.alive]
        probe.fates[warrior].cycle = cycle_of(clock, clock.steps + ran - 1)


@inline
def _list_next_halts(m: Machine, battle: Battle, probe: Probe) -> None:
    clock = battle.clock[0]
    if probe.control[0].halts_before and not is_over(clock):
        warrior = wide(battle.order[clock.turn])
        queue = battle.processes[warrior]
        pc = address_of(wide(queue[slot(queue, battle.queues[warrior].head)]), m.volume)
        list_due(m, battle, probe, Actor(warrior, pc, wide(clock.steps + 1)))


@inline
def _sample(battle: Battle, probe: Probe) -> int:
    """Chart the processes if this is a moment for it. Returns the cycle of the next such moment."""
    clock = battle.clock[0]
    cycle, shift = wide(clock.cycle), CHART_SHIFT
    while cycle >> shift >= 2 * CHART_DENSITY:
        shift += 1
    if clock.turn == 0 and cycle >> shift << shift == cycle:
        row = probe.chart[at((cycle >> shift) + (shift - CHART_SHIFT) * CHART_DENSITY)]
        for warrior in range(len(row)):
            row[warrior] = battle.queues[warrior].tail - battle.queues[warrior].head
    return (cycle >> shift) + 1 << shift
