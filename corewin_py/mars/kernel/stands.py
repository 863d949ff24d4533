"""The list of breakpoints that stand on each cell, and how MOV.I carries the movable ones."""

from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.layout import Array, Probe, Record
from corewin_py.mars.kernel.words import STEP_SHIFT


@inline
def carry(probe: Probe, source: int, target: int, stamp: int, pc: int) -> bool:
    """Replace the target's movable breakpoints with the source's. False if the stands are running out."""
    stands, ledger, step = probe.stands, probe.ledger[0], stamp >> STEP_SHIFT
    record = probe.provenance[at(target)]
    index = wide(probe.provenance[at(source)].stand)
    while index:
        number = wide(stands[at(index)].breakpoint)
        if _moves(probe, number, step):
            probe.counts[at(number)].copies += 1
            # A copy onto an earlier copy keeps that address's count of hits.
            stand = stands[at(_find(stands, record, number) or _add(stands, ledger, record, number, target))]
            stand.made, stand.source, stand.writer = stamp, source, pc
        index = wide(stands[at(index)].next)
    previous, index = 0, wide(record.stand)
    while index:
        stand = stands[at(index)]
        following = wide(stand.next)
        if stand.made != stamp and _moves(probe, wide(stand.breakpoint), step):
            _remove(stands, ledger, record, previous, index)
        else:
            previous = index
        index = following
    return has_spare_stands(probe)


@inline
def has_spare_stands(probe: Probe) -> bool:
    return bool(probe.ledger[0].stands_used + len(probe.breakpoints) <= len(probe.stands))


def set_stands(
    stands: Array, ledger: Array, provenance: Array, number: int, addresses: Array, add: bool
) -> None:
    """Stand a breakpoint on each address, or take it off."""
    for address in addresses:
        record = provenance[address]
        previous, index = 0, wide(record.stand)
        while index and stands[index].breakpoint != number:
            previous, index = index, wide(stands[index].next)
        if add and not index:
            _add(stands, ledger[0], record, number, wide(address))
        elif index and not add:
            _remove(stands, ledger[0], record, previous, index)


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
def _add(stands: Array, ledger: Record, record: Record, number: int, address: int) -> int:
    index = wide(ledger.free_stand)
    if index:
        ledger.free_stand = stands[at(index)].next
    else:
        index = wide(ledger.stands_used)
        ledger.stands_used += 1
    stand = stands[at(index)]
    stand.breakpoint, stand.address, stand.next = number, address, record.stand
    stand.hits = stand.made = 0
    record.stand = index
    return index


@inline
def _remove(stands: Array, ledger: Record, record: Record, previous: int, index: int) -> None:
    stand = stands[at(index)]
    if previous:
        stands[at(previous)].next = stand.next
    else:
        record.stand = stand.next
    stand.breakpoint, stand.next = -1, ledger.free_stand
    ledger.free_stand = index
