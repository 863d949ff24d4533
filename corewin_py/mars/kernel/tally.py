"""Counting runs, hits and copies in a quiet duel.

A count whose address has first to be loaded makes the processor hold back the turn's other loads. So each
turn only jots down what to count, in a slot of its own, and all are added up when the stretch ends.
"""

from corewin_py.mars.kernel.hints import rarely
from corewin_py.mars.kernel.jit import at, inline, weave, wide
from corewin_py.mars.layout import DUEL_STEPS, SPARE_ROWS, VACANT, Record, Records


@weave
def slip(records: Records, step: int) -> Record:
    return records.slips[at(step & DUEL_STEPS - 1)]


@inline
def jot_execution(records: Records, pc: int, origin: int, step: int) -> None:
    """Every breakpoint is on Execute alone here. A vacant stand is counted too, to spare a branch."""
    stand, jotted = records.sites[at(pc + 1)], slip(records, step)
    stand.hits += 1
    jotted.origin, jotted.hit, jotted.copied = origin, stand.breakpoint, VACANT
    index = wide(stand.next)
    while rarely(index != 0):
        other = records.sites[at(index)]
        other.hits += 1
        records.counts[at(other.breakpoint)].hits += 1
        index = wide(other.next)


@inline
def add_up(records: Records, first: int, count: int) -> None:
    for step in range(first, first + count):
        jotted, spare = slip(records, step), step & SPARE_ROWS - 1
        records.runs[at(jotted.origin)] += 1
        records.counts[at(max(wide(jotted.hit), spare))].hits += 1
        records.counts[at(max(wide(jotted.copied), spare))].copies += 1
