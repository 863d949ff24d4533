"""One turn as every loop runs it: the monitor's work before and after, and the dispatch between."""

from corewin_py.mars.kernel.compiler.dispatch import Dispatch, dispatcher
from corewin_py.mars.kernel.compiler.jit import at, inline, int64
from corewin_py.mars.kernel.isa.address import address_of
from corewin_py.mars.kernel.isa.turn import take_turn
from corewin_py.mars.kernel.observers.monitor import Actor, begin_turn, end_turn, prefetch_cell
from corewin_py.mars.layout import Array, Machine

by_form, by_decoding = dispatcher(take_turn, by_form=True), dispatcher(take_turn, by_form=False)


@inline
def look_ahead(machine: Machine, monitor: object, queue: Array, head: int) -> tuple[int, int]:
    """A warrior's next process and the word at it, which the turn before it may yet overwrite.

    Most of a loop's time goes on mispredicted jumps to an instruction's code. With the word loaded a turn
    early, the jump on it can be checked without waiting for memory.
    """
    process = int64(queue[at(head)])
    prefetch_cell(monitor, machine, address_of(process, machine.volume))
    return process, int64(machine.core[at(address_of(process, machine.volume))].word)


@inline
def run_turn(
    dispatch: Dispatch,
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
    turn = dispatch(word, (machine, observer, actor.warrior, process, queue, head, tail))
    afterwards = Actor(actor.warrior, actor.pc, actor.step, actor.cycle, turn.tail - head, actor.opponent)
    halts = end_turn(monitor, machine, afterwards, observer, turn)
    return turn.tail, halts or (turn.died and turn.tail == head)
