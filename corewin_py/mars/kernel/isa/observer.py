"""The events that an instruction reports as it runs.

An observer is a NamedTuple with a method for each event that it wants; see `record/`. A plain match passes
None, and then these compile to nothing. Observers never change the machine.
"""

from typing import NamedTuple

from corewin_py.mars.kernel.compiler.jit import at, hook, inline, int64
from corewin_py.mars.layout import Array
from corewin_py.mars.touch import Touch


class Cell(NamedTuple):
    """A copy of what a cell of core holds."""

    word: int
    a: int
    b: int


@inline
def fetch(core: Array, address: int) -> Cell:
    cell = core[at(address)]
    return Cell(int64(cell.word), int64(cell.a), int64(cell.b))


@hook
def on_pointer(observer: object, core: Array, address: int, is_altered: bool) -> None:
    """A cell is the pointer of an indirect operand, which may go on to increment or decrement it."""


@hook
def on_source(observer: object, core: Array, address: int) -> None:
    """A cell is read as the A-target of MOV or arithmetic."""


@hook
def on_read(observer: object, core: Array, touch: Touch, address: int) -> None:
    """A cell is compared, or read by LDP or STP."""


@hook
def on_change(observer: object, core: Array, touch: Touch, address: int, before: Cell) -> None:
    """A cell has been incremented, decremented, or written by anything but MOV.I."""


@hook
def on_copy(observer: object, core: Array, source: int, target: int, before: Cell) -> None:
    """MOV.I has copied one cell over another."""


@hook
def on_load(observer: object, row: int, index: int, value: int) -> None:
    """LDP has read a cell of P-space."""


@hook
def on_store(observer: object, row: int, index: int, before: int, value: int) -> None:
    """STP has written a cell of P-space."""


@hook
def on_split(observer: object, spawned: bool, processes: int) -> None:
    """SPL has run, and has made a process unless the queue was full."""
