"""Which body part represents an instruction, and how an enemy's write damages it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from corewin_py.debug.views import BodyCell
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.warrior import Warrior


class Kind(StrEnum):
    """The shape of a part, which depends on its opcode."""

    EYE = "eye"
    GEAR = "gear"
    POD = "ammo pod"
    ARM = "arm"
    JOINT = "joint"
    CLAW = "claw"
    PLATE = "plate"


class Damage(StrEnum):
    CHIPPED = "chipped"
    SMASHED = "smashed"
    WEBBED = "webbed"
    CONVERTED = "converted"


OPCODES = {
    Kind.ARM: (Opcode.SPL,),
    Kind.CLAW: (Opcode.MOV,),
    Kind.GEAR: (Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.DIV, Opcode.MOD),
    Kind.JOINT: (Opcode.JMP, Opcode.DJN),
    Kind.EYE: (Opcode.SEQ, Opcode.CMP, Opcode.SNE, Opcode.SLT, Opcode.JMZ, Opcode.JMN),
    Kind.POD: (Opcode.DAT,),
}
_KINDS = {opcode: kind for kind, opcodes in OPCODES.items() for opcode in opcodes}


class Appearance(NamedTuple):
    """How a part is drawn. A converted part's `kind` is that of its new opcode."""

    kind: Kind
    damage: Damage | None = None
    attacker: int | None = None


@dataclass(frozen=True)
class Part:
    """One instruction of a creature: its index in the listing, its source line and its cell."""

    index: int
    line: int
    cell: BodyCell
    appearance: Appearance


def kind_of(opcode: Opcode) -> Kind:
    return _KINDS.get(opcode, Kind.PLATE)


def head_first(warrior: Warrior) -> list[int]:
    """The indexes of a warrior's instructions, from its start instruction, wrapping round at the end."""
    length = len(warrior.instructions)
    return [(warrior.start + offset) % length for offset in range(length)]


def undamaged(part: Part) -> Appearance:
    return Appearance(kind_of(part.cell.loaded.opcode))


def appearance_of(cell: BodyCell, attacker: int | None) -> Appearance:
    """How a cell is drawn, given the enemy that has damaged it, if any."""
    if attacker is None:
        return Appearance(kind_of(cell.loaded.opcode))
    damage = _damage(cell)
    shown = cell.now if damage is Damage.CONVERTED else cell.loaded
    return Appearance(kind_of(shown.opcode), damage, attacker)


def enemy_in(cell: BodyCell, owner: int) -> int | None:
    """The enemy that last wrote a loaded cell, or from whose code it descends."""
    if cell.writer not in (None, owner):
        return cell.writer
    if cell.origin is not None and cell.origin.warrior != owner:
        return cell.origin.warrior
    return None


def _damage(cell: BodyCell) -> Damage:
    opcode = cell.now.opcode
    if not cell.replaced:
        return Damage.CHIPPED
    if opcode is Opcode.DAT:
        return Damage.SMASHED
    if opcode is cell.loaded.opcode:
        return Damage.CHIPPED
    return Damage.WEBBED if opcode in (Opcode.SPL, Opcode.JMP) else Damage.CONVERTED
