"""Reads lines token by token, putting EQUs, counters and CURLINE in place as it goes."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from corewin_py.redcode.limits import MAX_NESTING
from corewin_py.redcode.names import Equ, Names
from corewin_py.redcode.reader import Line
from corewin_py.redcode.report import Fault
from corewin_py.redcode.text import quoted
from corewin_py.redcode.tokens import NUMBER, WORD, Token

# After so many uses of EQUs, and each time their number doubles, see whether the rest can fit.
_FIRST_FORECAST = 256


class _Frame(NamedTuple):
    """The lines of the source or of an EQU in use. Immutable, so that a FOR can come back to it."""

    lines: list[Line]
    caller: "Mark | None"
    inside: tuple[str, ...]  # the EQUs being expanded


class Mark(NamedTuple):
    frame: _Frame
    row: int
    column: int
    source_line: Line


class Cursor:
    """An EQU's first line goes on the line that uses it, and the rest of that line after its last."""

    def __init__(self, lines: list[Line], names: Names) -> None:
        self._names = names
        self._report = names.report
        self._frame = _Frame(lines, None, ())
        self._row = -1
        self._column = self._uses = 0
        self._tokens: list[Token] = []
        self._spaced: bool | None = None  # of the name that the next token replaces
        self.source_line = Line(1, 1, [], 0)
        self.last_equ: Token | None = None  # the latest name replaced on this line
        self.curline: int | None = None
        self.varies = False  # set when a counter or CURLINE is put in place

    @property
    def in_equ(self) -> bool:
        return self._frame.caller is not None

    def next_line(self) -> Line | None:
        """Leave the rest of this line unread and go to the next."""
        while self._row + 1 == len(self._frame.lines):
            if self._frame.caller is None:
                return None
            self.go_to(self._frame.caller)
        self._row += 1
        line = self._frame.lines[self._row]
        self._tokens, self._column = line.tokens, 0
        self.last_equ = self._spaced = None
        if self._frame.caller is None:
            self.source_line = line
        return line

    def mark(self) -> Mark:
        return Mark(self._frame, self._row, self._column, self.source_line)

    def go_to(self, mark: Mark) -> None:
        self._frame, self._row, self._column, self.source_line = mark
        self._tokens = self._frame.lines[self._row].tokens

    def skip_colon(self) -> None:
        if self._column < len(self._tokens):
            token = self._tokens[self._column]
            self._column += token.text == ":" and not token.spaced

    def rest_as_written(self) -> list[Token]:
        """What is left of the line, with nothing put in place."""
        tokens = []
        while self._has_token():
            tokens += self._tokens[self._column :]
            self._column = len(self._tokens)
        return tokens

    def rest(self) -> list[Token]:
        """What is left of the line. The word after a dot is a modifier, never a name."""
        tokens: list[Token] = []
        while token := self.next(literal=bool(tokens) and tokens[-1].text == "."):
            tokens.append(token)
        return tokens

    def next(self, *, literal: bool = False, as_label: bool = False) -> Token | None:
        """The next token of this line. Where a label may stand, a counter keeps its name. Raises Fault."""
        while self._column < len(self._tokens) or self._has_token():
            token = self._tokens[self._column]
            self._column += 1
            if self._spaced is not None:
                token, self._spaced = token._replace(spaced=self._spaced), None
            if token.kind is not WORD or literal:
                return token
            if self._column + 1 < len(self._tokens) and self._tokens[self._column].text == "&":
                token = self._concatenated(token)
            if token.text in self._names.counters and not as_label:
                self.varies = True
                return token.becomes(NUMBER, f"{self._names.counters[token.text]:02}")
            if token.text == "CURLINE" and self.curline is not None:
                self.varies = True
                return token.becomes(NUMBER, str(self.curline))
            if token.text not in self._names.equs:
                return token
            self._enter(token, self._names.equs[token.text])
        return None

    def _has_token(self) -> bool:
        while self._column == len(self._tokens):
            if self._frame.caller is None or self._row + 1 < len(self._frame.lines):
                return False
            self.go_to(self._frame.caller)
        return True

    def _concatenated(self, token: Token) -> Token:
        """`name&i&j` as one word."""
        parts, last = [token.text], token
        while self._column + 1 < len(self._tokens):
            ampersand, counter = self._tokens[self._column : self._column + 2]
            if ampersand.text != "&" or ampersand.spaced or counter.spaced or counter.kind is not WORD:
                break
            if counter.text not in self._names.counters:
                raise Fault(
                    counter, f"'&' must be followed by a FOR's counter, which {quoted(counter.text)} is not"
                )
            parts.append(f"{self._names.counters[counter.text]:02}")
            self._column += 2
            self.varies, last = True, counter
        length = last.column + last.length - token.column if last.line == token.line else token.length
        return Token(WORD, "".join(parts), token.line, token.column, length, token.spaced)

    def _enter(self, token: Token, equ: Equ) -> None:
        inside = self._frame.inside
        if token.text in inside:
            raise Fault(token, f"the EQU {quoted(token.text)} refers to itself")
        if len(inside) == MAX_NESTING:
            raise self._report.refusal(token, f"EQUs are nested more than {MAX_NESTING} deep")
        self._names.budget.spend(token, text=equ.lines[0].size + 1)
        self._uses += 1
        if self._uses >= _FIRST_FORECAST and self._uses.bit_count() == 1:
            self._names.budget.foresee(token, self._names.least_text(self._lines_to_come()))
        self._frame = _Frame(equ.lines, self.mark(), (*inside, token.text))
        self._row, self._column, self._tokens = 0, 0, equ.lines[0].tokens
        self._spaced = token.spaced
        self.last_equ = token

    def _lines_to_come(self) -> Iterator[Line]:
        mark: Mark | None = self.mark()
        while mark is not None:
            lines = mark.frame.lines
            yield Line(0, 0, lines[mark.row].tokens[mark.column :], 0)
            yield from islice(lines, mark.row + 1, None)
            mark = mark.frame.caller
