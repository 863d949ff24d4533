"""Running a warrior alone, with a log of every turn. trace_layout.py describes the log."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corewin_py.mars import memory
from corewin_py.mars.addresses import address_after, pointed_at
from corewin_py.mars.arrays import as_bytes
from corewin_py.mars.cells import decode, encode, opcodes_of
from corewin_py.mars.encoding import ADDRESS_MASK
from corewin_py.mars.layout import WIDE_CELL, Array
from corewin_py.mars.machine import new_code, new_machine
from corewin_py.mars.native.library import load
from corewin_py.mars.native.variants import Job, variant_for
from corewin_py.mars.trace_layout import HISTORY, new_trace_log
from corewin_py.mars.validation import loadable
from corewin_py.redcode.instruction import Instruction, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# The index and value of each cell of P-space that is in use.
# Cell 0 is as in a first round, unless given.
PSpace = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Trace:
    """One run: its `turns` and `changes`, the turn that queued each turn's process, and what was left.

    `processes` has the addresses of the survivors, in the order in which they would run.
    """

    turns: Array
    parents: Array
    changes: Array
    processes: Array
    pspace: PSpace


class Tracer:
    """Runs a warrior alone at address 0, again and again, for up to `longest` cycles at a time.

    Only the first run costs the size of the core: each later one undoes the changes of the one before.
    """

    def __init__(self, warrior: Warrior, rules: Rules, longest: int) -> None:
        self.warrior, self.rules = loadable(warrior, rules), rules
        size = rules.core_size
        memory.require(size * WIDE_CELL.itemsize, "core_size", f"of {size:,}")
        self._machine, self._code = new_machine(rules, [self.warrior], False), new_code(rules, [self.warrior])
        self._empty = np.array(encode(rules.empty_cell), WIDE_CELL)
        self._machine.core.view(np.uint32).reshape(size, -1)[:] = self._empty.item()
        self._stored: PSpace = ()
        self.addresses = np.array(
            [address_after(0, index, size, rules.shape) for index in range(len(self._code.cells))], np.int64
        )
        self._log = new_trace_log(size, longest)
        self._log.queue[0] = pointed_at(0, int(self._code.starts[0]), size, rules.shape)
        self._log.parents[0] = -1
        self._touched = self.addresses
        self._trace = load(variant_for(Job.TRACE, rules))["trace"]

    def run(
        self, cycles: int, planted: Mapping[int, Instruction] | None = None, pspace: PSpace = ()
    ) -> Trace:
        """Run from the start, with some cells of core `planted`."""
        machine, log, planted = self._machine, self._log, planted or {}
        machine.core[self._touched], log.cells[self._touched] = self._empty, np.zeros((), HISTORY)
        for address, instruction in planted.items():
            machine.core[address] = encode(instruction)
        machine.core[self.addresses] = self._code.cells
        log.cells["origin"][self.addresses] = np.arange(1, len(self.addresses) + 1)
        for index, value in (*((index, 0) for index, _ in self._stored), (0, machine.size - 1), *pspace):
            machine.pspace[0, index] = value
        if machine.status is not None:
            machine.status[0] = 0

        count = self._trace(machine, log, min(cycles, len(log.turns)))
        turns, changes = _copy(log.turns[:count]), _copy(log.changes[: log.counts[0]])
        self._touched = np.concatenate([np.fromiter(planted, np.int64), turns["pc"], changes["address"]])
        if len(self._touched) > machine.size:
            self._touched = np.arange(machine.size)
        processes = (log.queue[count : log.counts[1]] & ADDRESS_MASK).astype(np.int64)
        if Opcode.STP in opcodes_of(self.warrior):  # A huge core's P-space takes time to search.
            row = machine.pspace[0]
            pspace = tuple((index, int(row[index])) for index in (np.flatnonzero(row[1:]) + 1).tolist())
        self._stored = pspace
        return Trace(turns, log.parents[:count].copy(), changes, processes, pspace)

    def instruction_at(self, address: int) -> Instruction:
        """What the last run left in a cell."""
        return decode(*self._machine.core[address].item())


def _copy(records: Array) -> Array:
    return as_bytes(records).copy().view(records.dtype)
