"""Parses an expression into postfix order. It uses no recursion, so any length is safe."""

from array import array
from collections.abc import Iterator
from enum import Enum, auto

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.redcode.expressions.tokens import NUMBER, START, WORD, Token, Tokens, kind_of, tokenize
from corewin_py.redcode.limits import MAX_NESTING, NUMBERS


class ExpressionError(Refusal):
    """An expression cannot be read or has no value. `column` counts from 1."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message, token)
        self.message = message
        self.token = token
        self.column = token.column

    def __str__(self) -> str:
        return self.message


class Action(Enum):
    LITERAL = auto()
    NAME = auto()
    UNARY = auto()
    BINARY = auto()
    STORE = auto()
    VECTOR = auto()
    BRACKET = auto()


LITERAL, NAME, UNARY, BINARY, STORE, VECTOR, BRACKET = Action

# What to do, the text that asks for it, and a number: a value, a precedence, or a vector's count of parts.
# Equal steps are one object, so their places are kept beside them.
Step = tuple[Action, str, int]

_LOOSEST = 0
BINARY_PRECEDENCE = {
    operator: precedence
    for precedence, operators in enumerate(["||", "&&", "== != < > <= >=", "+ -", "* / %"], 1)
    for operator in operators.split()
}
_BINARY: dict[str, Step] = {text: (BINARY, text, level) for text, level in BINARY_PRECEDENCE.items()}
_UNARY: dict[str, Step] = {operator: (UNARY, operator, 6) for operator in "-+!"}
_CLOSERS = {"(": ")", "[": "]"}
_SECOND_HALVES = frozenset("=&|")


class Postfix:
    """An expression's steps in the order of evaluation, and the place of each in the source."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.places = array("Q")

    def __iter__(self) -> Iterator[tuple[Step, int]]:
        return zip(self.steps, self.places, strict=True)


def typed_postfix(text: str, *, registers: bool = False) -> Postfix:
    """Parse an expression typed by the user, in which `$ff` is hexadecimal."""
    if tokens := tokenize(text, hexadecimal=True):
        return to_postfix(tokens, registers=registers)
    raise ExpressionError("the expression is empty", START)


def to_postfix(tokens: Tokens, *, registers: bool = False) -> Postfix:
    """Parse one or more tokens. With `registers`, `a=...` stores everything up to the enclosing bracket."""
    parser = _Parser(registers)
    if not _SECOND_HALVES.isdisjoint(tokens.texts):
        tokens = join_operators(tokens)
    wants_value = True
    for text, place in zip(tokens.texts, tokens.places, strict=True):
        wants_value = parser.value(text, place) if wants_value else parser.operator(text, place)
    if wants_value:
        raise ExpressionError(f"a value is missing after {quoted(tokens.texts[-1])}", tokens[-1])
    parser.unwind(_LOOSEST)
    if parser.waiting:
        raise ExpressionError(f"this '{parser.bracket.text}' is never closed", parser.bracket)
    return parser


def join_operators(tokens: Tokens) -> Tokens:
    """Operators of two characters as one token. As in pMARS, blanks between the two do not count."""
    joined = Tokens()
    texts = joined.texts
    for text, place in zip(tokens.texts, tokens.places, strict=True):
        if text in _SECOND_HALVES and texts and texts[-1] + text in _BINARY:
            texts[-1] += text
        else:
            texts.append(text)
            joined.places.append(place)
    return joined


def _value_step(text: str) -> Step | None:
    """The step for a number or a name. None for a symbol, and for a number that is too large."""
    kind = kind_of(text)
    if kind is not NUMBER:
        return (NAME, text, 0) if kind is WORD else None
    digits, base = (text[1:], 16) if text[0] == "$" else (text, 10)
    digits = digits.lstrip("0") or "0"
    return (LITERAL, text, value) if len(digits) <= 19 and (value := int(digits, base)) in NUMBERS else None


class _Parser(Postfix):
    """A shunting-yard parser. `value` and `operator` take a token, and return whether a value must follow."""

    def __init__(self, registers: bool) -> None:
        super().__init__()
        self.registers = registers
        self.values: dict[str, Step | None] = {}
        self.waiting: list[Step] = []
        self.waiting_places = array("Q")
        self.depth = 0
        self.closed = -1  # how many steps there were when a bracket last closed

    @property
    def bracket(self) -> Token:
        """The innermost open bracket. Valid only after `unwind`."""
        return Token(self.waiting[-1][1], self.waiting_places[-1])

    def value(self, text: str, place: int) -> bool:
        if text in _UNARY:
            return self._wait(_UNARY[text], place)
        if text in _CLOSERS:
            self.depth += 1
            if self.depth > MAX_NESTING:
                raise ExpressionError(f"brackets are nested more than {MAX_NESTING} deep", Token(text, place))
            return self._wait((BRACKET, text, 1), place)
        if step := self.values.get(text) or self.values.setdefault(text, _value_step(text)):
            self.steps.append(step)
            self.places.append(place)
            return False
        if kind_of(text) is NUMBER:
            raise ExpressionError(f"{quoted(text)} does not fit in 64 bits", Token(text, place))
        raise ExpressionError(f"a value is expected here, not {quoted(text)}", Token(text, place))

    def operator(self, text: str, place: int) -> bool:
        if step := _BINARY.get(text):
            self.unwind(step[2])
            return self._wait(step, place)
        token = Token(text, place)
        if text in (")", "]", ","):
            return self._close(token)
        if text != "=":
            raise ExpressionError(f"an operator is expected before {quoted(text)}", token)
        if not self.registers or self.steps[-1][0] is not NAME or self.closed == len(self.steps):
            raise ExpressionError("'=' is not an operator here: compare with '=='", token)
        return self._wait((STORE, self.steps.pop()[1], _LOOSEST), self.places.pop())

    def unwind(self, precedence: int) -> None:
        """Output the waiting operators of at least this precedence, back to the innermost open bracket."""
        waiting = self.waiting
        while waiting and waiting[-1][0] is not BRACKET and waiting[-1][2] >= precedence:
            self.steps.append(waiting.pop())
            self.places.append(self.waiting_places.pop())

    def _wait(self, step: Step, place: int) -> bool:
        self.waiting.append(step)
        self.waiting_places.append(place)
        return True

    def _close(self, token: Token) -> bool:
        self.unwind(_LOOSEST)
        if not self.waiting or _CLOSERS[self.waiting[-1][1]] != token.text.replace(",", "]"):
            raise ExpressionError(f"unexpected '{token.text}': check the brackets and commas", token)
        (_, text, parts), place = self.waiting.pop(), self.waiting_places.pop()
        if token.text == ",":
            return self._wait((BRACKET, text, parts + 1), place)
        if token.text == "]":
            if parts not in (2, 3):
                raise ExpressionError("a vector is [x,y] or [x,y,z]", Token(text, place))
            self.steps.append((VECTOR, text, parts))
            self.places.append(place)
        self.depth -= 1
        self.closed = len(self.steps)
        return False
