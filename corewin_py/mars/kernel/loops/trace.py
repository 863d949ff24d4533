"""The loop that runs one warrior alone, and logs every turn and every change to core."""

from typing import NamedTuple

from corewin_py.mars.encoding import NOWHERE
from corewin_py.mars.kernel.compiler.jit import at, inline, int64, subroutine
from corewin_py.mars.kernel.isa.address import address_of
from corewin_py.mars.kernel.isa.execute import decode
from corewin_py.mars.kernel.isa.observer import Cell, fetch
from corewin_py.mars.kernel.isa.turn import take_turn
from corewin_py.mars.layout import Array, Machine
from corewin_py.mars.touch import Touch
from corewin_py.mars.trace_layout import TraceLog


class ChangeLogger(NamedTuple):
    """The observer of one turn of a trace."""

    log: TraceLog
    turn: int

    def on_change(self, core: Array, touch: Touch, address: int, before: Cell) -> None:
        _log_change(self.log, self.turn, int64(NOWHERE), address, before, fetch(core, address))

    def on_copy(self, core: Array, source: int, target: int, before: Cell) -> None:
        _log_change(self.log, self.turn, source, target, before, fetch(core, target))


def trace(machine: Machine, log: TraceLog, cycles: int) -> int:
    """Run the process at the front of `log.queue` until it and its children die. Returns the turns taken."""
    turn, tail = int64(0), int64(1)
    log.counts[0] = 0
    while turn < min(cycles, tail):
        process = int64(log.queue[at(turn)])
        pc = address_of(process, machine.volume)
        word, cell, row = int64(machine.core[at(pc)].word), log.cells[at(pc)], log.turns[at(turn)]
        row.pc, row.word = pc, word
        row.origin, row.laid, row.change = cell.origin - 1, cell.laid - 1, cell.change - 1
        cell.ran = turn + 1

        opcode, modifier, a_mode, b_mode = decode(word)
        logger = ChangeLogger(log, turn)
        done = take_turn(
            opcode, modifier, a_mode, b_mode, machine, logger, int64(0), process, log.queue, turn + 1, tail
        )
        row.died, row.a, row.b = done.died, done.a.target, done.b.target
        row.a_origin, row.b_origin = _origin(log, done.a.source), _origin(log, done.b.target)
        row.a_pointer_origin, row.b_pointer_origin = (
            _origin(log, done.a.pointer),
            _origin(log, done.b.pointer),
        )
        if done.copied:
            target = log.cells[at(done.b.target)]
            target.origin, target.laid, target.ran = row.a_origin + 1, turn + 1, 0
        log.parents[at(tail)] = log.parents[at(tail + 1)] = turn
        turn, tail = turn + 1, done.tail
    log.counts[1] = tail
    return turn


@inline
def _origin(log: TraceLog, address: int) -> int:
    return int64(NOWHERE) if address == NOWHERE else int64(log.cells[at(address)].origin) - 1


@subroutine
def _log_change(log: TraceLog, turn: int, source: int, address: int, before: Cell, after: Cell) -> None:
    change, cell = log.changes[at(log.counts[0])], log.cells[at(address)]
    log.counts[0] += 1
    change.turn, change.address, change.is_copy = turn, address, source != NOWHERE
    change.origin, change.laid, change.ran = cell.origin - 1, cell.laid - 1, cell.ran - 1
    change.new_origin = _origin(log, address if source == NOWHERE else source)
    change.old_word, change.old_a, change.old_b = before
    change.word, change.a, change.b = after
    cell.change = log.counts[0]
