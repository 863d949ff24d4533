"""The names that a source defines, and the value of an expression that uses them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from corewin_py.redcode.budget import Budget
from corewin_py.redcode.dialect import PSEUDO_OPS, Dialect
from corewin_py.redcode.expression import ExpressionError, evaluate_tokens
from corewin_py.redcode.limits import MAX_NESTING
from corewin_py.redcode.reader import Line
from corewin_py.redcode.report import Fault, Report
from corewin_py.redcode.shape import Shape
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import NUMBER, WORD, Token, number_tokens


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

    def is_reserved(self, word: str) -> bool:
        word = word.upper()
        return word in self.dialect.opcodes or word in PSEUDO_OPS

    def is_constant(self, tokens: Iterable[Token]) -> bool:
        """Whether tokens that are free of EQUs have the same value everywhere."""
        return all(token.kind is not WORD or token.text in self.constants for token in tokens)

    def least_text(self, lines: Iterable[Line]) -> int:
        """The least that the EQUs in some lines expand to, found without expanding them."""
        known: dict[str, int] = {}

        def within(lines: Iterable[Line], own_text: bool, depth: int) -> int:
            size = 0
            for line in lines:
                words = [token.text for token in line.tokens if token.kind is WORD]
                keywords = {"EQU", "FOR", "END"}.intersection(map(str.upper, words))
                if keywords - {"EQU"}:
                    break  # what follows may never be expanded
                for name in () if keywords else words:
                    if name in self.equs and name not in known and depth < MAX_NESTING:
                        known[name] = 0
                        known[name] = within(self.equs[name].lines, True, depth + 1)
                    size += known.get(name, 0)
                size += line.size * own_text
            return size

        return within(lines, False, 0)

    def value(self, tokens: Sequence[Token], here: int, *, report_all: bool = True) -> int:
        """Evaluate tokens that are free of EQUs, with labels relative to `here`.

        Raises Fault. With `report_all`, unknown names after the first go straight to the report.
        """
        if faults := self._unknown(tokens):
            for fault in faults[1:] if report_all else ():
                self.report.error(fault.token, fault.message)
            raise faults[0]
        plain: list[Token] = []
        in_number = False  # as in pMARS, blanks do not end a number
        for index, token in enumerate(tokens):
            for part in self._substitute(tokens, index, here) if token.kind is WORD else (token,):
                if part.kind is NUMBER and in_number and not self.dialect.blanks_separate:
                    self._join(plain, part)
                else:
                    plain.append(part)
                in_number = part.kind is NUMBER and token.text not in self.labels
        try:
            return evaluate_tokens(plain, self.registers, self.shape)
        except ExpressionError as error:
            raise Fault(error.token, error.message) from None

    def _unknown(self, tokens: Sequence[Token]) -> list[Fault]:
        """A fault for each word that has no value."""
        return [
            Fault(token, self._why_unknown(token.text))
            for token in tokens
            if token.kind is WORD
            and token.text not in self.labels
            and token.text not in self.constants
            and not (self.dialect.registers and len(token.text) == 1 and token.text != "_")
        ]

    def _join(self, plain: list[Token], part: Token) -> None:
        if len(plain[-1].text.lstrip("0")) <= 20:  # a longer number is refused as it is
            joined = (plain[-1].text.lstrip("0") or "0") + part.text
            self.report.warning(
                part,
                f"{quoted(plain[-1].text + ' ' + part.text)} is read as the one number {quoted(joined)}: "
                "is a comma or an operator missing?",
            )
            plain[-1] = plain[-1].becomes(NUMBER, joined)

    def _substitute(self, tokens: Sequence[Token], index: int, here: int) -> list[Token]:
        token = tokens[index]
        if token.text in self.labels:
            return number_tokens(self.labels[token.text].offset - here, token)
        if token.text in self.constants:
            return number_tokens(self.constants[token.text], token)
        following = [each.text for each in tokens[index + 1 : index + 3]]
        if following[:1] == ["="] and following != ["=", "="]:
            self.registers.setdefault(token.text.lower(), 0)
        elif token.text.lower() not in self.registers:
            self._warn_if_counter(token.text)
            self.report.warning(
                token, f"'{token.text}' is not a label or an EQU here, so it is a register and 0"
            )
        return [token]

    def _why_unknown(self, name: str) -> str:
        if self.is_reserved(name):
            return f"{quoted(name)} is a reserved word and cannot be part of an operand"
        if name == "CURLINE":
            return "CURLINE has no value in an EQU that is defined after its use"
        if self._warn_if_counter(name):
            return f"{quoted(name)} is not defined: the FOR after it took it as its counter"
        if name.upper() in self.constants:
            return f"{quoted(name)} is not defined: the constant is spelled {name.upper()}"
        for other in (name.lower(), name.upper(), name.capitalize()):
            if other in self.labels or other in self.equs:
                return f"{quoted(name)} is not defined, but {quoted(other)} is: letter case matters"
        return f"{quoted(name)} is not defined"

    def _warn_if_counter(self, name: str) -> bool:
        if name in self.past_counters:
            self.report.aside(
                self.past_counters[name],
                f"{quoted(name)} is the last label before a FOR, so it is the loop's counter and ends at ROF",
            )
        return name in self.past_counters
