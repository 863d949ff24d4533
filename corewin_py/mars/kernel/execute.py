"""What one instruction does."""

from typing import NamedTuple

import numpy as np

from corewin_py.mars import encoding as w
from corewin_py.mars.kernel.address import address_of, calculate, face, jump, move_on, wrap
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.operand import Operand, evaluate
from corewin_py.mars.kernel.trace import Trace, change, look, store
from corewin_py.mars.layout import Array, Machine

# What each opcode adds to X16's status byte.
_STATUS_STEP = np.zeros(32, np.int64)
_STATUS_STEP[[w.ADD, w.SEQ, w.CMP, w.SNE, w.SLT]] = 1
_STATUS_STEP[w.SUB] = 2
_STATUS_STEP[[w.SPL, w.XCH, w.DAT]] = 3


class Effect(NamedTuple):
    """Where the process goes and where its child starts, each of which may be NOWHERE."""

    onward: int
    child: int
    a: Operand
    b: Operand


class Fields(NamedTuple):
    """Which fields of the B-target a modifier names, and the A-operand's value for each."""

    uses_a: bool
    uses_b: bool
    for_a: int
    for_b: int


@inline
def execute(
    opcode: int,
    modifier: int,
    a_mode: int,
    b_mode: int,
    m: Machine,
    trace: Trace | None,
    warrior: int,
    process: int,
) -> Effect:
    pc = address_of(process, m.volume)
    a_number, b_number = wide(m.core[at(pc)].a), wide(m.core[at(pc)].b)
    calculates = opcode <= w.MOD
    a = evaluate(m, trace, pc, a_mode, a_number, opcode == w.XCH)
    b = evaluate(m, trace, pc, b_mode, b_number, calculates | (opcode == w.DJN) | (opcode == w.LDP))
    fields = _fields(modifier, a)
    onward, child = move_on(process, m.size, m.volume), w.NOWHERE
    status = _count_status(m.status, opcode)

    if (calculates | (opcode == w.LDP) | (opcode == w.STP)) & (a_mode != w.IMMEDIATE):
        look(trace, m.core, w.READ, a.source)
    if calculates:
        if not _write(m, trace, opcode, modifier, fields, a, b):
            onward = w.NOWHERE
    elif opcode == w.SPL:
        child = jump(process, a.target, m.volume)
    elif opcode == w.JMP:
        onward = jump(process, a.target, m.volume)
    elif opcode == w.DAT:
        onward = w.NOWHERE
    elif (opcode == w.JMZ) | (opcode == w.JMN) | (opcode == w.DJN) | (opcode == w.FLP):
        if b_mode != w.IMMEDIATE:
            look(trace, m.core, w.COMPARED, b.source)
        if opcode == w.DJN:
            _decrement(m, trace, fields, b.target)
        if _jumps(opcode, fields, b, status):
            onward = jump(process, a.target, m.volume)
    elif (opcode == w.CMP) | (opcode == w.SEQ) | (opcode == w.SNE) | (opcode == w.SLT):
        if a_mode != w.IMMEDIATE:
            look(trace, m.core, w.COMPARED, a.source)
        if b_mode != w.IMMEDIATE:
            look(trace, m.core, w.COMPARED, b.source)
        if _skips(m, opcode, modifier, fields, a, b):
            onward = move_on(onward, m.size, m.volume)
    elif (opcode == w.LDP) | (opcode == w.STP):
        _use_pspace(m, trace, warrior, opcode, modifier, a, b)
    elif opcode == w.XCH:
        _exchange(m, trace, a)
    elif opcode == w.TRN:
        onward = move_on(face(process, a.target, m.volume), m.size, m.volume)
    return Effect(onward, child, a, b)


@inline
def _fields(modifier: int, a: Operand) -> Fields:
    uses_a = (modifier != w.B) & (modifier != w.AB)
    uses_b = (modifier != w.A) & (modifier != w.BA)
    crossed = (modifier == w.AB) | (modifier == w.BA) | (modifier == w.X)
    return Fields(uses_a, uses_b, a.b if crossed else a.a, a.a if crossed else a.b)


