"""Counting runs, hits and copies in a quiet duel.

A count whose address has first to be loaded makes the processor hold back the turn's other loads. So each
turn only jots down what to count, in a slot of its own, and all are added up when the stretch ends.
"""

from corewin_py.mars.kernel.hints import rarely
from corewin_py.mars.kernel.jit import at, inline, weave, wide
from corewin_py.mars.kernel.layout import DUEL_STEPS, SPARE_ROWS, VACANT, Probe, Record


@weave
def slip(probe: Probe, step: int) -> Record:
    return probe.slips[at(step & DUEL_STEPS - 1)]


@inline
def jot_execution(probe: Probe, pc: int, origin: int, step: int) -> None:
    """Every breakpoint is on Execute alone here. A vacant stand is counted too, to spare a branch."""
    stand, jotted = probe.stands[at(pc + 1)], slip(probe, step)
    stand.hits += 1
    jotted.origin, jotted.hit, jotted.copied = origin, stand.breakpoint, VACANT
    index = wide(stand.next)
    while rarely(index != 0):
        other = probe.stands[at(index)]
        other.hits += 1
        probe.counts[at(other.breakpoint)].hits += 1
        index = wide(other.next)


@inline
def add_up(probe: Probe, first: int, count: int) -> None:
    for step in range(first, first + count):
        jotted, spare = slip(probe, step), step & SPARE_ROWS - 1
        probe.runs[at(jotted.origin)] += 1
        probe.counts[at(max(wide(jotted.hit), spare))].hits += 1
        probe.counts[at(max(wide(jotted.copied), spare))].copies += 1
