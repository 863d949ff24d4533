"""A core view's query and commands. They run on the engine's thread."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.settings import BreakpointSettings
from corewin_py.debug.views import CellView, Preview, Status
from corewin_py.qt.widgets.raster import Raster, raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# What a view can follow, besides a warrior's index.
STAY_PUT, WHOEVER_IS_NEXT = -2, -1
MAX_COPIED = 65536


class Subject(NamedTuple):
    """What a view follows, and which is my warrior."""

    follow: int
    mine: int

    @property
    def warrior(self) -> int:
        """The warrior whose labels an address means, if several have them."""
        return self.follow if self.follow >= 0 else self.mine

    def preview(self, debugger: Debugger) -> Preview | None:
        """The instruction whose A- and B-targets the view shows."""
        if self.follow == WHOEVER_IS_NEXT:
            return debugger.preview()
        return debugger.preview(self.warrior) if self.warrior < len(debugger.warriors) else None


class FollowedPosition(NamedTuple):
    """The step, and the address that a view follows at it.

    The view moves only when this changes, so that it can be scrolled away while paused.
    """

    round: int
    steps: int
    address: int | None


@dataclass(frozen=True)
class Request:
    """The rows that a view wants. `top` is an index in the order of `Raster`."""

    top: int
    rows: int
    subject: Subject
    editing: bool
    just_moved: bool
    # Left out of comparisons, or every step would call for a new request and so a second snapshot.
    seen: FollowedPosition | None = field(compare=False)


@dataclass(frozen=True)
class Page:
    """The cells of a view, including the row that is cut off at the bottom."""

    request: Request
    raster: Raster
    top: int
    position: FollowedPosition
    cells: tuple[CellView, ...]
    breakpoints: dict[int, BreakpointSettings]
    preview: Preview | None


def top_showing(index: int, top: int, rows: int, size: int) -> int:
    """The top row at which a cell is visible with a margin. It is `top` if that will do."""
    margin = rows >= 5
    return top if margin <= (index - top) % size < rows - margin else (index - rows // 3) % size


def read_page(request: Request, debugger: Debugger) -> Page:
    raster, status = raster_of(debugger), debugger.status()
    position = FollowedPosition(
        status.round, status.steps, None if request.editing else _followed(request.subject.follow, status)
    )
    top = request.top % raster.size
    if position.address is not None and position != request.seen and not request.just_moved:
        top = top_showing(raster.index(position.address), top, request.rows, raster.size)
    runs = raster.runs(top, min(request.rows + 1, raster.size))
    cells = tuple(cell for first, count in runs for cell in debugger.cells(first, count))
    numbers = {number for cell in cells for number in cell.breakpoints}
    breakpoints = {number: debugger.breakpoint(number).settings for number in numbers}
    return Page(request, raster, top, position, cells, breakpoints, request.subject.preview(debugger))


def as_redcode(first: int, count: int, signed: bool, debugger: Debugger) -> str:
    if count > MAX_COPIED:
        raise Refusal(f"At most {MAX_COPIED:,} cells can be copied at once")
    raster = raster_of(debugger)
    cells = (debugger.cell(raster.address(first + row)) for row in range(count))
    text = "".join(f"{cell.text(raster.size, shape=raster.shape, signed=signed)}\n" for cell in cells)
    # ICWS'88 would refuse the modifiers.
    return re.sub(r"\.[A-Z]+", "", text) if debugger.rules.dialect == "88" else text


def fill(start: str, count: str, text: str, cursor: int, debugger: Debugger) -> None:
    """Fill consecutive rows of a core view with an instruction. `start` and `count` are expressions."""
    raster = raster_of(debugger)
    first, cells = debugger.address_of(start, cursor), debugger.evaluate(count, cursor)
    if not 1 <= cells <= raster.size:
        raise Refusal(f"The number of cells is from 1 to {raster.size:,}")
    for address, length in (
        [(first, cells)] if cells == raster.size else raster.runs(raster.index(first), cells)
    ):
        debugger.fill(address, length, text)


def _followed(follow: int, status: Status) -> int | None:
    warrior = status.turn if follow == WHOEVER_IS_NEXT else follow
    if warrior is None or not 0 <= warrior < len(status.warriors):
        return None
    followed = status.warriors[warrior]
    return followed.death_address if followed.next_address is None else followed.next_address
