"""A live breakpoint, as scripts and views hold it."""

from dataclasses import dataclass

import numpy as np

from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState, Place, SavedBreakpoint
from corewin_py.debug.provenance import Origin
from corewin_py.debug.sources import Sources
from corewin_py.mars.encoding import step_of, warrior_of
from corewin_py.mars.layout import SITE, Array
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Instruction

_ORDERS = {"address": "address", "hits": "hits", "step": "made"}


@dataclass(frozen=True)
class Row:
    """A breakpoint's life in one round: its row in the kernel, the step it counts from, where it starts.

    A `number` is used again once it is free. A `serial` never is, and so tells the two rows apart.
    """

    played: RecordedRound
    sources: Sources
    number: int
    serial: int
    since: int
    homes: Array
    instruction: Instruction
    origin: Origin | None


class Breakpoint:
    """A breakpoint in a debugger. `hits`, `copies` and `addresses` follow the round as it moves.

    Its table sets the private fields. It has no row once it is removed.
    """

    def __init__(self, id: int, saved: SavedBreakpoint, from_directive: bool = False) -> None:
        self.id, self._saved, self._from_directive = id, saved, from_directive
        self._row: Row | None = None

    def __repr__(self) -> str:
        return f"<Breakpoint {self.id}: {self.settings}>"

    @property
    def settings(self) -> BreakpointSettings:
        return self._saved.settings

    @property
    def hits(self) -> int:
        return self._count("hits")

    @property
    def copies(self) -> int:
        return self._count("copies")

    @property
    def addresses(self) -> tuple[int, ...]:
        return tuple(np.sort(self._stands()["address"]).tolist())

    def addresses_in(self, first: int, count: int) -> list[int]:
        """Those of its addresses that are among the `count` cells from `first`."""
        size = self._row.played.size if self._row else 1
        return [address for address in self.addresses if (address - first) % size < count]

    def state(self) -> BreakpointState:
        row = self._row
        homes = row.homes if row else np.zeros(0, np.int64)
        origins = anchors.origins(self._saved, row.sources) if row else []
        instruction, origin = (row.instruction, row.origin) if row else (None, None)
        if row and len(homes) and not self.settings.movable:
            instruction, origin = row.played.cell(homes[0]), row.sources.origin(row.played.origin(homes[0]))
        return BreakpointState(
            id=self.id,
            settings=self.settings,
            address=int(homes[0]) if len(homes) else next((first for first, _ in self._saved.addresses), 0),
            count=len(homes),
            source=row.sources.line(origins[0]) if row and origins else None,
            hits=self.hits,
            copies=self.copies,
            places=int(np.count_nonzero(row.played.sites()["breakpoint"] == row.number)) if row else 0,
            from_directive=self._from_directive,
            instruction=instruction,
            instruction_source=row.sources.line(origin) if row else None,
        )

    def places(
        self, first: int = 0, count: int | None = None, order: str = "address", descending: bool = False
    ) -> tuple[Place, ...]:
        """The addresses at which it stands, sorted by "address", "hits" or "step"."""
        stands = self._stands()
        ranking = np.lexsort((stands["address"], stands[_ORDERS[order]]))[:: -1 if descending else 1]
        return tuple(_place(*stand) for stand in stands[ranking[first:][:count]].tolist())

    def _count(self, field: str) -> int:
        return int(self._row.played.records.counts[field][self._row.number]) if self._row else 0

    def _stands(self) -> Array:
        return self._row.played.sites_of(self._row.number) if self._row else np.zeros(0, SITE)


def _place(made: int, _: int, __: int, hits: int, address: int, source: int, writer: int) -> Place:
    if not made:
        return Place(address, hits, None, None, None, None)
    return Place(address, hits, step_of(made), source, warrior_of(made), writer)
