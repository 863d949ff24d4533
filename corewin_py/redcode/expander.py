"""Stage two: pMARS's first pass. Defines labels and EQUs, runs FOR loops and checks assertions."""

from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise

from corewin_py.redcode.cursor import Cursor, Mark
from corewin_py.redcode.limits import MAX_NESTING
from corewin_py.redcode.names import Equ, Label, Names
from corewin_py.redcode.reader import Line
from corewin_py.redcode.report import Fault
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import NUMBER, WORD, Token, spell
from corewin_py.redcode.warrior import SourceBreak

# How far past the length limit a warrior is still read, for its true length and its other errors.
_OVERHANG = 10_000


@dataclass(slots=True)
class Statement:
    """An instruction, ORG, END or PIN. `operands` is None if the line has been reported as unreadable."""

    word: Token
    operands: list[Token] | None
    line: Line
    offset: int | None  # None for the pseudo-ops


@dataclass
class Expansion:
    statements: list[Statement]
    breaks: list[SourceBreak]
    length: int


@dataclass(slots=True)
class _Loop:
    word: Token
    counter: Token | None
    count: int
    body: Mark
    repeats_outside: int  # the budget's, to go back to
    passes: int = 1


def expand(lines: list[Line], names: Names, max_length: int) -> Expansion:
    """Go down to END, filling `names`. Raises Refusal past a limit."""
    return _Expander(lines, names, max_length).run()


