"""An instruction and its parts. The numbering of opcodes and modifiers is that of pMARS's checksum."""

from dataclasses import dataclass
from enum import IntEnum
from operator import index

from corewin_py.redcode.shape import Shape, format_number


class Opcode(IntEnum):
    MOV = 0
    ADD = 1
    SUB = 2
    MUL = 3
    DIV = 4
    MOD = 5
    JMZ = 6
    JMN = 7
    DJN = 8
    CMP = 9
    SLT = 10
    SPL = 11
    DAT = 12
    JMP = 13
    SEQ = 14
    SNE = 15
    NOP = 16
    LDP = 17
    STP = 18
    XCH = 19
    FLP = 20
    TRN = 21


class Modifier(IntEnum):
    A = 0
    B = 1
    AB = 2
    BA = 3
    F = 4
    X = 5
    I = 6  # noqa: E741


class Mode(IntEnum):
    IMMEDIATE = 0
    DIRECT = 1
    B_INDIRECT = 2
    B_PREDECREMENT = 3
    B_POSTINCREMENT = 4
    A_INDIRECT = 5
    A_PREDECREMENT = 6
    A_POSTINCREMENT = 7

    @property
    def symbol(self) -> str:
        return "#$@<>*{}"[self]


@dataclass(frozen=True, slots=True)
class Instruction:
    """What one cell of core holds. `a` and `b` are 0..size-1."""

    opcode: Opcode
    modifier: Modifier
    a_mode: Mode
    a: int
    b_mode: Mode
    b: int

    def text(self, core_size: int, *, shape: Shape | None = None, signed: bool = True) -> str:
        """`MOV.I $0, $-1`: numbers above half the core are negative, and vectors in a volume."""
        # In an instruction built by hand, any part may be a plain or a NumPy integer.
        a, b = (
            Mode(mode).symbol + format_number(index(field), core_size, shape, signed)
            for mode, field in ((self.a_mode, self.a), (self.b_mode, self.b))
        )
        return f"{Opcode(self.opcode).name}.{Modifier(self.modifier).name} {a}, {b}"
