"""The debugger's work before and after each turn. In a match the probe is None, and there is none."""

from typing import Any

from corewin_py.mars.kernel import words as w
from corewin_py.mars.kernel.hints import prefetch, rarely
from corewin_py.mars.kernel.hits import Actor, count_execution, list_due
from corewin_py.mars.kernel.jit import at, either, inline, wide
from corewin_py.mars.kernel.layout import Battle, Machine, Probe
from corewin_py.mars.kernel.queues import Turn
from corewin_py.mars.kernel.review import record_death, review_notes, stamp_of
from corewin_py.mars.kernel.stands import carry, carry_quietly
from corewin_py.mars.kernel.tally import jot_execution
from corewin_py.mars.kernel.trace import Trace, draw


@inline
def halts_before(probe: Probe | None, m: Machine, battle: Battle, actor: Actor) -> bool:
    if probe is None:
        return False
    control = probe.control[0]
    if not control.halts_before:
        return False
    list_due(m, battle, probe, actor)
    due = bool(control.halts != 0)
    control.halts = 0  # They are listed again for whichever step the kernel comes to rest on.
    return due


@inline
def fetch_ahead(probe: Probe | None, m: Machine, address: int) -> None:
    """Start fetching the cell that a warrior will run next. With its records, core outgrows the caches."""
    if probe is not None:
        prefetch(m.core, address)
        prefetch(probe.provenance, address)
        prefetch(probe.stands, address + 1)


@inline
def _no_trace(probe: None, m: Machine, battle: Battle, actor: Actor, quiet: bool) -> None:
    return None


@inline
def _start_trace(probe: Any, m: Machine, battle: Battle, actor: Actor, quiet: bool) -> Trace:
    record, stamp = probe.provenance[at(actor.pc)], stamp_of(actor)
    origin = wide(record.origin)
    if quiet:
        jot_execution(probe, actor.pc, origin, actor.step)
    else:
        count_execution(m, battle, probe, actor, wide(record.stand))
        _record_run(probe, actor, origin)
    trace = Trace(
        probe.control, probe.ledger, probe.provenance, probe.summary, stamp, actor.pc, origin, quiet
    )
    return trace


@inline
def _record_run(probe: Probe, actor: Actor, origin: int) -> None:
    probe.runs[at(origin)] += 1
    if len(probe.residents):
        probe.residents[at(actor.pc)] = actor.warrior + 1
    if len(probe.last_runs):
        probe.last_runs[at(origin)] = actor.step


begin_turn = either(_no_trace, _start_trace)


@inline
def end_turn(probe: Probe | None, m: Machine, battle: Battle, actor: Actor, trace: Any, turn: Turn) -> None:
    """Unless the trace is quiet, the warrior's queue must be up to date."""
    if probe is not None:
        draw(trace, w.EXECUTED, actor.pc)
        if not trace.quiet and probe.control[0].notes:
            review_notes(m, battle, probe, actor)
        if turn.carries and trace.quiet:
            carry_quietly(probe, turn.source, turn.target, trace.stamp, actor.pc)
        elif turn.carries:
            carry(probe, turn.source, turn.target, trace.stamp, actor.pc)
        elif rarely(turn.died):
            record_death(m, battle, probe, actor, trace.quiet)
