"""The debugger's two observers, which record who last touched and wrote each cell and what it descends from.

They also log accesses, for `accesses.record_logged` to go through after the instruction.
"""

from typing import NamedTuple

from corewin_py.mars.encoding import NOWHERE, WARRIOR_MASK, WARRIOR_SHIFT
from corewin_py.mars.kernel.compiler.intrinsics import rarely
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.observer import Cell, fetch
from corewin_py.mars.kernel.observers.logs import log_pspace
from corewin_py.mars.kernel.observers.map import summarise
from corewin_py.mars.layout import Array, Record
from corewin_py.mars.record_layout import HaltCause, Records
from corewin_py.mars.touch import Touch


class Recorder(NamedTuple):
    """The observer of the general loop, for the instruction at `pc`. In a preview it only logs accesses."""

    records: Records
    stamp: int
    pc: int
    origin: int
    previews: bool

    def on_pointer(self, core: Array, address: int, is_altered: bool) -> None:
        _read(self, core, Touch.READ, address, True)

    def on_source(self, core: Array, address: int) -> None:
        _read(self, core, Touch.READ, address, True)

    def on_read(self, core: Array, touch: Touch, address: int) -> None:
        _read(self, core, touch, address, False)

    def on_change(self, core: Array, touch: Touch, address: int, before: Cell) -> None:
        _change(self, core, touch, address, before, int64(NOWHERE))

    def on_copy(self, core: Array, source: int, target: int, before: Cell) -> None:
        _change(self, core, Touch.WRITTEN, target, before, source)
        if not self.previews:
            self.records.provenance[at(target)].origin = self.records.provenance[at(source)].origin

    def on_load(self, row: int, index: int, value: int) -> None:
        if not self.previews:
            log_pspace(self.records, self.stamp, self.pc, self.origin, int64(0), row, index, value, value)

    def on_store(self, row: int, index: int, before: int, value: int) -> None:
        if not self.previews:
            log_pspace(self.records, self.stamp, self.pc, self.origin, int64(1), row, index, before, value)
        if self.records.control[0].logs_accesses:
            access = self.records.accesses[_next_access(self.records)]
            access.event, access.address = HaltCause.PSPACE_STORE.value, self.pc
            access.old_a, access.a, access.old_b, access.b = row, index, before, value


class FastRecorder(NamedTuple):
    """The observer of the fast loop. It leaves the same records as `Recorder`, given what that loop needs.

    That is a small core, every kind of touch drawn, and the first contact past. It logs only the accesses
    that `watched` asks for, and only their kind and address.
    """

    records: Records
    stamp: int
    pc: int
    origin: int
    watches: bool

    def on_pointer(self, core: Array, address: int, is_altered: bool) -> None:
        if not is_altered:  # Otherwise the map will show the change.
            self.records.provenance[at(address)].touch = self.stamp + Touch.READ
        _log_if_watched(self, Touch.READ, address)

    def on_source(self, core: Array, address: int) -> None:
        self.records.provenance[at(address)].touch = self.stamp + Touch.READ
        _log_if_watched(self, Touch.READ, address)

    def on_read(self, core: Array, touch: Touch, address: int) -> None:
        self.records.provenance[at(address)].touch = self.stamp + touch
        _log_if_watched(self, touch, address)

    def on_change(self, core: Array, touch: Touch, address: int, before: Cell) -> None:
        _record_write(self.records.provenance[at(address)], self.stamp + touch, self.pc, self.origin)
        _log_if_watched(self, touch, address)

    def on_copy(self, core: Array, source: int, target: int, before: Cell) -> None:
        _record_write(self.records.provenance[at(target)], self.stamp + Touch.WRITTEN, self.pc, self.origin)
        self.records.provenance[at(target)].origin = self.records.provenance[at(source)].origin
        _log_if_watched(self, Touch.WRITTEN, target)

    def on_load(self, row: int, index: int, value: int) -> None:
        log_pspace(self.records, self.stamp, self.pc, self.origin, int64(0), row, index, value, value)

    def on_store(self, row: int, index: int, before: int, value: int) -> None:
        log_pspace(self.records, self.stamp, self.pc, self.origin, int64(1), row, index, before, value)


@inline
def is_enemy(last_write: int, stamp: int) -> bool:
    """Whether a cell was last written, or loaded, by another warrior than the stamp's."""
    return (last_write != 0) & ((((last_write ^ stamp) >> WARRIOR_SHIFT) & WARRIOR_MASK) != 0)


@inline
def draw(recorder: Recorder, touch: Touch, address: int) -> None:
    """Show a touch on the map, unless the same instruction did something more notable to the cell."""
    record, stamp = recorder.records.provenance[at(address)], recorder.stamp + touch
    if (recorder.records.control[0].drawn >> touch.value) & 1:
        record.touch = stamp if touch.value > Touch.EXECUTED else max(record.touch, stamp)
        if len(recorder.records.summary):
            summarise(recorder.records.summary, len(recorder.records.provenance), address, stamp)


@inline
def _read(recorder: Recorder, core: Array, touch: Touch, address: int, is_use: bool) -> None:
    if recorder.records.control[0].logs_accesses:
        _log(recorder, core, touch, address, fetch(core, address), int64(NOWHERE), int64(is_use))
    if not recorder.previews:
        draw(recorder, touch, address)


@inline
def _change(recorder: Recorder, core: Array, touch: Touch, address: int, before: Cell, source: int) -> None:
    if recorder.records.control[0].logs_accesses:
        _log(recorder, core, touch, address, before, source, int64(0))
    if not recorder.previews:
        record, totals = recorder.records.provenance[at(address)], recorder.records.totals[0]
        draw(recorder, touch, address)
        if not totals.contact:
            totals.contact = recorder.stamp * is_enemy(record.write, recorder.stamp)
        _record_write(record, recorder.stamp + touch, recorder.pc, recorder.origin)


@inline
def _record_write(record: Record, stamp: int, pc: int, origin: int) -> None:
    record.write, record.writer, record.writer_origin = stamp, pc, origin


@subroutine
def _log(
    recorder: Recorder, core: Array, touch: Touch, address: int, before: Cell, source: int, use: int
) -> None:
    access, record = (
        recorder.records.accesses[_next_access(recorder.records)],
        recorder.records.provenance[at(address)],
    )
    access.event, access.address, access.is_use, access.source = touch.value, address, use, source
    access.old_word, access.old_a, access.old_b = before
    access.word, access.a, access.b = fetch(core, address)
    access.write, access.origin = record.write, record.origin


@inline
def _log_if_watched(recorder: FastRecorder, touch: Touch, address: int) -> None:
    if recorder.watches and rarely((recorder.records.watched[at(address)] & (1 << touch.value)) != 0):
        access = recorder.records.accesses[_next_access(recorder.records)]
        access.event, access.address = touch.value, address


@inline
def _next_access(records: Records) -> int:
    control = records.control[0]
    control.accesses += 1
    return at(control.accesses - 1)
