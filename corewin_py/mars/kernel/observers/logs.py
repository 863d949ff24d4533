"""The logs that a replay can ask for: a warrior's turns, P-space accesses, and a breakpoint's lost copies.

No step adds more than one row to a log, and Python empties them between runs of `LOG_ROWS` steps.
"""

from corewin_py.mars.kernel.breakpoints.matching import has_breakpoints
from corewin_py.mars.kernel.compiler.jit import at, inline
from corewin_py.mars.kernel.isa.observer import fetch
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.layout import Array, Machine, Record
from corewin_py.mars.record_layout import LOG_ROWS, Records


@inline
def logs_turns(records: Records, actor: Actor) -> bool:
    return len(records.turn_log) != 0 and actor.warrior == records.control[0].logged_warrior


@inline
def begin_turn(machine: Machine, records: Records, actor: Actor, origin: int) -> None:
    """Log the instruction before it runs, since it may overwrite itself."""
    row = _row(records.turn_log, records.totals[0].turn_log)
    row.step, row.address, row.origin, row.queued = actor.step, actor.pc, origin, 1 - actor.processes
    row.word, row.a, row.b = fetch(machine.core, actor.pc)


@inline
def end_turn(records: Records, actor: Actor) -> None:
    _row(records.turn_log, records.totals[0].turn_log).queued += actor.processes
    records.totals[0].turn_log += 1


@inline
def log_pspace(
    records: Records, stamp: int, pc: int, origin: int, stores: int, row: int, index: int, old: int, new: int
) -> None:
    """The instruction at `pc` has loaded or stored a cell of P-space."""
    if len(records.pspace_log):
        access = _row(records.pspace_log, records.totals[0].pspace_log)
        access.stamp, access.address, access.origin, access.is_store = stamp, pc, origin, stores
        access.row, access.index, access.before, access.value = row, index, old, new
        records.totals[0].pspace_log += 1


@inline
def log_lost_copy(records: Records, actor: Actor, origin: int, access: Record, changed: bool) -> None:
    """Log a MOV.I if it took the round's only breakpoint off a cell, or changed a cell that keeps it."""
    if has_breakpoints(records, access.address) and (changed or not has_breakpoints(records, access.source)):
        site = records.sites[at(records.provenance[at(access.address)].site)]
        row = _row(records.lost_copy_log, records.totals[0].lost_copy_log)
        row.stamp, row.made, row.hits, row.address = stamp_of(actor), site.made, site.hits, access.address
        row.writer, row.origin, row.word, row.a, row.b = actor.pc, origin, access.word, access.a, access.b
        row.by_copy = has_breakpoints(records, access.source)
        records.totals[0].lost_copy_log += 1


@inline
def _row(log: Array, written: int) -> Record:
    return log[at(written & (LOG_ROWS - 1))]
