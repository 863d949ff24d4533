"""The list of breakpoints that stand on each cell, and how MOV.I carries the movable ones.

In a small core, cell n's list always starts with stand n + 1, which is vacant or holds a movable breakpoint.
Tracking then nearly always copies one such stand to another, with no list to walk.
"""

from corewin_py.mars.kernel.hints import rarely
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.layout import VACANT, Array, Probe, Record
from corewin_py.mars.kernel.tally import slip
from corewin_py.mars.kernel.words import STEP_SHIFT


@inline
def seat(probe: Probe, size: int) -> None:
    """Give each cell of a small core its own stand."""
    for address in range(size):
        stand = probe.stands[at(address + 1)]
        stand.breakpoint, stand.address, stand.next = VACANT, address, 0
        probe.provenance[at(address)].stand = address + 1
    probe.ledger[0].seats, probe.ledger[0].stands_used = size, size + 1


@inline
def carry_quietly(probe: Probe, source: int, target: int, stamp: int, pc: int) -> None:
    """`carry` for a small core in which no breakpoint is waiting for its step."""
    copied, copy = probe.stands[at(source + 1)], probe.stands[at(target + 1)]
    if rarely(wide(copied.next | copy.next) != 0):
        carry(probe, source, target, stamp, pc)
    else:
        number = wide(copied.breakpoint)
        slip(probe, stamp >> STEP_SHIFT).copied = number
        copy.hits = wide(copy.hits) * (copy.breakpoint == number)
        copy.breakpoint, copy.made, copy.source, copy.writer = number, stamp, source, pc


@inline
def carry(probe: Probe, source: int, target: int, stamp: int, pc: int) -> None:
    """Replace the target's movable breakpoints with the source's."""
    stands, step = probe.stands, stamp >> STEP_SHIFT
    copied, copy = probe.provenance[at(source)], probe.provenance[at(target)]
    index = wide(copy.stand)
    while index:
        number, index = wide(stands[at(index)].breakpoint), wide(stands[at(index)].next)
        if _moves(probe, number, step) and not _find(stands, copied, number):
            _remove(probe, copy, number)
    index = wide(copied.stand)
    while index:
        number = wide(stands[at(index)].breakpoint)
        if _moves(probe, number, step):
            probe.counts[at(number)].copies += 1
            # A copy onto an earlier copy keeps that address's count of hits.
            stand = stands[at(_find(stands, copy, number) or _add(probe, copy, number, target))]
            stand.made, stand.source, stand.writer = stamp, source, pc
        index = wide(stands[at(index)].next)


@inline
def has_spare_stands(probe: Probe, steps: int) -> bool:
    return bool(probe.ledger[0].stands_used + steps * len(probe.breakpoints) <= len(probe.stands))


def set_stands(probe: Probe, number: int, addresses: Array, add: bool) -> None:
    """Stand a breakpoint on each address, or take it off."""
    for address in addresses:
        record = probe.provenance[address]
        stands_there = _find(probe.stands, record, number) != 0
        if add and not stands_there:
            _add(probe, record, number, wide(address))
        elif stands_there and not add:
            _remove(probe, record, number)


@inline
def _moves(probe: Probe, number: int, step: int) -> bool:
    settings = probe.breakpoints[at(number)]
    return bool((settings.movable != 0) & (step > settings.since))


@inline
def _find(stands: Array, record: Record, number: int) -> int:
    index = wide(record.stand)
    while index and stands[at(index)].breakpoint != number:
        index = wide(stands[at(index)].next)
    return index


@inline
def _add(probe: Probe, record: Record, number: int, address: int) -> int:
    stands, ledger, index = probe.stands, probe.ledger[0], wide(record.stand)
    first = stands[at(index)]
    if not (ledger.seats and first.breakpoint == VACANT and probe.breakpoints[at(number)].movable):
        index = wide(ledger.free_stand)
        if index:
            ledger.free_stand = stands[at(index)].next
        else:
            index = wide(ledger.stands_used)
            ledger.stands_used += 1
        if record.stand:
            stands[at(index)].next, first.next = first.next, index
        else:
            stands[at(index)].next, record.stand = 0, index
    stand = stands[at(index)]
    stand.breakpoint, stand.address = number, address
    stand.hits = stand.made = 0
    return index


@inline
def _remove(probe: Probe, record: Record, number: int) -> None:
    stands, ledger = probe.stands, probe.ledger[0]
    previous, index = 0, wide(record.stand)
    while stands[at(index)].breakpoint != number:
        previous, index = index, wide(stands[at(index)].next)
    stand = stands[at(index)]
    stand.breakpoint = VACANT
    if index > ledger.seats:
        if previous:
            stands[at(previous)].next = stand.next
        else:
            record.stand = stand.next
        stand.next, ledger.free_stand = ledger.free_stand, index
