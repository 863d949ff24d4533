"""Damage and wounds, for the debugger and for a match's statistics.

An enemy *damages* a warrior when it changes a cell that descends from one of that warrior's instructions.
Damage becomes a *wound* when the warrior uses the cell. docs/debugger.md has the rules in full.
"""

from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT
from corewin_py.mars.kernel.compiler.intrinsics import rarely, with_columns
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.execute import decode
from corewin_py.mars.kernel.isa.observer import Cell
from corewin_py.mars.kernel.observers.ledger import count_lost_turn, count_own_turn
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import Array, Record
from corewin_py.mars.record_layout import (
    DAMAGED,
    MAX_DAMAGES_PER_STEP,
    ORIGIN,
    OWNER,
    PLACER,
    REPLACED,
    TWIN,
    FieldDamage,
    Ledger,
    Wounds,
)
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

_ANY_DAMAGE = -1  # every bit of an entry


@inline
def differs(before: Cell, after: Cell) -> bool:
    return (((before.word ^ after.word) & CODE_MASK) != 0) | (before.a != after.a) | (before.b != after.b)


@inline
def load_cell(wounds: Wounds, address: int, warrior: int, origin: int) -> None:
    wounds.cells[at(address), ORIGIN], wounds.cells[at(address), OWNER] = origin, warrior + 1
    wounds.ledger.runs[at(origin)].owner = warrior + 1


@inline
def origin_run(wounds: Wounds, actor: Actor) -> int:
    """The origin of the instruction that a warrior runs in this turn."""
    return int64(with_columns(wounds.cells, _columns(wounds, actor.opponent))[at(actor.pc), ORIGIN])


@inline
def replaced_origin(wounds: Wounds, warrior: int, address: int) -> int:
    """The origin of the warrior's instruction that an enemy has replaced in a cell, or 0."""
    entry = _entry(wounds.cells, warrior, address)
    return int64(wounds.damages[at(entry >> 1)].origin) if entry & REPLACED else 0


@inline
def count_turn(wounds: Wounds, actor: Actor, word: int) -> None:
    """Enter in the ledger the turn that a warrior is about to take. Its cell holds `word`."""
    ledger, cells, warrior = (
        wounds.ledger,
        with_columns(wounds.cells, _columns(wounds, actor.opponent)),
        at(actor.warrior),
    )
    # Looked up ahead of any branch, so that the compiler moves the lookups out of the duel loop.
    lost, costs, notable = ledger.lost[warrior], ledger.costs[warrior], wounds.notable[warrior]
    cell, entry = cells[at(actor.pc)], _entry(cells, actor.warrior, actor.pc)
    origin = int64(cell[ORIGIN])
    if (int64(cell[OWNER]) ^ (actor.warrior + 1)) | (entry & REPLACED) == 0:
        count_own_turn(ledger, actor, origin)
        return
    opcode, placer = (word & CODE_MASK) >> OPCODE_SHIFT, int64(cell[PLACER])
    if entry & REPLACED:
        damage = wounds.damages[at(entry >> 1)]
        damage.turns += 1
        if rarely(damage.turns > notable.most_turns):
            notable.most_run, notable.most_turns = entry >> 1, damage.turns
        # A cell keeps its first damage, but a DAT over a stun is the work of whatever put it there.
        lost.blamed = blamed = int64(damage.by_origin) if damage.kind == opcode else placer >> 1
    elif rarely(placer & TWIN != 0) and ledger.runs[at(placer >> 1)].owner == actor.warrior + 1:
        # Either warrior can claim the cell by running it.
        cell[ORIGIN], cell[OWNER], cell[PLACER] = placer >> 1, actor.warrior + 1, 2 * origin + TWIN
        count_own_turn(ledger, actor, placer >> 1)
        return
    else:
        blamed = _blame_for_straying(ledger, lost, origin, opcode)
    count_lost_turn(lost, costs[at(blamed)], actor, opcode)


