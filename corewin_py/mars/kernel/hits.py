"""Matching events to breakpoints."""

from typing import NamedTuple

from corewin_py.mars.encoding import EXECUTED, NOWHERE, WRITTEN
from corewin_py.mars.kernel.clock import cycle_of
from corewin_py.mars.kernel.evaluate import holds
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.layout import HaltCause, HaltMode, Machine, Record, Records, Scheduler


class Actor(NamedTuple):
    """The warrior whose instruction at `pc` is the round's `step`th."""

    warrior: int
    pc: int
    step: int


@inline
def halt(records: Records, number: int, event: int, warrior: int, address: int) -> None:
    control = records.control[0]
    if control.mode != HaltMode.IGNORE:
        entry = records.halts[at(control.halts)]
        entry.breakpoint, entry.event, entry.warrior, entry.address = number, event, warrior, address
        control.halts += 1


@inline
def signal(records: Records, cause: int, warrior: int, address: int) -> None:
    """Something happened that halts without a breakpoint, if the user has asked for that."""
    if records.control[0].halt_on >> cause & 1:
        halt(records, NOWHERE, cause, warrior, address)


@inline
def list_due(m: Machine, scheduler: Scheduler, records: Records, actor: Actor) -> None:
    """Halt for each Execute breakpoint that the actor's instruction would bring to its frequency."""
    index = wide(records.provenance[at(actor.pc)].site)
    while index:
        number = wide(records.sites[at(index)].breakpoint)
        settings = records.breakpoints[at(number)]
        if (
            settings.events >> EXECUTED & 1
            and _is_due(records, number, actor.step)
            and _admits(m, scheduler, records, settings, actor, actor.pc)
        ):
            halt(records, number, EXECUTED, actor.warrior, actor.pc)
        index = wide(records.sites[at(index)].next)


@inline
def count_execution(m: Machine, scheduler: Scheduler, records: Records, actor: Actor, index: int) -> None:
    while index:
        stand = records.sites[at(index)]
        settings = records.breakpoints[at(stand.breakpoint)]
        if settings.events >> EXECUTED & 1 and _admits(m, scheduler, records, settings, actor, actor.pc):
            _count(records, stand, actor.step)
        index = wide(stand.next)


@inline
def match_events(
    m: Machine, scheduler: Scheduler, records: Records, actor: Actor, address: int, events: int, changed: bool
) -> None:
    """Make one hit, at most, for each breakpoint on a cell to which the instruction did `events`."""
    index = wide(records.provenance[at(address)].site)
    while index:
        stand = records.sites[at(index)]
        number = wide(stand.breakpoint)
        settings = records.breakpoints[at(number)]
        event = wide(WRITTEN)
        while event and not (settings.events & events) >> event & 1:
            event -= 1
        if not event and changed and settings.test >= 0:
            event = HaltCause.TEST.value * _holds(m, scheduler, records, settings.test, actor, address)
        if event and _admits(m, scheduler, records, settings, actor, address):
            if _is_due(records, number, actor.step):
                halt(records, number, event, actor.warrior, address)
            _count(records, stand, actor.step)
        index = wide(stand.next)


@inline
def _is_due(records: Records, number: int, step: int) -> bool:
    settings = records.breakpoints[at(number)]
    if settings.period == 0:
        return False
    return bool(step <= settings.since or (records.counts[at(number)].hits + 1) % settings.period == 0)


@inline
def _count(records: Records, stand: Record, step: int) -> None:
    counted = step > records.breakpoints[at(stand.breakpoint)].since
    stand.hits += counted
    records.counts[at(stand.breakpoint)].hits += counted


@inline
def _admits(
    m: Machine, scheduler: Scheduler, records: Records, settings: Record, actor: Actor, address: int
) -> bool:
    if settings.warrior >= 0 and settings.warrior != actor.warrior:
        return False
    return bool(settings.condition < 0 or _holds(m, scheduler, records, settings.condition, actor, address))


@inline
def _holds(
    m: Machine, scheduler: Scheduler, records: Records, start: int, actor: Actor, address: int
) -> bool:
    ends, cycle = scheduler.queues[at(actor.warrior)], cycle_of(scheduler.clock[0], actor.step - 1)
    cell = m.core[at(address)]
    return holds(records.bytecode, start, records.control[0], cell, m.size, cycle, ends.tail - ends.head)
