"""Live breakpoints, and the table through which the kernel knows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from corewin_py.debug import anchors
from corewin_py.debug.sources import Sources
from corewin_py.debug.spec import BreakpointState, Place, SavedBreakpoint, Settings
from corewin_py.mars.bytecode import Program, compile_expression
from corewin_py.mars.kernel import layout
from corewin_py.mars.kernel.layout import NEVER, Array, Signal
from corewin_py.mars.kernel.words import step_of, warrior_of
from corewin_py.mars.probed import ProbedRound
from corewin_py.mars.touch import Touch

EVENT_OF = {
    Touch.READ: "read",
    Touch.COMPARED: "compare",
    Touch.EXECUTED: "execute",
    Touch.INCREMENTED: "incdec",
    Touch.DECREMENTED: "incdec",
    Touch.WRITTEN: "write",
}
_ORDERS = {"address": "address", "hits": "hits", "step": "made"}


@dataclass
class Row:
    """A breakpoint's life in one round: its row in the kernel, the step it counts from, where it starts."""

    number: int
    since: int
    homes: Array


class Breakpoint:
    """A breakpoint in a debugger. `hits`, `copies` and `addresses` follow the round as it moves."""

    def __init__(
        self, table: "BreakpointTable", id: int, saved: SavedBreakpoint, from_directive: bool
    ) -> None:
        self._table, self._saved, self._from_directive = table, saved, from_directive
        self.id = id

    def __repr__(self) -> str:
        return f"<Breakpoint {self.id}: {self.settings}>"

    @property
    def settings(self) -> Settings:
        return self._saved.settings

    @property
    def hits(self) -> int:
        return self._table.count(self, "hits")

    @property
    def copies(self) -> int:
        return self._table.count(self, "copies")

    @property
    def addresses(self) -> tuple[int, ...]:
        return tuple(np.sort(self._table.stands(self)["address"]).tolist())

    def state(self) -> BreakpointState:
        table = self._table
        homes, origins = table.homes(self), anchors.origins(self._saved, table.sources)
        return BreakpointState(
            id=self.id,
            settings=self.settings,
            address=int(homes[0]) if len(homes) else next((first for first, _ in self._saved.addresses), 0),
            count=len(homes),
            source=table.sources.line(origins[0] if origins else None),
            hits=self.hits,
            copies=self.copies,
            places=int(table.mask(self).sum()),
            from_directive=self._from_directive,
        )

    def places(
        self, first: int = 0, count: int | None = None, order: str = "address", descending: bool = False
    ) -> tuple[Place, ...]:
        """The addresses at which it stands, sorted by "address", "hits" or "step"."""
        stands = self._table.stands(self)
        ranking = np.lexsort((stands["address"], stands[_ORDERS[order]]))[:: -1 if descending else 1]
        return tuple(_place(*stand) for stand in stands[ranking[first:][:count]].tolist())


def _place(made: int, _: int, __: int, hits: int, address: int, source: int, writer: int) -> Place:
    if not made:
        return Place(address, hits, None, None, None, None)
    return Place(address, hits, step_of(made), source, warrior_of(made), writer)


