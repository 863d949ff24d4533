"""The names that a source defines, and the value of an expression that uses them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from corewin_py.base.wording import did_you_mean, quoted
from corewin_py.redcode.assembler.budget import Budget
from corewin_py.redcode.assembler.markers import Markers
from corewin_py.redcode.assembler.portability import check_grouping
from corewin_py.redcode.assembler.reader import Line
from corewin_py.redcode.assembler.report import Report, StatementError
from corewin_py.redcode.dialect import PSEUDO_OPS, Dialect
from corewin_py.redcode.expressions.evaluation import evaluate_tokens
from corewin_py.redcode.expressions.postfix import ExpressionError
from corewin_py.redcode.expressions.tokens import NUMBER, START, WORD, Token, Tokens, kind_of, tokenize
from corewin_py.redcode.limits import MAX_NESTING
from corewin_py.redcode.shape import Shape

# What a value is for. The layout of a warrior is decided by FOR counts, ORG, END and PIN.
Use = Literal["operand", "assertion", "layout"]

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_TWO_NUMBERS = re.compile(" (?<=[0-9] )[0-9]")
# Guessing what an undefined name was meant to be compares it with every other.
_MAX_GUESSES = 20
_MAX_NAMES = 500


def foreign_character(token: Token) -> StatementError | None:
    """The error for a character that Redcode never uses, such as one that came with pasted text."""
    if token.text.isascii() and token.text.isprintable():
        return None
    if token.text == "\x1b":
        hint = ": remove the terminal's colour codes"
    else:
        hint = ": type a plain '-'" if token.text in _DASHES else ""
    return StatementError(token, f"the character {quoted(token.text)} is allowed only in a comment{hint}")


@dataclass(slots=True)
class Label:
    token: Token
    offset: int  # from the first instruction


@dataclass(slots=True)
class Equ:
    token: Token
    lines: list[Line]


@dataclass
class Names:
    """The symbol table of one assembly, with the report and budget that every stage shares."""

    dialect: Dialect
    shape: Shape | None
    constants: dict[str, int]
    report: Report
    budget: Budget
    labels: dict[str, Label] = field(default_factory=dict)
    equs: dict[str, Equ] = field(default_factory=dict)
    counters: dict[str, int] = field(default_factory=dict)  # of the FORs now open
    past_counters: dict[str, Token] = field(default_factory=dict)
    registers: dict[str, int] = field(default_factory=dict)
    markers: Markers = field(default_factory=Markers)
    guesses: dict[str, str] = field(default_factory=dict)
    defines: Mapping[str, str] = field(default_factory=dict)  # text that replaces that of EQUs
    targets_pmars: bool = False  # whether to warn about what pMARS would refuse or misread

    def replacement(self, name: Token) -> Tokens:
        """The tokens that `defines` gives an EQU. Messages about them point at the EQU's name."""
        tokens = tokenize(self.defines[name.text])
        for index, token in enumerate(tokens):
            tokens[index] = name.with_text(token.text).spaced_like(token)
        return tokens

    def check_defines_were_used(self) -> None:
        for name in self.defines:
            if name not in self.equs:
                self.report.error(
                    START, f"there is no EQU named {quoted(name)}{did_you_mean(name, self.equs)}"
                )

    def one_line_equs(self) -> tuple[tuple[str, str], ...]:
        """The name and text of each EQU that has only one line."""
        equs = {name: equ.lines[0] for name, equ in self.equs.items() if len(equ.lines) == 1}
        return tuple((name, line.text) for name, line in equs.items())

    def is_reserved(self, word: str) -> bool:
        word = word.upper()
        return word in self.dialect.opcodes or word in PSEUDO_OPS

    def is_constant(self, tokens: Tokens) -> bool:
        """Whether an expression, with its EQUs substituted, has the same value everywhere."""
        return tokens.words() <= self.constants.keys()

    def min_expanded_size(self, lines: Iterable[Line]) -> int:
        """A lower bound on the characters that the EQUs in these lines expand to, without expanding them."""
        known: dict[str, int] = {}

        def within(lines: Iterable[Line], own_text: bool, depth: int) -> int:
            size = 0
            for line in lines:
                texts = line.tokens.texts
                keywords = {"EQU", "FOR", "END"}.intersection(map(str.upper, set(texts)))
                if keywords - {"EQU"}:
                    break  # what follows may never be expanded
                for name in () if keywords else filter(self.equs.__contains__, texts):
                    if name not in known and depth < MAX_NESTING:
                        known[name] = 0
                        known[name] = 1 + within(self.equs[name].lines, True, depth + 1)
                    size += known.get(name, 0)
                size += line.size * own_text
            return size

        return within(lines, False, 0)

    def value(self, tokens: Tokens, here: int, use: Use) -> int:
        """Evaluate an expression whose EQUs are substituted, with labels relative to `here`.

        Raises StatementError. Unknown names after the first go straight to the report, except in an
        assertion.
        """
        match tokens.texts:  # Most operands are one of these, and need no parser.
            case [name] if name in self.labels:
                return self.labels[name].offset - here
            case [digits] | ["-", digits] if len(digits) < 19 and kind_of(digits) is NUMBER:
                return int("".join(tokens.texts))
        if not (text := "".join(tokens.texts)).isascii() or not text.isprintable():
            raise next(filter(None, map(foreign_character, tokens)))
        if "!" in tokens.texts:
            self.markers.check(tokens, self.report, use == "operand")
        words = tokens.words()
        if unknown := {word for word in words if not self.has_value(word)}:
            errors = (
                StatementError(token, self._why_unknown(token.text))
                for token in tokens
                if token.text in unknown
            )
            first = next(errors)
            for error in errors if use != "assertion" else ():
                self.report.error(error.token, error.message)
            raise first
        if self.targets_pmars:
            check_grouping(tokens, self.report)
        if words or _TWO_NUMBERS.search(" ".join(tokens.texts)):
            tokens = self._with_numbers(tokens, here)
        try:
            return evaluate_tokens(tokens, self.registers, self.shape, self._warn_of_overflow)
        except ExpressionError as error:
            raise StatementError(error.token, error.message) from None

    def _warn_of_overflow(self, operator: Token) -> None:
        self.report.warning(operator, "the result does not fit in 64 bits, so it wraps around")

    def has_value(self, word: str) -> bool:
        is_register = self.dialect.registers and len(word) == 1 and word != "_"
        return is_register or word in self.labels or word in self.constants

    def _with_numbers(self, tokens: Tokens, here: int) -> Tokens:
        """Replace labels and constants with numbers. As in pMARS, numbers with only blanks between join."""
        plain, in_number = Tokens(), False
        for index, token in enumerate(tokens):
            label, kind = self.labels.get(token.text), kind_of(token.text)
            if label or token.text in self.constants:
                value = label.offset - here if label else self.constants[token.text]
                if value < 0:
                    plain.append(token.with_text("-"))
                    in_number = False
                token, kind = token.with_text(str(abs(value))), NUMBER
            elif kind is WORD:
                self._note_register(token, tokens.texts[index + 1 : index + 3])
            if kind is NUMBER and in_number and not self.dialect.blanks_separate:
                self._join(plain, token)
            else:
                plain.append(token)
            in_number = kind is NUMBER and not label
        return plain

    def _join(self, plain: Tokens, part: Token) -> None:
        number = plain[-1]
        if len(number.text.lstrip("0")) <= 20:  # a longer number is refused as it is
            joined = (number.text.lstrip("0") or "0") + part.text
            self.report.warning(
                part,
                f"this and the number before it are read as the one number {quoted(joined)}: "
                "is a comma or an operator missing?",
            )
            plain[-1] = number.with_text(joined)

    def _note_register(self, token: Token, following: list[str]) -> None:
        if following[:1] == ["="] and following != ["=", "="]:
            self.registers.setdefault(token.text.lower(), 0)
        elif token.text.lower() not in self.registers:
            self._warn_if_counter(token.text)
            self.report.warning(
                token, f"'{token.text}' is not defined, so it is read as a register, whose value is 0"
            )

    def _why_unknown(self, name: str) -> str:
        """The message for an undefined name."""
        if self.is_reserved(name):
            return f"{quoted(name)} is a reserved word and cannot be part of an operand"
        if name == "CURLINE":
            return "CURLINE has no value here: move this EQU above the line that uses it"
        if self._warn_if_counter(name):
            return f"{quoted(name)} is not defined: the FOR after it took it as its counter"
        if name.upper() in self.constants:
            return f"{quoted(name)} is not defined: the constant is spelled {name.upper()}"
        for other in (name.lower(), name.upper(), name.capitalize()):
            if other in self.labels or other in self.equs:
                return f"{quoted(name)} is not defined, but {quoted(other)} is: letter case matters"
        affordable = len(self.guesses) < _MAX_GUESSES and len(self.labels) + len(self.equs) <= _MAX_NAMES
        if affordable and name not in self.guesses:
            self.guesses[name] = did_you_mean(name, [*self.labels, *self.equs])
        return f"{quoted(name)} is not defined{self.guesses.get(name, '')}"

    def _warn_if_counter(self, name: str) -> bool:
        if name in self.past_counters:
            self.report.warning_elsewhere(
                self.past_counters[name],
                f"{quoted(name)} is the last label before a FOR, so it is the loop's counter and ends at ROF",
            )
        return name in self.past_counters
