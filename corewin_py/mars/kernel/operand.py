"""Evaluating an operand."""

from typing import NamedTuple

from corewin_py.mars.encoding import (
    A_INDIRECT,
    A_POSTINCREMENT,
    A_PREDECREMENT,
    ADD,
    B_INDIRECT,
    B_POSTINCREMENT,
    B_PREDECREMENT,
    DECREMENTED,
    DIRECT,
    IMMEDIATE,
    INCREMENTED,
    NOWHERE,
    READ,
)
from corewin_py.mars.kernel.address import calculate, fold, reach, wrap
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.trace import Trace, change, is_quiet, look
from corewin_py.mars.layout import Limits, Machine


class Operand(NamedTuple):
    """`a` and `b` were captured from `source`. It is not `target` only under pMARS's style of limits."""

    pointer: int
    source: int
    target: int
    a: int
    b: int


@inline
def evaluate(m: Machine, trace: Trace | None, pc: int, mode: int, number: int, writing: bool) -> Operand:
    """Pre-decrement, follow the pointer, capture the target, post-increment."""
    pointer, source, target = NOWHERE, pc, pc
    if mode == DIRECT:
        source = reach(pc, number, m.size, m.limits, m.volume, _captures_written(m.limits, writing))
        target = reach(pc, number, m.size, m.limits, m.volume, writing)
    elif mode != IMMEDIATE:
        alters = (mode != A_INDIRECT) & (mode != B_INDIRECT)
        pointer = reach(pc, number, m.size, m.limits, m.volume, alters)
        if not (alters and is_quiet(trace)):  # Its change will hide the read.
            look(trace, m.core, READ, pointer)
        if (mode == A_PREDECREMENT) | (mode == B_PREDECREMENT):
            _nudge(m, trace, pointer, mode, DECREMENTED)
        cell = m.core[at(pointer)]
        field = wide(cell.a if mode >= A_INDIRECT else cell.b)
        source, target = _follow(m, m.limits, pc, pointer, number, field, alters, writing)
    cell = m.core[at(source)]
    operand = Operand(pointer, source, target, wide(cell.a), wide(cell.b))
    if (mode == A_POSTINCREMENT) | (mode == B_POSTINCREMENT):
        _nudge(m, trace, pointer, mode, INCREMENTED)
    return operand


@inline
def _nudge(m: Machine, trace: Trace | None, pointer: int, mode: int, event: int) -> None:
    change(trace, m.core, event, pointer)
    cell = m.core[at(pointer)]
    amount = 1 if event == INCREMENTED else m.size - 1
    if mode >= A_INDIRECT:
        cell.a = wrap(wide(cell.a) + amount, m.size)
    else:
        cell.b = wrap(wide(cell.b) + amount, m.size)


@inline
def _captures_written(limits: Limits | None, writing: bool) -> bool:
    """CoreWin takes a written cell's old value from that cell. pMARS takes it through the read limit."""
    return writing if limits is None else writing & (not limits.pmars)


@inline
def _follow(
    m: Machine,
    limits: Limits | None,
    pc: int,
    pointer: int,
    number: int,
    field: int,
    alters: bool,
    writing: bool,
) -> tuple[int, int]:
    """The source and the target of an indirect operand."""
    if limits is None:
        target = calculate(ADD, pointer, field, m.size, m.volume)
        return target, target
    offset = fold(number, m.size, limits, alters)
    source = reach(pc, offset + field, m.size, limits, m.volume, _captures_written(limits, writing))
    if limits.pmars & writing:
        offset = fold(number, m.size, limits, writing)
    return source, reach(pc, offset + field, m.size, limits, m.volume, writing)
