"""What the debugger records as an instruction touches cells. A match passes None and records nothing."""

from typing import NamedTuple

from corewin_py.mars.kernel.jit import at, inline, subroutine
from corewin_py.mars.kernel.layout import SUMMARY_LEVELS, SUMMARY_SHIFT, Array, Record, summary_start
from corewin_py.mars.kernel.words import STORED, WARRIOR_MASK, WARRIOR_SHIFT

level_start = inline(summary_start)


class Trace(NamedTuple):
    """One instruction's recorder.

    It takes notes of everything when `listening`, and of writes to enemies' cells when `wary`.
    """

    control: Array
    provenance: Array
    summary: Array
    stamp: int
    pc: int
    origin: int
    drawn: int
    listening: bool
    wary: bool


@inline
def draw(trace: Trace, event: int, address: int) -> None:
    """Show a touch on the map."""
    if trace.drawn >> event & 1:
        record = trace.provenance[at(address)]
        record.touch = max(record.touch, trace.stamp + event)
        if len(trace.summary):
            summarise(trace.summary, len(trace.provenance), address, record.touch)


@inline
def summarise(summary: Array, size: int, address: int, stamp: int) -> None:
    for level in range(1, SUMMARY_LEVELS + 1):
        block = at(level_start(size, level) + (address >> SUMMARY_SHIFT * level))
        summary[block] = max(summary[block], stamp)


@inline
def look(trace: Trace | None, core: Array, event: int, address: int) -> None:
    """A cell is read or compared."""
    if trace is not None:
        draw(trace, event, address)
        if trace.listening:
            _note(trace.control[0], event, address, core[at(address)], trace.provenance[at(address)])


@inline
def change(trace: Trace | None, core: Array, event: int, address: int) -> None:
    """A cell is about to be written, incremented or decremented."""
    if trace is not None:
        draw(trace, event, address)
        record = trace.provenance[at(address)]
        if trace.wary and (trace.listening or is_enemy(record.write, trace.stamp)):
            _note(trace.control[0], event, address, core[at(address)], record)
        record.write = trace.stamp + event
        record.writer, record.writer_origin = trace.pc, trace.origin


@inline
def store(trace: Trace | None, row: int, index: int, old: int) -> None:
    """A cell of P-space is about to be written."""
    if trace is not None and trace.listening:
        control = trace.control[0]
        note = at(control.notes)
        control.event[note], control.address[note] = STORED, trace.pc
        control.word[note], control.a[note], control.b[note] = old, row, index
        control.notes += 1


@inline
def is_enemy(owner: int, stamp: int) -> bool:
    """Whether a cell's last write, `owner`, was by another warrior than the stamp's."""
    return (owner != 0) & ((owner ^ stamp) >> WARRIOR_SHIFT & WARRIOR_MASK != 0)


@subroutine
def _note(control: Record, event: int, address: int, cell: Record, record: Record) -> None:
    note = at(control.notes)
    control.event[note], control.address[note] = event, address
    control.word[note], control.a[note], control.b[note] = cell.word, cell.a, cell.b
    control.write[note], control.writer[note] = record.write, record.writer
    control.writer_origin[note] = record.writer_origin
    control.notes += 1
