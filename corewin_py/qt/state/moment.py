"""A moment in a round that a link leads to, such as a wound or a write to a cell."""

from dataclasses import dataclass

from corewin_py.debug.provenance import SourceLine
from corewin_py.mars.match import Match
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.selection import Selection


@dataclass(frozen=True)
class Moment:
    """A step, the cell to select there, the source `line` that was hit, and the one that hit it.

    `victim` is the warrior whose post-mortem explains it, if that may not be my warrior.
    """

    step: int
    address: int | None = None
    line: SourceLine | None = None
    by_line: SourceLine | None = None
    victim: int | None = None

    def visit(self, engine: Engine, selection: Selection) -> None:
        """Go to the step, and show the cell and the lines. The focus stays where it is."""
        engine.move(lambda debugger: debugger.seek(self.step), lambda _: self.show(selection))

    def show(self, selection: Selection) -> None:
        selection.show_moment.emit(self)
        if self.address is not None:
            selection.select(self.address)
            selection.show_address.emit(self.address)


START = Moment(0)


def line_in(match: Match, warrior: int, line: int | None) -> SourceLine | None:
    """A line of one of a match's warriors, for a `Moment`."""
    return SourceLine(warrior, line, match.warriors[warrior].source.split("\n")[line - 1]) if line else None
