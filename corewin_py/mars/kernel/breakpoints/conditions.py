"""The stack machine that evaluates breakpoints' tests and conditions. mars/bytecode.py compiles them."""

from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import add
from corewin_py.mars.kernel.observers.live_copies import distance_to_live_code
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.layout import Machine
from corewin_py.mars.record_layout import Op, Records


@subroutine
def holds(machine: Machine, records: Records, start: int, actor: Actor, address: int) -> bool:
    """Whether the expression at `start` is true of a cell. Dividing by zero makes it false."""
    stack, top, cell = records.stack, -1, machine.core[at(address)]
    for row in range(start, len(records.bytecode)):
        op, value = records.bytecode[at(row), 0], records.bytecode[at(row), 1]
        if op == Op.END:
            break
        if op == Op.NUMBER:
            pass
        elif op == Op.A:
            value = int64(cell.a)
        elif op == Op.B:
            value = int64(cell.b)
        elif op == Op.CYCLE:
            value = actor.cycle
        elif op == Op.ROUND:
            value = records.control[0].round
        elif op == Op.PROCESSES:
            value = actor.processes
        elif op == Op.NEGATE:
            value, top = -stack[top], top - 1
        elif op == Op.NOT:
            value, top = int64(stack[top] == 0), top - 1
        elif op == Op.DISTANCE:
            author = records.authors[records.provenance[at(address)].origin]
            target = add(address, stack[top] % machine.size, machine.size, machine.volume)
            warrior = author if author >= 0 else actor.warrior
            value, top = distance_to_live_code(machine, records, warrior, target), top - 1
        elif stack[top] == 0 and (op == Op.DIVIDE or op == Op.REMAINDER):
            return False
        else:
            value, top = _combine(op, stack[top - 1], stack[top], machine.size * value), top - 2
        top += 1
        stack[top] = value
    return bool(stack[0] != 0)


@inline
def _combine(op: int, left: int, right: int, modulus: int) -> int:
    if op == Op.ADD:
        return left + right
    if op == Op.SUBTRACT:
        return left - right
    if op == Op.MULTIPLY:
        return left * right
    if op == Op.DIVIDE or op == Op.REMAINDER:  # rounding towards zero, as the assembler does
        quotient = int64(at(abs(left)) // at(abs(right)))
        quotient = quotient if (left < 0) == (right < 0) else -quotient
        return quotient if op == Op.DIVIDE else left - right * quotient
    if op == Op.EQUAL or op == Op.UNEQUAL:
        equal = (left - right) % modulus == 0 if modulus else left == right
        return int64(equal == (op == Op.EQUAL))
    if op == Op.LESS or op == Op.AT_LEAST:
        return int64((left < right) == (op == Op.LESS))
    if op == Op.GREATER or op == Op.AT_MOST:
        return int64((left > right) == (op == Op.GREATER))
    return int64((left != 0) & (right != 0) if op == Op.AND else (left != 0) | (right != 0))