@inline
def _write(
    m: Machine, trace: Trace | None, opcode: int, modifier: int, fields: Fields, a: Operand, b: Operand
) -> bool:
    """MOV and arithmetic. False if a divisor is zero, whose field is then left alone."""
    change(trace, m.core, w.WRITTEN, b.target)
    cell = m.core[at(b.target)]
    if opcode == w.MOV:
        if modifier == w.WHOLE:
            cell.word = m.core[at(a.source)].word
        if fields.uses_a:
            cell.a = fields.for_a
        if fields.uses_b:
            cell.b = fields.for_b
        return True
    a_fails = fields.uses_a & (opcode >= w.DIV) & (fields.for_a == 0)
    b_fails = fields.uses_b & (opcode >= w.DIV) & (fields.for_b == 0)
    if fields.uses_a and not a_fails:
        cell.a = calculate(opcode, b.a, fields.for_a, m.size, m.volume)
    if fields.uses_b and not b_fails:
        cell.b = calculate(opcode, b.b, fields.for_b, m.size, m.volume)
    return not (a_fails | b_fails)


@inline
def _decrement(m: Machine, trace: Trace | None, fields: Fields, address: int) -> None:
    change(trace, m.core, w.DECREMENTED, address)
    cell = m.core[at(address)]
    if fields.uses_a:
        cell.a = wrap(wide(cell.a) + m.size - 1, m.size)
    if fields.uses_b:
        cell.b = wrap(wide(cell.b) + m.size - 1, m.size)


@inline
def _jumps(opcode: int, fields: Fields, b: Operand, status: int) -> bool:
    if opcode == w.FLP:
        return fields.uses_a & (b.a > status) | fields.uses_b & (b.b > status)
    # DJN tests the captured value less one.
    zero = 1 if opcode == w.DJN else 0
    non_zero = fields.uses_a & (b.a != zero) | fields.uses_b & (b.b != zero)
    return non_zero != (opcode == w.JMZ)


@inline
def _skips(m: Machine, opcode: int, modifier: int, fields: Fields, a: Operand, b: Operand) -> bool:
    if opcode == w.SLT:
        return not (fields.uses_a & (fields.for_a >= b.a) | fields.uses_b & (fields.for_b >= b.b))
    differ = fields.uses_a & (fields.for_a != b.a) | fields.uses_b & (fields.for_b != b.b)
    if modifier == w.WHOLE:
        differ |= wide(m.core[at(a.source)].word ^ m.core[at(b.source)].word) & w.CODE_MASK != 0
    return differ == (opcode == w.SNE)


@inline
def _use_pspace(
    m: Machine, trace: Trace | None, warrior: int, opcode: int, modifier: int, a: Operand, b: Operand
) -> None:
    # .F, .X and .I act as .B.
    value = a.a if (modifier == w.A) | (modifier == w.AB) else a.b
    in_a = (modifier == w.A) | (modifier == w.BA)
    index = wide(at(value if opcode == w.LDP else b.a if in_a else b.b) % at(m.pspace.shape[1]))
    row = wide(m.shared[at(warrior)]) if index else warrior
    if opcode == w.STP:
        store(trace, row, index, wide(m.pspace[at(row), at(index)]))
        m.pspace[at(row), at(index)] = value
        return
    change(trace, m.core, w.WRITTEN, b.target)
    if in_a:
        m.core[at(b.target)].a = m.pspace[at(row), at(index)]
    else:
        m.core[at(b.target)].b = m.pspace[at(row), at(index)]


@inline
def _exchange(m: Machine, trace: Trace | None, a: Operand) -> None:
    change(trace, m.core, w.WRITTEN, a.target)
    cell = m.core[at(a.target)]
    word = wide(cell.word) & w.CODE_MASK
    modes = (word & 7) << w.A_MODE_SHIFT | word >> w.A_MODE_SHIFT & 7
    cell.word = word >> w.MODIFIER_SHIFT << w.MODIFIER_SHIFT | modes
    cell.a, cell.b = a.b, a.a


@inline
def _count_status(status: Array | None, opcode: int) -> int:
    if status is None:
        return 0
    status[0] = status[0] + _STATUS_STEP[at(opcode)] & 255
    return wide(status[0])
