"""All of a debugger's breakpoints, and their slots in the present round."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, zip_longest
from threading import RLock

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.breakpoint import Binding, Breakpoint, Entry, RoundContext
from corewin_py.debug.breakpoints.saved import BreakpointSet, split_absent
from corewin_py.debug.breakpoints.settings import BreakpointSettings, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.mars.recorded_round import Array, RecordedRound
from corewin_py.redcode.instruction import Instruction

# The slot and serial of each breakpoint that a checkpoint holds.
Installed = frozenset[tuple[int, int]]


class BreakpointTable:
    """The breakpoints in the order in which they were set. Call `enter_round` before anything else."""

    round: RoundContext

    def __init__(self, carried: BreakpointSet, lock: RLock) -> None:
        self._waiting, self._lock = carried, lock
        self._entries: dict[Breakpoint, Entry] = {}
        self._by_slot: dict[int, Breakpoint] = {}
        self._ids, self._serials = count(1), count()

    def __iter__(self) -> Iterator[Breakpoint]:
        """All of them, run to cursor's included."""
        return iter(self._entries)

    def binding(self, breakpoint: Breakpoint) -> Binding:
        entry = self._entries.get(breakpoint)
        if entry is None or entry.binding is None:
            raise Refusal(f"breakpoint {breakpoint.id} has been removed")
        return entry.binding

    def in_slot(self, slot: int) -> Breakpoint:
        return self._by_slot[slot]

    def at(self, address: int) -> list[Breakpoint]:
        """The visible breakpoints on a cell, oldest first."""
        if not self._entries:
            return []
        found = map(self.in_slot, self.round.slots.at(address))
        return sorted((each for each in found if each.id), key=lambda each: each.id)

    def saved(self) -> tuple[SavedBreakpoint, ...]:
        """The user's breakpoints in this battle."""
        return tuple(self._entries[each].saved for each in self._worth_saving())

    def as_set(self) -> BreakpointSet:
        """The user's breakpoints, with those that wait for another battle."""
        return replace(self._waiting, breakpoints=(*self.saved(), *self._waiting.breakpoints))

    def any_measures_distance(self) -> bool:
        """Whether any breakpoint uses A_DISTANCE or B_DISTANCE, even one that waits for another battle."""
        return any(each.settings.measures_distance for each in (*self, *self._waiting.breakpoints))

    # Changes within a round. `check` the settings first.

    def check(self, settings: BreakpointSettings) -> None:
        if errors := _errors(settings, self.round.recorded):
            raise Refusal("; ".join(f"{field}: {error}" for field, error in errors.items()))

    def add(self, saved: SavedBreakpoint, since: int, hidden: bool = False) -> Breakpoint:
        """Add a breakpoint that counts from step `since`.

        If that is in the past, the caller must then replay the round from there.
        """
        breakpoint = self._new(Entry(0 if hidden else next(self._ids), saved))
        binding = self._bind(breakpoint, self.round.slots.allocate(), since)
        self.round.slots.add_sites(binding.slot, binding.starts)
        return breakpoint

    def remove(self, breakpoint: Breakpoint) -> None:
        slot = self.binding(breakpoint).slot
        self.round.slots.release(slot)
        self._entries.pop(breakpoint).binding = None
        del self._by_slot[slot]

    def change(
        self, breakpoint: Breakpoint, settings: BreakpointSettings, addresses: Array | None, recount: bool
    ) -> None:
        """Give a breakpoint new settings, and new addresses unless those are None.

        With `recount`, the caller must then replay the round from the step at which it was set.
        """
        binding, entry = self.binding(breakpoint), self._entries[breakpoint]
        if addresses is None:
            entry.saved = replace(entry.saved, settings=settings)
        else:
            entry.saved = anchors.anchor(settings, addresses, self.round.sources)
        if recount:
            self._bind(breakpoint, binding.slot, binding.since)
        else:
            self._configure(settings, binding)

    def differences(self, wanted: BreakpointSet) -> tuple[list[Breakpoint], list[SavedBreakpoint]]:
        """Take over a set's waiting breakpoints. Returns those to remove and to add, to have the rest."""
        new = [here for here in self._split(wanted, self.round.recorded) if here]
        unwanted = []
        for breakpoint in self._worth_saving():
            saved = self._entries[breakpoint].saved
            new.remove(saved) if saved in new else unwanted.append(breakpoint)
        return unwanted, new

    # From round to round

    def enter_round(self, round: RoundContext, new_match: bool) -> None:
        """Move to the start of a round, where every breakpoint counts from step 0."""
        kept = self._follow_warriors(round.recorded) if new_match else [each for each in self if each.id]
        if new_match:
            for saved in anchors.from_directives(round.sources):
                kept.append(self._new(Entry(next(self._ids), saved, from_directive=True)))
        for entry in self._entries.values():
            entry.binding = None
        valid = [each for each in kept if not _errors(each.settings, round.recorded)]
        self._bind_all(round, [(each, 0) for each in valid])

    def move_to(self, round: RoundContext) -> None:
        """Continue the same round on another machine."""
        self._bind_all(round, [(each, self.binding(each).since) for each in self])

    # Checkpoints

    def installed(self) -> Installed:
        return frozenset((binding.slot, binding.serial) for binding in map(self.binding, self))

    def reconcile(self, then: Installed) -> None:
        """Update a restored round, which held the breakpoints `then`, for those added or removed since."""
        now = self.installed()
        for slot, _ in then - now:
            self.round.slots.reset(slot)
        for slot, _ in sorted(now - then):
            self.round.slots.add_sites(slot, self.binding(self._by_slot[slot]).starts)

    def _worth_saving(self) -> list[Breakpoint]:
        """The breakpoints to save.

        That leaves out those from `;break` and `;trace`, run to cursor's, and any for a guest warrior.
        """
        if not self._entries:
            return []
        actors = {None, *range(len(self.round.recorded.match.warriors))}
        return [
            breakpoint
            for breakpoint, entry in self._entries.items()
            if entry.id and not entry.from_directive and entry.saved.settings.warrior in actors
        ]

    def _follow_warriors(self, recorded: RecordedRound) -> list[Breakpoint]:
        """The breakpoints that apply in another battle. The others wait for one in which they do."""
        kept = []
        for breakpoint, here in zip_longest(self._worth_saving(), self._split(self.as_set(), recorded)):
            if here:
                kept.append(breakpoint or self._new(Entry(next(self._ids), here)))
                self._entries[kept[-1]].saved = here
        return kept

    def _split(self, breakpoints: BreakpointSet, recorded: RecordedRound) -> list[SavedBreakpoint | None]:
        """The part of each breakpoint that applies in a battle, if any. The rest is set to wait."""
        warriors = recorded.match.warriors
        moved, parts, waiting = breakpoints.for_battle(warriors), [], []
        for saved in moved.breakpoints:
            here, away = split_absent(saved, len(warriors))
            if here is None or _errors(here.settings, recorded):
                here, away = None, saved
            parts.append(here)
            waiting += [away] if away else []
        self._waiting = replace(moved, breakpoints=tuple(waiting))
        return parts

    def _new(self, entry: Entry) -> Breakpoint:
        breakpoint = Breakpoint(entry, self._lock)
        self._entries[breakpoint] = entry
        return breakpoint

    def _bind_all(self, round: RoundContext, kept: Iterable[tuple[Breakpoint, int]]) -> None:
        entries, self.round, self._entries, self._by_slot = self._entries, round, {}, {}
        for breakpoint, since in kept:
            self._entries[breakpoint] = entries[breakpoint]
            self._bind(breakpoint, round.slots.allocate(), since)

    def _bind(self, breakpoint: Breakpoint, slot: int, since: int) -> Binding:
        entry = self._entries[breakpoint]
        starts = anchors.resolve(entry.saved, self.round.sources, self.round.recorded.size)
        set_on = self._instruction_set_on(entry.binding, since, starts)
        entry.binding = Binding(self.round, slot, next(self._serials), since, starts, *set_on)
        self._by_slot[slot] = breakpoint
        self._configure(entry.saved.settings, entry.binding)
        return entry.binding

    def _instruction_set_on(
        self, old: Binding | None, since: int, starts: Array
    ) -> tuple[Instruction, Origin | None]:
        if old is not None and np.array_equal(old.starts[:1], starts[:1]):
            return old.instruction, old.origin
        recorded, sources = self.round.recorded, self.round.sources
        address = int(starts[0]) if len(starts) else 0
        if since or not recorded.steps:
            return recorded.cell(address), sources.origin(recorded.origin(address))
        origin = sources.loaded_at(address)
        return sources.instruction(origin) if origin else recorded.rules.empty_cell, origin

    def _configure(self, settings: BreakpointSettings, binding: Binding) -> None:
        self.round.slots.configure(
            binding.slot,
            events=settings.events,
            frequency=settings.frequency if settings.enabled else 0,
            movable=settings.movable,
            since=binding.since,
            warrior=settings.warrior,
            test=settings.test,
            condition=settings.condition,
        )


def _errors(settings: BreakpointSettings, recorded: RecordedRound) -> dict[str, str]:
    errors = settings.check(recorded.rules)
    if settings.warrior is not None and settings.warrior >= len(recorded.warriors):
        errors["warrior"] = "there is no such warrior"
    return errors
