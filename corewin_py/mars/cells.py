"""Instructions as the kernel's cells, and back."""

import weakref
from array import array
from functools import lru_cache

from corewin_py.mars.encoding import resize, unpack
from corewin_py.mars.forms import word_of
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.warrior import Warrior

# A tournament loads the same warriors again and again, and on `nano` encoding them would outlast the match.
# Checked warriors are immutable. They are known by identity, since hashing one costs as much as encoding it.
_ENCODED: dict[int, tuple[frozenset[Opcode], dict[int, bytes]]] = {}


def encode(instruction: Instruction) -> tuple[int, int, int]:
    word = word_of(instruction.opcode, instruction.modifier, instruction.a_mode, instruction.b_mode)
    return word, instruction.a, instruction.b


@lru_cache(4096)  # Views ask for the same cells frame after frame.
def decode(word: int, a: int, b: int) -> Instruction:
    opcode, modifier, a_mode, b_mode = unpack(word)
    return Instruction(Opcode(opcode), Modifier(modifier), Mode(a_mode), a, Mode(b_mode), b)


def encode_warrior(warrior: Warrior, size: int) -> bytes:
    """A warrior's wide cells, for a core of any size. It must have passed `validation.loadable`."""
    by_size, old = _known(warrior)[1], warrior.core_size or size
    if size not in by_size:
        numbers = array("I")
        for word, a, b in map(encode, warrior.instructions):
            numbers.extend(
                (word, a, b) if old == size else (word, resize(a, old, size), resize(b, old, size))
            )
        by_size[size] = numbers.tobytes()
    return by_size[size]


def opcodes_of(warrior: Warrior) -> frozenset[Opcode]:
    return _known(warrior)[0]


def _known(warrior: Warrior) -> tuple[frozenset[Opcode], dict[int, bytes]]:
    if id(warrior) not in _ENCODED:
        _ENCODED[id(warrior)] = frozenset(instruction.opcode for instruction in warrior.instructions), {}
        weakref.finalize(warrior, _ENCODED.pop, id(warrior), None)
    return _ENCODED[id(warrior)]
