"""What a command works with: the debugger, the cursor, parsers for its arguments, and its output."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import counted, quoted
from corewin_py.debug.debugger import Debugger
from corewin_py.debug.text import Phrases
from corewin_py.debug.views import CellView
from corewin_py.mars.addresses import address_after
from corewin_py.redcode.shape import split_commas, to_point

# The longest listing. It is more than anyone reads, and still prints at once.
MAX_LINES = 10_000

# Cells as (first, count) pairs. A range in a volume may need two.
Ranges = list[tuple[int, int]]


@dataclass(frozen=True)
class Question:
    """A prompt, and what to do with the next line typed."""

    prompt: str
    answer: Callable[["Context", str], None]


@dataclass
class Context:
    """The state of one command. The console keeps its changes only if the command succeeds.

    `repeat` is the line that Enter will repeat. `runs` asks the caller to start a run, and `quits` to leave.
    """

    debugger: Debugger
    cursor: int
    log: Path | None
    lines: list[str] = field(default_factory=list)
    repeat: str | None = None
    question: Question | None = None
    runs: bool = False
    quits: bool = False

    @property
    def phrases(self) -> Phrases:
        return Phrases(self.debugger.status())

    def say(self, *lines: str) -> None:
        self.lines += lines

    def number(self, text: str, default: int | None = None, least: int = 0) -> int:
        if not text and default is not None:
            return default
        value = self.debugger.evaluate(text, self.cursor)
        if value < least:
            raise Refusal(f"the number must be {least} or more, not {value}")
        return value

    def address(self, text: str) -> int:
        if text == "$":
            return self.debugger.core_size - 1
        return self.debugger.address_of(text, self.cursor) if text else self.cursor

    def warrior(self, text: str) -> int:
        """The index of the warrior with that number or, if none is given, of the one whose turn it is."""
        count = len(self.debugger.status().warriors)
        if count == 0:
            raise Refusal("there is no warrior: 'load FILE' adds one, and 'new 1' makes one at the cursor")
        number = self.number(text, (self.debugger.turn or 0) + 1, least=1)
        if number > count:
            raise Refusal(f"there is no warrior {number}: the battle has {counted(count, 'warrior')}")
        return number - 1

    def warrior_and_rest(self, text: str) -> tuple[int, str]:
        """Parse `W,X` into the warrior's index and the text of X. Either may be left out."""
        warrior, *rest = split_commas(text)
        if len(rest) > 1:
            raise Refusal("there is one comma too many")
        return self.warrior(warrior), "".join(rest)

    def path(self, text: str) -> Path:
        try:
            os.fsencode(text)
            return Path(text[1:-1] if re.fullmatch("\".+\"|'.+'", text) else text).expanduser()
        except UnicodeError:
            raise Refusal(f"{quoted(text)} is not a valid file name") from None
        except RuntimeError:
            raise Refusal(f"the home folder in {quoted(text)} does not exist") from None

    def after(self, address: int, cells: int = 1) -> int:
        return address_after(address, cells, self.debugger.core_size, self.debugger.rules.shape)

    def cells(self, text: str, length: int = 1) -> Ranges:
        """Parse `A,B` (both included), `A,+N`, or `A` for `length` cells. A missing end is the cursor."""
        start, *rest = split_commas(text)
        if len(rest) > 1:
            raise Refusal("a range is two addresses with one comma between them")
        first = self.address(start)
        if not rest:
            return self._along(first, length)
        if rest[0].startswith("+"):
            return self._along(first, self.number(rest[0]) + 1)
        last, shape = self.address(rest[0]), self.debugger.rules.shape
        if shape is not None and to_point(first, shape)[1:] == to_point(last, shape)[1:]:
            return self._along(first, (last - first) % shape[0] + 1)
        return [(first, (last - first) % self.debugger.core_size + 1)]

    def _along(self, first: int, count: int) -> Ranges:
        shape = self.debugger.rules.shape
        if shape is None:
            return [(first, min(count, self.debugger.core_size))]
        count = min(count, shape[0])
        # The addresses of a row are not consecutive where its x turns negative.
        head = min(count, (shape[0] + 1) // 2 - to_point(first, shape)[0])
        return [(first, head)] + ([(self.after(first, head), count - head)] if count > head else [])

    def show(self, first: int, count: int = 1) -> None:
        phrases = self.phrases
        self.say(*(self._cell_line(cell, phrases) for cell in self.debugger.cells(first, count)))

    def show_next(self) -> None:
        """Show the next instruction and move the cursor to it, or say how the round ended."""
        status = self.debugger.status()
        address = None if status.turn is None else status.warriors[status.turn].next_address
        if status.outcome is not None:
            self.say(self.result())
        elif status.turn is not None and address is not None:
            self.cursor = address
            self.say(
                f"Cycle {status.cycle:,}, step {status.steps:,}: {self.phrases.warrior(status.turn)} is next"
            )
            self.show(address)

    def result(self) -> str:
        phrases = self.phrases
        status = phrases.status
        alive = [phrases.warrior(index) for index, each in enumerate(status.warriors) if each.processes]
        ending = {"win": f"{''.join(alive)} wins", "draw": f"a draw for {', '.join(alive)}"}
        how = ending.get(status.outcome or "", "no process is left")
        return f"Round {status.round + 1:,} ended in cycle {status.shown_cycle:,}: {how}"

    def _cell_line(self, cell: CellView, phrases: Phrases) -> str:
        marks = ("*" if cell.breakpoints else " ") + (">" if cell.processes else " ")
        width = len(str(phrases.status.core_size - 1)) if phrases.status.shape is None else 10
        notes = [phrases.line(cell.source)] if cell.source else []
        if cell.processes > 1:
            notes.append(counted(cell.processes, "process", "processes"))
        label = cell.labels[0] if cell.labels else ""
        code = f"{marks} {phrases.address(cell.address):>{width}}  {label:<8} "
        code += phrases.instruction(cell.instruction)
        return f"{code:<{width + 38}} ; {', '.join(notes)}" if notes else code
