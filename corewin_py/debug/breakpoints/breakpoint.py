"""The breakpoint objects that scripts and views hold."""

from dataclasses import dataclass
from threading import RLock

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState, Place, SavedBreakpoint
from corewin_py.debug.guard import guarded
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.debug.timeline.edit_log import EditLog
from corewin_py.mars.recorded_round import Array, RecordedRound
from corewin_py.mars.recorded_round.breakpoints import BreakpointSlots
from corewin_py.redcode.instruction import Instruction

_ORDERS = ("address", "hits", "step")


@dataclass(frozen=True)
class RoundContext:
    """The parts of a round that its breakpoints read."""

    recorded: RecordedRound
    sources: Sources
    slots: BreakpointSlots
    edits: EditLog


@dataclass(frozen=True)
class Binding:
    """A breakpoint's place in one round.

    It is counted from step `since`, when it is on the addresses `starts`. `instruction` and `origin` are what
    the first of those held. A `slot` is used again once it is free, but a `serial` never is.
    """

    round: RoundContext
    slot: int
    serial: int
    since: int
    starts: Array
    instruction: Instruction
    origin: Origin | None


@dataclass
class Entry:
    """What the table knows of a breakpoint. Run to cursor's has the id 0. A removed one has no `binding`."""

    id: int
    saved: SavedBreakpoint
    from_directive: bool = False
    binding: Binding | None = None


@guarded
class Breakpoint:
    """A breakpoint in a debugger. `hits`, `copies` and `addresses` follow the round as it moves."""

    def __init__(self, entry: Entry, lock: RLock) -> None:
        self.id, self._entry, self._lock = entry.id, entry, lock

    def __repr__(self) -> str:
        return f"<Breakpoint {self.id}: {self.settings}>"

    @property
    def settings(self) -> BreakpointSettings:
        return self._entry.saved.settings

    @property
    def hits(self) -> int:
        binding = self._entry.binding
        return binding.round.slots.hits(binding.slot) if binding else 0

    @property
    def copies(self) -> int:
        binding = self._entry.binding
        return binding.round.slots.copies(binding.slot) if binding else 0

    @property
    def addresses(self) -> tuple[int, ...]:
        binding = self._entry.binding
        return tuple(np.sort(binding.round.slots.sites(binding.slot).address).tolist()) if binding else ()

    def addresses_in(self, first: int, count: int) -> list[int]:
        """Those of its addresses that are among the `count` cells from `first`."""
        size = self._entry.binding.round.recorded.size if self._entry.binding else 1
        return [address for address in self.addresses if (address - first) % size < count]

    def state(self) -> BreakpointState:
        entry, binding = self._entry, self._entry.binding
        if binding is None or not len(binding.starts):
            address = next((first for first, _ in entry.saved.addresses), 0)
            return BreakpointState(
                self.id, self.settings, address, 0, None, 0, 0, 0, entry.from_directive, None, None
            )
        recorded, sources, address = binding.round.recorded, binding.round.sources, int(binding.starts[0])
        instruction, origin = binding.instruction, binding.origin
        if not self.settings.movable:
            instruction, origin = recorded.cell(address), sources.origin(recorded.origin(address))
        return BreakpointState(
            id=self.id,
            settings=self.settings,
            address=address,
            count=len(binding.starts),
            source=sources.line(next(anchors.origins(entry.saved, sources), None)),
            hits=self.hits,
            copies=self.copies,
            places=binding.round.slots.site_count(binding.slot),
            from_directive=entry.from_directive,
            instruction=instruction,
            instruction_source=sources.line(origin),
        )

    def places(
        self, first: int = 0, count: int | None = None, order: str = "address", descending: bool = False
    ) -> tuple[Place, ...]:
        """The cells that it is on, sorted by "address", "hits" or "step"."""
        if order not in _ORDERS:
            raise Refusal(f"places are sorted by one of {', '.join(_ORDERS)}")
        if (binding := self._entry.binding) is None:
            return ()
        sites = binding.round.slots.sites(binding.slot)
        ranking = np.lexsort((sites.address, getattr(sites, order)))[:: -1 if descending else 1]
        rows = zip(*(column[ranking[first:][:count]].tolist() for column in sites), strict=True)
        cycle_of = binding.round.edits.cycles(binding.round.recorded).cycle_of
        return tuple(
            Place(address, hits, step, source, warrior, writer, cycle_of(step))
            if step
            else Place(address, hits)
            for address, hits, step, source, warrior, writer in rows
        )
