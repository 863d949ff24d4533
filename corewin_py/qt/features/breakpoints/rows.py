"""The manager's query, which runs on the engine's thread.

The tree of breakpoints and their addresses is laid out as one flat list, of which only the part on screen is
fetched. A tree view would visit every copy whenever their number changed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from corewin_py.debug.breakpoints.settings import BreakpointState, OverwrittenCopy, Place
from corewin_py.debug.provenance import SourceLine
from corewin_py.debug.text import Phrases
from corewin_py.redcode.instruction import Instruction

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
    CYCLE = 7
    DETAILS = 8


# A breakpoint's id, and one of its addresses or None for the breakpoint itself. An overwritten copy has minus
# its step, since an address can be overwritten many times.
Key = tuple[int, int | None]
# A replay takes a second core, which a larger one is not given without the user having asked.
_LARGEST_REPLAYED = 2**20

_BREAKPOINT_ORDERS: dict[int, Callable[[BreakpointState], Any]] = {
    Column.BREAKPOINT: lambda state: state.id,
    Column.ADDRESS: lambda state: state.address,
    Column.HITS: lambda state: state.hits,
    Column.COPIES: lambda state: state.copies,
    Column.PLACES: lambda state: state.places,
}
_PLACE_ORDERS: dict[int, str] = {Column.ADDRESS: "address", Column.HITS: "hits", Column.CYCLE: "step"}
SORTABLE = {*_BREAKPOINT_ORDERS, *_PLACE_ORDERS}


@dataclass(frozen=True)
class Row:
    """A breakpoint, one of its addresses (`place`), or one of its copies that was `overwritten`.

    A breakpoint whose overwritten copies are listed has their count in `losses`.
    """

    state: BreakpointState
    place: Place | None
    address: int
    instruction: Instruction | None
    source: SourceLine | None
    expanded: bool = False
    overwritten: OverwrittenCopy | None = None
    losses: int = 0

    @property
    def is_breakpoint(self) -> bool:
        return self.place is None and self.overwritten is None

    @property
    def key(self) -> Key:
        if self.overwritten:
            return self.state.id, -self.overwritten.step
        return self.state.id, self.place.address if self.place else None


class RowRun(NamedTuple):
    """Consecutive rows of one breakpoint. Offset 0 is the breakpoint's own row, and its addresses follow."""

    id: int
    offset: int
    rows: int


@dataclass(frozen=True)
class Page:
    """The fetched `rows`, by their number among `total`. `heads` has every breakpoint's row number, by id."""

    phrases: Phrases
    total: int
    rows: Mapping[int, Row]
    heads: Mapping[int, int]

    def runs(self, ranges: Iterable[range]) -> list[RowRun]:
        """Ranges of row numbers, split by breakpoint."""
        return [
            RowRun(id, start - own.start, stop - start)
            for rows in ranges
            for id, own in self._rows_by_id().items()
            if (start := max(rows.start, own.start)) < (stop := min(rows.stop, own.stop))
        ]

    def ranges(self, runs: Iterable[RowRun]) -> list[range]:
        """The row numbers of those runs that still exist."""
        own = self._rows_by_id()
        found = (own[run.id][run.offset : run.offset + run.rows] for run in runs if run.id in own)
        return [rows for rows in found if rows]

    def _rows_by_id(self) -> dict[int, range]:
        edges = pairwise([*self.heads.values(), self.total])
        return {id: range(*edge) for id, edge in zip(self.heads, edges, strict=True)}


@dataclass(frozen=True)
class Request:
    """Which rows to fetch, in what order, and which breakpoints list their addresses.

    If it `replays`, their overwritten copies follow those, oldest first.
    """

    first: int = 0
    count: int = 0
    column: int = Column.BREAKPOINT
    descending: bool = True
    expanded: frozenset[int] = frozenset()
    replays: bool = False

    def __call__(self, debugger: "Debugger") -> Page:
        rows: dict[int, Row] = {}
        heads: dict[int, int] = {}
        total = 0
        for state in self._states(debugger):
            heads[state.id] = total
            expanded = state.id in self.expanded
            replays = expanded and self.replays and debugger.core_size <= _LARGEST_REPLAYED
            lost = debugger.overwritten_copies(debugger.breakpoint(state.id)) if replays else ()
            if self.first <= total < self.first + self.count:
                rows[total] = Row(
                    state,
                    None,
                    state.address,
                    state.instruction,
                    state.instruction_source,
                    expanded,
                    losses=len(lost),
                )
            total += 1
            if expanded:
                rows.update(self._place_rows(debugger, state, total))
                total += state.places
                for number in range(max(self.first, total), min(self.first + self.count, total + len(lost))):
                    copy = lost[number - total]
                    rows[number] = Row(
                        state, None, copy.address, copy.instruction, copy.source, overwritten=copy
                    )
                total += len(lost)
        return Page(Phrases(debugger.status()), total, rows, heads)

    def places(self, debugger: "Debugger", id: int, first: int, count: int) -> Sequence[Place]:
        """Some of a breakpoint's addresses, in the order in which they are listed."""
        order = _PLACE_ORDERS.get(self.column)
        return debugger.breakpoint(id).places(
            first, count, order or "address", self.descending and order is not None
        )

    def _states(self, debugger: "Debugger") -> list[BreakpointState]:
        states = [breakpoint.state() for breakpoint in reversed(debugger.breakpoints)]
        if self.column in _BREAKPOINT_ORDERS:
            states.sort(key=_BREAKPOINT_ORDERS[self.column], reverse=self.descending)
        return states

    def _place_rows(self, debugger: "Debugger", state: BreakpointState, top: int) -> dict[int, Row]:
        start, end = max(self.first, top), min(self.first + self.count, top + state.places)
        if start >= end:
            return {}
        places = self.places(debugger, state.id, start - top, end - start)
        return {
            number: Row(state, place, *_cell(debugger, place.address))
            for number, place in enumerate(places, start)
        }


def _cell(debugger: "Debugger", address: int) -> tuple[int, Instruction, SourceLine | None]:
    return address, debugger.cell(address), debugger.source_line(address)
