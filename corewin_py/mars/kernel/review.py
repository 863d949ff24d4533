"""The debugger's rarer work after an instruction: going through its notes, and recording a death."""

from corewin_py.mars import encoding as w
from corewin_py.mars.kernel.clock import cycle_of
from corewin_py.mars.kernel.hits import Actor, match_events, signal
from corewin_py.mars.kernel.jit import at, inline, subroutine, wide
from corewin_py.mars.kernel.trace import is_enemy
from corewin_py.mars.layout import DeathCause, HaltCause, Machine, Record, Records, Scheduler


@inline
def stamp_of(actor: Actor) -> int:
    return actor.step << w.STEP_SHIFT | actor.warrior << w.WARRIOR_SHIFT


@subroutine
def review_notes(m: Machine, scheduler: Scheduler, records: Records, actor: Actor) -> None:
    """Deal once with each cell that the instruction touched."""
    control = records.control[0]
    for first in range(control.notes):
        address = wide(control.address[first])
        if control.event[first] == w.STORED:
            signal(records, HaltCause.PSPACE_STORE.value, actor.warrior, address)
        if not w.READ <= control.event[first] <= w.WRITTEN:
            continue
        events = 0
        for note in range(first, control.notes):
            if control.address[note] == address and control.event[note] != w.STORED:
                events |= 1 << control.event[note]
                control.event[note] = 0
        cell = m.core[at(address)]
        changed = (cell.word ^ control.word[first]) & w.CODE_MASK != 0
        changed |= (cell.a != control.a[first]) | (cell.b != control.b[first])
        if events >> w.INCREMENTED:
            _review_change(m, scheduler, records, actor, first)
        match_events(m, scheduler, records, actor, address, events, changed)
    control.notes = 0


@inline
def _review_change(m: Machine, scheduler: Scheduler, records: Records, actor: Actor, note: int) -> None:
    control, totals = records.control[0], records.totals[0]
    address = wide(control.address[note])
    if address == control.history_address:
        _log(m, scheduler, records, actor, note, records.history[control.history % len(records.history)])
        control.history += 1
    resident = wide(records.residents[at(address)]) - 1 if len(records.residents) else -1
    if resident >= 0 and resident != actor.warrior:
        signal(records, HaltCause.ENEMY_WRITE.value, actor.warrior, address)
    if control.log_hits and is_enemy(control.write[note], stamp_of(actor)):
        entry = records.hit_log[totals.hits % len(records.hit_log)]
        _log(m, scheduler, records, actor, note, entry)
        records.hit_counts[actor.warrior, entry.victim] += 1
        totals.hits += 1


@inline
def _log(m: Machine, scheduler: Scheduler, records: Records, actor: Actor, note: int, entry: Record) -> None:
    control = records.control[0]
    entry.target = control.address[note]
    entry.stamp = records.provenance[entry.target].write
    entry.cycle = cycle_of(scheduler.clock[0], actor.step - 1)
    entry.victim = control.write[note] >> w.WARRIOR_SHIFT & w.WARRIOR_MASK
    entry.writer, entry.origin = actor.pc, records.provenance[entry.target].writer_origin
    entry.old_word, entry.old_a, entry.old_b = control.word[note], control.a[note], control.b[note]
    cell = m.core[entry.target]
    entry.word, entry.a, entry.b = cell.word, cell.a, cell.b


@inline
def record_death(m: Machine, scheduler: Scheduler, records: Records, actor: Actor, quiet: bool) -> None:
    record, fate = records.provenance[at(actor.pc)], records.deaths[at(actor.warrior)]
    if (m.core[at(actor.pc)].word & w.CODE_MASK) >> w.OPCODE_SHIFT != w.DAT:
        fate.cause = DeathCause.DIVISION.value
    elif record.origin:
        own = records.authors[record.origin] == actor.warrior
        fate.cause = DeathCause.OWN_DAT.value if own else DeathCause.ENEMY_DAT.value
    elif record.write & w.TOUCH_MASK == w.WRITTEN and is_enemy(record.write, stamp_of(actor)):
        fate.cause = DeathCause.ENEMY_DAT.value
    else:
        fate.cause = DeathCause.EMPTY_CORE.value
    fate.deaths[fate.cause] += 1
    fate.step, fate.address = actor.step, actor.pc
    if not quiet:
        signal(records, HaltCause.PROCESS_DEATH.value, actor.warrior, actor.pc)
        if scheduler.queues[at(actor.warrior)].head == scheduler.queues[at(actor.warrior)].tail:
            signal(records, HaltCause.WARRIOR_DEATH.value, actor.warrior, actor.pc)
