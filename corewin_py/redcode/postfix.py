"""The grammar of expressions: tokens into postfix order, without recursion however long the chain."""

from collections.abc import Sequence
from enum import Enum, auto

from corewin_py.redcode.limits import MAX_NESTING, NUMBERS
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import NUMBER, SYMBOL, WORD, Token


class ExpressionError(ValueError):
    """An expression cannot be read or has no value. `column` counts from 1."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message, token)
        self.message = message
        self.token = token
        self.column = token.column

    def __str__(self) -> str:
        return self.message


class Action(Enum):
    NUMBER = auto()
    NAME = auto()
    UNARY = auto()
    BINARY = auto()
    STORE = auto()
    VECTOR = auto()
    BRACKET = auto()


# What to do, the token that asks for it, and a number: a value, a precedence, or a vector's count of parts.
Step = tuple[Action, Token, int]

_BINARY = {
    operator: precedence
    for precedence, operators in enumerate(["||", "&&", "== != < > <= >=", "+ -", "* / %"], 1)
    for operator in operators.split()
}
_STORE, _UNARY = 0, 6
_CLOSERS = {"(": ")", "[": "]"}


def to_postfix(tokens: Sequence[Token], *, registers: bool = False) -> list[Step]:
    """Parse at least one token. With `registers`, `a=...` stores all up to the enclosing bracket."""
    parser = _Parser()
    tokens = _joined(tokens)
    for token in tokens:
        if parser.wants_value:
            parser.value(token)
        else:
            parser.operator(token, registers)
    if parser.wants_value:
        raise ExpressionError(f"a value is missing after {quoted(tokens[-1].text)}", tokens[-1])
    parser.unwind(_STORE)
    if parser.waiting:
        bracket = parser.waiting[-1][1]
        raise ExpressionError(f"this '{bracket.text}' is never closed", bracket)
    return parser.steps


def _joined(tokens: Sequence[Token]) -> list[Token]:
    """Operators of two characters as one token. As in pMARS, blanks between the two do not count."""
    joined: list[Token] = []
    for token in tokens:
        if token.kind is SYMBOL and joined and joined[-1].text + token.text in _BINARY:
            first = joined[-1]
            joined[-1] = Token(SYMBOL, first.text + token.text, first.line, first.column, 2)
        else:
            joined.append(token)
    return joined


def _number(token: Token) -> int:
    digits, base = (token.text[1:], 16) if token.text[0] == "$" else (token.text, 10)
    digits = digits.lstrip("0") or "0"
    if len(digits) > 19 or (value := int(digits, base)) not in NUMBERS:
        raise ExpressionError(f"{quoted(token.text)} does not fit in 64 bits", token)
    return value


class _Parser:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.waiting: list[Step] = []
        self.depth = 0
        self.wants_value = True
        self.name: Token | None = None  # the value just read, if it was a name

    def value(self, token: Token) -> None:
        self.name = token if token.kind is WORD else None
        if token.kind is not SYMBOL:
            self.wants_value = False
            is_number = token.kind is NUMBER
            self.steps.append(
                (Action.NUMBER, token, _number(token)) if is_number else (Action.NAME, token, 0)
            )
        elif token.text in ("-", "+", "!"):
            self.waiting.append((Action.UNARY, token, _UNARY))
        elif token.text in _CLOSERS:
            self.depth += 1
            if self.depth > MAX_NESTING:
                raise ExpressionError(f"brackets are nested more than {MAX_NESTING} deep", token)
            self.waiting.append((Action.BRACKET, token, 1))
        else:
            raise ExpressionError(f"a value is expected here, not {quoted(token.text)}", token)

    def operator(self, token: Token, registers: bool) -> None:
        name, self.name = self.name, None
        self.wants_value = True
        if token.text in _BINARY:
            self.unwind(_BINARY[token.text])
            self.waiting.append((Action.BINARY, token, _BINARY[token.text]))
        elif token.text == "=" and registers and name is not None:
            self.steps.pop()
            self.waiting.append((Action.STORE, name, _STORE))
        elif token.text == "=":
            raise ExpressionError("'=' is not an operator here: compare with '=='", token)
        elif token.text in (")", "]", ","):
            self._close(token)
        else:
            raise ExpressionError(f"an operator is expected before {quoted(token.text)}", token)

    def unwind(self, precedence: int) -> None:
        waiting = self.waiting
        while waiting and waiting[-1][0] is not Action.BRACKET and waiting[-1][2] >= precedence:
            self.steps.append(waiting.pop())

    def _close(self, token: Token) -> None:
        self.unwind(_STORE)
        if not self.waiting or _CLOSERS[self.waiting[-1][1].text] != token.text.replace(",", "]"):
            raise ExpressionError(f"this '{token.text}' does not belong here", token)
        _, bracket, parts = self.waiting.pop()
        if token.text == ",":
            self.waiting.append((Action.BRACKET, bracket, parts + 1))
            return
        self.depth -= 1
        self.wants_value = False
        if token.text == "]":
            if parts not in (2, 3):
                raise ExpressionError("a vector is [x,y] or [x,y,z]", bracket)
            self.steps.append((Action.VECTOR, bracket, parts))
