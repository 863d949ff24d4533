"""What the map shows: the latest touch of each cell, and in a large core of each block of cells."""

from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.layout import Array, Machine, Scheduler
from corewin_py.mars.record_layout import EVERY_TOUCH, SUMMARY_LEVELS, SUMMARY_SHIFT, Records, summary_start

_summary_start = inline(summary_start)


@inline
def summarise(summary: Array, size: int, address: int, stamp: int) -> None:
    """Bring the blocks that hold a cell up to date with a touch of it."""
    for level in range(1, SUMMARY_LEVELS + 1):
        block = at(_summary_start(size, level) + (address >> (SUMMARY_SHIFT * level)))
        summary[block] = max(summary[block], stamp)


def latest_in_cells(
    machine: Machine, scheduler: Scheduler, records: Records, addresses: Array, stamps: Array
) -> int:
    """Entry point: fill in the stamp that each of these cells shows."""
    for index in range(len(addresses)):
        stamps[index] = _shown(records, int64(addresses[index]))
    return 0


def latest_in_tiles(
    machine: Machine,
    scheduler: Scheduler,
    records: Records,
    first: int,
    shift: int,
    stamps: Array,
    where: Array,
) -> int:
    """Entry point: fill in the latest stamp of each tile of 2**shift cells, from the cell `first` on.

    `where`, unless it is empty, gets the cell that has each stamp.
    """
    top = min(shift // SUMMARY_SHIFT, SUMMARY_LEVELS) if len(records.summary) else 0
    for tile in range(len(stamps)):
        start = first + (tile << shift)
        blocks = 1 << (shift - top * SUMMARY_SHIFT)
        stamp, block = _latest(records, top, start >> (top * SUMMARY_SHIFT), blocks)
        stamps[tile] = stamp
        if len(where):
            for level in range(top - 1, -1, -1):
                inside = block << SUMMARY_SHIFT
                block = _latest(records, level, inside, 1 << SUMMARY_SHIFT)[1]
            where[tile] = block if stamp else start
    return 0


@inline
def _latest(records: Records, level: int, start: int, count: int) -> tuple[int, int]:
    """The latest stamp among some blocks of a level, and its block. Level 0 is the cells."""
    latest, block, offset = 0, start, _summary_start(len(records.provenance), level)
    blocks = ((len(records.provenance) - 1) >> (level * SUMMARY_SHIFT)) + 1
    for index in range(start, min(start + count, blocks)):
        stamp = int64(records.summary[at(offset + index)]) if level else _shown(records, index)
        if stamp > latest:
            latest, block = stamp, index
    return latest, block


@inline
def _shown(records: Records, address: int) -> int:
    record, drawn = records.provenance[at(address)], records.control[0].drawn
    return int64(max(record.touch, record.write) if drawn == EVERY_TOUCH else record.touch)
