"""The live copy of each loaded instruction: the one that the warrior is really using.

Most hill warriors boot, copying themselves away and leaving the original as a decoy.
"""

from corewin_py.mars.encoding import NOWHERE
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import add, distance
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.kernel.observers.wounds import replaced_origin
from corewin_py.mars.layout import Array, Machine, Scheduler
from corewin_py.mars.record_layout import Records


@inline
def note_use(records: Records, actor: Actor, address: int, origin: int, runs: bool) -> None:
    """The warrior runs a cell of this origin, or uses it as a pointer or a value."""
    copies, last = records.copies[at(origin)], records.last_own_run[at(actor.warrior)]
    is_own = records.authors[at(origin)] == actor.warrior
    if is_own:
        copies.used, copies.used_step = address, actor.step
    if is_own and runs:
        last.address, last.origin = address, origin
        if address == copies.loaded:
            last.loaded_step, last.turns_away, last.has_moved = actor.step, 0, False
        else:
            last.turns_away += 1
            last.has_moved |= last.turns_away >= actor.processes


@subroutine
def live_copy(machine: Machine, records: Records, origin: int, just_replaced: int) -> int:
    """The address of an origin's live copy. The cell `just_replaced`, if any, still counts as a copy."""
    copies, last = records.copies[at(origin)], records.last_own_run[at(records.authors[at(origin)])]
    if last.origin:
        offset = (origin - last.origin + machine.size) % machine.size
        in_running_code = add(last.address, offset, machine.size, machine.volume)
        if _holds_copy(records, in_running_code, origin, just_replaced):
            return in_running_code
    if _holds_copy(records, copies.used, origin, just_replaced):
        return int64(copies.used)
    return int64(
        copies.newest if _holds_copy(records, copies.newest, origin, just_replaced) else copies.loaded
    )


@inline
def _holds_copy(records: Records, address: int, origin: int, just_replaced: int) -> bool:
    """Whether a cell descends from an origin or, if wounds are recorded, did until an enemy replaced it."""
    if address == NOWHERE:
        return False
    if address == just_replaced or records.provenance[at(address)].origin == origin:
        return True
    author = records.authors[at(origin)]
    return len(records.wounds.cells) != 0 and replaced_origin(records.wounds, author, address) == origin


@inline
def is_abandoned(records: Records, origin: int, live: int) -> bool:
    """Whether an instruction was left behind: it has no other live copy, and the warrior has moved away."""
    copies, last = records.copies[at(origin)], records.last_own_run[at(records.authors[at(origin)])]
    return bool(last.has_moved and live == copies.loaded and copies.used_step <= last.loaded_step)


@inline
def distance_to_live_code(machine: Machine, records: Records, warrior: int, address: int) -> int:
    """From an address to the nearest of a warrior's live copies that is not abandoned."""
    nearest = machine.size
    for origin in range(1, len(records.copies)):
        if records.authors[at(origin)] == warrior:
            live = live_copy(machine, records, origin, int64(NOWHERE))
            if not is_abandoned(records, origin, live):
                nearest = min(nearest, distance(address, live, machine.size, machine.volume))
    return nearest


def list_live_copies(
    machine: Machine, scheduler: Scheduler, records: Records, first: int, addresses: Array, abandoned: Array
) -> int:
    """Entry point: fill in the two arrays for the origins from `first` on."""
    for index in range(len(addresses)):
        addresses[index] = live_copy(machine, records, first + index, int64(NOWHERE))
        abandoned[index] = is_abandoned(records, first + index, addresses[index])
    return 0
