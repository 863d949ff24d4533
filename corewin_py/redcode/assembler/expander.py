"""Stage two: pMARS's first pass. Defines labels and EQUs, runs FOR loops and checks assertions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from corewin_py.base.wording import did_you_mean, quoted
from corewin_py.redcode.assembler.cursor import Cursor
from corewin_py.redcode.assembler.directives import Breaks, check_assertion
from corewin_py.redcode.assembler.loops import Loops
from corewin_py.redcode.assembler.names import Equ, Label, Names, foreign_character
from corewin_py.redcode.assembler.portability import MAX_LABELS, MAX_WARNINGS, check_blank_after_opcode
from corewin_py.redcode.assembler.reader import Line
from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.expressions.tokens import WORD, Token, Tokens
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
    """The result of the first pass: the statements in order, with their operands still as tokens."""

    statements: list[Statement] = field(default_factory=list)
    breaks: list[SourceBreak] = field(default_factory=list)
    length: int = 0
    skipped: set[range] = field(default_factory=set)  # the line numbers of each block that a FOR skipped
    end_row: int | None = None  # the number of END's line

    def skipped_rows(self) -> set[int]:
        return set().union(*self.skipped)


def expand(lines: Iterator[Line], names: Names, max_length: int) -> Expansion:
    """Read the lines down to END, adding labels and EQUs to `names`. Raises FatalError past a limit."""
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
        self.result = Expansion(breaks=self.breaks.found, skipped=self.loops.skipped)
        self.waiting = Tokens()  # labels that have no statement yet
        self.dropped_rows: set[int] = set()
        self.open_equ: list[Line] | None = None  # the lines that a following EQU adds to

    def run(self) -> Expansion:
        while not self.result.end_row and (line := self.loops.next_line()):
            self.cursor.curline = self.result.length
            try:
                if line.directive is None:
                    self._statement()
                elif (directive := line.directive.text.lower()) == "assert":
                    check_assertion(line.directive, line.tokens, self.cursor, self.names, self.result.length)
                else:
                    self.breaks.apply(directive, line.tokens)
            except StatementError as error:
                self.report.error(error.token, error.message)
        self.report.rows = None
        for word in self.loops.abandon():
            if not self.result.end_row:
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
            if self.names.is_reserved(token.text) and not self._is_meant_as_label(token):
                self._keyword(token, open_equ)
            elif token.kind is not WORD or token.text in self.names.constants:
                self._misplaced(token, first)
            elif token.text in self.names.labels or token.text in self.names.counters:
                self._drop_line(token)
            else:
                self.waiting.append(token)
                if len(self.waiting.texts) == MAX_LABELS + 1 and self.names.targets_pmars:
                    self.report.warning(token, f"pMARS refuses more than {MAX_LABELS} labels in a row")
                self.cursor.skip_colon()
                continue
            return

    def _is_meant_as_label(self, word: Token) -> bool:
        """Whether a reserved word stands where a label would, as in `org mov 0, 1`. That is an error.

        It is still defined as a label, so that its uses are not reported as well.
        """
        following = self.cursor.peek().upper()
        if word.text.upper() in ("EQU", "ROF") or self.cursor.peek() in self.names.labels:
            return False
        # In `jmp mov`, the second word is the one that was meant as a label.
        is_opcode = following in self.names.dialect.opcodes and self.cursor.peek(1) not in ("", ",", "+")
        if following not in (":", "EQU") and not is_opcode:
            return False
        self.report.error(word, f"{quoted(word.text)} is a reserved word, so it cannot be a label: rename it")
        return True

    def _drop_line(self, reused: Token) -> None:
        label = self.names.labels.get(reused.text)
        what = f"a label (line {label.token.line})" if label else "a FOR's counter"
        self.report.warning(reused, f"{quoted(reused.text)} is already {what}, so this whole line is dropped")
        self.dropped_rows.add(reused.line)
        if len(self.dropped_rows) == MAX_WARNINGS and self.names.targets_pmars:
            self.report.warning(reused, f"pMARS refuses a warrior with {MAX_WARNINGS} or more dropped lines")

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
                if name == "END":
                    self.result.end_row = self.cursor.source_line.rows[-1]
                statement = self._emit(word, None)
                statement.operands = self.cursor.rest()
            case _:
                statement = self._emit(word, self.result.length)
                statement.operands = self.cursor.rest()
                if self.names.targets_pmars:
                    check_blank_after_opcode(word, statement.operands, self.report)
                if self.result.length > self.max_length:
                    self.spare_tokens -= len(statement.operands)

    def _emit(self, word: Token, offset: int | None) -> Statement:
        self._define_labels()
        statement = Statement(word, None, self.cursor.source_line.rows, offset)
        self.result.statements.append(statement)
        if offset is not None:
            if offset == self.max_length + _SPARE_INSTRUCTIONS or self.spare_tokens < 0:
                raise self.report.fatal(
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
        """Raise the error for a line that is not a statement.

        The line still takes a cell, so that the labels before it are defined and their uses are not errors
        too.
        """
        words = self.waiting[first:]
        if error := foreign_character(token):
            del self.waiting[first + 1 :]
        elif equ := self.cursor.last_equ:
            line = self.names.equs[equ.text].token.line
            error = StatementError(
                equ,
                f"{quoted(equ.text)} is already an EQU (line {line}), so it cannot be a label or another EQU",
            )
        elif token.kind is WORD:
            error = StatementError(token, f"{token.text} is predefined and cannot be a label or an EQU")
        elif words and token.text != ":":
            # In `mvo bomb, 1` and `mvo bomb-1`, the last word is already an operand.
            after_operand = token.text == "," or (token.text in "+-*/" and not token.spaced)
            index = max(0, len(words) - 1 - after_operand)
            word = words[index]
            guess = did_you_mean(word.text.upper(), self.names.dialect.opcodes)
            error = StatementError(word, f"{quoted(word.text)} is not an opcode{guess}")
            del self.waiting[first + index :]
        else:
            error = StatementError(token, f"a label or an opcode is expected here, not {quoted(token.text)}")
        self._emit(token, self.result.length)
        raise error

    def _equ(self, word: Token, open_equ: list[Line] | None) -> None:
        tokens = self.cursor.rest_as_written()
        replaced = next((name for name in self.waiting if name.text in self.names.defines), None)
        if replaced:
            tokens = self.names.replacement(replaced)
        line = Line(tokens, len(tokens.as_text()))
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
            self.report.warning(
                word, "this EQU has no name and does not follow another EQU, so it is ignored"
            )
