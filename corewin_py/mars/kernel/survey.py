"""The latest touch in each tile of the map."""

from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.layout import SUMMARY_LEVELS, SUMMARY_SHIFT, Array
from corewin_py.mars.kernel.trace import level_start


def survey(provenance: Array, summary: Array, first: int, shift: int, stamps: Array, where: Array) -> None:
    """Fill `stamps` for tiles of 2**shift cells from `first`, and `where`, unless empty, with their cells."""
    top = min(shift // SUMMARY_SHIFT, SUMMARY_LEVELS) if len(summary) else 0
    for tile in range(len(stamps)):
        start = first + (tile << shift) >> top * SUMMARY_SHIFT
        stamp, block = _latest(provenance, summary, top, start, 1 << shift - top * SUMMARY_SHIFT)
        stamps[tile] = stamp
        if len(where):
            where[tile] = first + (tile << shift)
            if stamp:
                for level in range(top - 1, -1, -1):
                    block = _latest(provenance, summary, level, block << SUMMARY_SHIFT, 1 << SUMMARY_SHIFT)[1]
                where[tile] = block


@inline
def _latest(provenance: Array, summary: Array, level: int, start: int, count: int) -> tuple[int, int]:
    """The latest stamp among some blocks of a level, where level 0 is the cells, and its block."""
    latest, block, offset = 0, start, level_start(len(provenance), level)
    for index in range(start, min(start + count, (len(provenance) - 1 >> level * SUMMARY_SHIFT) + 1)):
        stamp = wide(summary[at(offset + index)] if level else provenance[at(index)].touch)
        if stamp > latest:
            latest, block = stamp, index
    return latest, block
