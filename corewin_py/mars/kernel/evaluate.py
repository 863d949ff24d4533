"""The stack machine that evaluates breakpoints' tests and conditions."""

from corewin_py.mars.kernel.jit import at, inline, subroutine, wide
from corewin_py.mars.layout import Array, Op, Record


@subroutine
def holds(
    bytecode: Array, start: int, control: Record, cell: Record, size: int, cycle: int, processes: int
) -> bool:
    """Whether the expression at `start` is true of a cell. Dividing by zero makes it false."""
    stack, top = control.stack, -1
    for row in range(start, len(bytecode)):
        op, argument = bytecode[at(row), 0], bytecode[at(row), 1]
        if op == Op.END:
            break
        if op <= Op.PROCESSES:
            top += 1
            values = (argument, wide(cell.a), wide(cell.b), cycle, wide(control.round), processes)
            stack[top] = values[op - Op.NUMBER.value]
        elif op <= Op.NOT:
            stack[top] = -stack[top] if op == Op.NEGATE else wide(stack[top] == 0)
        else:
            top -= 1
            left, right = stack[top], stack[top + 1]
            if right == 0 and Op.DIVIDE <= op <= Op.REMAINDER:
                return False
            stack[top] = _combine(op, left, right, size * argument)
    return bool(stack[0] != 0)


@inline
def _combine(op: int, left: int, right: int, modulus: int) -> int:
    if op == Op.ADD:
        return left + right
    if op == Op.SUBTRACT:
        return left - right
    if op == Op.MULTIPLY:
        return left * right
    if op <= Op.REMAINDER:
        quotient = wide(at(abs(left)) // at(abs(right)))
        quotient = quotient if (left < 0) == (right < 0) else -quotient
        return quotient if op == Op.DIVIDE else left - right * quotient
    if op <= Op.UNEQUAL:
        equal = (left - right) % modulus == 0 if modulus else left == right
        return wide(equal == (op == Op.EQUAL))
    truths = (
        left < right,
        left > right,
        left <= right,
        left >= right,
        left != 0 and right != 0,
        left != 0 or right != 0,
    )
    return wide(truths[op - Op.LESS.value])
