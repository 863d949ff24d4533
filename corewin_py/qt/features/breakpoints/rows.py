"""The manager's rows, worked out on the worker.

The tree of breakpoints and their addresses is laid out as one flat list, of which only the part on screen
is ever fetched. A tree view would visit every copy whenever their number changed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from corewin_py.debug.breakpoints.settings import BreakpointState, Place
from corewin_py.debug.provenance import SourceLine
from corewin_py.debug.text import Phrases
from corewin_py.redcode import Instruction

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


class Column(IntEnum):
    ARROW = 0
    BREAKPOINT = 1
    ADDRESS = 2
    INSTRUCTION = 3
    HITS = 4
    COPIES = 5
    PLACES = 6
    STEP = 7
    DETAILS = 8


# A breakpoint's id, and one of its addresses or None for the breakpoint itself.
Key = tuple[int, int | None]

_BREAKPOINT_ORDERS: dict[int, Callable[[BreakpointState], Any]] = {
    Column.BREAKPOINT: lambda state: state.id,
    Column.ADDRESS: lambda state: state.address,
    Column.HITS: lambda state: state.hits,
    Column.COPIES: lambda state: state.copies,
    Column.PLACES: lambda state: state.places,
}
_PLACE_ORDERS: dict[int, str] = {Column.ADDRESS: "address", Column.HITS: "hits", Column.STEP: "step"}
SORTABLE = {*_BREAKPOINT_ORDERS, *_PLACE_ORDERS}


@dataclass(frozen=True)
class Row:
    """A breakpoint, or with a `place` one of the addresses at which it stands."""

    state: BreakpointState
    place: Place | None
    address: int
    instruction: Instruction
    source: SourceLine | None
    expanded: bool = False

    @property
    def key(self) -> Key:
        return self.state.id, self.place.address if self.place else None


@dataclass(frozen=True)
class Page:
    """`rows` by their number among `total`. `heads` holds the row number of every breakpoint, by id."""

    phrases: Phrases
    total: int
    rows: Mapping[int, Row]
    heads: Mapping[int, int]


@dataclass(frozen=True)
class Request:
    """Newest first, so that a new breakpoint is not lost below another's copies.

    One that stands at several addresses lists them unless `expanded` says otherwise.
    """

    first: int = 0
    count: int = 0
    column: int = Column.BREAKPOINT
    descending: bool = True
    expanded: Mapping[int, bool] = field(default_factory=dict)

    def __call__(self, debugger: "Debugger") -> Page:
        rows: dict[int, Row] = {}
        heads: dict[int, int] = {}
        total = 0
        for state in self._states(debugger):
            heads[state.id] = total
            expanded = self.expanded.get(state.id, state.places > 1 or state.copies > 0)
            if self.first <= total < self.first + self.count:
                rows[total] = Row(state, None, *_cell(debugger, state.address), expanded)
            total += 1
            if expanded:
                rows.update(self._places(debugger, state, total))
                total += state.places
        return Page(Phrases(debugger.status()), total, rows, heads)

    def _states(self, debugger: "Debugger") -> list[BreakpointState]:
        states = [breakpoint.state() for breakpoint in reversed(debugger.breakpoints)]
        if self.column in _BREAKPOINT_ORDERS:
            states.sort(key=_BREAKPOINT_ORDERS[self.column], reverse=self.descending)
        return states

    def _places(self, debugger: "Debugger", state: BreakpointState, top: int) -> dict[int, Row]:
        start, end = max(self.first, top), min(self.first + self.count, top + state.places)
        if start >= end:
            return {}
        order = _PLACE_ORDERS.get(self.column)
        places = debugger.breakpoint(state.id).places(
            start - top, end - start, order or "address", self.descending and order is not None
        )
        return {
            number: Row(state, place, *_cell(debugger, place.address))
            for number, place in enumerate(places, start)
        }


def _cell(debugger: "Debugger", address: int) -> tuple[int, Instruction, SourceLine | None]:
    return address, debugger.cell(address), debugger.source_line(address)
