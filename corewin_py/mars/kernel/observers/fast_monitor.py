"""The debugger's work around each turn of its fast loop. It must record what `GeneralMonitor` would.

Most breakpoints only count and are copied, and those take no branch here. A cell with any other kind is
marked in `records.watched`, and its accesses go through the general code.

An addition to a count whose address has first to be loaded makes the processor hold back the turn's other
loads. So each turn only writes down what to count, and `add_pending_counts` adds it up afterwards.
"""

from typing import NamedTuple

from corewin_py.mars.kernel.breakpoints import matching, sites
from corewin_py.mars.kernel.compiler.intrinsics import prefetch, rarely
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.turn import Turn
from corewin_py.mars.kernel.observers.deaths import record_death
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.kernel.observers.provenance import FastRecorder
from corewin_py.mars.layout import Machine
from corewin_py.mars.record_layout import FAST_LOOP_STEPS, SPARE_ROWS, VACANT, Records
from corewin_py.mars.touch import Touch


class FastMonitor(NamedTuple):
    """The monitor of the fast loop.

    `watches` is a constant to the compiler. Without it, every breakpoint must be one that only counts.
    """

    records: Records
    watches: bool

    def prefetch_cell(self, machine: Machine, address: int) -> None:
        # With its records, core no longer fits in the processor's caches.
        prefetch(self.records.provenance, address)
        if _counts_sites(self):
            prefetch(self.records.sites, address + 1)

    def halts_before(self, machine: Machine, actor: Actor) -> bool:
        return _is_watched(self, actor.pc) and matching.is_due(machine, self.records, actor)

    def begin_turn(self, machine: Machine, actor: Actor) -> FastRecorder:
        records = self.records
        origin = int64(records.provenance[at(actor.pc)].origin)
        hit = int64(VACANT)
        if _is_watched(self, actor.pc):
            matching.count_execution(machine, records, actor)
        elif _counts_sites(self):
            hit = _count_plain_hits(records, actor.pc)
        pending = records.pending_counts[_row(actor.step)]
        pending.origin, pending.hit, pending.copied = origin, hit, VACANT
        return FastRecorder(records, stamp_of(actor), actor.pc, origin, self.watches)

    def end_turn(self, machine: Machine, actor: Actor, recorder: FastRecorder, turn: Turn) -> bool:
        records, halts = self.records, False
        control = records.control[0]
        records.provenance[at(actor.pc)].touch = recorder.stamp + Touch.EXECUTED
        if self.watches and rarely(control.accesses != 0):
            matching.match_accesses(machine, records, actor)
            halts = control.halts != 0
        if turn.copied:
            if _counts_sites(self):
                copied = sites.carry_in_small_core(records, turn.a.source, turn.b.target, actor, self.watches)
                records.pending_counts[_row(actor.step)].copied = copied
        elif rarely(turn.died):
            record_death(machine, records, actor)
            halts = control.halts != 0
        return halts


@inline
def add_pending_counts(monitor: FastMonitor, first_step: int, steps: int) -> None:
    records, counts_sites = monitor.records, _counts_sites(monitor)
    for step in range(first_step, first_step + steps):
        pending, spare = records.pending_counts[_row(step)], step & (SPARE_ROWS - 1)
        records.runs[at(pending.origin)] += 1
        if counts_sites:
            records.counts[at(max(int64(pending.hit), spare))].hits += 1
            records.counts[at(max(int64(pending.copied), spare))].copies += 1


@inline
def _is_watched(monitor: FastMonitor, address: int) -> bool:
    return monitor.watches and rarely(monitor.records.watched[at(address)] != 0)


@inline
def _counts_sites(monitor: FastMonitor) -> bool:
    return bool(not monitor.watches or monitor.records.control[0].counts_sites != 0)


@inline
def _row(step: int) -> int:
    return at(step & (FAST_LOOP_STEPS - 1))


@inline
def _count_plain_hits(records: Records, pc: int) -> int:
    """Count a hit at each site of a cell. Returns the first one's breakpoint, whose total is left pending."""
    first = records.sites[at(pc + 1)]
    first.hits += 1  # also if it is vacant, which spares a branch
    index = int64(first.next)
    while rarely(index != 0):
        site = records.sites[at(index)]
        site.hits += 1
        records.counts[at(site.breakpoint)].hits += 1
        index = int64(site.next)
    return int64(first.breakpoint)
