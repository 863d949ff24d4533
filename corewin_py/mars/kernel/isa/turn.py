"""One turn of a warrior: running a process, and queueing what comes of it."""

from typing import NamedTuple

from corewin_py.mars.kernel.compiler.jit import at, inline
from corewin_py.mars.kernel.isa.execute import execute
from corewin_py.mars.kernel.isa.observer import on_split
from corewin_py.mars.kernel.isa.operand import Operand
from corewin_py.mars.layout import Array, Machine
from corewin_py.redcode.instruction import Modifier, Opcode


class Turn(NamedTuple):
    """The queue's new tail, whether the process died, whether it ran a MOV.I, and its operands."""

    tail: int
    died: bool
    copied: bool
    a: Operand
    b: Operand


@inline
def take_turn(
    opcode: int,
    modifier: int,
    a_mode: int,
    b_mode: int,
    machine: Machine,
    observer: object,
    warrior: int,
    process: int,
    queue: Array,
    head: int,
    tail: int,
) -> Turn:
    """Run a process that has just been taken from its queue, which now runs from `head` to `tail`."""
    effect = execute(opcode, modifier, a_mode, b_mode, machine, observer, warrior, process)
    if not effect.dies:
        queue[at(tail)] = effect.next
        tail += 1
    if effect.splits:
        has_room = tail - head < machine.max_processes
        # The array always has room, and a needless store costs less than a branch.
        queue[at(tail)] = effect.child
        tail += has_room
        on_split(observer, has_room, tail - head)
    copied = (opcode == Opcode.MOV) & (modifier == Modifier.I)
    return Turn(tail, effect.dies, copied, effect.a, effect.b)
