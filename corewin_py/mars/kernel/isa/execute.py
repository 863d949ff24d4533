"""What one instruction does: a branch for each opcode of ICWS'94, then those of the dialects.

Conditions use `&` and `|`, which compile without branches, in place of `and` and `or`.
"""

from typing import NamedTuple

import numpy as np

from corewin_py.mars.encoding import CODE_MASK, pack, unpack
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import address_of, calculate, face, jump, move_on
from corewin_py.mars.kernel.isa.observer import (
    fetch,
    on_change,
    on_copy,
    on_load,
    on_read,
    on_source,
    on_store,
)
from corewin_py.mars.kernel.isa.operand import Operand, count, evaluate
from corewin_py.mars.layout import Array, Machine, pspace_row
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Mode, Modifier, Opcode

_pack, decode, _pspace_row = inline(pack), inline(unpack), inline(pspace_row)

# What each opcode adds to X16's status byte.
_STATUS_STEP = np.zeros(len(Opcode), np.int64)
_STATUS_STEP[[Opcode.ADD, Opcode.SEQ, Opcode.CMP, Opcode.SNE, Opcode.SLT]] = 1
_STATUS_STEP[Opcode.SUB] = 2
_STATUS_STEP[[Opcode.SPL, Opcode.XCH, Opcode.DAT]] = 3


class Effect(NamedTuple):
    """What becomes of a process. Unless it `dies` it goes on as `next`. If it `splits`, `child` starts."""

    dies: bool
    next: int
    splits: bool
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
    machine: Machine,
    observer: object,
    warrior: int,
    process: int,
) -> Effect:
    core, size, volume = machine.core, machine.size, machine.volume
    pc = address_of(process, volume)
    instruction = fetch(core, pc)
    a = evaluate(machine, observer, pc, a_mode, instruction.a, opcode == Opcode.XCH)
    b = evaluate(machine, observer, pc, b_mode, instruction.b, _writes_b_target(opcode))
    _report_reads(observer, core, opcode, a_mode, b_mode, a, b)
    fields = fields_of(modifier, a)
    status = _update_status(machine.status, opcode)
    dies = jumps = skips = splits = False

    if opcode == Opcode.DAT:
        dies = True
    elif opcode == Opcode.MOV:
        _move(core, observer, modifier, fields, a, b)
    elif _is_arithmetic(opcode):
        dies = not _calculate(machine, observer, opcode, fields, b)
    elif opcode == Opcode.JMP:
        jumps = True
    elif opcode == Opcode.JMZ:
        jumps = not _any_field_is_not(0, fields, b)
    elif opcode == Opcode.JMN:
        jumps = _any_field_is_not(0, fields, b)
    elif opcode == Opcode.DJN:
        count(machine, observer, Touch.DECREMENTED, b.target, fields.uses_a, fields.uses_b)
        jumps = _any_field_is_not(1, fields, b)  # `b` was read before the decrement
    elif (opcode == Opcode.SEQ) | (opcode == Opcode.CMP):
        skips = not _differ(core, modifier, fields, a, b)
    elif opcode == Opcode.SNE:
        skips = _differ(core, modifier, fields, a, b)
    elif opcode == Opcode.SLT:
        skips = not ((fields.uses_a & (fields.for_a >= b.a)) | (fields.uses_b & (fields.for_b >= b.b)))
    elif opcode == Opcode.SPL:
        splits = True
    elif opcode == Opcode.NOP:
        pass
    elif opcode == Opcode.LDP:
        _load_pspace(machine, observer, warrior, modifier, a, b)
    elif opcode == Opcode.STP:
        _store_pspace(machine, observer, warrior, modifier, a, b)
    elif opcode == Opcode.XCH:  # X16
        _exchange(core, observer, a)
    elif opcode == Opcode.FLP:  # X16
        jumps = (fields.uses_a & (b.a > status)) | (fields.uses_b & (b.b > status))
    elif opcode == Opcode.TRN:  # the volume
        process = face(process, a.target, volume)

    at_a_target = jump(process, a.target, volume)
    following = at_a_target if jumps else move_on(process, size, volume)
    if skips:
        following = move_on(following, size, volume)
    return Effect(dies, following, splits, at_a_target, a, b)


@inline
def fields_of(modifier: int, a: Operand) -> Fields:
    uses_a = (modifier != Modifier.B) & (modifier != Modifier.AB)
    uses_b = (modifier != Modifier.A) & (modifier != Modifier.BA)
    crossed = (modifier == Modifier.AB) | (modifier == Modifier.BA) | (modifier == Modifier.X)
    return Fields(uses_a, uses_b, a.b if crossed else a.a, a.a if crossed else a.b)


@inline
def _divides(opcode: int) -> bool:
    return (opcode == Opcode.DIV) | (opcode == Opcode.MOD)


@inline
def _is_arithmetic(opcode: int) -> bool:
    return (opcode == Opcode.ADD) | (opcode == Opcode.SUB) | (opcode == Opcode.MUL) | _divides(opcode)


@inline
def _writes_b_target(opcode: int) -> bool:
    return (opcode == Opcode.MOV) | _is_arithmetic(opcode) | (opcode == Opcode.DJN) | (opcode == Opcode.LDP)


