"""Debugger commands that several features send. They run on the engine's thread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState
from corewin_py.debug.stop import Stop
from corewin_py.qt.state.selection import Selection

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


@dataclass(frozen=True)
class Target:
    """What an action applies to: a (warrior, line), or cells, or with neither the next instruction."""

    address: int | None = None
    count: int = 1
    source: tuple[int, int] | None = None

    @classmethod
    def under(cls, selection: Selection) -> Target:
        """The target that the user has selected."""
        return cls(selection.address, selection.count, selection.source)

    def cells(self, debugger: Debugger) -> tuple[int, int]:
        """The first address and the number of cells. For a line, that is where it was loaded."""
        if self.source is not None:
            warrior, line = self.source
            lines = debugger.warriors[warrior].lines
            if line not in lines:
                raise Refusal(f"Line {line} makes no instruction")
            return debugger.body(warrior)[lines.index(line)].address, 1
        if self.address is not None:
            return self.address, self.count
        return debugger.address_of("0" if debugger.turn is None else "pc"), 1

    def breakpoints(self, debugger: Debugger) -> list[BreakpointState]:
        """The breakpoints set on the line, or those at the first cell."""
        if self.source is None:
            return [each.state() for each in debugger.breakpoints_at(self.cells(debugger)[0])]
        states = (each.state() for each in debugger.breakpoints)
        return [
            each for each in states if each.source and (each.source.warrior, each.source.line) == self.source
        ]


def toggle(target: Target, settings: BreakpointSettings, debugger: Debugger) -> int | None:
    """Set a breakpoint and return its id, or remove the similar ones. Trackers toggle separately."""
    similar = [each for each in target.breakpoints(debugger) if each.settings.tracking == settings.tracking]
    if not similar:
        if target.source is not None:
            return debugger.add_line_breakpoint(*target.source, frequency=settings.frequency).id
        address, count = target.cells(debugger)
        return debugger.add_breakpoint(address, count=count, **vars(settings)).id
    for state in similar:
        breakpoint = debugger.breakpoint(state.id)
        # Only a fixed range can be removed in part: a movable one would come back with its next copy.
        if target.source is not None or state.settings.movable:
            debugger.remove_breakpoint(breakpoint)
        else:
            debugger.remove_copy(breakpoint, *breakpoint.addresses_in(*target.cells(debugger)))
    return None


def run_to(debugger: Debugger, address: int | None, source: tuple[int, int] | None) -> Stop:
    """Run at full speed to an address, or to any copy of a (warrior, line), or to an earlier halt."""
    debugger.aim(address, source)
    try:
        return debugger.run()
    finally:
        debugger.aim()


def in_battle(warrior: int, debugger: Debugger) -> int | None:
    """The warrior, or None if the battle has no such one, as when the core is empty."""
    return warrior if warrior < len(debugger.warriors) else None
