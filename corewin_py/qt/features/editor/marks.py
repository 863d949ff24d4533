"""What the debugger knows of a source's lines. The functions here run on the engine's thread."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState
from corewin_py.debug.text import Phrases
from corewin_py.qt.state.commands import Target, toggle

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

T = TypeVar("T")


@dataclass(frozen=True)
class Marks:
    """The gutter's marks, by line of `source`, the text in core.

    A file that is loaded twice has the marks of both warriors.
    """

    source: str = ""
    next_lines: Mapping[int, int] = field(default_factory=dict)  # the warrior that runs it next
    processes: Mapping[int, int] = field(default_factory=dict)
    runs: Mapping[int, int] = field(default_factory=dict)
    breakpoints: Mapping[int, tuple[BreakpointState, ...]] = field(default_factory=dict)
    elsewhere: str = ""  # where my warrior is, if its next instruction is not one of its own lines

    def moved(self, lines: Mapping[int, int]) -> "Marks":
        """The same marks, renumbered by a map from old lines to new."""

        def move(marks: Mapping[int, T]) -> dict[int, T]:
            return {lines[line]: mark for line, mark in marks.items() if line in lines}

        return replace(
            self,
            next_lines=move(self.next_lines),
            processes=move(self.processes),
            runs=move(self.runs),
            breakpoints=move(self.breakpoints),
        )


def read_marks(debugger: "Debugger", warriors: tuple[int, ...], mine: int) -> Marks:
    next_lines: dict[int, int] = {}
    processes: Counter[int] = Counter()
    runs: Counter[int] = Counter()
    for warrior, activity in zip(warriors, debugger.line_activities(warriors), strict=True):
        processes.update(activity.processes)
        runs.update(activity.runs)
        # Where several wait on one line, my warrior decides the shade.
        if activity.next_line is not None and (warrior == mine or activity.next_line not in next_lines):
            next_lines[activity.next_line] = warrior
    source = debugger.warriors[warriors[0]].source
    elsewhere = _elsewhere(debugger, mine) if mine in warriors and mine not in next_lines.values() else ""
    return Marks(source, next_lines, +processes, +runs, _breakpoints(debugger, warriors), elsewhere)


def toggle_breakpoint(debugger: "Debugger", warriors: tuple[int, ...], line: int, tracking: bool) -> None:
    """Toggle a line's breakpoint or tracker, in every warrior that was loaded from the file."""
    targets = [Target(source=(warrior, line)) for warrior in warriors]
    marked = [
        each
        for each in targets
        if any(state.settings.tracking == tracking for state in each.breakpoints(debugger))
    ]
    for target in marked or targets:
        toggle(target, BreakpointSettings(movable=True, frequency=0 if tracking else 1), debugger)


def _elsewhere(debugger: "Debugger", warrior: int) -> str:
    for address in debugger.processes(warrior, 0, 1):
        phrases, source = Phrases(debugger.status()), debugger.source_line(address)
        return f"Running {phrases.line(source) if source else f'cell {phrases.address(address)}'}"
    return ""


def _breakpoints(debugger: "Debugger", warriors: tuple[int, ...]) -> dict[int, tuple[BreakpointState, ...]]:
    found: dict[int, tuple[BreakpointState, ...]] = {}
    for state in (each.state() for each in debugger.breakpoints):
        if state.source and state.source.warrior in warriors:
            found[state.source.line] = (*found.get(state.source.line, ()), state)
    return found
