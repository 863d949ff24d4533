"""The list of breakpoints that stand on each cell, and how MOV.I carries the movable ones.

In a small core, cell n's list always starts with stand n + 1, which is vacant or holds a movable breakpoint.
Tracking then nearly always copies one such stand to another, with no list to walk.
"""

from corewin_py.mars.encoding import STEP_SHIFT
from corewin_py.mars.kernel.hints import rarely
from corewin_py.mars.kernel.jit import at, inline, wide
from corewin_py.mars.kernel.tally import slip
from corewin_py.mars.layout import VACANT, Array, Record, Records


@inline
def seat(records: Records, size: int) -> None:
    """Give each cell of a small core its own stand."""
    for address in range(size):
        stand = records.sites[at(address + 1)]
        stand.breakpoint, stand.address, stand.next = VACANT, address, 0
        records.provenance[at(address)].site = address + 1
    records.totals[0].reserved_sites, records.totals[0].sites_used = size, size + 1


@inline
def carry_quietly(records: Records, source: int, target: int, stamp: int, pc: int) -> None:
    """`carry` for a small core in which no breakpoint is waiting for its step."""
    copied, copy = records.sites[at(source + 1)], records.sites[at(target + 1)]
    if rarely(wide(copied.next | copy.next) != 0):
        carry(records, source, target, stamp, pc)
    else:
        number = wide(copied.breakpoint)
        slip(records, stamp >> STEP_SHIFT).copied = number
        copy.hits = wide(copy.hits) * (copy.breakpoint == number)
        copy.breakpoint, copy.made, copy.source, copy.writer = number, stamp, source, pc


@inline
def carry(records: Records, source: int, target: int, stamp: int, pc: int) -> None:
    """Replace the target's movable breakpoints with the source's."""
    stands, step = records.sites, stamp >> STEP_SHIFT
    copied, copy = records.provenance[at(source)], records.provenance[at(target)]
    index = wide(copy.site)
    while index:
        number, index = wide(stands[at(index)].breakpoint), wide(stands[at(index)].next)
        if _moves(records, number, step) and not _find(stands, copied, number):
            _remove(records, copy, number)
    index = wide(copied.site)
    while index:
        number = wide(stands[at(index)].breakpoint)
        if _moves(records, number, step):
            records.counts[at(number)].copies += 1
            # A copy onto an earlier copy keeps that address's count of hits.
            stand = stands[at(_find(stands, copy, number) or _add(records, copy, number, target))]
            stand.made, stand.source, stand.writer = stamp, source, pc
        index = wide(stands[at(index)].next)


@inline
def has_spare_stands(records: Records, steps: int) -> bool:
    return bool(records.totals[0].sites_used + steps * len(records.breakpoints) <= len(records.sites))


def set_stands(records: Records, number: int, addresses: Array, add: bool) -> None:
    """Stand a breakpoint on each address, or take it off."""
    for address in addresses:
        record = records.provenance[address]
        stands_there = _find(records.sites, record, number) != 0
        if add and not stands_there:
            _add(records, record, number, wide(address))
        elif stands_there and not add:
            _remove(records, record, number)


@inline
def _moves(records: Records, number: int, step: int) -> bool:
    settings = records.breakpoints[at(number)]
    return bool((settings.movable != 0) & (step > settings.since))


@inline
def _find(stands: Array, record: Record, number: int) -> int:
    index = wide(record.site)
    while index and stands[at(index)].breakpoint != number:
        index = wide(stands[at(index)].next)
    return index


@inline
def _add(records: Records, record: Record, number: int, address: int) -> int:
    stands, totals, index = records.sites, records.totals[0], wide(record.site)
    first = stands[at(index)]
    if not (totals.reserved_sites and first.breakpoint == VACANT and records.breakpoints[at(number)].movable):
        index = wide(totals.free_site)
        if index:
            totals.free_site = stands[at(index)].next
        else:
            index = wide(totals.sites_used)
            totals.sites_used += 1
        if record.site:
            stands[at(index)].next, first.next = first.next, index
        else:
            stands[at(index)].next, record.site = 0, index
    stand = stands[at(index)]
    stand.breakpoint, stand.address = number, address
    stand.hits = stand.made = 0
    return index


@inline
def _remove(records: Records, record: Record, number: int) -> None:
    stands, totals = records.sites, records.totals[0]
    previous, index = 0, wide(record.site)
    while stands[at(index)].breakpoint != number:
        previous, index = index, wide(stands[at(index)].next)
    stand = stands[at(index)]
    stand.breakpoint = VACANT
    if index > totals.reserved_sites:
        if previous:
            stands[at(previous)].next = stand.next
        else:
            record.site = stand.next
        stand.next, totals.free_site = totals.free_site, index
