"""Turns the expressions that an assembly evaluates into Python code, for `template.py`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from corewin_py.redcode.assembler.names import Names, Use
from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.expressions.evaluation import BINARY_OPERATORS, UNARY_OPERATORS, wrap
from corewin_py.redcode.expressions.postfix import (
    BINARY,
    LITERAL,
    STORE,
    UNARY,
    VECTOR,
    ExpressionError,
    to_postfix,
)
from corewin_py.redcode.expressions.tokens import Token, Tokens
from corewin_py.redcode.limits import NUMBERS
from corewin_py.redcode.shape import to_number

# The largest magnitude of a parameter. Knowing it, most arithmetic needs no check for overflow.
MAX_VALUE = 2**27


class AssertionFailed(Exception):
    """The compiled code found an `;assert` false."""


class Traced(int):
    """An operand's value, with the variable that holds it in the compiled code."""

    variable: str


class _Term(NamedTuple):
    code: str  # a variable or a number
    bound: int  # on its magnitude


def placeholder(name: str) -> str:
    """The word that stands for a parameter in expressions. No source can contain it."""
    return f"{name}?"


class TracingNames(Names):
    """Names that also write code for each expression with a parameter or a register in it.

    `parameters` are the placeholders and their values in this assembly. The code is made of numbers and of
    names chosen here, never of the source's text.
    """

    def __init__(self, parameters: Mapping[str, int], *arguments: Any) -> None:
        super().__init__(*arguments)
        self.constants |= parameters
        self.is_complete = True  # False once an expression could not be compiled
        self._parameters = {name: _Term(f"p{number}", MAX_VALUE) for number, name in enumerate(parameters)}
        self._register_terms: dict[str, _Term] = {}
        self._statements: list[str] = []
        self._variables: dict[str, str] = {}  # by their code, so that nothing is computed twice
        self._globals: dict[str, Any] = {"AssertionFailed": AssertionFailed}

    def replacement(self, name: Token) -> Tokens:
        tokens = Tokens()
        tokens.append(name.with_text(self.defines[name.text]))
        return tokens

    def value(self, tokens: Tokens, here: int, use: Use) -> int:
        fixed = self.labels.keys() | self.constants.keys() - self._parameters.keys()
        if tokens.words() <= fixed or not all(map(self.has_value, tokens.words())):
            return super().value(tokens, here, use)
        try:
            value = super().value(tokens, here, use)
        except StatementError:
            self.is_complete = False  # A division by zero in an assertion: other values may not have it.
            raise
        try:
            code = self._compile(tokens, here).code
        except ExpressionError:
            self.is_complete = False  # `STEP 0`, which the assembler joins into one number
            return value
        if use == "operand":
            value = Traced(value)
            value.variable = code
        elif use == "assertion":
            self._statements.append(f"if not {code}: raise AssertionFailed")
        else:
            self._statements.append(f"if {code} != {value}: return None")
        return value

    def function(self, variables: Iterable[str], core_size: int) -> Callable[..., tuple[int, ...] | None]:
        """A function of the parameters that gives these variables, or None if the layout would differ."""
        header = f"def resolve({', '.join(term.code for term in self._parameters.values())}):"
        result = f"return ({''.join(f'{variable} % {core_size}, ' for variable in variables)})"
        exec("\n    ".join([header, *self._statements, result]), self._globals)
        function: Callable[..., tuple[int, ...] | None] = self._globals.pop("resolve")
        return function

    def _compile(self, tokens: Tokens, here: int) -> _Term:
        stack: list[_Term] = []
        for (action, text, number), _ in to_postfix(tokens, registers=True):
            if action is LITERAL:
                stack.append(_number(number))
            elif action is BINARY:
                stack[-2:] = [self._binary(text, *stack[-2:])]
            elif action is UNARY:
                stack[-1] = self._call(UNARY_OPERATORS[text], stack[-1:], max(stack[-1].bound, 1))
            elif action is VECTOR:
                stack[-number:] = [self._call(self._vector, stack[-number:], MAX_VALUE)]
            elif action is STORE:
                self._register_terms[text.lower()] = stack[-1]
            else:
                stack.append(self._name(text, here))
        return stack[0]

    def _name(self, name: str, here: int) -> _Term:
        if name in self._parameters:
            return self._parameters[name]
        if name in self.labels:
            return _number(self.labels[name].offset - here)
        if name in self.constants:
            return _number(self.constants[name])
        return self._register_terms.get(name.lower(), _number(0))

    def _binary(self, operator: str, left: _Term, right: _Term) -> _Term:
        if operator in ("+", "-", "*"):  # These mean the same in Python, and are faster without a call.
            bound = left.bound * right.bound if operator == "*" else left.bound + right.bound
            return self._assign(f"{left.code} {operator} {right.code}", bound)
        bound = {"/": left.bound, "%": right.bound}.get(operator, 1)
        return self._call(BINARY_OPERATORS[operator], [left, right], bound)

    def _vector(self, x: int, y: int, z: int = 0) -> int:
        assert self.shape is not None
        return to_number((x, y, z), self.shape)

    def _call(self, function: Callable[..., int], arguments: list[_Term], bound: int) -> _Term:
        name = f"f{abs(hash(function))}"
        self._globals[name] = function
        return self._assign(f"{name}({', '.join(term.code for term in arguments)})", bound)

    def _assign(self, code: str, bound: int) -> _Term:
        if bound not in NUMBERS:
            self._globals["wrap"] = wrap
            code, bound = f"wrap({code})", NUMBERS.stop
        if code not in self._variables:
            self._variables[code] = f"v{len(self._variables)}"
            self._statements.append(f"{self._variables[code]} = {code}")
        return _Term(self._variables[code], bound)


def _number(value: int) -> _Term:
    return _Term(f"({value})", abs(value))
