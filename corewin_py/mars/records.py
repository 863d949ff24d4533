"""Building the debugger's records, and saving and restoring a round's whole state."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corewin_py.mars import layout
from corewin_py.mars.layout import Array, Records

# The chart's rows reach this many doublings of the cycle: more than any round lasts.
_CHART_DOUBLINGS = 36
_CACHE_LINE = 64


def new_records(lengths: Sequence[int]) -> Records:
    """Records for warriors of these lengths, with no breakpoints, and no cells until `clear_records`."""
    control = np.zeros(1, layout.CONTROL)
    control["drawn"], control["history_address"] = layout.EVERY_TOUCH, -1
    authors = np.repeat(np.arange(-1, len(lengths)), [1, *lengths])
    return Records(
        control=control,
        totals=np.zeros(1, layout.TOTALS),
        provenance=np.zeros(0, layout.PROVENANCE),
        residents=np.zeros(0, np.uint16),
        summary=np.zeros(0, np.int64),
        runs=np.zeros(len(authors), np.int64),
        last_runs=np.zeros(0, np.int64),
        authors=authors.astype(np.int64),
        deaths=np.zeros(len(lengths), layout.DEATHS),
        chart=np.zeros((layout.CHART_DENSITY * _CHART_DOUBLINGS, len(lengths)), np.uint32),
        breakpoints=np.zeros(layout.SPARE_ROWS, layout.BREAKPOINT),
        counts=np.zeros(layout.SPARE_ROWS, layout.COUNTS),
        sites=np.zeros(1024, layout.SITE),
        slips=np.zeros(layout.DUEL_STEPS, layout.SLIP),
        bytecode=np.zeros((0, 2), np.int64),
        halts=np.zeros(layout.MAX_NOTES, layout.HALT),
        history=np.zeros(0, layout.CHANGE),
        hit_log=np.zeros(0, layout.CHANGE),
        hit_counts=np.zeros((0, 0), np.int64),
    )


def clear_records(records: Records, size: int) -> Records:
    """The probe at step 0."""
    for array in (
        records.totals,
        records.runs,
        records.last_runs,
        records.deaths,
        records.counts,
        records.hit_counts,
    ):
        array.fill(0)
    records.totals["sites_used"] = 1
    provenance = _aligned(size, layout.PROVENANCE)
    if size <= layout.SUMMARY_SIZE:
        # A round touches most of a small core, and writing zeros is cheaper than meeting each page afresh.
        provenance.view(np.uint8).fill(0)
        blocks = 0
    else:
        blocks = layout.summary_start(size, layout.SUMMARY_LEVELS + 1)
    return records._replace(
        provenance=provenance,
        sites=grown(records.sites, 0 if blocks else size + 1024),
        residents=np.zeros(
            size * (int(records.control["halt_on"][0]) >> layout.HaltCause.ENEMY_WRITE & 1), np.uint16
        ),
        summary=np.zeros(blocks, np.int64),
    )


def grown(array: Array, length: int) -> Array:
    """The array, or a copy padded with zeros, with at least `length` rows."""
    if len(array) >= length:
        return array
    larger = _aligned(max(length, 2 * len(array)), array.dtype)
    larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
    return larger


def _aligned(length: int, dtype: np.dtype[np.void]) -> Array:
    """Zeros that start on a cache line. NumPy would leave every other 32-byte record lying across two."""
    size = length * dtype.itemsize
    space = np.zeros(size + _CACHE_LINE, np.uint8)
    return space[-space.ctypes.data % _CACHE_LINE :][:size].view(dtype)


def in_order(ring: Array, written: int) -> Array:
    """A copy of what a ring still holds after so many entries, oldest first."""
    return np.roll(ring, -written) if written > len(ring) else ring[:written].copy()


def chart_cycles(last_cycle: int) -> Array:
    """The cycles, up to `last_cycle`, for which the kernel has charted the processes."""
    rows = np.arange(layout.CHART_DENSITY * _CHART_DOUBLINGS)
    shifts = np.maximum(rows // layout.CHART_DENSITY - 1, 0)
    cycles: Array = rows - shifts * layout.CHART_DENSITY << shifts + layout.CHART_SHIFT
    return cycles[: np.searchsorted(cycles, last_cycle, "right")]


@dataclass(frozen=True)
class SavedRound:
    """A round's state: arrays of a fixed size as bytes, and only what is in use of the others."""

    fixed: tuple[Array, ...]
    queues: tuple[Array, ...]
    counts: Array
    sites: Array

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in (*self.fixed, *self.queues, self.counts, self.sites))
