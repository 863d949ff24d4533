"""The debugger's values in words, the same in the console and in the window. Warriors count from 1."""

from dataclasses import dataclass

from corewin_py.debug.breakpoints.settings import EVENTS, BreakpointSettings, BreakpointState
from corewin_py.debug.provenance import HistoryEntry, SourceLine
from corewin_py.debug.views import Status
from corewin_py.redcode import Instruction, format_address
from corewin_py.redcode.text import distinct_name

EVENT_NAMES = dict(zip(EVENTS, ("Execute", "Write", "Inc/dec", "Compare", "Read"), strict=True))
HALT_NAMES = {
    "process_death": "a process dies",
    "warrior_death": "a warrior dies",
    "enemy_write": "an enemy writes into a warrior",
    "pspace_store": "P-space is stored to",
}


def kind_of(settings: BreakpointSettings) -> str:
    return "tracking" if settings.tracking else "movable" if settings.movable else "fixed"


@dataclass(frozen=True)
class Phrases:
    status: Status

    def address(self, address: int) -> str:
        return format_address(address, self.status.core_size, self.status.shape)

    def span(self, first: int, count: int) -> str:
        return self.address(first) + (f", {count:,} cells" if count > 1 else "")

    def instruction(self, instruction: Instruction) -> str:
        return instruction.text(self.status.core_size, shape=self.status.shape)

    def warrior(self, index: int) -> str:
        names = [each.name for each in self.status.warriors]
        return distinct_name(names, index) if index < len(names) else f"warrior {index + 1}"

    def line(self, source: SourceLine) -> str:
        return f"{self.warrior(source.warrior)}, line {source.line}"

    def source(self, source: SourceLine) -> str:
        """The line and its code, without the comment."""
        return f"{self.line(source)}: {' '.join(source.text.partition(';')[0].split())}"

    def change(self, entry: HistoryEntry) -> str:
        """What was done to a cell, and by whom."""
        if entry.warrior is None or entry.writer is None:
            return f"{entry.event} from {self.line(entry.source)}" if entry.source else entry.event
        return f"{entry.event} by {self.writer(entry.warrior, entry.writer, entry.source)}"

    def writer(self, warrior: int, address: int, source: SourceLine | None) -> str:
        """The line's owner is named only if the warrior was running another's code."""
        who = f"{self.warrior(warrior)} from {self.address(address)}"
        if source is None:
            return who
        return f"{who} (line {source.line})" if source.warrior == warrior else f"{who} ({self.line(source)})"

    def conditions(self, settings: BreakpointSettings) -> str:
        """When a breakpoint is hit: "Write or B == 0, if CYCLE > 9, by Imp"."""
        events = [name for event, name in EVENT_NAMES.items() if event in settings.events]
        parts = [" or ".join(events + ([f"Test {settings.test}"] if settings.test else []))]
        if settings.condition:
            parts.append(f"if {settings.condition}")
        if settings.warrior is not None:
            parts.append(f"by {self.warrior(settings.warrior)}")
        return ", ".join(parts)

    def halts(self, settings: BreakpointSettings) -> str:
        if settings.frequency == 0:
            return "never halts"
        return "halts on every hit" if settings.frequency == 1 else f"halts every {settings.frequency:,} hits"

    def where(self, state: BreakpointState) -> str:
        span = self.span(state.address, state.count)
        return span if state.source is None else f"{span} ({self.line(state.source)})"