class _Expander:
    def __init__(self, lines: list[Line], names: Names, max_length: int) -> None:
        self.names = names
        self.max_length = max_length
        self.report = names.report
        self.budget = names.budget
        self.cursor = Cursor(lines, names)
        self.result = Expansion([], [], 0)
        self.waiting: list[Token] = []
        self.loops: list[_Loop] = []
        self.open_equ: list[Line] | None = None  # the lines that a following EQU adds to
        self.ended = False
        self.debugging = self.movable = True
        self.tracing = self.break_next = False

    def run(self) -> Expansion:
        while not self.ended and (line := self._next_line()):
            self.cursor.curline = self.result.length
            try:
                if line.directive is None:
                    self._statement()
                else:
                    self._directive(line.directive, line.tokens)
            except Fault as fault:
                self.report.error(fault.token, fault.message)
        self.report.line = None
        for loop in reversed(self.loops):
            self._forget_counter(loop.counter)
            if not self.ended:
                self.report.warning(loop.word, "this FOR has no ROF, so its body is assembled once")
        for label in self.waiting:
            self.report.warning(
                label, f"{quoted(label.text)} is taken as a label, but no instruction follows"
            )
        return self.result

    def _next_line(self) -> Line | None:
        line = self.cursor.next_line()
        self.report.line = self.cursor.source_line
        if line and (self.loops or self.cursor.in_equ):
            place = line.directive or (line.tokens or self.cursor.source_line.tokens)[0]
            self.budget.spend(place, line.size, place.text.upper() != "ROF")
        return line

    def _statement(self) -> None:
        open_equ, self.open_equ = self.open_equ, None
        first = len(self.waiting)
        while token := self.cursor.next(as_label=True):
            if token.kind is not WORD or token.text in self.names.constants:
                self._misplaced(token, first)
            elif self.names.is_reserved(token.text):
                self._keyword(token, open_equ)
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
                self._for(word)
            case "ROF":
                self._rof(word)
            case "ORG" | "PIN" | "END" as name:
                self.ended = name == "END"
                self._emit(word, None).operands = self.cursor.rest()
            case _:
                self._emit(word, self.result.length).operands = self.cursor.rest()

    def _emit(self, word: Token, offset: int | None) -> Statement:
        if self.waiting:
            self._define_labels()
        statement = Statement(word, None, self.cursor.source_line, offset)
        self.result.statements.append(statement)
        if offset is not None:
            if offset == self.max_length + _OVERHANG:
                raise self.report.refusal(
                    word,
                    f"the warrior has more than {offset:,} instructions; the limit is {self.max_length:,}",
                )
            self.result.length += 1
            if self.break_next or self.tracing:
                self.result.breaks.append(SourceBreak(offset, self.movable))
            self.break_next = False
        return statement

    def _define_labels(self) -> None:
        for token in self.waiting:
            self.names.labels.setdefault(token.text, Label(token, self.result.length))
        self.waiting.clear()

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
            fault = self._not_an_opcode(words[index])
            del self.waiting[first + index :]
        else:
            fault = Fault(token, f"a label or an opcode is expected here, not {quoted(token.text)}")
        self._emit(token, self.result.length)
        raise fault

    def _not_an_opcode(self, word: Token) -> Fault:
        typed, opcodes = word.text.upper(), self.names.dialect.opcodes
        close = [name for name in opcodes if sorted(name) == sorted(typed)] or get_close_matches(
            typed, opcodes, 1
        )
        return Fault(
            word, f"{quoted(word.text)} is not an opcode" + (f" ({close[0]}, perhaps?)" if close else "")
        )

    def _equ(self, word: Token, open_equ: list[Line] | None) -> None:
        tokens = self.cursor.rest_as_written()
        line = Line(word.line, word.line, tokens, len(spell(tokens)))
        if self.waiting:
            self.open_equ = [line]
            for token in self.waiting:
                self.names.equs[token.text] = Equ(token, self.open_equ)
            self.waiting.clear()
        elif open_equ is not None:
            open_equ.append(line)
            self.open_equ = open_equ
        else:
            self.report.warning(word, "this EQU has no name and continues none, so it is dropped")

    def _for(self, word: Token) -> None:
        counter = self.waiting.pop() if self.waiting else None
        self._define_labels()
        if len(self.loops) == MAX_NESTING:
            raise self.report.refusal(word, f"FORs are nested more than {MAX_NESTING} deep")
        count, steady = self._count(word)
        if count <= 0:
            self._forget_counter(counter)
            self._skip(word)
            return
        self.loops.append(_Loop(word, counter, count, self.cursor.mark(), self.budget.repeats))
        self.budget.repeats = count * (self.budget.repeats if steady else 1)
        self.budget.open_loop(word, count)
        if counter:
            self.names.counters[counter.text] = 1

    def _count(self, word: Token) -> tuple[int, bool]:
        """A FOR's count, and whether it will be the same in every pass of the loops around it."""
        self.cursor.varies = False
        try:
            if not (tokens := self.cursor.rest()):
                raise Fault(word, "FOR needs a count")
            return self.names.value(tokens, self.result.length), self.names.is_constant(
                tokens
            ) and not self.cursor.varies
        except Fault as fault:
            self.report.error(fault.token, fault.message)
            return 1, False

    def _rof(self, word: Token) -> None:
        if not self.loops:
            raise Fault(word, "this ROF has no FOR")
        loop = self.loops[-1]
        if loop.passes == 1:
            self.budget.foresee_loops(loop.word)
        if loop.passes == loop.count:
            self.budget.repeats = loop.repeats_outside
            self._forget_counter(self.loops.pop().counter)
            return
        loop.passes += 1
        self.budget.repeats = 0
        if loop.counter:
            self.names.counters[loop.counter.text] = loop.passes
        self.cursor.go_to(loop.body)

    def _forget_counter(self, counter: Token | None) -> None:
        if counter:
            self.names.counters.pop(counter.text, None)
            self.names.past_counters[counter.text] = counter

    def _skip(self, word: Token) -> None:
        """Pass over a block whose count is not positive. People keep prose there."""
        opened = [word]
        while opened and (line := self._next_line()):
            for index, token in enumerate(() if line.directive else line.tokens):
                if token.kind is WORD and token.text != "CURLINE" and not self.names.is_reserved(token.text):
                    continue
                if token.text.upper() == "ROF":
                    opened.pop()
                elif token.text.upper() == "FOR":
                    opened.append(token)
                    if _is_prose(line.tokens[index + 1 :]):
                        self.report.warning(
                            token, "even in skipped text, 'for' opens a block and takes a ROF"
                        )
                break
        if opened:
            self.report.aside(word, "this FOR has no ROF, so all that follows is skipped")

    def _directive(self, word: Token, tokens: list[Token]) -> None:
        setting = tokens[0].text.lower() if tokens else ""
        match word.text.lower():
            case "assert":
                self._assert(word, tokens)
            case "break" if self.debugging:
                self.break_next = True
            case "trace" if self.debugging:
                self.tracing = setting != "off"
            case "debug":
                self.debugging, self.movable = setting != "off", setting != "static"

    def _assert(self, word: Token, written: list[Token]) -> None:
        try:
            if not (tokens := self.cursor.rest()):
                raise Fault(word, "it is empty")
            holds = self.names.value(tokens, self.result.length, report_all=False)
        except Fault as fault:
            self.report.warning(fault.token, f"this assertion cannot be read and is ignored: {fault.message}")
            return
        if not holds:
            constants = self.names.constants
            used = dict.fromkeys(token.text for token in written if token.text in constants)
            values = ", ".join(f"{name} is {constants[name]}" for name in used)
            place = word._replace(length=written[-1].column + written[-1].length - word.column)
            self.report.rules_error(
                place, f"the assertion {quoted(spell(written))} is false{f' ({values})' if values else ''}"
            )


def _is_prose(count: list[Token]) -> bool:
    """Whether what follows `for` cannot be a count."""
    return (
        not count
        or any(token.text in ".,:?'\"" for token in count)
        or any({first.kind, second.kind} <= {WORD, NUMBER} for first, second in pairwise(count))
    )
