"""How instructions, processes and stamps are packed into integers, for Python and the kernel alike."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Number = TypeVar("Number", int, NDArray[np.int64])

# An instruction's word holds, from the lowest bit: B-mode, A-mode, modifier and opcode, which make its code.
# Above them is the number of its form (see forms.py).
A_MODE_SHIFT, MODIFIER_SHIFT, OPCODE_SHIFT, FORM_SHIFT = 3, 6, 9, 16
CODE_MASK = (1 << 14) - 1

# A process is its address and, above that, its heading in a volume: +x, -x, +y, -y, +z or -z.
HEADING_SHIFT = 27
ADDRESS_MASK = (1 << HEADING_SHIFT) - 1

# A stamp says who touched a cell and when. From the lowest bit: a Touch, the warrior and the step.
# Later stamps are therefore larger.
WARRIOR_SHIFT, STEP_SHIFT = 4, 16
TOUCH_MASK, WARRIOR_MASK = 15, 4095

# In place of an address.
NOWHERE = -1


def pack(opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
    return (opcode << OPCODE_SHIFT) | (modifier << MODIFIER_SHIFT) | (a_mode << A_MODE_SHIFT) | b_mode


def unpack(word: Number) -> tuple[Number, Number, Number, Number]:
    """A word's opcode, modifier, A-mode and B-mode."""
    return (word >> OPCODE_SHIFT) & 31, (word >> MODIFIER_SHIFT) & 7, (word >> A_MODE_SHIFT) & 7, word & 7


def step_of(stamp: Number) -> Number:
    return stamp >> STEP_SHIFT


def warrior_of(stamp: Number) -> Number:
    return (stamp >> WARRIOR_SHIFT) & WARRIOR_MASK


def resize(number: int, old_size: int, size: int) -> int:
    """The same signed number in a core of another size."""
    if size == old_size:
        return number
    return (number - old_size if number > old_size // 2 else number) % size