@inline
def use_cell(wounds: Wounds, actor: Actor, address: int) -> bool:
    """The warrior runs a cell, or uses it as a pointer or a value. Returns whether that is a new wound."""
    index = _entry(with_columns(wounds.cells, _columns(wounds, actor.opponent)), actor.warrior, address) >> 1
    return rarely(index != 0) and _use_damage(wounds, actor, address, index)


@inline
def note_last_use(wounds: Wounds, actor: Actor, address: int, mask: int) -> None:
    """As much of `use_cell` as the decisive wound depends on. With a mask of 0 it does nothing."""
    entry = _entry(with_columns(wounds.cells, _columns(wounds, actor.opponent)), actor.warrior, address)
    if rarely(entry & mask != 0):
        wounds.notable[at(actor.warrior)].last = entry >> 1


@subroutine
def _use_damage(wounds: Wounds, actor: Actor, address: int, index: int) -> bool:
    damage, notable = wounds.damages[at(index)], wounds.notable[at(actor.warrior)]
    runs = wounds.ledger.runs[at(damage.origin)]
    notable.last, runs.wound, runs.wound_step = index, index, actor.step
    if damage.used_step:
        return False
    damage.used_step, damage.used_cycle, damage.used_address = actor.step, actor.cycle, address
    if not notable.first:
        notable.first = index
    return True


@inline
def change_fields(
    wounds: Wounds, actor: Actor, by_origin: int, touch: int, address: int, before: Cell, after: Cell
) -> None:
    """The warrior has changed a cell with anything but MOV.I, by an instruction of that origin."""
    cells = with_columns(wounds.cells, _columns(wounds, actor.opponent))
    if rarely(_can_damage(cells, actor.warrior, actor.opponent, address, _ANY_DAMAGE)) and (
        touch != Touch.WRITTEN or differs(before, after)  # An increment or a decrement always differs.
    ):
        kind = FieldDamage.FIELDS.value
        if touch != Touch.WRITTEN:
            kind = FieldDamage.INCREMENT.value if touch == Touch.INCREMENTED else FieldDamage.DECREMENT.value
        _add_damage(wounds, actor, by_origin, address, kind, int64(0))


@inline
def copy_cell(
    wounds: Wounds, actor: Actor, by_origin: int, source: int, target: int, before: Cell, after: Cell
) -> None:
    """The warrior has copied a cell with MOV.I."""
    cells = with_columns(wounds.cells, _columns(wounds, actor.opponent))
    origin, placer = int64(cells[at(source), ORIGIN]), 2 * by_origin
    if rarely(_can_damage(cells, actor.warrior, actor.opponent, target, REPLACED)):
        opcode = (after.word & CODE_MASK) >> OPCODE_SHIFT
        if opcode == (before.word & CODE_MASK) >> OPCODE_SHIFT and _does_the_same(before, after):
            placer = 2 * int64(cells[at(target), ORIGIN]) + TWIN
        else:
            _add_damage(wounds, actor, by_origin, target, opcode, origin)
    cells[at(target), ORIGIN], cells[at(target), OWNER] = origin, cells[at(source), OWNER]
    cells[at(target), PLACER] = placer
    # So a repair clears the damage, and a paper that copies a bomb spreads it.
    cells[at(target), at(DAMAGED + actor.warrior)] = _entry(cells, actor.warrior, source)


@inline
def make_room(wounds: Wounds, steps: int) -> bool:
    """See that there is room for the damage of so many steps. Returns False if Python must grow the array."""
    capacity = len(wounds.damages)
    if not capacity or wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps < capacity:
        return True
    _compact(wounds)
    return bool(2 * (wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps) < capacity)


@inline
def _columns(wounds: Wounds, opponent: int | None) -> int:
    """The number of columns of `wounds.cells`, which in the duel loop is a constant."""
    return int64(wounds.cells.shape[1] if opponent is None else DAMAGED + 2)


@inline
def _entry(cells: Array, warrior: int, address: int) -> int:
    return int64(cells[at(address), at(DAMAGED + warrior)])


