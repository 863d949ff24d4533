"""The debugger's work around each turn of the general loop, where it can record and watch for anything."""

from typing import NamedTuple

from corewin_py.mars.kernel.breakpoints import matching, sites
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.turn import Turn
from corewin_py.mars.kernel.observers import accesses, logs, self_overwrite, wounds
from corewin_py.mars.kernel.observers.deaths import record_death
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.kernel.observers.provenance import Recorder, draw
from corewin_py.mars.layout import Machine, Scheduler
from corewin_py.mars.record_layout import Records
from corewin_py.mars.touch import Touch


class GeneralMonitor(NamedTuple):
    """The monitor of the general loop. monitor.py describes its methods."""

    records: Records
    scheduler: Scheduler

    def halts_before(self, machine: Machine, actor: Actor) -> bool:
        return bool(self.records.control[0].halts_before and matching.is_due(machine, self.records, actor))

    def begin_turn(self, machine: Machine, actor: Actor) -> Recorder:
        records = self.records
        recorder = recorder_for(records, actor, False)
        if matching.has_breakpoints(records, actor.pc):
            matching.count_execution(machine, records, actor)
        records.runs[at(recorder.origin)] += 1
        if logs.logs_turns(records, actor):
            logs.begin_turn(machine, records, actor, recorder.origin)
        if records.control[0].logs_accesses:
            if len(records.residents):
                records.residents[at(actor.pc)] = actor.warrior + 1
            if len(records.last_runs):
                records.last_runs[at(recorder.origin)] = actor.step
            if len(records.wounds.cells):
                wounds.count_turn(records.wounds, actor, int64(machine.core[at(actor.pc)].word))
            accesses.use_cell(records, actor, actor.pc, recorder.origin, True)
        return recorder

    def end_turn(self, machine: Machine, actor: Actor, recorder: Recorder, turn: Turn) -> bool:
        records = self.records
        control, totals = records.control[0], records.totals[0]
        draw(recorder, Touch.EXECUTED, actor.pc)
        if totals.contact == recorder.stamp:
            totals.contact_cycle = actor.cycle
        if logs.logs_turns(records, actor):
            logs.end_turn(records, actor)
        if control.accesses:
            accesses.record_logged(machine, records, actor, recorder.origin)
            if turn.copied and self_overwrite.is_watched_for(records):
                self_overwrite.check_copy(machine, self.scheduler, records, actor)
            matching.match_accesses(machine, records, actor)
        if turn.copied:
            source, target = turn.a.source, turn.b.target
            if matching.has_breakpoints(records, source) or matching.has_breakpoints(records, target):
                sites.carry(records, source, target, actor)
        elif turn.died:
            record_death(machine, records, actor)
        return bool(control.halts != 0 or not sites.has_spare_sites(records, int64(1)))


@inline
def recorder_for(records: Records, actor: Actor, previews: bool) -> Recorder:
    origin = int64(records.provenance[at(actor.pc)].origin)
    return Recorder(records, stamp_of(actor), actor.pc, origin, bool(previews))
