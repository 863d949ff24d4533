"""Matching what an instruction does to the breakpoints, counting their hits, and listing halts."""

from corewin_py.mars.encoding import CODE_MASK
from corewin_py.mars.kernel.breakpoints.conditions import holds
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import Machine, Record
from corewin_py.mars.record_layout import EXECUTE_BIT, VACANT, HaltCause, HaltMode, Records
from corewin_py.mars.touch import Touch

# In a halt that no breakpoint caused.
_NO_BREAKPOINT = -1


@inline
def has_breakpoints(records: Records, address: int) -> bool:
    site = records.sites[at(records.provenance[at(address)].site)]
    return bool((site.breakpoint != VACANT) | (site.next != 0))


@inline
def halt_if_asked(records: Records, cause: HaltCause, warrior: int, address: int) -> None:
    """Something has happened that halts without a breakpoint, if the user has asked for that."""
    if (records.control[0].halt_on >> cause.value) & 1:
        _halt(records, int64(_NO_BREAKPOINT), cause.value, warrior, address)


@subroutine
def list_due(machine: Machine, records: Records, actor: Actor) -> None:
    """List a halt for each Execute breakpoint that the actor's instruction would bring to its frequency."""
    index = int64(records.provenance[at(actor.pc)].site)
    while index:
        number = int64(records.sites[at(index)].breakpoint)
        settings = records.breakpoints[at(number)]
        if (
            settings.events & EXECUTE_BIT
            and _reaches_frequency(settings, records.counts[at(number)], actor.step)
            and _applies(machine, records, settings, actor, actor.pc)
        ):
            _halt(records, number, Touch.EXECUTED.value, actor.warrior, actor.pc)
        index = int64(records.sites[at(index)].next)


@inline
def is_due(machine: Machine, records: Records, actor: Actor) -> bool:
    """Whether `list_due` would list anything. No halt may be listed yet."""
    if not has_breakpoints(records, actor.pc):
        return False
    list_due(machine, records, actor)
    due, records.control[0].halts = records.control[0].halts != 0, 0
    return bool(due)


@inline
def count_execution(machine: Machine, records: Records, actor: Actor) -> None:
    index = int64(records.provenance[at(actor.pc)].site)
    while index:
        site = records.sites[at(index)]
        settings = records.breakpoints[at(site.breakpoint)]
        if settings.events & EXECUTE_BIT and _applies(machine, records, settings, actor, actor.pc):
            _count(settings, records.counts[at(site.breakpoint)], site, actor.step)
        index = int64(site.next)


@subroutine
def match_accesses(machine: Machine, records: Records, actor: Actor) -> None:
    """Match the logged accesses, cell by cell, and empty the log."""
    accesses, control = records.accesses, records.control[0]
    for index in range(control.accesses):
        first = accesses[index]
        if Touch.READ <= first.event <= Touch.WRITTEN and has_breakpoints(records, first.address):
            events = 0
            for later in range(index, control.accesses):
                access = accesses[later]
                if access.address == first.address and access.event <= Touch.WRITTEN:
                    events |= 1 << access.event
                    access.event = Touch.NONE.value
            _match_cell(machine, records, actor, first, events)
    control.accesses = 0


@inline
def _match_cell(machine: Machine, records: Records, actor: Actor, first: Record, events: int) -> None:
    """Make at most one hit for each breakpoint on a cell, given its first access and a bit for each kind."""
    address = int64(first.address)
    cell, index = machine.core[at(address)], int64(records.provenance[at(address)].site)
    changed = (
        ((cell.word ^ first.old_word) & CODE_MASK) != 0 or cell.a != first.old_a or cell.b != first.old_b
    )
    while index:
        site = records.sites[at(index)]
        number = int64(site.breakpoint)
        settings, counts = records.breakpoints[at(number)], records.counts[at(number)]
        event = Touch.WRITTEN.value  # The most notable kind is the one reported.
        while event and not ((settings.events & events) >> event) & 1:
            event -= 1
        if (
            not event
            and changed
            and settings.test >= 0
            and holds(machine, records, settings.test, actor, address)
        ):
            event = HaltCause.TEST.value
        if event and _applies(machine, records, settings, actor, address):
            if _reaches_frequency(settings, counts, actor.step):
                _halt(records, number, event, actor.warrior, address)
            _count(settings, counts, site, actor.step)
        index = int64(site.next)


@inline
def _applies(machine: Machine, records: Records, settings: Record, actor: Actor, address: int) -> bool:
    """Whether a breakpoint's warrior and condition let an event count."""
    if settings.warrior >= 0 and settings.warrior != actor.warrior:
        return False
    return bool(settings.condition < 0 or holds(machine, records, settings.condition, actor, address))


@inline
def _reaches_frequency(settings: Record, counts: Record, step: int) -> bool:
    """Whether one more hit would halt. Before the step at which it was set, every hit does."""
    if settings.period == 0:
        return False
    return bool(step <= settings.since or (counts.hits + 1) % settings.period == 0)


@inline
def _count(settings: Record, counts: Record, site: Record, step: int) -> None:
    counted = step > settings.since
    site.hits += counted
    counts.hits += counted


@inline
def _halt(records: Records, number: int, event: int, warrior: int, address: int) -> None:
    control = records.control[0]
    if control.mode != HaltMode.IGNORE:
        halt = records.halts[at(control.halts)]
        halt.breakpoint, halt.event, halt.warrior, halt.address = number, event, warrior, address
        control.halts += 1