@inline
def _can_damage(cells: Array, warrior: int, opponent: int | None, address: int, unless: int) -> bool:
    """Whether a cell holds an enemy's code, and that enemy's entry for it has none of the bits `unless`."""
    owner = int64(cells[at(address), OWNER]) - 1
    if opponent is None:
        return owner >= 0 and owner != warrior and not _entry(cells, owner, address) & unless
    # The same test with one branch, and with loads that do not wait for each other. It saves a tenth.
    return ((owner ^ opponent) | (_entry(cells, opponent, address) & unless)) == 0


@inline
def _blame_for_straying(ledger: Ledger, lost: Record, origin: int, opcode: int) -> int:
    """The origin to blame for a turn on a cell that was never the warrior's.

    On a DAT the process would have died anyway. An enemy's working code is itself to blame. A bomb or a pit
    is the work of whatever last replaced a cell under the warrior.
    """
    if opcode == Opcode.DAT:
        return int64(0)
    blamed = int64(lost.blamed)
    return origin if ledger.runs[at(origin)].turns or not blamed else blamed


@subroutine
def _does_the_same(before: Cell, after: Cell) -> bool:
    """Whether two instructions are equal, or are imps with the same step."""
    step = _imp_step(before)
    return not differs(before, after) or (step != 0 and step == _imp_step(after))


@inline
def _imp_step(cell: Cell) -> int:
    """How far ahead an instruction copies itself, or 0 if it is no imp."""
    opcode, modifier, a_mode, b_mode = decode(cell.word)
    copies_itself = (a_mode == Mode.IMMEDIATE) | ((a_mode == Mode.DIRECT) & (cell.a == 0))
    if not ((opcode == Opcode.MOV) & (modifier == Modifier.I) & copies_itself):
        return int64(0)
    if b_mode == Mode.DIRECT:
        return cell.b
    return cell.a * ((b_mode == Mode.A_INDIRECT) & (cell.b == 0))


@subroutine
def _add_damage(wounds: Wounds, actor: Actor, by_origin: int, address: int, kind: int, bomb: int) -> None:
    wounds.damage_count[0] += 1
    index, cell = wounds.damage_count[0], wounds.cells[at(address)]
    cell[at(DAMAGED + int64(cell[OWNER]) - 1)] = 2 * index + REPLACED * (kind < FieldDamage.DECREMENT)
    damage = wounds.damages[at(index)]
    damage.turns = damage.used_step = damage.used_cycle = damage.used_address = 0
    damage.step, damage.cycle, damage.kind, damage.address = actor.step, actor.cycle, kind, address
    damage.origin, damage.bomb_origin = cell[ORIGIN], bomb
    damage.by, damage.writer, damage.by_origin = actor.warrior, actor.pc, by_origin


@subroutine
def _compact(wounds: Wounds) -> None:
    """Drop the damages that nothing refers to any more, and renumber the rest."""
    damages, cells, runs, warriors = wounds.damages, wounds.cells, wounds.ledger.runs, len(wounds.notable)
    for index in range(wounds.damage_count[0] + 1):
        damages[index].new_index = 0
    for warrior in range(warriors):
        notable = wounds.notable[warrior]
        damages[notable.first].new_index = damages[notable.most_run].new_index = 1
        damages[notable.last].new_index = 1
        for address in range(len(cells)):
            damages[at(_entry(cells, warrior, address) >> 1)].new_index = 1
    for origin in range(len(runs)):
        damages[runs[origin].wound].new_index = 1
    kept = damages[0].new_index = 0
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            kept += 1
            damages[index].new_index = kept
    for origin in range(len(runs)):
        runs[origin].wound = damages[runs[origin].wound].new_index
    for warrior in range(warriors):
        notable = wounds.notable[warrior]
        notable.first, notable.last = damages[notable.first].new_index, damages[notable.last].new_index
        notable.most_run = damages[notable.most_run].new_index
        for address in range(len(cells)):
            entry = _entry(cells, warrior, address)
            cells[address, DAMAGED + warrior] = 2 * damages[at(entry >> 1)].new_index + (entry & REPLACED)
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            damages[damages[index].new_index] = damages[index]
    wounds.damage_count[0] = kept
