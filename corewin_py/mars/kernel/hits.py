"""Matching events to breakpoints."""

from typing import NamedTuple

from corewin_py.mars.kernel.clock import cycle_of
from corewin_py.mars.kernel.evaluate import holds
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.layout import Battle, Halting, Machine, Probe, Record, Signal
from corewin_py.mars.kernel.words import EXECUTED, NOWHERE, WRITTEN


class Actor(NamedTuple):
    """The warrior whose instruction at `pc` is the round's `step`th."""

    warrior: int
    pc: int
    step: int


@inline
def halt(probe: Probe, number: int, event: int, warrior: int, address: int) -> None:
    control = probe.control[0]
    if control.mode != Halting.IGNORE:
        entry = probe.halts[at(control.halts)]
        entry.breakpoint, entry.event, entry.warrior, entry.address = number, event, warrior, address
        control.halts += 1


@inline
def signal(probe: Probe, cause: int, warrior: int, address: int) -> None:
    """Something happened that halts without a breakpoint, if the user has asked for that."""
    if probe.control[0].halt_on >> cause & 1:
        halt(probe, NOWHERE, cause, warrior, address)


@inline
def list_due(m: Machine, battle: Battle, probe: Probe, actor: Actor) -> None:
    """Halt for each Execute breakpoint that the actor's instruction would bring to its frequency."""
    index = wide(probe.provenance[at(actor.pc)].stand)
    while index:
        number = wide(probe.stands[at(index)].breakpoint)
        settings = probe.breakpoints[at(number)]
        if (
            settings.events >> EXECUTED & 1
            and _is_due(probe, number, actor.step)
            and _admits(m, battle, probe, settings, actor, actor.pc)
        ):
            halt(probe, number, EXECUTED, actor.warrior, actor.pc)
        index = wide(probe.stands[at(index)].next)


@inline
def count_execution(m: Machine, battle: Battle, probe: Probe, actor: Actor, index: int) -> None:
    while index:
        stand = probe.stands[at(index)]
        settings = probe.breakpoints[at(stand.breakpoint)]
        if settings.events >> EXECUTED & 1 and _admits(m, battle, probe, settings, actor, actor.pc):
            _count(probe, stand, actor.step)
        index = wide(stand.next)


@inline
def match_events(
    m: Machine, battle: Battle, probe: Probe, actor: Actor, address: int, events: int, changed: bool
) -> None:
    """Make one hit, at most, for each breakpoint on a cell to which the instruction did `events`."""
    index = wide(probe.provenance[at(address)].stand)
    while index:
        stand = probe.stands[at(index)]
        number = wide(stand.breakpoint)
        settings = probe.breakpoints[at(number)]
        event = wide(WRITTEN)
        while event and not (settings.events & events) >> event & 1:
            event -= 1
        if not event and changed and settings.test >= 0:
            event = Signal.TEST.value * _holds(m, battle, probe, settings.test, actor, address)
        if event and _admits(m, battle, probe, settings, actor, address):
            if _is_due(probe, number, actor.step):
                halt(probe, number, event, actor.warrior, address)
            _count(probe, stand, actor.step)
        index = wide(stand.next)


@inline
def _is_due(probe: Probe, number: int, step: int) -> bool:
    settings = probe.breakpoints[at(number)]
    if settings.period == 0:
        return False
    return bool(step <= settings.since or (probe.counts[at(number)].hits + 1) % settings.period == 0)


@inline
def _count(probe: Probe, stand: Record, step: int) -> None:
    counted = step > probe.breakpoints[at(stand.breakpoint)].since
    stand.hits += counted
    probe.counts[at(stand.breakpoint)].hits += counted


@inline
def _admits(m: Machine, battle: Battle, probe: Probe, settings: Record, actor: Actor, address: int) -> bool:
    if settings.warrior >= 0 and settings.warrior != actor.warrior:
        return False
    return bool(settings.condition < 0 or _holds(m, battle, probe, settings.condition, actor, address))


@inline
def _holds(m: Machine, battle: Battle, probe: Probe, start: int, actor: Actor, address: int) -> bool:
    ends, cycle = battle.queues[at(actor.warrior)], cycle_of(battle.clock[0], actor.step - 1)
    cell = m.core[at(address)]
    return holds(probe.bytecode, start, probe.control[0], cell, m.size, cycle, ends.tail - ends.head)
