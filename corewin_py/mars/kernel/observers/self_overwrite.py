"""The halt for a warrior that overwrites its own live code.

Warriors overwrite their own bombs, decoys and dead copies all the time, so those must not count.
"""

from corewin_py.mars.encoding import CODE_MASK, OPCODE_SHIFT
from corewin_py.mars.kernel.breakpoints.matching import halt_if_asked
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import add, address_of
from corewin_py.mars.kernel.isa.observer import Cell
from corewin_py.mars.kernel.observers.live_copies import live_copy
from corewin_py.mars.kernel.observers.monitor import Actor
from corewin_py.mars.kernel.observers.wounds import differs
from corewin_py.mars.layout import Machine, Scheduler
from corewin_py.mars.record_layout import HaltCause, HaltMode, Records
from corewin_py.redcode.instruction import Opcode


@inline
def is_watched_for(records: Records) -> bool:
    control = records.control[0]
    return bool((control.halt_on >> HaltCause.SELF_OVERWRITE.value) & 1 and control.mode != HaltMode.IGNORE)


@subroutine
def check_copy(machine: Machine, scheduler: Scheduler, records: Records, actor: Actor) -> None:
    """Halt if the MOV.I that has just run changed live code of its own warrior. Its write is logged last."""
    write = records.accesses[records.control[0].accesses - 1]
    address, origin = int64(write.address), int64(write.origin)
    before, after = Cell(write.old_word, write.old_a, write.old_b), Cell(write.word, write.a, write.b)
    # An imp passes over its own trail and its launcher, and is no sign that either is in use.
    imp = int64(records.provenance[at(address)].origin) if write.source == actor.pc else int64(0)
    if records.authors[at(origin)] != actor.warrior or origin == imp or not differs(before, after):
        return
    copies = records.copies[at(origin)]
    is_data = copies.used == address and not records.runs[at(origin)]
    if is_data and address != copies.loaded and live_copy(machine, records, origin, address) == address:
        is_live = True  # It was booted, perhaps apart from the code.
    else:
        is_needed = is_data or (before.word & CODE_MASK) >> OPCODE_SHIFT != Opcode.DAT
        is_live = (
            is_needed
            and not _is_past_opening(records, origin)
            and _has_process_near(machine, scheduler, records, actor, address, origin, imp)
        )
    if is_live:
        halt_if_asked(records, HaltCause.SELF_OVERWRITE, actor.warrior, address)


@inline
def _has_process_near(
    machine: Machine,
    scheduler: Scheduler,
    records: Records,
    actor: Actor,
    address: int,
    origin: int,
    imp: int,
) -> bool:
    """Whether a process that is not on the origin `imp` is on a cell, or on the same copy of the code."""
    # The queue's head has yet to be moved past the process that has just run.
    queue, head = scheduler.processes[at(actor.warrior)], scheduler.queues[at(actor.warrior)].head + 1
    for index in range(head, head + actor.processes):
        pc = address_of(int64(queue[at(index)]), machine.volume)
        running = int64(records.provenance[at(pc)].origin)
        if pc == address:
            if not imp:
                return True
        elif running != imp and records.authors[at(running)] == actor.warrior:
            offset = (origin - running + machine.size) % machine.size
            if add(pc, offset, machine.size, machine.volume) == address:
                return True
    return False


@inline
def _is_past_opening(records: Records, origin: int) -> bool:
    """Whether an instruction is part of an opening, such as a quickscan, and its warrior has since looped.

    An opening's instructions run once. One that has never run is judged by the nearest that has.
    """
    author, nearest, most_runs = records.authors[at(origin)], 0, 0
    for other in range(1, len(records.runs)):
        if records.authors[other] == author and records.runs[other]:
            most_runs = max(most_runs, records.runs[other])
            if not nearest or abs(other - origin) < abs(nearest - origin):
                nearest = other
    return bool(most_runs > 1 and records.runs[nearest] == 1)
