"""The breakpoint manager's commands. They run on the engine's thread."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from corewin_py.debug.breakpoints.settings import BreakpointSettings
from corewin_py.qt.features.breakpoints.rows import Request, RowRun

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


def remove_all(debugger: Debugger) -> None:
    for breakpoint in list(debugger.breakpoints):
        debugger.remove_breakpoint(breakpoint)


def remove(runs: Sequence[RowRun], request: Request, debugger: Debugger) -> None:
    """Delete selected rows: a breakpoint with all its copies, or only some of its addresses."""
    for id, group in groupby(sorted(runs), lambda run: run.id):
        breakpoint, own = debugger.breakpoint(id), list(group)
        if own[0].offset == 0:
            debugger.remove_breakpoint(breakpoint)
            continue
        places = [place for run in own for place in request.places(debugger, id, run.offset - 1, run.rows)]
        if places:
            debugger.remove_copy(breakpoint, *(place.address for place in places))


def remove_copy(id: int, address: int, debugger: Debugger) -> None:
    debugger.remove_copy(debugger.breakpoint(id), address)


def enable(ids: Iterable[int], enabled: bool, debugger: Debugger) -> None:
    for id in ids:
        debugger.change_breakpoint(debugger.breakpoint(id), enabled=enabled)


def set_halt(name: str, on: bool, debugger: Debugger) -> None:
    debugger.halt_on = debugger.halt_on | {name} if on else debugger.halt_on - {name}


def add(
    source: tuple[int, int] | None, address: int, count: int, settings: BreakpointSettings, debugger: Debugger
) -> int:
    """Add a breakpoint, and return its id. `source` is the (warrior, line) that the editor asked for.

    A movable one on that warrior's code counts from step 0, so that existing copies carry it.
    """
    if source and settings.movable and any(cell.address == address for cell in debugger.body(source[0])):
        breakpoint = debugger.add_line_breakpoint(*source, **vars(settings))
        return change(breakpoint.id, address, count, settings, debugger)
    return debugger.add_breakpoint(address, count=count, **vars(settings)).id


def change(id: int, address: int, count: int, settings: BreakpointSettings, debugger: Debugger) -> int:
    debugger.change_breakpoint(debugger.breakpoint(id), address=address, count=count, **vars(settings))
    return id
