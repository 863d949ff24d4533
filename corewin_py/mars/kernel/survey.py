"""The latest touch in each tile of the map."""

from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.trace import level_start
from corewin_py.mars.layout import EVERY_TOUCH, SUMMARY_LEVELS, SUMMARY_SHIFT, Array, Records


def survey_cells(records: Records, addresses: Array, stamps: Array) -> None:
    for index in range(len(addresses)):
        stamps[index] = _shown(records, wide(addresses[index]))


def survey(records: Records, first: int, shift: int, stamps: Array, where: Array) -> None:
    """Fill `stamps` for tiles of 2**shift cells from `first`, and `where`, unless empty, with their cells."""
    top = min(shift // SUMMARY_SHIFT, SUMMARY_LEVELS) if len(records.summary) else 0
    for tile in range(len(stamps)):
        start = first + (tile << shift) >> top * SUMMARY_SHIFT
        stamp, block = _latest(records, top, start, 1 << shift - top * SUMMARY_SHIFT)
        stamps[tile] = stamp
        if len(where):
            where[tile] = first + (tile << shift)
            if stamp:
                for level in range(top - 1, -1, -1):
                    block = _latest(records, level, block << SUMMARY_SHIFT, 1 << SUMMARY_SHIFT)[1]
                where[tile] = block


@inline
def _latest(records: Records, level: int, start: int, count: int) -> tuple[int, int]:
    """The latest stamp among some blocks of a level, where level 0 is the cells, and its block."""
    latest, block, offset = 0, start, level_start(len(records.provenance), level)
    for index in range(start, min(start + count, (len(records.provenance) - 1 >> level * SUMMARY_SHIFT) + 1)):
        stamp = wide(records.summary[at(offset + index)]) if level else _shown(records, index)
        if stamp > latest:
            latest, block = stamp, index
    return latest, block


@inline
def _shown(records: Records, address: int) -> int:
    record = records.provenance[at(address)]
    return wide(max(record.touch, record.write) if records.control[0].drawn == EVERY_TOUCH else record.touch)
