"""Each cell's linked list of breakpoint sites, and how MOV.I copies the movable ones.

In a small core, the list of cell n always starts with site n + 1, which is vacant or holds a movable
breakpoint. Tracking then nearly always copies one such site to another, with no list to walk.
"""

from corewin_py.mars.kernel.compiler.intrinsics import or_zero, rarely
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.observers.monitor import Actor, stamp_of
from corewin_py.mars.layout import Array, Machine, Record, Scheduler
from corewin_py.mars.record_layout import EXECUTE_BIT, VACANT, Records, only_counts

_only_counts = inline(only_counts)


@inline
def reserve_sites(records: Records) -> None:
    """At the start of a round, give each cell of a small core its own site."""
    size, totals = len(records.watched), records.totals[0]
    for address in range(size):
        records.sites[at(address + 1)].address = address
        records.provenance[at(address)].site = address + 1
    totals.reserved_sites, totals.sites_used = size, size + 1


@inline
def has_spare_sites(records: Records, steps: int) -> bool:
    return bool(records.totals[0].sites_used + steps * len(records.breakpoints) <= len(records.sites))


def set_sites(
    machine: Machine, scheduler: Scheduler, records: Records, number: int, addresses: Array, add: bool
) -> int:
    """Entry point: put a breakpoint on each address, or take it off."""
    for index in range(len(addresses)):
        record = records.provenance[addresses[index]]
        is_there = _find(records.sites, record, number) != 0
        if add and not is_there:
            _add(records, number, int64(addresses[index]))
        elif is_there and not add:
            _remove(records.sites, records.totals[0], record, number)
    return 0


@subroutine
def carry(records: Records, source: int, target: int, actor: Actor) -> None:
    """MOV.I has copied a cell: replace the target's movable breakpoints with the source's."""
    sites, original, copy = records.sites, records.provenance[at(source)], records.provenance[at(target)]
    index = int64(copy.site)
    while index:
        number, index = int64(sites[at(index)].breakpoint), int64(sites[at(index)].next)
        if _moves(records.breakpoints[at(number)], actor.step) and not _find(sites, original, number):
            _remove(sites, records.totals[0], copy, number)
    index = int64(original.site)
    while index:
        number = int64(sites[at(index)].breakpoint)
        if _moves(records.breakpoints[at(number)], actor.step):
            records.counts[at(number)].copies += 1
            # A copy onto an earlier copy keeps that address's count of hits.
            site = sites[at(_find(sites, copy, number) or _add(records, number, target))]
            site.made, site.source, site.writer = stamp_of(actor), source, actor.pc
        index = int64(sites[at(index)].next)
    if len(records.watched):
        mark_watched(records, target)


@inline
def carry_in_small_core(records: Records, source: int, target: int, actor: Actor, watches: bool) -> int:
    """`carry` once every breakpoint has been set. Returns the breakpoint whose copy has yet to be counted."""
    original, copy = records.sites[at(source + 1)], records.sites[at(target + 1)]
    if rarely(int64(original.next | copy.next) != 0):
        carry(records, source, target, actor)
        return int64(VACANT)
    number = int64(original.breakpoint)
    copy.hits = or_zero(int64(copy.hits), copy.breakpoint == number)
    copy.breakpoint, copy.made, copy.source, copy.writer = number, stamp_of(actor), source, actor.pc
    if watches:
        records.watched[at(target)] = records.watched[at(source)]
    return number


@inline
def mark_watched(records: Records, address: int) -> None:
    """Bring a cell's entry in `records.watched` up to date with the breakpoints on it."""
    events, index = 0, int64(records.provenance[at(address)].site)
    while index:
        site = records.sites[at(index)]
        settings = records.breakpoints[at(site.breakpoint)]
        if site.breakpoint != VACANT and not _only_counts(settings, records.control[0].mode):
            events |= settings.events | EXECUTE_BIT
        index = int64(site.next)
    records.watched[at(address)] = events


@inline
def _moves(settings: Record, step: int) -> bool:
    return bool((settings.movable != 0) & (step > settings.since))


@inline
def _find(sites: Array, record: Record, number: int) -> int:
    """A breakpoint's site in the list of the cell with this provenance, or 0."""
    index = int64(record.site)
    while index and sites[at(index)].breakpoint != number:
        index = int64(sites[at(index)].next)
    return index


@inline
def _add(records: Records, number: int, address: int) -> int:
    sites, totals, record = records.sites, records.totals[0], records.provenance[at(address)]
    index = int64(record.site)
    first = sites[at(index)]
    if not (totals.reserved_sites and first.breakpoint == VACANT and records.breakpoints[at(number)].movable):
        index = int64(totals.free_site)
        if index:
            totals.free_site = sites[at(index)].next
        else:
            index = int64(totals.sites_used)
            totals.sites_used += 1
        if record.site:
            sites[at(index)].next, first.next = first.next, index
        else:
            sites[at(index)].next, record.site = 0, index
    site = sites[at(index)]
    site.breakpoint, site.address = number, address
    site.hits = site.made = 0
    return index


@inline
def _remove(sites: Array, totals: Record, record: Record, number: int) -> None:
    previous, index = 0, int64(record.site)
    while sites[at(index)].breakpoint != number:
        previous, index = index, int64(sites[at(index)].next)
    site = sites[at(index)]
    site.breakpoint = VACANT
    if index > totals.reserved_sites:
        if previous:
            sites[at(previous)].next = site.next
        else:
            record.site = site.next
        site.next, totals.free_site = totals.free_site, index
