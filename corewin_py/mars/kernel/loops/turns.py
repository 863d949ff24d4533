"""One turn as both loops run it: the monitor's work before and after, and the dispatch between."""

from typing import Any

from corewin_py.mars.kernel.compiler.dispatch import dispatcher, is_none
from corewin_py.mars.kernel.compiler.jit import inline
from corewin_py.mars.kernel.isa.turn import take_turn
from corewin_py.mars.kernel.observers.monitor import Actor, begin_turn, end_turn
from corewin_py.mars.kernel.observers.provenance import Recorder
from corewin_py.mars.layout import Array, Machine


def _is_worth_forms(argument_types: Any) -> bool:
    """Whether to compile a copy of the turn for each form, given the types of its arguments.

    Not with limits, the volume or full recording: they cost more than decoding does, and compile slowly.
    """
    machine, observer = argument_types[0], argument_types[1]
    records_all = getattr(observer, "instance_class", None) is Recorder
    return is_none(machine, "limits") and is_none(machine, "volume") and not records_all


_dispatch = dispatcher(take_turn, _is_worth_forms)


@inline
def run_turn(
    machine: Machine,
    monitor: object,
    actor: Actor,
    process: int,
    word: int,
    queue: Array,
    head: int,
    tail: int,
) -> tuple[int, bool]:
    """Run a process just taken from its queue, whose cell holds `word`.

    Returns the new tail, and whether the loop must return.
    """
    observer = begin_turn(monitor, machine, actor)
    turn = _dispatch(word, (machine, observer, actor.warrior, process, queue, head, tail))
    afterwards = Actor(actor.warrior, actor.pc, actor.step, actor.cycle, turn.tail - head, actor.opponent)
    halts = end_turn(monitor, machine, afterwards, observer, turn)
    return turn.tail, halts | (turn.died and turn.tail == head)
