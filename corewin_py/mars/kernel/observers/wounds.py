"""Damage and wounds, for the debugger and for a match's statistics.

An enemy *damages* a warrior when it changes a cell that descends from one of that warrior's instructions.
Damage becomes a *wound* when the warrior uses the cell. docs/debugger.md has the rules in full.
"""

from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.observer import Cell
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.record_layout import (
    DAMAGED,
    MAX_DAMAGES_PER_STEP,
    ORIGIN,
    OWNER,
    REPLACED,
    FieldDamage,
    Wounds,
)
from corewin_py.mars.touch import Touch

_ANY_DAMAGE = -1  # every bit of an entry


@inline
def differs(before: Cell, after: Cell) -> bool:
    return (((before.word ^ after.word) & CODE_MASK) != 0) | (before.a != after.a) | (before.b != after.b)


@inline
def load_cell(wounds: Wounds, address: int, warrior: int, origin: int) -> None:
    wounds.cells[at(address), ORIGIN], wounds.cells[at(address), OWNER] = origin, warrior + 1


@inline
def replaced_origin(wounds: Wounds, warrior: int, address: int) -> int:
    """The origin of the warrior's instruction that an enemy has replaced in a cell, or 0."""
    entry = _entry(wounds, warrior, address)
    return int64(wounds.damages[at(entry >> 1)].origin) if entry & REPLACED else 0


@inline
def use_cell(wounds: Wounds, actor: Actor, address: int, runs: bool) -> bool:
    """The warrior runs a cell, or uses it as a pointer or a value. Returns whether that is a new wound."""
    entry = _entry(wounds, actor.warrior, address)
    if not entry:
        return False
    index, notable = entry >> 1, wounds.notable[at(actor.warrior)]
    damage, notable.last = wounds.damages[at(index)], index
    if runs:
        damage.turns += entry & REPLACED
        notable.most_run = index if damage.turns > notable.most_turns else notable.most_run
        notable.most_turns = max(notable.most_turns, damage.turns)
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
    if _can_damage(wounds, actor.warrior, actor.opponent, address, _ANY_DAMAGE) and differs(before, after):
        kind = FieldDamage.FIELDS.value
        if touch != Touch.WRITTEN:
            kind = FieldDamage.INCREMENT.value if touch == Touch.INCREMENTED else FieldDamage.DECREMENT.value
        _add_damage(wounds, actor, by_origin, address, kind, int64(0))


@inline
def copy_cell(
    wounds: Wounds, actor: Actor, by_origin: int, source: int, target: int, before: Cell, after: Cell
) -> None:
    """The warrior has copied a cell with MOV.I."""
    cells = wounds.cells
    if _can_damage(wounds, actor.warrior, actor.opponent, target, REPLACED) and differs(before, after):
        opcode = (after.word & CODE_MASK) >> OPCODE_SHIFT
        _add_damage(wounds, actor, by_origin, target, opcode, int64(cells[at(source), ORIGIN]))
    cells[at(target), ORIGIN], cells[at(target), OWNER] = cells[at(source), ORIGIN], cells[at(source), OWNER]
    # So a repair clears the damage, and a paper that copies a bomb spreads it.
    cells[at(target), at(DAMAGED + actor.warrior)] = _entry(wounds, actor.warrior, source)


@inline
def make_room(wounds: Wounds, steps: int) -> bool:
    """See that there is room for the damage of so many steps. Returns False if Python must grow the array."""
    capacity = len(wounds.damages)
    if not capacity or wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps < capacity:
        return True
    _compact(wounds)
    return bool(2 * (wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps) < capacity)


@inline
def _entry(wounds: Wounds, warrior: int, address: int) -> int:
    return int64(wounds.cells[at(address), at(DAMAGED + warrior)])


@inline
def _can_damage(wounds: Wounds, warrior: int, opponent: int | None, address: int, unless: int) -> bool:
    """Whether a cell holds an enemy's code, and that enemy's entry for it has none of the bits `unless`."""
    owner = int64(wounds.cells[at(address), OWNER]) - 1
    if opponent is None:
        return owner >= 0 and owner != warrior and not _entry(wounds, owner, address) & unless
    # The same test with one branch, and with loads that do not wait for each other. It saves a tenth.
    return ((owner ^ opponent) | (_entry(wounds, opponent, address) & unless)) == 0


@subroutine
def _add_damage(wounds: Wounds, actor: Actor, by_origin: int, address: int, kind: int, bomb: int) -> None:
    wounds.damage_count[0] += 1
    index, cell = wounds.damage_count[0], wounds.cells[at(address)]
    cell[DAMAGED + int64(cell[OWNER]) - 1] = 2 * index + REPLACED * (kind < FieldDamage.DECREMENT)
    damage = wounds.damages[at(index)]
    damage.turns = damage.used_step = damage.used_cycle = damage.used_address = 0
    damage.step, damage.cycle, damage.kind, damage.address = actor.step, actor.cycle, kind, address
    damage.origin, damage.bomb_origin = cell[ORIGIN], bomb
    damage.by, damage.writer, damage.by_origin = actor.warrior, actor.pc, by_origin


@subroutine
def _compact(wounds: Wounds) -> None:
    """Drop the damages that nothing refers to any more, and renumber the rest."""
    damages, cells, warriors = wounds.damages, wounds.cells, len(wounds.notable)
    for index in range(wounds.damage_count[0] + 1):
        damages[index].new_index = 0
    for warrior in range(warriors):
        notable = wounds.notable[warrior]
        damages[notable.first].new_index = damages[notable.most_run].new_index = 1
        damages[notable.last].new_index = 1
        for address in range(len(cells)):
            damages[at(_entry(wounds, warrior, address) >> 1)].new_index = 1
    kept = damages[0].new_index = 0
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            kept += 1
            damages[index].new_index = kept
    for warrior in range(warriors):
        notable = wounds.notable[warrior]
        notable.first, notable.last = damages[notable.first].new_index, damages[notable.last].new_index
        notable.most_run = damages[notable.most_run].new_index
        for address in range(len(cells)):
            entry = _entry(wounds, warrior, address)
            cells[address, DAMAGED + warrior] = 2 * damages[at(entry >> 1)].new_index + (entry & REPLACED)
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            damages[damages[index].new_index] = damages[index]
    wounds.damage_count[0] = kept
