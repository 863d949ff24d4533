"""The debugger's work before and after each turn. In a match the records is None, and there is none."""

from typing import Any

from corewin_py.mars import encoding as w
from corewin_py.mars.kernel.hints import prefetch, rarely
from corewin_py.mars.kernel.hits import Actor, count_execution, list_due
from corewin_py.mars.kernel.jit import at, either, inline, wide
from corewin_py.mars.kernel.queues import Turn
from corewin_py.mars.kernel.review import record_death, review_notes, stamp_of
from corewin_py.mars.kernel.sites import carry, carry_quietly
from corewin_py.mars.kernel.tally import jot_execution
from corewin_py.mars.kernel.trace import Trace, draw
from corewin_py.mars.layout import Machine, Records, Scheduler


@inline
def halts_before(records: Records | None, m: Machine, scheduler: Scheduler, actor: Actor) -> bool:
    if records is None:
        return False
    control = records.control[0]
    if not control.halts_before:
        return False
    list_due(m, scheduler, records, actor)
    due = bool(control.halts != 0)
    control.halts = 0  # They are listed again for whichever step the kernel comes to rest on.
    return due


@inline
def fetch_ahead(records: Records | None, m: Machine, address: int) -> None:
    """Start fetching the cell that a warrior will run next. With its records, core outgrows the caches."""
    if records is not None:
        prefetch(m.core, address)
        prefetch(records.provenance, address)
        prefetch(records.sites, address + 1)


@inline
def _no_trace(records: None, m: Machine, scheduler: Scheduler, actor: Actor, quiet: bool) -> None:
    return None


@inline
def _start_trace(records: Any, m: Machine, scheduler: Scheduler, actor: Actor, quiet: bool) -> Trace:
    record, stamp = records.provenance[at(actor.pc)], stamp_of(actor)
    origin = wide(record.origin)
    if quiet:
        jot_execution(records, actor.pc, origin, actor.step)
    else:
        count_execution(m, scheduler, records, actor, wide(record.site))
        _record_run(records, actor, origin)
    trace = Trace(
        records.control, records.totals, records.provenance, records.summary, stamp, actor.pc, origin, quiet
    )
    return trace


@inline
def _record_run(records: Records, actor: Actor, origin: int) -> None:
    records.runs[at(origin)] += 1
    if len(records.residents):
        records.residents[at(actor.pc)] = actor.warrior + 1
    if len(records.last_runs):
        records.last_runs[at(origin)] = actor.step


begin_turn = either(_no_trace, _start_trace)


@inline
def end_turn(
    records: Records | None, m: Machine, scheduler: Scheduler, actor: Actor, trace: Any, turn: Turn
) -> None:
    """Unless the trace is quiet, the warrior's queue must be up to date."""
    if records is not None:
        draw(trace, w.EXECUTED, actor.pc)
        if not trace.quiet and records.control[0].notes:
            review_notes(m, scheduler, records, actor)
        if turn.carries and trace.quiet:
            carry_quietly(records, turn.source, turn.target, trace.stamp, actor.pc)
        elif turn.carries:
            carry(records, turn.source, turn.target, trace.stamp, actor.pc)
        elif rarely(turn.died):
            record_death(m, scheduler, records, actor, trace.quiet)
