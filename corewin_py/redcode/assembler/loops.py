"""FOR and ROF. The first pass repeats a block by moving its cursor back."""

from dataclasses import dataclass
from itertools import pairwise

from corewin_py.redcode.assembler.cursor import Cursor, Mark
from corewin_py.redcode.assembler.names import Names
from corewin_py.redcode.assembler.reader import Line
from corewin_py.redcode.assembler.report import StatementError
from corewin_py.redcode.expressions.tokens import SYMBOL, WORD, Token, kind_of
from corewin_py.redcode.limits import MAX_NESTING


@dataclass(slots=True)
class _Loop:
    word: Token
    counter: Token | None
    count: int
    body: Mark
    repeats_outside: int  # `Budget.repeats` before this loop, to restore at its end
    passes: int = 1


class Loops:
    """The FOR loops that are open during the first pass."""

    def __init__(self, cursor: Cursor, names: Names) -> None:
        self._cursor = cursor
        self._names = names
        self._report = names.report
        self._budget = names.budget
        self._open: list[_Loop] = []
        self.skipped: set[range] = set()  # line numbers

    def next_line(self) -> Line | None:
        """The cursor's next line. It is charged to the budget if it is in a loop or an EQU."""
        cursor = self._cursor
        line = cursor.next_line(may_return=bool(self._open))
        self._report.rows = cursor.source_line.rows
        if line and (self._open or cursor.in_equ):
            place = line.first or cursor.source_line.tokens[0]
            self._budget.spend(place, line.size, place.text.upper() != "ROF")
        return line

    def begin(self, word: Token, counter: Token | None, here: int) -> None:
        """Handle a FOR. `here` is the offset of the next instruction."""
        if len(self._open) == MAX_NESTING:
            raise self._report.fatal(word, f"FORs are nested more than {MAX_NESTING} deep")
        count, is_fixed = self._count(word, here)
        if count <= 0:
            self._forget(counter)
            self._skip(word)
            return
        self._open.append(_Loop(word, counter, count, self._cursor.mark(), self._budget.repeats))
        self._budget.repeats = count * (self._budget.repeats if is_fixed else 1)
        self._budget.open_loop(word, count)
        if counter:
            self._names.counters[counter.text] = 1

    def end_pass(self, word: Token) -> None:
        """Handle a ROF: go back for another pass, or close the loop."""
        if not self._open:
            raise StatementError(word, "this ROF has no FOR")
        loop = self._open[-1]
        if loop.passes == 1:
            self._budget.check_remaining_passes(loop.word)
        if loop.passes == loop.count:
            self._budget.repeats = loop.repeats_outside
            self._forget(self._open.pop().counter)
            return
        loop.passes += 1
        self._budget.repeats = 0
        if loop.counter:
            self._names.counters[loop.counter.text] = loop.passes
        self._cursor.go_to(loop.body)

    def abandon(self) -> list[Token]:
        """Close the loops that have no ROF, and return their FOR tokens."""
        for loop in reversed(self._open):
            self._forget(loop.counter)
        return [loop.word for loop in reversed(self._open)]

    def _count(self, word: Token, here: int) -> tuple[int, bool]:
        """A FOR's count, and whether it will be the same in every pass of the loops around it."""
        self._cursor.varies = False
        try:
            if not (tokens := self._cursor.rest()):
                raise StatementError(word, "FOR needs a count")
            is_fixed = self._names.is_constant(tokens) and not self._cursor.varies
            return self._names.value(tokens, here, "layout"), is_fixed
        except StatementError as error:
            self._report.error(error.token, error.message)
            return 1, False

    def _forget(self, counter: Token | None) -> None:
        if counter:
            self._names.counters.pop(counter.text, None)
            self._names.past_counters[counter.text] = counter

    def _skip(self, word: Token) -> None:
        """Skip a block whose count is not positive. People keep prose in these."""
        depth, first_row = 1, self._cursor.source_line.rows.stop
        while depth and (line := self.next_line()):
            for index, text in enumerate(() if line.directive else line.tokens.texts):
                if kind_of(text) is WORD and text != "CURLINE" and not self._names.is_reserved(text):
                    continue
                depth += {"FOR": 1, "ROF": -1}.get(text.upper(), 0)
                if text.upper() == "FOR" and is_prose(line.tokens.texts[index + 1 :]):
                    self._report.warning(
                        line.tokens[index],
                        "this 'for' opens a block even in skipped text, and uses up the next ROF",
                    )
                break
        self.skipped.add(range(first_row, self._cursor.source_line.rows.stop))
        if depth:
            self._report.warning_elsewhere(word, "this FOR has no ROF, so the rest of the file is skipped")


def is_prose(count: list[str]) -> bool:
    """Whether what follows `for` cannot be a count."""
    return (
        not count
        or not set(".,:?'\"").isdisjoint(count)
        or any(SYMBOL not in kinds for kinds in pairwise(map(kind_of, count)))
    )
