"""Stage two: pMARS's first pass. Defines labels and EQUs, runs FOR loops and checks assertions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corewin_py.redcode.cursor import Cursor
from corewin_py.redcode.directives import Breaks, check_assertion
from corewin_py.redcode.loops import Loops
from corewin_py.redcode.names import Equ, Label, Names
from corewin_py.redcode.reader import Line
from corewin_py.redcode.report import Fault
from corewin_py.redcode.text import perhaps, quoted
from corewin_py.redcode.tokens import WORD, Token, Tokens
from corewin_py.redcode.warrior import SourceBreak

# How far past the length limit a warrior is still read, for its true length and its other errors.
_SPARE_INSTRUCTIONS = 10_000
_SPARE_TOKENS = 200_000


@dataclass(slots=True)
class Statement:
    """An instruction, ORG, END or PIN. `operands` is None if the line has been reported as unreadable."""

    word: Token
    operands: Tokens | None
    rows: range
    offset: int | None  # None for the pseudo-ops


@dataclass
class Expansion:
    statements: list[Statement] = field(default_factory=list)
    breaks: list[SourceBreak] = field(default_factory=list)
    length: int = 0
    rows: set[int] = field(default_factory=set)  # the numbers of the lines that were assembled


def expand(lines: Iterator[Line], names: Names, max_length: int) -> Expansion:
    """Go down to END, filling `names`. Raises Refusal past a limit."""
    return _Expander(lines, names, max_length).run()


class _Expander:
    def __init__(self, lines: Iterator[Line], names: Names, max_length: int) -> None:
        self.names = names
        self.report = names.report
        self.max_length = max_length
        self.spare_tokens = _SPARE_TOKENS
        self.cursor = Cursor(lines, names)
        self.loops = Loops(self.cursor, names)
        self.breaks = Breaks()
        self.result = Expansion(breaks=self.breaks.found)
        self.waiting = Tokens()  # labels
        self.open_equ: list[Line] | None = None  # the lines that a following EQU adds to
        self.ended = False

    def run(self) -> Expansion:
        while not self.ended and (line := self.loops.next_line()):
            self.result.rows.add(self.cursor.source_line.rows.start)
            self.cursor.curline = self.result.length
            try:
                if line.directive is None:
                    self._statement()
                elif (directive := line.directive.text.lower()) == "assert":
                    check_assertion(line.directive, line.tokens, self.cursor, self.names, self.result.length)
                else:
                    self.breaks.obey(directive, line.tokens)
            except Fault as fault:
                self.report.error(fault.token, fault.message)
        self.report.rows = None
        for word in self.loops.abandon():
            if not self.ended:
                self.report.warning(word, "this FOR has no ROF, so its body is assembled once")
        for label in self.waiting:
            self.report.warning(
                label, f"{quoted(label.text)} is taken as a label, but no instruction follows"
            )
        return self.result

    def _statement(self) -> None:
        open_equ, self.open_equ = self.open_equ, None
        first = len(self.waiting.texts)
        while token := self.cursor.next(as_label=True):
            if self.names.is_reserved(token.text):
                self._keyword(token, open_equ)
            elif token.kind is not WORD or token.text in self.names.constants:
                self._misplaced(token, first)
            elif token.text in self.names.labels or token.text in self.names.counters:
                self._drop_line(token)
            else:
                self.waiting.append(token)
                self.cursor.skip_colon()
                continue
            return

    def _drop_line(self, reused: Token) -> None:
        label = self.names.labels.get(reused.text)
        what = f"a label (line {label.token.line})" if label else "a FOR's counter"
        self.report.warning(reused, f"{quoted(reused.text)} is already {what}, so this whole line is dropped")

    def _keyword(self, word: Token, open_equ: list[Line] | None) -> None:
        match word.text.upper():
            case "EQU":
                self._equ(word, open_equ)
            case "FOR":
                counter = self.waiting.pop() if self.waiting else None
                self._define_labels()
                self.loops.begin(word, counter, self.result.length)
            case "ROF":
                self.loops.end_pass(word)
            case "ORG" | "PIN" | "END" as name:
                self.ended = name == "END"
                statement = self._emit(word, None)
                statement.operands = self.cursor.rest()
            case _:
                statement = self._emit(word, self.result.length)
                statement.operands = self.cursor.rest()
                if self.result.length > self.max_length:
                    self.spare_tokens -= len(statement.operands)

    def _emit(self, word: Token, offset: int | None) -> Statement:
        self._define_labels()
        statement = Statement(word, None, self.cursor.source_line.rows, offset)
        self.result.statements.append(statement)
        if offset is not None:
            if offset == self.max_length + _SPARE_INSTRUCTIONS or self.spare_tokens < 0:
                raise self.report.refusal(
                    word,
                    f"the warrior has more than {offset:,} instructions; the limit is {self.max_length:,}",
                )
            self.result.length += 1
            self.breaks.note_instruction(offset)
        return statement

    def _define_labels(self) -> None:
        if self.waiting.texts:
            for token in self.waiting:
                self.names.labels.setdefault(token.text, Label(token, self.result.length))
            del self.waiting[:]

    def _misplaced(self, token: Token, first: int) -> None:
        """Say why a line is no statement. It keeps a cell, so that the labels before it stay defined."""
        words = self.waiting[first:]
        if equ := self.cursor.last_equ:
            line = self.names.equs[equ.text].token.line
            fault = Fault(equ, f"{quoted(equ.text)} is already an EQU (line {line}), so it cannot stand here")
        elif token.kind is WORD:
            fault = Fault(token, f"{token.text} is predefined and cannot be a label or an EQU")
        elif words and token.text != ":":
            # In `mvo bomb, 1` and `mvo bomb-1`, the last word is already an operand.
            after_operand = token.text == "," or (token.text in "+-*/" and not token.spaced)
            index = max(0, len(words) - 1 - after_operand)
            word = words[index]
            guess = perhaps(word.text.upper(), self.names.dialect.opcodes)
            fault = Fault(word, f"{quoted(word.text)} is not an opcode{guess}")
            del self.waiting[first + index :]
        else:
            fault = Fault(token, f"a label or an opcode is expected here, not {quoted(token.text)}")
        self._emit(token, self.result.length)
        raise fault

    def _equ(self, word: Token, open_equ: list[Line] | None) -> None:
        tokens = self.cursor.rest_as_written()
        replaced = next((name for name in self.waiting if name.text in self.names.defines), None)
        if replaced:
            tokens = self.names.replacement(replaced)
        line = Line(tokens, len(tokens.spell()))
        if self.waiting:
            lines = [line]
            for token in self.waiting:
                self.names.equs[token.text] = Equ(token, lines)
            del self.waiting[:]
            self.open_equ = [] if replaced else lines  # further lines of a replaced EQU are discarded
        elif open_equ is not None:
            open_equ.append(line)
            self.open_equ = open_equ
        else:
            self.report.warning(word, "this EQU has no name and continues none, so it is dropped")
