"""Reads lines token by token, substituting EQUs, FOR counters and CURLINE as it goes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from corewin_py.base.wording import quoted
from corewin_py.redcode.assembler.names import Equ, Names
from corewin_py.redcode.assembler.reader import Line
from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.expressions.tokens import WORD, Token, Tokens
from corewin_py.redcode.limits import MAX_NESTING

# After this many uses of EQUs, and each time the number doubles, estimate whether the rest fits the budget.
_FIRST_FORECAST = 256
_FORECAST_LINES = 10_000


@dataclass(slots=True)
class _Frame:
    """The lines of the source, or of an EQU being expanded. It never changes, so a FOR can return to it."""

    lines: list[Line]
    caller: "Mark | None"
    inside: tuple[str, ...]  # the EQUs being expanded


# A frame, the row and column reached in it, and the line of the source that is being assembled.
Mark = tuple[_Frame, int, int, Line]


class Cursor:
    """A position in the source, inside any EQUs that are being expanded there.

    An EQU's first line continues the line that uses it, and the rest of that line follows the EQU's last.
    """

    def __init__(self, lines: Iterator[Line], names: Names) -> None:
        self._names = names
        self._unread = lines
        self._read: list[Line] = []
        self._frame = _Frame(self._read, None, ())
        self._row = -1
        self._column = self._uses = 0
        self._tokens = Tokens()
        self._replaced: Token | None = None  # the EQU name whose spacing the next token inherits
        self.source_line = Line(Tokens())
        self.last_equ: Token | None = None  # the latest name replaced on this line
        self.curline: int | None = None
        self.varies = False  # set when a counter or CURLINE is substituted

    @property
    def in_equ(self) -> bool:
        return self._frame.caller is not None

    def next_line(self, *, may_return: bool = False) -> Line | None:
        """Skip the rest of this line and go to the next. Earlier marks stay valid only with `may_return`."""
        while self._frame.caller and self._row + 1 == len(self._frame.lines):
            self.go_to(self._frame.caller)
        if self._row + 1 == len(self._frame.lines):
            if (line := next(self._unread, None)) is None:
                return None
            if not may_return:
                self._read.clear()
                self._row = -1
            self._read.append(line)
        self._row += 1
        line = self._frame.lines[self._row]
        self._tokens, self._column = line.tokens, 0
        self.last_equ = self._replaced = None
        if self._frame.caller is None:
            self.source_line = line
        return line

    def mark(self) -> Mark:
        """The current position, for `go_to`."""
        return self._frame, self._row, self._column, self.source_line

    def go_to(self, mark: Mark) -> None:
        self._frame, self._row, self._column, self.source_line = mark
        self._tokens = self._frame.lines[self._row].tokens

    def peek(self, ahead: int = 0) -> str:
        """A coming token as it is written, or an empty string past the end of the line or of an EQU."""
        texts, at = self._tokens.texts, self._column + ahead
        return texts[at] if at < len(texts) else ""

    def skip_colon(self) -> None:
        if self.peek() == ":":
            self._column += not self._tokens[self._column].spaced

    def rest_as_written(self) -> Tokens:
        """The rest of the line, with nothing substituted."""
        tokens = Tokens()
        while self._has_token():
            tokens.extend(self._tokens[self._column :])
            self._column = len(self._tokens)
        return tokens

    def rest(self) -> Tokens:
        """The rest of the line, substituted. A word after a dot is a modifier and is left alone."""
        tokens = Tokens()
        while True:
            if not self._replaced:
                self._take_plain(tokens)
            if not (self._has_token() and (token := self.next(literal=tokens.texts[-1:] == ["."]))):
                return tokens
            tokens.append(token)

    def next(self, *, literal: bool = False, as_label: bool = False) -> Token | None:
        """The next token of this line, or None at its end. Raises StatementError.

        With `literal` nothing is substituted, and with `as_label` a FOR counter keeps its name.
        """
        names = self._names
        while self._column < len(self._tokens.texts) or self._has_token():
            texts, at = self._tokens.texts, self._column
            token = Token(texts[at], self._tokens.places[at])
            self._column = at = at + 1
            if self._replaced:
                token, self._replaced = token.spaced_like(self._replaced), None
            if literal:
                return token
            if at < len(texts) and texts[at] == "&" and token.kind is WORD:
                token = self._concatenated(token)
            if token.text in names.counters and not as_label:
                self.varies = True
                return token.with_text(f"{names.counters[token.text]:02}")
            if token.text == "CURLINE" and self.curline is not None:
                self.varies = True
                return token.with_text(str(self.curline))
            if token.text not in names.equs:
                return token
            self._enter(token, names.equs[token.text])
        return None

    def _take_plain(self, tokens: Tokens) -> None:
        """Add to `tokens`, all at once for speed, the coming tokens that need no substitution."""
        texts, equs, counters = self._tokens.texts, self._names.equs, self._names.counters
        start, end = self._column, len(texts)
        for at in range(start, end):
            if (text := texts[at]) in equs or text in counters or text in ("CURLINE", "&"):
                end = at - (text == "&")
                break
        if end > start:
            tokens.texts += texts[start:end]
            tokens.places += self._tokens.places[start:end]
            self._column = end

    def _has_token(self) -> bool:
        """Whether the line has more tokens, after leaving any EQUs that are finished."""
        while self._column == len(self._tokens.texts):
            if self._frame.caller is None or self._row + 1 < len(self._frame.lines):
                return False
            self.go_to(self._frame.caller)
        return True

    def _concatenated(self, token: Token) -> Token:
        """`name&i&j` as one word."""
        parts, last = [token.text], token
        while self.peek() == "&" and self._column + 1 < len(self._tokens):
            ampersand, counter = self._tokens[self._column], self._tokens[self._column + 1]
            if ampersand.spaced or counter.spaced or counter.kind is not WORD:
                break
            if counter.text not in self._names.counters:
                raise StatementError(
                    counter, f"'&' must be followed by a FOR's counter, which {quoted(counter.text)} is not"
                )
            parts.append(f"{self._names.counters[counter.text]:02}")
            self._column += 2
            self.varies, last = True, counter
        return token.with_text("".join(parts), last)

    def _enter(self, token: Token, equ: Equ) -> None:
        """Start to read the EQU that `token` names."""
        inside = self._frame.inside
        if token.text in inside:
            raise StatementError(token, f"the EQU {quoted(token.text)} refers to itself")
        if len(inside) == MAX_NESTING:
            raise self._names.report.fatal(token, f"EQUs are nested more than {MAX_NESTING} deep")
        self._names.budget.spend(token, text=equ.lines[0].size + 1)
        self._uses += 1
        if self._uses >= _FIRST_FORECAST and self._uses.bit_count() == 1:
            self._names.budget.check_room_for(token, self._names.min_expanded_size(self._lines_to_come()))
        self._frame = _Frame(equ.lines, self.mark(), (*inside, token.text))
        self._row, self._column, self._tokens = 0, 0, equ.lines[0].tokens
        self._replaced = self.last_equ = token

    def _lines_to_come(self) -> Iterator[Line]:
        """The unread lines of the open EQUs, and a sample of the source's."""
        self._read += islice(self._unread, _FORECAST_LINES)
        mark: Mark | None = self.mark()
        while mark is not None:
            frame, row, column, _ = mark
            yield Line(frame.lines[row].tokens[column:])
            yield from islice(frame.lines, row + 1, None)
            mark = frame.caller
