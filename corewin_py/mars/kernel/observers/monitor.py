"""What the loops ask of a monitor, which is the part of the debugger or the statistics that spans turns.

A monitor is a NamedTuple with these methods. A plain match passes None, and then they compile to nothing.
"""

from typing import Any, NamedTuple

from corewin_py.mars.encoding import STEP_SHIFT, WARRIOR_SHIFT
from corewin_py.mars.kernel.compiler.intrinsics import confirmed
from corewin_py.mars.kernel.compiler.jit import hook, inline
from corewin_py.mars.kernel.isa.turn import Turn
from corewin_py.mars.layout import NEVER, Array, Code, Machine


class Actor(NamedTuple):
    """The warrior whose turn it is, with so many `processes`. Its instruction at `pc` is the `step`th.

    Only the duel loop names the `opponent`.
    """

    warrior: int
    pc: int
    step: int
    cycle: int
    processes: int
    opponent: int | None


@inline
def stamp_of(actor: Actor) -> int:
    """The stamp of this turn, to which a Touch has yet to be added."""
    return (actor.step << STEP_SHIFT) | (actor.warrior << WARRIOR_SHIFT)


@hook
def halts_before(monitor: object, machine: Machine, actor: Actor) -> bool:
    """Whether the loop must return before this turn."""
    return False


@hook
def begin_turn(monitor: object, machine: Machine, actor: Actor) -> Any:
    """Returns the observer of the turn's instruction."""
    return None


@hook
def end_turn(monitor: object, machine: Machine, actor: Actor, observer: Any, turn: Turn) -> bool:
    """Returns whether the loop must return now. `actor` has the count of processes after the turn."""
    return False


@hook
def prefetch_cell(monitor: object, machine: Machine, address: int) -> None:
    """The cell at `address` will probably run soon."""


@hook
def word_to_run(monitor: object, early: int, actual: int) -> int:
    """Returns `actual`, the word about to run. `early` is what its cell held a turn before."""
    return confirmed(early, actual)


# Only matches call the rest.


@hook
def begin_round(monitor: object, machine: Machine, code: Code, positions: Array) -> None:
    """The warriors have been loaded."""


@hook
def pause(monitor: object, index: int, cycle: int, max_cycles: int) -> int:
    """The round of this index has paused before a cycle. Returns a later one before which it must pause."""
    return NEVER


@hook
def make_room(monitor: object, steps: int) -> bool:
    """Get ready for so many steps. Returns False if Python must first grow an array."""
    return True


@hook
def end_round(monitor: object, machine: Machine, index: int) -> None:
    """The match's round of this index is over."""
