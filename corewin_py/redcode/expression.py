"""Redcode's expressions: their value, and their tree for those who compile them."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from corewin_py.redcode.limits import MAX_NESTING, NUMBERS
from corewin_py.redcode.postfix import Action, ExpressionError, Step, to_postfix
from corewin_py.redcode.shape import Shape, to_number
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import SYMBOL, Token, tokenize

__all__ = [
    "Binary",
    "Expression",
    "ExpressionError",
    "Name",
    "Number",
    "Unary",
    "Vector",
    "evaluate_formula",
    "evaluate_text",
    "evaluate_tokens",
    "parse_expression",
]


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Unary:
    operator: str
    operand: "Expression"


@dataclass(frozen=True)
class Binary:
    operator: str
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Vector:
    parts: tuple["Expression", ...]


Expression = Number | Name | Unary | Binary | Vector

# A tree is walked by recursion, so its height must stay well inside Python's stack.
_MAX_HEIGHT = 2 * MAX_NESTING


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "+": operator.add,
    "-": operator.sub,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda left, right: bool(left and right),
    "||": lambda left, right: bool(left or right),
}


def parse_expression(text: str) -> Expression:
    """The tree of an expression typed by the user, in which `$ff` is hexadecimal."""
    stack: list[tuple[Expression, int]] = []
    for action, token, number in _steps(text):
        count = {Action.UNARY: 1, Action.BINARY: 2, Action.VECTOR: number}.get(action, 0)
        children = [stack.pop() for _ in range(count)][::-1]
        height = 1 + max((height for _, height in children), default=0)
        if height > _MAX_HEIGHT:
            raise ExpressionError(f"the expression is more than {_MAX_HEIGHT} operators deep", token)
        stack.append((_node(action, token.text, number, [child for child, _ in children]), height))
    return stack[0][0]


def evaluate_text(text: str, names: Mapping[str, int], shape: Shape | None = None) -> int:
    """The value of an expression typed by the user, in which `$ff` is hexadecimal."""
    return _run(_steps(text), names, shape, None)


def evaluate_formula(text: str, given: Mapping[str, int]) -> int:
    """As `evaluate_text`, with case-blind registers. Each is `given` in lower case, or set by `x=...`."""
    steps, known = _steps(text, registers=True), set(given)
    for action, token, _ in steps:
        if action is Action.STORE:
            if token.text.lower() in given:  # `S=1` for `S==1` would score every survivor alike.
                raise ExpressionError(f"{quoted(token.text)} cannot be set: compare with '=='", token)
            known.add(token.text.lower())
        elif action is Action.NAME and token.text.lower() not in known:
            raise ExpressionError(f"{quoted(token.text)} is not defined", token)
    return _run(steps, {}, None, dict(given))


def evaluate_tokens(tokens: Sequence[Token], registers: dict[str, int], shape: Shape | None) -> int:
    """The value of an assembler expression, in which the only names left are the case-blind registers."""
    return _run(to_postfix(tokens, registers=True), {}, shape, registers)


def _steps(text: str, registers: bool = False) -> list[Step]:
    if tokens := tokenize(text, hexadecimal=True):
        return to_postfix(tokens, registers=registers)
    raise ExpressionError("the expression is empty", Token(SYMBOL, "", 1, 1, 1))


def _node(action: Action, text: str, number: int, children: list[Expression]) -> Expression:
    match action:
        case Action.NUMBER:
            return Number(number)
        case Action.NAME:
            return Name(text)
        case Action.UNARY:
            return Unary(text, *children)
        case Action.BINARY:
            return Binary(text, *children)
    return Vector(tuple(children))


def _run(
    steps: list[Step], names: Mapping[str, int], shape: Shape | None, registers: dict[str, int] | None
) -> int:
    stack: list[int] = []
    for action, token, value in steps:
        if action is Action.NUMBER:
            pass
        elif action is Action.BINARY:
            right = stack.pop()
            if right == 0 and token.text in "/%":
                raise ExpressionError("division by zero", token)
            value = int(_BINARY[token.text](stack.pop(), right))
        elif action is Action.UNARY:
            value = int(_UNARY[token.text](stack.pop()))
        elif action is Action.VECTOR:
            value = _vector([stack.pop() for _ in range(value)][::-1], shape, token)
        elif registers is not None:
            if action is Action.STORE:
                registers[token.text.lower()] = stack.pop()
            value = registers.get(token.text.lower(), 0)
        elif token.text in names:
            value = int(names[token.text])
        else:
            raise ExpressionError(f"{quoted(token.text)} is not defined", token)
        if value not in NUMBERS:
            raise ExpressionError("the result does not fit in 64 bits", token)
        stack.append(value)
    return stack[0]


def _vector(parts: list[int], shape: Shape | None, bracket: Token) -> int:
    if shape is None:
        raise ExpressionError("a vector needs a core with a shape", bracket)
    return to_number((parts[0], parts[1], parts[2] if len(parts) == 3 else 0), shape)