class BreakpointTable:
    """All of a debugger's breakpoints.

    A row is never used twice in a round, so a checkpoint that names a row which has since been removed or
    added can be put right when it is restored.
    """

    def __init__(self, played: ProbedRound, sources: Sources) -> None:
        self.played, self.sources = played, sources
        self.halt_on: frozenset[str] = frozenset()
        self._rows: dict[Breakpoint, Row] = {}
        self._rows_used, self._last_id = layout.SPARE_ROWS, 0

    def __iter__(self) -> Iterator[Breakpoint]:
        return iter(self._rows)

    def row(self, breakpoint: Breakpoint) -> Row:
        if breakpoint not in self._rows:
            raise ValueError(f"breakpoint {breakpoint.id} has been removed")
        return self._rows[breakpoint]

    def numbered(self) -> dict[int, Breakpoint]:
        return {row.number: breakpoint for breakpoint, row in self._rows.items()}

    def saved(self) -> dict[Breakpoint, SavedBreakpoint]:
        """The user's own: not those of directives, which come back with the source, nor run to cursor's."""
        return {each: each._saved for each in self if each.id and not each._from_directive}

    def check(self, settings: Settings) -> None:
        faults = settings.check(self.played.rules)
        if settings.warrior is not None and settings.warrior >= len(self.played.warriors):
            faults["warrior"] = "there is no such warrior"
        if faults:
            raise ValueError("; ".join(f"{field}: {fault}" for field, fault in faults.items()))

    def add(self, saved: SavedBreakpoint, since: int, hidden: bool = False) -> Breakpoint:
        """A hidden breakpoint has the id 0."""
        self.check(saved.settings)
        self._last_id += not hidden
        breakpoint = Breakpoint(self, 0 if hidden else self._last_id, saved, from_directive=False)
        self._give_row(breakpoint, since)
        self.install()
        self.played.stand(self._rows[breakpoint].number, self._rows[breakpoint].homes, True)
        return breakpoint

    def remove(self, breakpoint: Breakpoint) -> None:
        self._unstand(self.row(breakpoint).number)
        del self._rows[breakpoint]
        self.install()

    def change(self, breakpoint: Breakpoint, settings: Settings, homes: Array | None, recount: bool) -> None:
        """To recount, the caller must then replay the round from the step at which it was set."""
        self.check(settings)
        old, row = breakpoint._saved, self.row(breakpoint)
        if homes is None:
            breakpoint._saved = SavedBreakpoint(settings, old.addresses, old.lines, old.gutter)
        else:
            breakpoint._saved = anchors.anchor(settings, homes, self.sources)
        if recount:
            self._give_row(breakpoint, row.since)
        self.install()

    def move_to(self, played: ProbedRound, sources: Sources, reloaded: bool) -> None:
        """Start afresh in another round, where every breakpoint counts from step 0."""
        kept: dict[Breakpoint, SavedBreakpoint | None] = {each: each._saved for each in self if each.id}
        if reloaded:
            follow = anchors.follower(self.played.match.warriors, played.match.warriors)
            kept = {each: follow(saved) for each, saved in self.saved().items()}
        self.played, self.sources, self._rows, self._rows_used = played, sources, {}, layout.SPARE_ROWS
        for breakpoint, saved in kept.items():
            if saved is not None and not saved.settings.check(played.rules):
                breakpoint._saved = saved
                self._give_row(breakpoint, 0)
        for saved in anchors.directives(sources) if reloaded else ():
            self._last_id += 1
            self._give_row(Breakpoint(self, self._last_id, saved, from_directive=True), 0)
        self.install()

    def reconcile(self, standing: Iterable[int]) -> None:
        """Bring a restored state, in which these rows were standing, up to date."""
        rows = {row.number: row for row in self._rows.values()}
        for number in set(standing) - set(rows):
            self._unstand(number)
        for number in sorted(set(rows) - set(standing)):
            self.played.stand(number, rows[number].homes, True)

    def install(self) -> None:
        """Give the kernel the settings."""
        table, code = np.zeros(self._rows_used, layout.BREAKPOINT), Program()
        table["test"] = table["condition"] = table["warrior"] = -1
        for breakpoint, row in self._rows.items():
            table[row.number] = self._encode(breakpoint.settings, row.since, code)
        self.played.set_breakpoints(table, np.array(code, np.int64).reshape(-1, 2))
        control, execute = self.played.control, 1 << Touch.EXECUTED
        control["halt_on"] = sum(1 << Signal[name.upper()] for name in self.halt_on)
        control["halts_before"] = np.any((table["events"] & execute != 0) & (table["period"] != 0))
        control["listening"] = (
            any(each.settings.events - {"execute"} or each.settings.test for each in self)
            or bool(self.halt_on & {"enemy_write", "pspace_store"})
            or control["spy"] >= 0
            or control["log_hits"]
        )
        choosy = np.any((table["condition"] >= 0) | (table["warrior"] >= 0))
        control["quiet_from"] = NEVER if choosy else table["since"].max(initial=0)

    def count(self, breakpoint: Breakpoint, field: str) -> int:
        row = self._rows.get(breakpoint)
        return int(self.played.probe.counts[field][row.number]) if row else 0

    def homes(self, breakpoint: Breakpoint) -> Array:
        return self._rows[breakpoint].homes if breakpoint in self._rows else np.zeros(0, np.int64)

    def mask(self, breakpoint: Breakpoint) -> Array:
        row = self._rows.get(breakpoint)
        mask: Array = self.played.stands()["breakpoint"] == (row.number if row else self._rows_used)
        return mask

    def stands(self, breakpoint: Breakpoint) -> Array:
        return self.played.stands().compress(self.mask(breakpoint))

    def at(self, address: int) -> list[Breakpoint]:
        index, numbers = int(self.played.probe.provenance["stand"][address]), set()
        while index:
            stand = self.played.probe.stands[index]
            numbers.add(int(stand["breakpoint"]))
            index = int(stand["next"])
        return (
            [each for each, row in self._rows.items() if row.number in numbers and each.id] if numbers else []
        )

    def _give_row(self, breakpoint: Breakpoint, since: int) -> None:
        homes = anchors.resolve(breakpoint._saved, self.sources, self.played.size)
        self._rows[breakpoint] = Row(self._rows_used, since, homes)
        self._rows_used += 1

    def _unstand(self, number: int) -> None:
        stands = self.played.stands()
        self.played.stand(number, stands["address"][stands["breakpoint"] == number], False)

    def _encode(self, settings: Settings, since: int, code: Program) -> tuple[Any, ...]:
        def append(text: str | None, condition: bool) -> int:
            if text is None:
                return -1
            played, start = self.played, len(code)
            constants = played.rules.constants(len(played.warriors), played.match.rounds)
            constants["CORESIZE"] = played.size
            code.extend(compile_expression(text, constants, played.rules.shape, condition=condition))
            return start

        events = sum(1 << touch for touch, name in EVENT_OF.items() if name in settings.events)
        period = settings.frequency * settings.enabled
        warrior = -1 if settings.warrior is None else settings.warrior
        tests = append(settings.test, False), append(settings.condition, True)
        return events, period, settings.movable, since, warrior, *tests
