"""What the next instruction will do, found by having the kernel run it and undoing that."""

from corewin_py.debug.looks import next_address
from corewin_py.debug.views import Change, Preview
from corewin_py.mars.encoding import ADDRESS_MASK, NOWHERE
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode.instruction import Opcode


def preview(played: RecordedRound) -> Preview | None:
    warrior = played.turn
    if warrior is None or (address := next_address(played, warrior)) is None:
        return None
    instruction = played.cell(address)
    effect, touched, stores = played.rehearse()
    queue_is_full = played.counts()[warrior] >= played.rules.max_processes
    successors = (effect.onward,) if queue_is_full else (effect.onward, effect.child)
    death = "it runs a DAT" if instruction.opcode == Opcode.DAT else "it divides by zero"
    return Preview(
        warrior=warrior,
        address=address,
        instruction=instruction,
        a_pointer=None if effect.a.pointer == NOWHERE else effect.a.pointer,
        a_target=effect.a.target,
        b_pointer=None if effect.b.pointer == NOWHERE else effect.b.pointer,
        b_target=effect.b.target,
        changes=tuple(
            Change(at, before, after) for at, (before, after) in touched.items() if before != after
        ),
        goes_to=tuple(process & ADDRESS_MASK for process in successors if process != NOWHERE),
        death=death if effect.onward == NOWHERE else None,
        stores=stores,
    )
