"""What a warrior's next instruction would do, found by running it in the kernel and undoing that."""

from typing import NamedTuple

from corewin_py.mars.encoding import ADDRESS_MASK, NOWHERE
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Instruction, Opcode


class Rehearsal(NamedTuple):
    """`changes` has each changed cell before and after, and `stores` a P-space index and its new value."""

    a_pointer: int | None
    a_target: int
    b_pointer: int | None
    b_target: int
    changes: dict[int, tuple[Instruction, Instruction]]
    successors: tuple[int, ...]
    divides_by_zero: bool
    stores: tuple[int, int] | None


def rehearse(recorded: RecordedRound, warrior: int) -> Rehearsal:
    """The warrior must have a process."""
    effect, touched, stores = recorded.rehearse(warrior)
    queue_is_full = recorded.counts()[warrior] >= recorded.rules.max_processes
    successors = (effect.onward,) if queue_is_full else (effect.onward, effect.child)
    opcode = recorded.cell(int(recorded.processes(warrior, 0, 1)[0])).opcode
    return Rehearsal(
        a_pointer=None if effect.a.pointer == NOWHERE else effect.a.pointer,
        a_target=effect.a.target,
        b_pointer=None if effect.b.pointer == NOWHERE else effect.b.pointer,
        b_target=effect.b.target,
        changes={address: (before, after) for address, (before, after) in touched.items() if before != after},
        successors=tuple(process & ADDRESS_MASK for process in successors if process != NOWHERE),
        divides_by_zero=effect.onward == NOWHERE and opcode != Opcode.DAT,
        stores=stores,
    )
