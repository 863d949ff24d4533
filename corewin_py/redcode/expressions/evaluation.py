"""Evaluates expressions."""

import operator
from collections.abc import Callable, Mapping

from corewin_py.base.wording import quoted
from corewin_py.redcode.expressions.postfix import (
    BINARY,
    LITERAL,
    NAME,
    STORE,
    UNARY,
    VECTOR,
    ExpressionError,
    Postfix,
    to_postfix,
    typed_postfix,
)
from corewin_py.redcode.expressions.tokens import Token, Tokens
from corewin_py.redcode.limits import NUMBERS
from corewin_py.redcode.shape import Shape, to_number


def _divide(left: int, right: int) -> int:
    """Divide, rounding toward zero."""
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


UNARY_OPERATORS: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "!": operator.not_}
BINARY_OPERATORS: dict[str, Callable[[int, int], int]] = {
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


def wrap(value: int) -> int:
    """The value as a 64-bit number in two's complement."""
    return (value + NUMBERS.stop) % 2**64 - NUMBERS.stop


def evaluate_text(text: str, names: Mapping[str, int], shape: Shape | None = None) -> int:
    """The value of an expression typed by the user, in which `$ff` is hexadecimal."""
    return _run(typed_postfix(text), names, shape, None)


def evaluate_formula(text: str, given: Mapping[str, int]) -> int:
    """The value of a score formula. Names are in any case: those `given`, and any set by `x=...`."""
    postfix, known = typed_postfix(text, registers=True), set(given)
    for (action, name, _), place in postfix:
        if action is STORE:
            if name.lower() in given:  # `S=1` for `S==1` would score every survivor alike.
                raise ExpressionError(f"{quoted(name)} cannot be set: compare with '=='", Token(name, place))
            known.add(name.lower())
        elif action is NAME and name.lower() not in known:
            raise ExpressionError(f"{quoted(name)} is not defined", Token(name, place))
    return _run(postfix, {}, None, dict(given))


def evaluate_tokens(
    tokens: Tokens, registers: dict[str, int], shape: Shape | None, on_overflow: Callable[[Token], None]
) -> int:
    """The value of an assembler expression, in which the only names left are registers.

    As in pMARS, a result past 64 bits wraps around. `on_overflow` is given the operator.
    """
    return _run(to_postfix(tokens, registers=True), {}, shape, registers, on_overflow)


def _refuse_overflow(operator: Token) -> None:
    raise ExpressionError("the result does not fit in 64 bits", operator)


def _run(
    postfix: Postfix,
    names: Mapping[str, int],
    shape: Shape | None,
    registers: dict[str, int] | None,
    on_overflow: Callable[[Token], None] = _refuse_overflow,
) -> int:
    stack: list[int] = []
    least, beyond = NUMBERS.start, NUMBERS.stop
    for (action, text, value), place in postfix:
        if action is LITERAL:
            pass
        elif action is BINARY:
            right = stack.pop()
            if right == 0 and text in "/%":
                raise ExpressionError("division by zero", Token(text, place))
            value = BINARY_OPERATORS[text](stack.pop(), right)
        elif action is UNARY:
            value = UNARY_OPERATORS[text](stack.pop())
        elif action is VECTOR:
            value = _vector([stack.pop() for _ in range(value)][::-1], shape, Token(text, place))
        elif registers is not None:
            if action is STORE:
                registers[text.lower()] = stack.pop()
            value = registers.get(text.lower(), 0)
        elif text in names:
            value = int(names[text])
        else:
            raise ExpressionError(f"{quoted(text)} is not defined", Token(text, place))
        if not least <= value < beyond:
            on_overflow(Token(text, place))
            value = wrap(value)
        stack.append(value)
    return int(stack[0])  # a comparison gives a bool


def _vector(parts: list[int], shape: Shape | None, bracket: Token) -> int:
    if shape is None:
        raise ExpressionError("a vector such as [1,2] needs a core with a shape (2-D or 3-D)", bracket)
    return to_number((parts[0], parts[1], parts[2] if len(parts) == 3 else 0), shape)
