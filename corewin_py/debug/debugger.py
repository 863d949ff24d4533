"""The debugger as scripts, the console and the window use it."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from corewin_py.debug import edits
from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.breakpoint import Breakpoint
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import MAX_RANGE, BreakpointSettings, SavedBreakpoint
from corewin_py.debug.inspector import Inspector
from corewin_py.debug.stop import HALTS
from corewin_py.mars.encoding import ADDRESS_MASK
from corewin_py.mars.layout import Array
from corewin_py.mars.match import Match
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Refusal, Rules, Warrior, assemble_line

# Changing any of these changes what was counted or copied.
_COUNTED_BY = ("events", "movable", "test", "condition", "warrior")


class Debugger(Inspector):
    """A match, one round at a time, with breakpoints and editable state.

    `CurrentRound` enters a round, `Navigator` moves through it and `Inspector` looks at it. Warriors are
    numbered from 0, and addresses wrap round the core. A call that raises ValueError has changed nothing.
    """

    def __init__(
        self,
        warriors: Sequence[Warrior],
        rules: Rules,
        *,
        positions: Sequence[int] | None = None,
        seed: int | None = None,
        first_position: int | None = None,
        rounds: int = 1,
    ) -> None:
        super().__init__(Match(warriors, rules, rounds, seed, first_position, positions=positions), 0)

    @classmethod
    def of(cls, match: Match, round: int = 0, breakpoints: BreakpointSet | None = None) -> Self:
        """A debugger at the start of one of a match's rounds."""
        debugger = cls.__new__(cls)
        Inspector.__init__(debugger, match, round, breakpoints)
        return debugger

    # Breakpoints

    @property
    def breakpoints(self) -> tuple[Breakpoint, ...]:
        return tuple(each for each in self._table if each.id)

    def breakpoint(self, id: int) -> Breakpoint:
        for each in self.breakpoints:
            if each.id == id:
                return each
        raise Refusal(f"there is no breakpoint {id}")

    def breakpoints_at(self, address: int) -> tuple[Breakpoint, ...]:
        return tuple(self._table.at(address % self.core_size))

    def add_breakpoint(
        self,
        address: int,
        events: Iterable[str] = ("execute",),
        frequency: int = 1,
        movable: bool = False,
        test: str | None = None,
        condition: str | None = None,
        *,
        count: int = 1,
        warrior: int | None = None,
        enabled: bool = True,
    ) -> Breakpoint:
        """Set a breakpoint on `count` cells. It is counted, and copied if movable, from this step on."""
        names = frozenset([events] if isinstance(events, str) else events)
        settings = BreakpointSettings(names, frequency, movable, test, condition, warrior, enabled)
        return self._add(anchors.anchor(settings, self._range(address, count), self._sources), self.steps)

    def track(self, address: int, count: int = 1) -> Breakpoint:
        """Follow where instructions are copied to, without ever halting."""
        return self.add_breakpoint(address, frequency=0, movable=True, count=count)

    def add_line_breakpoint(self, owner: int, line: int, **settings: Any) -> Breakpoint:
        """Set a breakpoint on a line of a warrior's source, and so on every copy, old or new."""
        return self._add(self._on_line(owner, line, BreakpointSettings(**{"movable": True, **settings})), 0)

    def change_breakpoint(
        self, breakpoint: Breakpoint, *, address: int | None = None, count: int | None = None, **settings: Any
    ) -> None:
        """New events or conditions, or a new range, are counted again from where it was set."""
        state, homes = breakpoint.state(), None
        new = replace(state.settings, **settings)
        place = state.address if address is None else address, state.count if count is None else count
        if place != (state.address, state.count):
            homes = self._range(*place)
        recount = homes is not None or any(getattr(new, f) != getattr(state.settings, f) for f in _COUNTED_BY)
        self._change(breakpoint, new, homes, recount)

    def remove_breakpoint(self, breakpoint: Breakpoint) -> None:
        self._table.remove(breakpoint)

    def remove_copy(self, breakpoint: Breakpoint, address: int, *others: int) -> None:
        """Take a breakpoint off some of its addresses. Taken off its last, it is removed."""
        table, homes = self._table, self._table.row(breakpoint).homes
        doomed, standing = (
            np.unique([each % self.core_size for each in (address, *others)]),
            breakpoint.addresses,
        )

        def take_off(played: RecordedRound) -> None:
            if played is table.played and breakpoint in table:
                played.set_sites(table.row(breakpoint).number, doomed, False)

        if not np.isin(doomed, standing).all():
            raise Refusal(f"breakpoint {breakpoint.id} does not stand there")
        if len(doomed) == len(standing):
            table.remove(breakpoint)
        elif breakpoint.settings.movable:
            self._timeline.edit(take_off, keeps_future=True)
        else:
            self._change(breakpoint, breakpoint.settings, homes[~np.isin(homes, doomed)], recount=True)

    @property
    def halt_on(self) -> frozenset[str]:
        """Which of "process_death", "warrior_death", "enemy_write" and "pspace_store" halt a run."""
        return self._table.halt_on

    @halt_on.setter
    def halt_on(self, causes: Iterable[str]) -> None:
        causes = frozenset(causes)
        if not causes <= set(HALTS):
            raise Refusal(f"a run can halt on {', '.join(HALTS)}")
        changed, self._table.halt_on = causes ^ self.halt_on, causes
        self._table.install()
        if "enemy_write" in changed:  # Whose code a cell is, is recorded only for this.
            self._timeline.recompute(0)

    def aim(self, address: int | None = None, source: tuple[int, int] | None = None) -> None:
        """Run to cursor: the next run also stops at an address, or in any copy of a (warrior, line)."""
        target = None
        if source is not None:
            target = self._on_line(*source, BreakpointSettings(movable=True))
        elif address is not None:
            target = SavedBreakpoint(BreakpointSettings(), ((address % self.core_size, 1),))
        self._clear_aim()
        if target is not None:
            self._fresh = False
            self._add(target, 0 if target.gutter else self.steps, hidden=True)

    def breakpoint_set(self) -> BreakpointSet:
        """The breakpoints as plain data, with those of absent warriors, for `Debugger.of` or a workspace."""
        return self._table.as_set()

    def saved_breakpoints(self) -> tuple[SavedBreakpoint, ...]:
        return tuple(self._table.saved().values())

    def restore_breakpoints(self, saved: Iterable[SavedBreakpoint]) -> list[str]:
        """Set saved breakpoints as from step 0. Returns a message for each that could not be set."""
        messages = []
        for number, each in enumerate(saved, 1):
            try:
                if sum(max(count, 0) for _, count in each.addresses) > MAX_RANGE:
                    raise Refusal(f"it covers more than {MAX_RANGE:,} cells")
                if not len(anchors.resolve(each, self._sources, self.core_size)):
                    raise Refusal("its line or address is no longer there")
                self._table.add(each, 0)
            except Refusal as error:
                messages.append(f"Breakpoint {number} was left out: {error}")
        self._timeline.recompute(0)
        return messages

    def _add(self, saved: SavedBreakpoint, since: int, hidden: bool = False) -> Breakpoint:
        breakpoint = self._table.add(saved, since, hidden)
        if since < self.steps:
            self._timeline.recompute(since)
        else:
            self._timeline.checkpoints.drop_from(since + 1)
        return breakpoint

    def _change(
        self, breakpoint: Breakpoint, settings: BreakpointSettings, homes: Array | None, recount: bool
    ) -> None:
        self._table.change(breakpoint, settings, homes, recount)
        if recount:
            self._timeline.recompute(self._table.row(breakpoint).since)

    def _range(self, address: int, count: int) -> Array:
        most = min(self.core_size, MAX_RANGE)
        if not 1 <= count <= most:
            raise Refusal(f"a breakpoint covers from 1 to {most:,} cells")
        return (address % self.core_size + np.arange(count)) % self.core_size

    def _on_line(self, warrior: int, line: int, settings: BreakpointSettings) -> SavedBreakpoint:
        if not self._sources.indexes(self._warrior(warrior), line):
            raise Refusal(f"line {line} makes no instruction")
        return SavedBreakpoint(settings, lines=((warrior, line, 0),), gutter=True)

    # Edits. Each is an event on the timeline, and discards the old future.

    def set_cell(self, address: int, text: str) -> None:
        """Assemble one line into core. It may use the warriors' labels."""
        self.fill(address, 1, text)

    def fill(self, first: int, count: int, text: str) -> None:
        """Put the same instruction into `count` cells. Its labels are taken relative to the first."""
        if not 1 <= count <= self.core_size:
            raise Refusal(f"a fill covers from 1 to {self.core_size:,} cells")
        first %= self.core_size
        rules = self.rules
        if rules.min_core_size is not None:
            rules = rules.replace(core_size=self.core_size, min_core_size=None)
        self._edit(edits.fill(first, count, assemble_line(text, rules, self.labels(first), first)))

    def randomise(self, seed: int | None = None) -> None:
        """Fill core with DATs of random numbers."""
        self._edit(edits.randomise(secrets.randbits(64) if seed is None else abs(seed)))

    def clear(self) -> None:
        """Empty the core, and end every process."""
        self._edit(edits.clear)

    def set_pspace(self, warrior: int, index: int, value: int) -> None:
        if not 0 <= index < self.rules.pspace_size:
            raise Refusal(f"P-space has {self.rules.pspace_size:,} cells, numbered from 0")
        self._edit(edits.store(self._warrior(warrior), index, value % self.core_size))

    def add_process(self, warrior: int, address: int) -> None:
        """Queue a process, reopening a finished round. The next unused number makes a new warrior."""
        if warrior == len(self.warriors):
            self._add_guest()
        queue = self._played.queue(self._warrior(warrior))
        if len(queue) >= self.rules.max_processes:
            raise Refusal(f"the warrior already has the limit of {self.rules.max_processes:,} processes")
        self._edit(edits.set_processes(warrior, np.append(queue, address % self.core_size)))

    def kill_process(self, warrior: int, index: int) -> None:
        """`index` is its place in the queue, from 0 for the next to run."""
        self._edit(edits.set_processes(warrior, np.delete(self._queue_with(warrior, index), index)))

    def move_process(self, warrior: int, index: int, address: int) -> None:
        queue = self._queue_with(warrior, index)
        queue[index] = int(queue[index]) & ~ADDRESS_MASK | address % self.core_size
        self._edit(edits.set_processes(warrior, queue))

    def _queue_with(self, warrior: int, index: int) -> Array:
        queue = self._played.queue(self._warrior(warrior))
        if not 0 <= index < len(queue):
            raise Refusal(f"there is no such process: the warrior has {len(queue):,}")
        return queue

    def _edit(self, apply: edits.Apply) -> None:
        self._timeline.edit(apply)
        self._drawn_at = None