@inline
def _report_reads(
    observer: object, core: Array, opcode: int, a_mode: int, b_mode: int, a: Operand, b: Operand
) -> None:
    """Tell the observer which of the two targets this opcode looks at."""
    compares = (
        (opcode == Opcode.SEQ) | (opcode == Opcode.CMP) | (opcode == Opcode.SNE) | (opcode == Opcode.SLT)
    )
    tests = (opcode == Opcode.JMZ) | (opcode == Opcode.JMN) | (opcode == Opcode.DJN) | (opcode == Opcode.FLP)
    if a_mode != Mode.IMMEDIATE:
        if (opcode == Opcode.MOV) | _is_arithmetic(opcode):
            on_source(observer, core, a.source)
        elif (opcode == Opcode.LDP) | (opcode == Opcode.STP):
            on_read(observer, core, Touch.READ, a.source)
        elif compares:
            on_read(observer, core, Touch.COMPARED, a.source)
    if (b_mode != Mode.IMMEDIATE) & (compares | tests):
        on_read(observer, core, Touch.COMPARED, b.source)


@inline
def _move(core: Array, observer: object, modifier: int, fields: Fields, a: Operand, b: Operand) -> None:
    cell, before = core[at(b.target)], fetch(core, b.target)
    if modifier == Modifier.I:
        cell.word, cell.a, cell.b = core[at(a.source)].word, a.a, a.b
        on_copy(observer, core, a.source, b.target, before)
        return
    if fields.uses_a:
        cell.a = fields.for_a
    if fields.uses_b:
        cell.b = fields.for_b
    on_change(observer, core, Touch.WRITTEN, b.target, before)


@inline
def _calculate(machine: Machine, observer: object, opcode: int, fields: Fields, b: Operand) -> bool:
    """ADD, SUB, MUL, DIV and MOD. Returns False if a divisor is zero, whose field is then left alone."""
    cell, before = machine.core[at(b.target)], fetch(machine.core, b.target)
    a_fails = fields.uses_a & _divides(opcode) & (fields.for_a == 0)
    b_fails = fields.uses_b & _divides(opcode) & (fields.for_b == 0)
    if fields.uses_a and not a_fails:
        cell.a = calculate(opcode, b.a, fields.for_a, machine.size, machine.volume)
    if fields.uses_b and not b_fails:
        cell.b = calculate(opcode, b.b, fields.for_b, machine.size, machine.volume)
    on_change(observer, machine.core, Touch.WRITTEN, b.target, before)
    return not (a_fails | b_fails)


@inline
def _any_field_is_not(value: int, fields: Fields, b: Operand) -> bool:
    return (fields.uses_a & (b.a != value)) | (fields.uses_b & (b.b != value))


@inline
def _differ(core: Array, modifier: int, fields: Fields, a: Operand, b: Operand) -> bool:
    differ = (fields.uses_a & (fields.for_a != b.a)) | (fields.uses_b & (fields.for_b != b.b))
    if modifier == Modifier.I:
        differ |= (int64(core[at(a.source)].word ^ core[at(b.source)].word) & CODE_MASK) != 0
    return differ


@inline
def _pspace_fields(modifier: int, a: Operand) -> tuple[int, bool]:
    """The A-value of LDP or STP, and whether they use the B-target's A-field. .F, .X and .I act as .B."""
    value = a.a if (modifier == Modifier.A) | (modifier == Modifier.AB) else a.b
    return value, (modifier == Modifier.A) | (modifier == Modifier.BA)


@inline
def _load_pspace(
    machine: Machine, observer: object, warrior: int, modifier: int, a: Operand, b: Operand
) -> None:
    number, in_a = _pspace_fields(modifier, a)
    index = int64(at(number) % at(machine.pspace.shape[1]))
    row = _pspace_row(machine.shared, warrior, index)
    value = int64(machine.pspace[at(row), at(index)])
    on_load(observer, row, index, value)
    cell, before = machine.core[at(b.target)], fetch(machine.core, b.target)
    if in_a:
        cell.a = value
    else:
        cell.b = value
    on_change(observer, machine.core, Touch.WRITTEN, b.target, before)


@inline
def _store_pspace(
    machine: Machine, observer: object, warrior: int, modifier: int, a: Operand, b: Operand
) -> None:
    value, in_a = _pspace_fields(modifier, a)
    index = int64(at(b.a if in_a else b.b) % at(machine.pspace.shape[1]))
    row = _pspace_row(machine.shared, warrior, index)
    before = int64(machine.pspace[at(row), at(index)])
    machine.pspace[at(row), at(index)] = value
    on_store(observer, row, index, before, value)


@inline
def _exchange(core: Array, observer: object, a: Operand) -> None:
    """XCH swaps the A-target's two operands, modes included. The new word has the general form, 0."""
    cell, before = core[at(a.target)], fetch(core, a.target)
    opcode, modifier, a_mode, b_mode = decode(before.word)
    cell.word, cell.a, cell.b = _pack(opcode, modifier, b_mode, a_mode), a.b, a.a
    on_change(observer, core, Touch.WRITTEN, a.target, before)


@inline
def _update_status(status: Array | None, opcode: int) -> int:
    if status is None:
        return 0
    if _STATUS_STEP[at(opcode)]:
        status[0] = (status[0] + _STATUS_STEP[at(opcode)]) & 255
    return int64(status[0])
