"""The user's own battle, and how it is set aside while a round of another match is viewed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import SavedBreakpoint
from corewin_py.mars.match import Match
from corewin_py.qt.state.setup import Setup

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


@dataclass
class OwnBattle:
    """What a workspace keeps. `position` is the round and the step.

    `view` and `resume` run on the engine's thread, and are given the debugger that is being left, if any.
    """

    match: Match
    paths: tuple[Path, ...]
    breakpoints: BreakpointSet
    position: tuple[int, int]
    _debugger: Debugger | None = field(default=None, init=False)

    @property
    def setup(self) -> Setup:
        return Setup.of(self.match, self.paths)

    @property
    def texts(self) -> dict[Path, str]:
        """Each warrior's text as it was loaded."""
        return {path: warrior.source for path, warrior in zip(self.paths, self.match.warriors, strict=True)}

    def breakpoints_from(self, viewed: BreakpointSet) -> BreakpointSet:
        """A viewed round's breakpoints, brought back to this battle.

        One that had to move, because the viewed version lacks its line, returns to where it was.
        """
        warriors = self.match.warriors
        own, back = self.breakpoints.for_battle(warriors), viewed.for_battle(warriors)
        there_and_back = own.for_battle(viewed.warriors).for_battle(warriors)
        origins = defaultdict(list)
        for moved, original in zip(there_and_back.breakpoints, own.breakpoints, strict=True):
            if all(owner < len(warriors) for owner, _, _ in original.lines):
                origins[moved.lines].append(original.lines)

        def restored(saved: SavedBreakpoint) -> SavedBreakpoint:
            return replace(saved, lines=origins[saved.lines].pop(0)) if origins[saved.lines] else saved

        return replace(back, breakpoints=tuple(map(restored, back.breakpoints)))

    def view(self, match: Match, left: Debugger | None) -> Debugger:
        """A debugger of another match, with this battle's breakpoints."""
        from corewin_py.debug.debugger import Debugger

        if left and self._debugger is None:
            self._debugger, self.breakpoints = left, left.breakpoint_set()
            if left.match is self.match:
                self.position = left.round, left.steps
        elif left:
            self.breakpoints = self.breakpoints_from(left.breakpoint_set())
        return Debugger.of(match, 0, self.breakpoints)

    def resume(self, left: Debugger | None) -> Debugger:
        """The debugger that was set aside, with its edits, unless a warrior was reloaded since."""
        from corewin_py.debug.debugger import Debugger

        breakpoints = self.breakpoints_from(left.breakpoint_set()) if left else self.breakpoints
        if self._debugger and self._debugger.match is self.match:
            self._debugger.use_breakpoints(breakpoints)
            return self._debugger
        return Debugger.of(self.match, 0, breakpoints)
