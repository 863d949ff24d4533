"""What the debugger records as an instruction touches cells. A match passes None and records nothing."""

from typing import NamedTuple

from corewin_py.mars.encoding import EXECUTED, STORED, WARRIOR_MASK, WARRIOR_SHIFT
from corewin_py.mars.kernel.jit import at, inline, subroutine, wide
from corewin_py.mars.layout import SUMMARY_LEVELS, SUMMARY_SHIFT, Array, Record, summary_start

level_start = inline(summary_start)


class Trace(NamedTuple):
    """One instruction's recorder.

    When `quiet`, which is a constant to the compiler, every touch is drawn, the core is too small to have a
    summary, the first contact is past, and no one is listening for notes.
    """

    control: Array
    totals: Array
    provenance: Array
    summary: Array
    stamp: int
    pc: int
    origin: int
    quiet: bool


@inline
def is_quiet(trace: Trace | None) -> bool:
    return trace is not None and trace.quiet


@inline
def draw(trace: Trace, event: int, address: int) -> None:
    """Show a touch on the map, unless the same instruction did something more notable to the cell."""
    record, stamp = trace.provenance[at(address)], trace.stamp + event
    if trace.quiet:
        # The turn ends by drawing its execution, and a change is seen in `write`.
        if event <= EXECUTED:
            record.touch = stamp
    elif trace.control[0].drawn >> event & 1:
        record.touch = stamp if event > EXECUTED else max(record.touch, stamp)
        if len(trace.summary):
            summarise(trace.summary, len(trace.provenance), address, stamp)


@inline
def summarise(summary: Array, size: int, address: int, stamp: int) -> None:
    for level in range(1, SUMMARY_LEVELS + 1):
        block = at(level_start(size, level) + (address >> SUMMARY_SHIFT * level))
        summary[block] = max(summary[block], stamp)


@inline
def look(trace: Trace | None, core: Array, event: int, address: int) -> None:
    """A cell is read or compared."""
    if trace is not None:
        record = trace.provenance[at(address)]
        draw(trace, event, address)
        if not trace.quiet and trace.control[0].listening:
            _note(trace.control[0], event, address, core[at(address)], record)


@inline
def change(trace: Trace | None, core: Array, event: int, address: int) -> None:
    """A cell is about to be written, incremented or decremented."""
    if trace is not None:
        record, totals = trace.provenance[at(address)], trace.totals[0]
        draw(trace, event, address)
        if not trace.quiet and trace.control[0].listening:
            _note(trace.control[0], event, address, core[at(address)], record)
        if not trace.quiet and not totals.contact:
            totals.contact = trace.stamp * is_enemy(record.write, trace.stamp)
        record.write = trace.stamp + event
        record.writer, record.writer_origin = trace.pc, trace.origin


@inline
def descend(trace: Trace | None, source: int, target: int) -> bool:
    """MOV.I has copied a cell. True if a breakpoint may stand on either."""
    if trace is None:
        return False
    copied, copy = trace.provenance[at(source)], trace.provenance[at(target)]
    copy.origin = copied.origin
    return trace.quiet or wide(copied.site | copy.site) != 0


@inline
def store(trace: Trace | None, row: int, index: int, old: int) -> None:
    """A cell of P-space is about to be written."""
    if trace is not None and not trace.quiet and trace.control[0].listening:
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
