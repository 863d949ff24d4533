"""All of a debugger's breakpoints, and the rows through which the kernel knows them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, zip_longest

import numpy as np

from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.breakpoint import Breakpoint, Row
from corewin_py.debug.breakpoints.saved import BreakpointSet, split_absent
from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.mars.bytecode import compile_expression
from corewin_py.mars.layout import BREAKPOINT, NEVER, SPARE_ROWS, Array, HaltCause
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.mars.records import grown
from corewin_py.mars.touch import Touch
from corewin_py.redcode import Instruction, Refusal

EVENT_OF = {
    Touch.READ: "read",
    Touch.COMPARED: "compare",
    Touch.EXECUTED: "execute",
    Touch.INCREMENTED: "incdec",
    Touch.DECREMENTED: "incdec",
    Touch.WRITTEN: "write",
}
# A row with no events, and no warrior, test or condition.
_BLANK = (0, 0, 0, 0, -1, -1, -1)


class BreakpointTable:
    """`numbered` has the breakpoints by their rows' numbers, in the order in which they were set.

    A checkpoint names the rows that it holds, so that it can be put right when it is restored.
    """

    def __init__(self, played: RecordedRound, sources: Sources, carried: BreakpointSet | None = None) -> None:
        self._waiting = carried or BreakpointSet()
        self.halt_on = self._waiting.halt_on
        self.numbered: dict[int, Breakpoint] = {}
        self._ids, self._serials = count(1), count()
        self._take_up(played, sources, {})

    def __iter__(self) -> Iterator[Breakpoint]:
        return iter(self.numbered.values())

    def row(self, breakpoint: Breakpoint) -> Row:
        row = breakpoint._row
        if row is None or row.played is not self.played:
            raise Refusal(f"breakpoint {breakpoint.id} has been removed")
        return row

    def saved(self) -> dict[Breakpoint, SavedBreakpoint]:
        """The user's own: not those of directives, of run to cursor, or for a warrior made by `new`."""
        actors = {None, *range(len(self.played.match.warriors))}
        return {
            each: each._saved
            for each in self
            if each.id and not each._from_directive and each.settings.warrior in actors
        }

    def as_set(self) -> BreakpointSet:
        return BreakpointSet(
            self._waiting.warriors, (*self.saved().values(), *self._waiting.breakpoints), self.halt_on
        )

    def at(self, address: int) -> list[Breakpoint]:
        index, numbers = int(self.played.records.provenance["site"][address]), set()
        while index:
            stand = self.played.records.sites[index]
            numbers.add(int(stand["breakpoint"]))
            index = int(stand["next"])
        found = (self.numbered[number] for number in numbers if number in self.numbered)
        return sorted((each for each in found if each.id), key=lambda each: each.id)

    def add(self, saved: SavedBreakpoint, since: int, hidden: bool = False) -> Breakpoint:
        """A hidden breakpoint has the id 0."""
        self._check(saved.settings)
        breakpoint = Breakpoint(0 if hidden else next(self._ids), saved)
        row = self._give_row(breakpoint, self._free_number(), since)
        self.install()
        self.played.set_sites(row.number, row.homes, True)
        return breakpoint

    def remove(self, breakpoint: Breakpoint) -> None:
        number = self.row(breakpoint).number
        self._unstand(number)
        del self.numbered[number]
        breakpoint._row, self._settings[number] = None, _BLANK
        self._free.append(number)
        self.install()

    def change(
        self, breakpoint: Breakpoint, settings: BreakpointSettings, homes: Array | None, recount: bool
    ) -> None:
        """To recount, the caller must then replay the round from the step at which it was set."""
        self._check(settings)
        row = self.row(breakpoint)
        if homes is None:
            breakpoint._saved = replace(breakpoint._saved, settings=settings)
        else:
            breakpoint._saved = anchors.anchor(settings, homes, self.sources)
        if recount:
            self._give_row(breakpoint, row.number, row.since)
        else:
            self._encode(settings, row)
        self.install()

    def move_to(self, played: RecordedRound, reloaded: bool) -> None:
        """Start afresh in another round, where every breakpoint counts from step 0."""
        sources, kept = Sources(played), [each for each in self if each.id]
        if reloaded:
            kept = self._follow_warriors(played)
            kept += [Breakpoint(next(self._ids), saved, True) for saved in anchors.directives(sources)]
        self._take_up(played, sources, {each: 0 for each in kept if not _faults(each.settings, played)})

    def _follow_warriors(self, played: RecordedRound) -> list[Breakpoint]:
        """The breakpoints that apply in another battle. The others wait for one in which they do."""
        moved = self.as_set().for_battle(played.match.warriors)
        kept, waiting = [], []
        for breakpoint, saved in zip_longest(self.saved(), moved.breakpoints):
            here, away = split_absent(saved, len(played.match.warriors))
            if here is None or _faults(here.settings, played):
                waiting.append(saved)
                continue
            kept.append(breakpoint or Breakpoint(next(self._ids), here))
            kept[-1]._saved = here
            waiting += [away] if away else []
        self._waiting = replace(moved, breakpoints=tuple(waiting))
        return kept

    def carry_over(self, played: RecordedRound) -> None:
        """Follow the same round on to another machine."""
        self._take_up(played, Sources(played), {each: self.row(each).since for each in self})

    def standing(self) -> frozenset[tuple[int, int]]:
        """The number and the serial of each row."""
        return frozenset((row.number, row.serial) for row in map(self.row, self))

    def reconcile(self, stood: frozenset[tuple[int, int]]) -> None:
        """Bring a restored state, in which these rows were standing, up to date."""
        standing = self.standing()
        for number, _ in stood - standing:
            self._unstand(number)
        for number, _ in sorted(standing - stood):
            self.played.set_sites(number, self.row(self.numbered[number]).homes, True)

    def install(self) -> None:
        """Give the kernel the settings."""
        table = self._settings[: SPARE_ROWS + len(self.numbered) + len(self._free)]
        self.played.set_breakpoints(table, self._bytecode)
        control, execute = self.played.control, 1 << Touch.EXECUTED
        control["halt_on"] = sum(1 << HaltCause[name.upper()] for name in self.halt_on)
        control["halts_before"] = np.any((table["events"] & execute != 0) & (table["period"] != 0))
        control["listening"] = (
            np.any((table["events"] & ~execute != 0) | (table["test"] >= 0))
            or bool(self.halt_on & {"enemy_write", "pspace_store"})
            or control["history_address"] >= 0
            or control["log_hits"]
        )
        choosy = np.any((table["condition"] >= 0) | (table["warrior"] >= 0))
        control["quiet_from"] = NEVER if choosy else table["since"].max()

    def _take_up(self, played: RecordedRound, sources: Sources, sinces: dict[Breakpoint, int]) -> None:
        for breakpoint in self:
            breakpoint._row = None
        self.played, self.sources, self.numbered = played, sources, {}
        self._free: list[int] = []
        self._settings: Array = np.array([_BLANK] * SPARE_ROWS, BREAKPOINT)
        self._bytecode: Array = np.zeros((0, 2), np.int64)
        self._starts: dict[str, int] = {}
        for breakpoint, since in sinces.items():
            self._give_row(breakpoint, self._free_number(), since)
        self.install()

    def _check(self, settings: BreakpointSettings) -> None:
        if faults := _faults(settings, self.played):
            raise Refusal("; ".join(f"{field}: {fault}" for field, fault in faults.items()))

    def _free_number(self) -> int:
        return self._free.pop() if self._free else SPARE_ROWS + len(self.numbered)

    def _give_row(self, breakpoint: Breakpoint, number: int, since: int) -> Row:
        homes = anchors.resolve(breakpoint._saved, self.sources, self.played.size)
        tracked = self._tracked(breakpoint._row, since, homes)
        row = breakpoint._row = Row(
            self.played, self.sources, number, next(self._serials), since, homes, *tracked
        )
        self.numbered[number] = breakpoint
        self._encode(breakpoint.settings, row)
        return row

    def _tracked(self, old: Row | None, since: int, homes: Array) -> tuple[Instruction, Origin | None]:
        """The instruction that a breakpoint was set on, and its origin."""
        if old is not None and np.array_equal(old.homes[:1], homes[:1]):
            return old.instruction, old.origin
        address = int(homes[0]) if len(homes) else 0
        if since or not self.played.steps:
            return self.played.cell(address), self.sources.origin(self.played.origin(address))
        origin = self.sources.loaded.get(address)
        return self.sources.instruction(origin) if origin else self.played.rules.empty_cell, origin

    def _unstand(self, number: int) -> None:
        self.played.set_sites(number, self.played.sites_of(number)["address"], False)
        self.played.records.counts[number] = 0

    def _encode(self, settings: BreakpointSettings, row: Row) -> None:
        events = sum(1 << touch for touch, name in EVENT_OF.items() if name in settings.events)
        period = settings.frequency * settings.enabled
        warrior = -1 if settings.warrior is None else settings.warrior
        starts = self._start_of(settings.test), self._start_of(settings.condition)
        self._settings = grown(self._settings, row.number + 1)
        self._settings[row.number] = events, period, settings.movable, row.since, warrior, *starts

    def _start_of(self, text: str | None) -> int:
        """Where an expression begins in the bytecode. A test that passed its check is a condition too."""
        if text is None:
            return -1
        if text not in self._starts:
            code = compile_expression(text, self.played.constants(), self.played.rules.shape, condition=True)
            self._starts[text] = len(self._bytecode)
            self._bytecode = np.concatenate((self._bytecode, np.array(code, np.int64)))
        return self._starts[text]


def _faults(settings: BreakpointSettings, played: RecordedRound) -> dict[str, str]:
    faults = settings.check(played.rules)
    if settings.warrior is not None and settings.warrior >= len(played.warriors):
        faults["warrior"] = "there is no such warrior"
    return faults
