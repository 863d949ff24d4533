"""Finding an instruction in core by a pattern."""

import re
from collections.abc import Callable

import numpy as np

from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.redcode import Refusal
from corewin_py.redcode.instruction import Mode, Modifier, Opcode
from corewin_py.redcode.text import quoted

# Searched at a time, so that a huge core needs no huge temporaries and a near match is found at once.
_PIECE = 2**20
_HEAD = re.compile(r"\s*(?:([A-Za-z]+)\b|\?)?(?:\s*\.\s*([A-Za-z]+|\?))?(.*)", re.DOTALL)
# A comma that is not inside a vector. Looking no further than a vector's two commas keeps this linear.
_COMMA = re.compile(r",(?![^\[,]*(?:,[^\[,]*)?\])")
_MODES = {mode.symbol: mode for mode in Mode}

# An opcode, a modifier, an A-mode, a B-mode, an A-number and a B-number, each None if any will do.
Pattern = tuple[int | None, ...]


def parse_pattern(text: str, number: Callable[[str], int]) -> Pattern:
    """Redcode in which any part may be left out or be `?`, such as `spl` or `dat.f ?, #5`."""
    head = _HEAD.fullmatch(text)
    assert head is not None
    opcode, modifier, rest = (head[1] or "?").upper(), (head[2] or "?").upper(), head[3]
    if opcode not in ("?", *Opcode.__members__):
        raise Refusal(f"{quoted(head[1])} is not an opcode; write ? for any")
    if modifier not in ("?", *Modifier.__members__):
        raise Refusal(f"{quoted(head[2])} is not a modifier")
    operands = [operand.strip() for operand in _COMMA.split(rest)]
    if len(operands) > 2:
        raise Refusal("an instruction has two operands at most")
    modes, numbers = [], []
    for operand in (*operands, "")[:2]:
        modes.append(_MODES.get(operand[:1]))
        value = operand[operand[:1] in _MODES :].strip()
        numbers.append(None if value in ("", "?") else number(value))
    pattern = (Opcode.__members__.get(opcode), Modifier.__members__.get(modifier), *modes, *numbers)
    if all(part is None for part in pattern):
        raise Refusal("give part of an instruction to search for, such as spl or dat ?, #5")
    return pattern


def search(core: Array, pattern: Pattern, start: int, backwards: bool) -> int | None:
    """The first match at or after `start`, or at or before it, going round the core once."""
    for searched in range(0, len(core), _PIECE):
        distances = np.arange(searched, min(searched + _PIECE, len(core)))
        addresses = (start - distances if backwards else start + distances) % len(core)
        cells = core[addresses]
        fits = np.ones(len(cells), np.bool_)
        for wanted, column in zip(pattern, (*unpack(cells["word"]), cells["a"], cells["b"]), strict=True):
            if wanted is not None:
                fits &= column == int(wanted)
        if fits.any():
            return int(addresses[fits.argmax()])
    return None
