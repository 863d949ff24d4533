"""Breakpoints' tests and conditions, compiled for the kernel's stack machine."""

from collections.abc import Iterator, Mapping

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.mars.record_layout import STACK_DEPTH, Op
from corewin_py.redcode.expressions.tree import (
    Binary,
    Expression,
    Name,
    Number,
    Unary,
    Vector,
    parse_expression,
)
from corewin_py.redcode.shape import Shape, to_number

Program = list[tuple[Op, int]]

_FIELDS = {"A": Op.A, "B": Op.B}
# The distance from where a field points to the nearest live code. It needs live copies to be recorded.
_DISTANCES = {"A_DISTANCE": Op.A, "B_DISTANCE": Op.B}
_PROGRESS = {"CYCLE": Op.CYCLE, "ROUND": Op.ROUND, "PROCESSES": Op.PROCESSES}
_UNARY = {"-": Op.NEGATE, "!": Op.NOT}
_BINARY = {
    "+": Op.ADD,
    "-": Op.SUBTRACT,
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "%": Op.REMAINDER,
    "==": Op.EQUAL,
    "!=": Op.UNEQUAL,
    "<": Op.LESS,
    ">": Op.GREATER,
    "<=": Op.AT_MOST,
    ">=": Op.AT_LEAST,
    "&&": Op.AND,
    "||": Op.OR,
}
_UNWRAPPED = {Op.DISTANCE, *_PROGRESS.values()}
_PUSHES = {Op.NUMBER, *_FIELDS.values(), *_PROGRESS.values()}


def compile_expression(
    text: str, constants: Mapping[str, int], shape: Shape | None, *, condition: bool
) -> Program:
    """Compile a test to postfix code. A `condition` may also use CYCLE, ROUND and PROCESSES."""
    variables = _FIELDS | _PROGRESS if condition else _FIELDS

    def emit(node: Expression) -> Iterator[tuple[Op, int]]:
        match node:
            case Number(value):
                yield Op.NUMBER, value
            case Name(name) if name.upper() in variables:
                yield variables[name.upper()], 0
            case Name(name) if name.upper() in _DISTANCES:
                yield from ((_DISTANCES[name.upper()], 0), (Op.DISTANCE, 0))
            case Name(name) if name.upper() in constants:
                yield Op.NUMBER, constants[name.upper()]
            case Name(name):
                known = ", ".join([*variables, *_DISTANCES])
                raise Refusal(f"{quoted(name)} is not {known} or a predefined constant")
            case Unary(operator, operand):
                yield from emit(operand)
                if operator in _UNARY:
                    yield _UNARY[operator], 0
            case Binary(operator, left, right):
                operands = [*emit(left), *emit(right)]
                yield from operands
                # Fields are equal modulo the core size, but cycle 8,005 is not cycle 5.
                yield _BINARY[operator], not any(op in _UNWRAPPED for op, _ in operands)
            case Vector(parts):
                yield Op.NUMBER, _vector(parts, shape)

    program = [*emit(parse_expression(text)), (Op.END, 0)]
    depth = 0
    for op, _ in program:
        depth += (op in _PUSHES) - (op in _BINARY.values())
        if depth > STACK_DEPTH:
            raise Refusal(f"the expression is nested more than {STACK_DEPTH} deep")
    return program


def measures_distance(text: str) -> bool:
    """Whether an expression uses A_DISTANCE or B_DISTANCE."""
    return any(name in text.upper() for name in _DISTANCES)


def _vector(parts: tuple[Expression, ...], shape: Shape | None) -> int:
    if shape is None:
        raise Refusal("a vector needs a core with a shape")
    x, y, z = (*map(_signed_number, parts), 0)[:3]
    return to_number((x, y, z), shape)


def _signed_number(node: Expression) -> int:
    match node:
        case Number(value):
            return value
        case Unary("-", Number(value)):
            return -value
    raise Refusal("a vector in a breakpoint takes plain numbers")
