"""Addresses, warriors, breakpoints and halts in words. Warriors count from 1 here."""

from dataclasses import dataclass

from corewin_py.base.wording import distinct_name
from corewin_py.debug.breakpoints.settings import EVENTS, BreakpointSettings, BreakpointState, OverwrittenCopy
from corewin_py.debug.provenance import HistoryEntry, SourceLine
from corewin_py.debug.stop import Halt, Stop
from corewin_py.debug.views import ProcessGroup, Status
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.shape import format_address, format_number

EVENT_NAMES = dict(zip(EVENTS, ("Execute", "Write", "Inc/dec", "Compare", "Read"), strict=True))
HALT_NAMES = {
    "process_death": "a process dies",
    "warrior_death": "a warrior dies",
    "enemy_write": "an enemy writes into a warrior",
    "pspace_store": "P-space is stored to",
    "wound": "a warrior first uses a damaged cell",
    "self_overwrite": "a warrior overwrites its live code",
}
_HALTS = {
    "execute": "{name} is about to run {address}",
    "cursor": "{name} reached {address}",
    "write": "{name} wrote {address}",
    "incdec": "{name} incremented or decremented {address}",
    "compare": "{name} compared {address}",
    "read": "{name} read {address}",
    "test": "{name} changed {address} and the test is true",
    "process_death": "a process of {name} died at {address}",
    "warrior_death": "{name} died at {address}",
    "enemy_write": "{name} wrote into an enemy's code at {address}",
    "pspace_store": "{name} stored to P-space from {address}",
    "wound": "{name} is wounded: it used the damaged cell at {address}",
    "self_overwrite": "{name} overwrote its own live code at {address}",
}
_STOPS = {
    "draw": "Draw: the cycles ran out",
    "early_draw": "Early draw: every process is an imp, so none can die",
    "start": "At the start of the round",
    "paused": "Paused",
}


def kind_of(settings: BreakpointSettings) -> str:
    return "tracking" if settings.tracking else "movable" if settings.movable else "fixed"


@dataclass(frozen=True)
class Phrases:
    """Formats values for the round that `status` describes."""

    status: Status

    def address(self, address: int) -> str:
        return format_address(address, self.status.core_size, self.status.shape)

    def number(self, number: int) -> str:
        return format_number(number, self.status.core_size, self.status.shape)

    def moment(self, cycle: int, step: int) -> str:
        return f"cycle {cycle:,}, step {step:,}"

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
        return f"{self.line(source)}: {source.code}"

    def change(self, entry: HistoryEntry) -> str:
        """What was done to a cell, and by whom."""
        if entry.warrior is None or entry.writer is None:
            return f"{entry.event} from {self.line(entry.source)}" if entry.source else entry.event
        return f"{entry.event} by {self.writer(entry.warrior, entry.writer, entry.source)}"

    def writer(self, warrior: int, address: int, source: SourceLine | None) -> str:
        """Who wrote, and from where. The line's owner is named if the warrior was running another's code."""
        who = f"{self.warrior(warrior)} from {self.address(address)}"
        if source is None:
            return who
        return f"{who} (line {source.line})" if source.warrior == warrior else f"{who} ({self.line(source)})"

    def overwriter(self, copy: OverwrittenCopy) -> str:
        """What overwrote a breakpoint's copy."""
        writer = self.writer(copy.warrior, copy.writer, copy.source)
        return f"by {writer}" + ", with another copy" * copy.by_copy

    def placed(self, warrior: int) -> str:
        """The effect of placing a warrior."""
        address = self.address(self.status.warriors[warrior].position)
        return f"{self.warrior(warrior)} is now loaded at {address}, in every round."

    def group(self, warrior: int, group: ProcessGroup) -> str:
        """What some of a warrior's processes are running. Another warrior's code has its name."""
        if group.owner is None or group.owner == warrior:
            return group.name
        return f"{self.warrior(group.owner)}'s {group.name}"

    def conditions(self, settings: BreakpointSettings) -> str:
        """All that decides whether a breakpoint is hit: "Write or B == 0, if CYCLE > 9, by Imp"."""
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

    def stop(self, stop: Stop) -> str:
        """Why a run stopped."""
        alive = [number for number, warrior in enumerate(self.status.warriors) if warrior.processes]
        if stop.reason == "breakpoint":
            return "Halted: " + "; ".join(map(self._halt, stop.halts))
        if stop.reason == "win" and alive:
            return f"{self.warrior(alive[0])} wins"
        if stop.reason in ("win", "dead"):
            return (
                f"{self.warrior(0)} died" if len(self.status.warriors) == 1 else "No process is left to run"
            )
        return _STOPS[stop.reason]

    def _halt(self, halt: Halt) -> str:
        text = _HALTS[halt.event].format(name=self.warrior(halt.warrior), address=self.address(halt.address))
        return text if halt.breakpoint is None else f"{text} (breakpoint {halt.breakpoint})"
