"""Evaluating an operand, as ICWS'94 defines it."""

from typing import NamedTuple

from corewin_py.mars.encoding import NOWHERE
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import add, fold, reach, wrap
from corewin_py.mars.kernel.isa.observer import fetch, on_change, on_pointer
from corewin_py.mars.layout import Limits, Machine
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Mode


class Operand(NamedTuple):
    """An evaluated operand. `pointer` is NOWHERE unless it is indirect.

    `a` and `b` were read from `source`, which differs from `target` only under pMARS's style of limits.
    """

    pointer: int
    source: int
    target: int
    a: int
    b: int


@inline
def evaluate(machine: Machine, observer: object, pc: int, mode: int, number: int, writing: bool) -> Operand:
    """Pre-decrement, follow the pointer, read the target, post-increment.

    `writing` says that the instruction will write the target, which brings in the write limit.
    """
    core, size, limits, volume = machine.core, machine.size, machine.limits, machine.volume
    predecrements = (mode == Mode.A_PREDECREMENT) | (mode == Mode.B_PREDECREMENT)
    postincrements = (mode == Mode.A_POSTINCREMENT) | (mode == Mode.B_POSTINCREMENT)
    uses_a = (mode == Mode.A_INDIRECT) | (mode == Mode.A_PREDECREMENT) | (mode == Mode.A_POSTINCREMENT)
    pointer, source, target = int64(NOWHERE), pc, pc
    if mode == Mode.DIRECT:
        source = reach(pc, number, size, limits, volume, _reads_by_write_limit(limits, writing))
        target = reach(pc, number, size, limits, volume, writing)
    elif mode != Mode.IMMEDIATE:
        alters = predecrements | postincrements
        offset = fold(number, size, limits, alters)
        pointer = add(pc, offset, size, volume)
        on_pointer(observer, core, pointer, alters)
        if predecrements:
            count(machine, observer, Touch.DECREMENTED, pointer, uses_a, not uses_a)
        field = int64(core[at(pointer)].a if uses_a else core[at(pointer)].b)
        source, target = _follow(machine, limits, pc, pointer, number, offset, field, alters, writing)
    value = fetch(core, source)
    if postincrements:
        count(machine, observer, Touch.INCREMENTED, pointer, uses_a, not uses_a)
    return Operand(pointer, source, target, value.a, value.b)


@inline
def count(machine: Machine, observer: object, touch: Touch, address: int, in_a: bool, in_b: bool) -> None:
    """Increment or decrement one or both fields of a cell."""
    cell, before = machine.core[at(address)], fetch(machine.core, address)
    amount = 1 if touch == Touch.INCREMENTED else machine.size - 1
    if in_a:
        cell.a = wrap(before.a + amount, machine.size)
    if in_b:
        cell.b = wrap(before.b + amount, machine.size)
    on_change(observer, machine.core, touch, address, before)


@inline
def _reads_by_write_limit(limits: Limits | None, writing: bool) -> bool:
    """Whether an operand's value is read through the write limit.

    CoreWin takes a written cell's old value from that cell. pMARS takes it through the read limit.
    """
    return writing if limits is None else writing & (not limits.pmars)


@inline
def _follow(
    machine: Machine,
    limits: Limits | None,
    pc: int,
    pointer: int,
    number: int,
    offset: int,
    field: int,
    alters: bool,
    writing: bool,
) -> tuple[int, int]:
    """The source and the target of an indirect operand, whose `number` was folded to `offset`."""
    size, volume = machine.size, machine.volume
    if limits is None:
        target = add(pointer, field, size, volume)
        return target, target
    source = reach(pc, offset + field, size, limits, volume, _reads_by_write_limit(limits, writing))
    if limits.pmars & writing & (not alters):
        offset = fold(number, size, limits, writing)
    return source, reach(pc, offset + field, size, limits, volume, writing)
