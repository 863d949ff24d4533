"""An instruction's opcode, modifier and modes, packed into a word."""

from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

Number = TypeVar("Number", int, NDArray[np.int64])


def constant(value: int) -> int:
    """Numba compiles a function anew for each Python int passed to it, but once for all NumPy ones."""
    return cast(int, np.int64(value))


MOV, ADD, SUB, MUL, DIV, MOD, JMZ, JMN, DJN, CMP, SLT = map(constant, list(Opcode)[: Opcode.SPL])
SPL, DAT, JMP, SEQ, SNE, NOP, LDP, STP, XCH, FLP, TRN = map(constant, list(Opcode)[Opcode.SPL :])
A, B, AB, BA, F, X, WHOLE = map(constant, Modifier)
IMMEDIATE, DIRECT, B_INDIRECT, B_PREDECREMENT, B_POSTINCREMENT = map(constant, list(Mode)[:5])
A_INDIRECT, A_PREDECREMENT, A_POSTINCREMENT = map(constant, list(Mode)[5:])
LOADED, READ, COMPARED, EXECUTED, INCREMENTED, DECREMENTED, WRITTEN = map(constant, list(Touch)[1:])
# Not a touch of core, but reported to the debugger in the same way.
STORED = constant(8)
NOWHERE = constant(-1)
YES, NO = cast(bool, np.True_), cast(bool, np.False_)

# From the lowest bit: B-mode, A-mode, modifier, opcode. These make the code; above it is the form.
A_MODE_SHIFT, MODIFIER_SHIFT, OPCODE_SHIFT, FORM_SHIFT = 3, 6, 9, 16
CODE_MASK = (1 << 14) - 1

# A process is its address and, above that, its heading: +x, -x, +y, -y, +z, -z.
HEADING_SHIFT = 27
ADDRESS_MASK = (1 << HEADING_SHIFT) - 1

# A stamp is, from the lowest bit, a Touch, the warrior and the step. Later stamps are larger.
WARRIOR_SHIFT, STEP_SHIFT = 4, 16
TOUCH_MASK, WARRIOR_MASK = 15, 4095


def pack(opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
    return opcode << OPCODE_SHIFT | modifier << MODIFIER_SHIFT | a_mode << A_MODE_SHIFT | b_mode


def unpack(word: Number) -> tuple[Number, Number, Number, Number]:
    return word >> OPCODE_SHIFT & 31, word >> MODIFIER_SHIFT & 7, word >> A_MODE_SHIFT & 7, word & 7


def step_of(stamp: Number) -> Number:
    return stamp >> STEP_SHIFT


def warrior_of(stamp: Number) -> Number:
    return stamp >> WARRIOR_SHIFT & WARRIOR_MASK


def resize(number: int, old_size: int, size: int) -> int:
    """The same signed number in a core of another size."""
    if size == old_size:
        return number
    return (number - old_size if number > old_size // 2 else number) % size
