"""Damage and wounds, for the debugger and for a match's statistics.

An enemy *damages* a warrior when it changes a cell that descends from one of that warrior's instructions.
Damage becomes a *wound* when the warrior uses the cell. docs/debugger.md has the rules in full.
"""

from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.observer import Cell
from corewin_py.mars.kernel.record.monitor import Actor
from corewin_py.mars.records import MAX_DAMAGES_PER_STEP, FieldDamage, Wounds
from corewin_py.mars.touch import Touch


@inline
def differs(before: Cell, after: Cell) -> bool:
    return (((before.word ^ after.word) & CODE_MASK) != 0) | (before.a != after.a) | (before.b != after.b)


@inline
def is_replacement(kind: int) -> bool:
    """Whether damage of this kind was done by MOV.I."""
    return kind < FieldDamage.DECREMENT


@inline
def use_cell(wounds: Wounds, actor: Actor, address: int, runs: bool) -> bool:
    """The warrior runs a cell, or uses it as a pointer or a value. Returns whether that is a new wound."""
    index = int64(wounds.damaged[at(actor.warrior), at(address)])
    if not index:
        return False
    damage, notable = wounds.damages[at(index)], wounds.notable[at(actor.warrior)]
    notable.last = index
    if runs and is_replacement(int64(damage.kind)):
        damage.turns += 1
        if damage.turns > wounds.damages[at(notable.most_run)].turns:
            notable.most_run = index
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
    victim = _enemy_owner(wounds, actor, address)
    if victim >= 0 and not wounds.damaged[at(victim), at(address)] and differs(before, after):
        kind = FieldDamage.FIELDS.value
        if touch != Touch.WRITTEN:
            kind = FieldDamage.INCREMENT.value if touch == Touch.INCREMENTED else FieldDamage.DECREMENT.value
        _add_damage(wounds, actor, by_origin, address, kind, int64(0))


@inline
def copy_cell(
    wounds: Wounds, actor: Actor, by_origin: int, source: int, target: int, before: Cell, after: Cell
) -> None:
    """The warrior has copied a cell with MOV.I."""
    victim = _enemy_owner(wounds, actor, target)
    if victim >= 0 and differs(before, after):
        earlier = int64(wounds.damaged[at(victim), at(target)])
        if not earlier or not is_replacement(int64(wounds.damages[at(earlier)].kind)):
            opcode, bomb = (after.word & CODE_MASK) >> OPCODE_SHIFT, int64(wounds.ancestry[at(source)].origin)
            _add_damage(wounds, actor, by_origin, target, opcode, bomb)
    # So a repair clears the damage, and a paper that copies a bomb spreads it.
    wounds.damaged[at(actor.warrior), at(target)] = wounds.damaged[at(actor.warrior), at(source)]
    wounds.ancestry[at(target)] = wounds.ancestry[at(source)]


@inline
def make_room(wounds: Wounds, steps: int) -> bool:
    """See that there is room for the damage of so many steps. Returns False if Python must grow the array."""
    capacity = len(wounds.damages)
    if not capacity or wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps < capacity:
        return True
    _compact(wounds)
    return bool(2 * (wounds.damage_count[0] + MAX_DAMAGES_PER_STEP * steps) < capacity)


@inline
def _enemy_owner(wounds: Wounds, actor: Actor, address: int) -> int:
    """The enemy whose code a cell holds, or -1."""
    owner = int64(wounds.ancestry[at(address)].owner) - 1
    return -1 if owner == actor.warrior else owner


@subroutine
def _add_damage(wounds: Wounds, actor: Actor, by_origin: int, address: int, kind: int, bomb: int) -> None:
    wounds.damage_count[0] += 1
    index, hit = wounds.damage_count[0], wounds.ancestry[at(address)]
    wounds.damaged[at(int64(hit.owner) - 1), at(address)] = index
    damage = wounds.damages[at(index)]
    damage.turns = damage.used_step = damage.used_cycle = damage.used_address = 0
    damage.step, damage.cycle, damage.kind, damage.address = actor.step, actor.cycle, kind, address
    damage.origin, damage.bomb_origin = hit.origin, bomb
    damage.by, damage.writer, damage.by_origin = actor.warrior, actor.pc, by_origin


@subroutine
def _compact(wounds: Wounds) -> None:
    """Drop the damages that nothing refers to any more, and renumber the rest."""
    damages, damaged = wounds.damages, wounds.damaged
    for index in range(wounds.damage_count[0] + 1):
        damages[index].new_index = 0
    for warrior in range(len(damaged)):
        notable = wounds.notable[warrior]
        damages[notable.first].new_index = damages[notable.most_run].new_index = 1
        damages[notable.last].new_index = 1
        for address in range(damaged.shape[1]):
            damages[damaged[warrior, address]].new_index = 1
    kept = damages[0].new_index = 0
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            kept += 1
            damages[index].new_index = kept
    for warrior in range(len(damaged)):
        notable = wounds.notable[warrior]
        notable.first, notable.last = damages[notable.first].new_index, damages[notable.last].new_index
        notable.most_run = damages[notable.most_run].new_index
        for address in range(damaged.shape[1]):
            damaged[warrior, address] = damages[damaged[warrior, address]].new_index
    for index in range(1, wounds.damage_count[0] + 1):
        if damages[index].new_index:
            damages[damages[index].new_index] = damages[index]
    wounds.damage_count[0] = kept
