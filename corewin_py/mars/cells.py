"""Instructions as the kernel's cells, and back."""

from functools import lru_cache

import numpy as np

from corewin_py.mars.kernel.forms import Forms
from corewin_py.mars.kernel.layout import WIDE_CELL
from corewin_py.mars.kernel.words import CODE_MASK, resize, unpack
from corewin_py.redcode import Instruction, Warrior
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

# A tournament loads the same warriors again and again, and on `nano` encoding them would outlast the match.
_WARRIORS_KEPT = 4096


class _Same:
    """A key that compares warriors by identity: hashing their instructions costs as much as encoding them."""

    def __init__(self, warrior: Warrior) -> None:
        self.warrior = warrior

    def __hash__(self) -> int:
        return id(self.warrior)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.warrior is self.warrior


def encode(instruction: Instruction, forms: Forms) -> tuple[int, int, int]:
    word = forms.word(instruction.opcode, instruction.modifier, instruction.a_mode, instruction.b_mode)
    return word, instruction.a, instruction.b


def decode(word: int, a: int, b: int) -> Instruction:
    opcode, modifier, a_mode, b_mode = _parts(word & CODE_MASK)
    return Instruction(opcode, modifier, a_mode, a, b_mode, b)


def encode_warrior(warrior: Warrior, size: int, forms: Forms) -> bytes:
    """Its wide cells, for a core of any size."""
    return _encode_warrior(_Same(warrior), size, forms)


def opcodes_of(warrior: Warrior) -> frozenset[Opcode]:
    return _opcodes_of(_Same(warrior))


@lru_cache(_WARRIORS_KEPT)
def _encode_warrior(key: _Same, size: int, forms: Forms) -> bytes:
    cells, old = (
        (encode(instruction, forms) for instruction in key.warrior.instructions),
        key.warrior.core_size,
    )
    return np.array(
        [(w, resize(a, old, size), resize(b, old, size)) for w, a, b in cells], WIDE_CELL
    ).tobytes()


@lru_cache(_WARRIORS_KEPT)
def _opcodes_of(key: _Same) -> frozenset[Opcode]:
    return frozenset(instruction.opcode for instruction in key.warrior.instructions)


@lru_cache(CODE_MASK)
def _parts(code: int) -> tuple[Opcode, Modifier, Mode, Mode]:
    opcode, modifier, a_mode, b_mode = unpack(code)
    return Opcode(opcode), Modifier(modifier), Mode(a_mode), Mode(b_mode)
