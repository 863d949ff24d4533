"""The debugger's optional records, which it keeps by going through an instruction's logged accesses."""

from corewin_py.mars.encoding import NOWHERE, WARRIOR_MASK, WARRIOR_SHIFT
from corewin_py.mars.kernel.breakpoints.matching import halt_if_asked
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.observer import Cell
from corewin_py.mars.kernel.observers import logs, wounds
from corewin_py.mars.kernel.observers.live_copies import live_copy, note_use
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.kernel.observers.provenance import is_enemy
from corewin_py.mars.layout import Machine, Record
from corewin_py.mars.record_layout import HaltCause, Records
from corewin_py.mars.touch import Touch


@subroutine
def record_logged(machine: Machine, records: Records, actor: Actor, origin: int) -> None:
    """Record what the instruction of this origin did: wounds, live copies, history and attacks."""
    accesses, count = records.accesses, records.control[0].accesses
    if len(records.wounds.cells):  # The origin may be a twin's.
        origin = wounds.origin_run(records.wounds, actor)
    for index in range(count):
        access = accesses[index]
        if access.event == HaltCause.PSPACE_STORE:
            halt_if_asked(records, HaltCause.PSPACE_STORE, actor.warrior, actor.pc)
        elif access.is_use:
            use_cell(records, actor, access.address, access.origin, False)
        elif _is_change(access):
            is_first = True
            for earlier in range(index):
                is_first &= not (
                    _is_change(accesses[earlier]) and accesses[earlier].address == access.address
                )
            if is_first:
                _record_changed_cell(machine, records, actor, access)
            _track_change(records, actor, origin, access)


@inline
def use_cell(records: Records, actor: Actor, address: int, origin: int, runs: bool) -> None:
    """The warrior runs a cell of this origin, or uses it as a pointer or a value."""
    if len(records.copies):
        note_use(records, actor, address, origin, runs)
    if len(records.wounds.cells) and wounds.use_cell(records.wounds, actor, address):
        halt_if_asked(records, HaltCause.WOUND, actor.warrior, address)


@inline
def _is_change(access: Record) -> bool:
    return bool(Touch.INCREMENTED <= access.event <= Touch.WRITTEN)


@inline
def _track_change(records: Records, actor: Actor, origin: int, access: Record) -> None:
    before, after = Cell(access.old_word, access.old_a, access.old_b), Cell(access.word, access.a, access.b)
    tracks_wounds = len(records.wounds.cells) != 0
    if access.source == NOWHERE:
        if tracks_wounds:
            wounds.change_fields(records.wounds, actor, origin, access.event, access.address, before, after)
        return
    if len(records.lost_copy_log):
        logs.log_lost_copy(records, actor, origin, access, wounds.differs(before, after))
    if tracks_wounds:
        wounds.copy_cell(records.wounds, actor, origin, access.source, access.address, before, after)
    copied = records.provenance[at(access.address)].origin
    if len(records.copies) and records.authors[copied] == actor.warrior:
        records.copies[copied].newest = access.address


@inline
def _record_changed_cell(machine: Machine, records: Records, actor: Actor, access: Record) -> None:
    """Add a changed cell to the history and the attacks, and halt on an enemy's write if asked to.

    It is called once for each cell that the instruction changed, with the first of its changes.
    """
    totals, address = records.totals[0], int64(access.address)
    if len(records.history) and address == records.control[0].history_address:
        _describe(machine, records, actor, access, records.history[totals.changes % len(records.history)])
        totals.changes += 1
    if len(records.attack_log) and is_enemy(access.write, stamp_of(actor)):
        entry = records.attack_log[totals.attacks % len(records.attack_log)]
        _describe(machine, records, actor, access, entry)
        records.attack_counts[actor.warrior, entry.victim] += 1
        totals.attacks += 1
    if len(records.residents):
        resident, author = int64(records.residents[at(address)]) - 1, records.authors[access.origin]
        hits_enemy = resident >= 0 and resident != actor.warrior
        if not hits_enemy and len(records.copies) and author >= 0 and author != actor.warrior:
            hits_enemy = live_copy(machine, records, access.origin, address) == address
        if hits_enemy:
            halt_if_asked(records, HaltCause.ENEMY_WRITE, actor.warrior, address)


@inline
def _describe(machine: Machine, records: Records, actor: Actor, access: Record, change: Record) -> None:
    cell, record = machine.core[at(access.address)], records.provenance[at(access.address)]
    change.stamp, change.cycle, change.target = record.write, actor.cycle, access.address
    change.victim = (access.write >> WARRIOR_SHIFT) & WARRIOR_MASK
    change.writer, change.origin = actor.pc, record.writer_origin
    change.old_word, change.old_a, change.old_b = access.old_word, access.old_a, access.old_b
    change.word, change.a, change.b = cell.word, cell.a, cell.b
