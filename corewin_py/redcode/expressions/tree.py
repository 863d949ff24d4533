"""Parses an expression into a tree, for the breakpoint compiler."""

from dataclasses import dataclass

from corewin_py.redcode.expressions.postfix import Action, ExpressionError, typed_postfix
from corewin_py.redcode.expressions.tokens import Token
from corewin_py.redcode.limits import MAX_NESTING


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


def parse_expression(text: str) -> Expression:
    """The tree of an expression typed by the user, in which `$ff` is hexadecimal."""
    stack: list[tuple[Expression, int]] = []
    for (action, symbol, number), place in typed_postfix(text):
        count = {Action.UNARY: 1, Action.BINARY: 2, Action.VECTOR: number}.get(action, 0)
        children = [stack.pop() for _ in range(count)][::-1]
        height = 1 + max((height for _, height in children), default=0)
        if height > _MAX_HEIGHT:
            raise ExpressionError(
                f"the expression is more than {_MAX_HEIGHT} operators deep", Token(symbol, place)
            )
        stack.append((_node(action, symbol, number, [child for child, _ in children]), height))
    return stack[0][0]


def _node(action: Action, text: str, number: int, children: list[Expression]) -> Expression:
    match action:
        case Action.LITERAL:
            return Number(number)
        case Action.NAME:
            return Name(text)
        case Action.UNARY:
            return Unary(text, *children)
        case Action.BINARY:
            return Binary(text, *children)
    return Vector(tuple(children))
