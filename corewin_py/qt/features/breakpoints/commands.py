"""What the breakpoint actions ask of the debugger. These run on the worker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


def remove_all(debugger: Debugger) -> None:
    for breakpoint in list(debugger.breakpoints):
        debugger.remove_breakpoint(breakpoint)


def remove(id: int, address: int | None, debugger: Debugger) -> None:
    """Delete a breakpoint, or its mark at one address."""
    if address is None:
        debugger.remove_breakpoint(debugger.breakpoint(id))
    else:
        debugger.remove_copy(debugger.breakpoint(id), address)


def enable(id: int, enabled: bool, debugger: Debugger) -> None:
    debugger.change_breakpoint(debugger.breakpoint(id), enabled=enabled)


def set_halt(name: str, on: bool, debugger: Debugger) -> None:
    debugger.halt_on = debugger.halt_on | {name} if on else debugger.halt_on - {name}


def store(
    old: BreakpointState | None, address: int, count: int, settings: BreakpointSettings, debugger: Debugger
) -> int:
    """Add or change a breakpoint, and return its id."""
    if old is None:
        return debugger.add_breakpoint(address, count=count, **vars(settings)).id
    debugger.change_breakpoint(debugger.breakpoint(old.id), address=address, count=count, **vars(settings))
    return old.id
