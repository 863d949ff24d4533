"""The kernel's table of breakpoints, and the cells that they are on."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from corewin_py.mars.arrays import grown
from corewin_py.mars.bytecode import compile_expression
from corewin_py.mars.encoding import step_of, warrior_of
from corewin_py.mars.layout import Array
from corewin_py.mars.record_layout import BREAKPOINT, SPARE_ROWS
from corewin_py.mars.recorded_round.round import EVENT_NAMES, RecordedRound

# A row with no events, and no warrior, test or condition.
_UNUSED = (0, 0, 0, 0, -1, -1, -1)
_SPARE = np.array([_UNUSED] * SPARE_ROWS, BREAKPOINT).tobytes()


class Sites(NamedTuple):
    """The cells that a breakpoint is on, with an entry for each.

    `step` is 0 where it was set. For a copy it is the step at which `warrior` made it, from the cell `source`
    by the instruction at `writer`.
    """

    address: Array
    hits: Array
    step: Array
    source: Array
    warrior: Array
    writer: Array


class BreakpointSlots:
    """The numbered rows of one round's breakpoint table. A slot is used again once it has been released."""

    def __init__(self, recorded: RecordedRound) -> None:
        self._recorded = recorded
        self._rows: Array = np.frombuffer(bytearray(_SPARE), BREAKPOINT)
        self._length = SPARE_ROWS
        self._released: list[int] = []
        self._bytecode: Array = np.zeros(0, np.int64)
        self._bytecode_length = 0
        self._expression_starts: dict[str, int] = {}
        self._install()

    def allocate(self) -> int:
        """An unused slot. `configure` it next."""
        if self._released:
            return self._released.pop()
        self._length += 1
        self._rows = grown(self._rows, self._length)
        return self._length - 1

    def configure(
        self,
        slot: int,
        *,
        events: Collection[str],
        frequency: int,
        movable: bool,
        since: int,
        warrior: int | None,
        test: str | None,
        condition: str | None,
    ) -> None:
        """Write a breakpoint's settings into its slot.

        Up to step `since` it is neither counted nor copied.
        """
        mask = sum(1 << touch for touch, name in EVENT_NAMES.items() if name in events)
        starts = self._compile(test), self._compile(condition)
        self._rows[slot] = mask, frequency, movable, since, -1 if warrior is None else warrior, *starts
        self._install()

    def release(self, slot: int) -> None:
        self.reset(slot)
        self._rows[slot] = _UNUSED
        self._released.append(slot)
        self._install()

    def reset(self, slot: int) -> None:
        """Take a breakpoint off all its cells, and zero its counts."""
        self.remove_sites(slot, self.sites(slot).address)
        self._recorded.records.counts[slot] = 0

    def add_sites(self, slot: int, addresses: Array) -> None:
        self._recorded.set_sites(slot, addresses, True)

    def remove_sites(self, slot: int, addresses: Array) -> None:
        self._recorded.set_sites(slot, addresses, False)

    def copy_to(self, twin: RecordedRound, slot: int, addresses: Array) -> None:
        """Set one breakpoint, in the same slot, on another machine that has none."""
        rows = np.array([_UNUSED] * self._length, BREAKPOINT)
        rows[slot] = self._rows[slot]
        twin.set_breakpoints(rows, self._recorded.records.bytecode)
        twin.set_sites(slot, addresses, True)

    def hits(self, slot: int) -> int:
        return int(self._recorded.records.counts["hits"][slot])

    def copies(self, slot: int) -> int:
        return int(self._recorded.records.counts["copies"][slot])

    def site_count(self, slot: int) -> int:
        return int(np.count_nonzero(self._recorded.sites()["breakpoint"] == slot))

    def sites(self, slot: int) -> Sites:
        rows = self._recorded.sites()
        rows = rows.compress(rows["breakpoint"] == slot)
        made = rows["made"]
        return Sites(
            rows["address"], rows["hits"], step_of(made), rows["source"], warrior_of(made), rows["writer"]
        )

    def all_sites(self) -> tuple[Array, Array]:
        """The slot and the address of every breakpoint on every cell."""
        rows = self._recorded.sites()
        used = np.flatnonzero(rows["breakpoint"] >= SPARE_ROWS)
        return rows["breakpoint"][used], rows["address"][used]

    def at(self, address: int) -> list[int]:
        """The slots of the breakpoints on a cell."""
        records, slots = self._recorded.records, []
        index = int(records.provenance["site"][address])
        while index:
            site = records.sites[index]
            slots.append(int(site["breakpoint"]))
            index = int(site["next"])
        return [slot for slot in slots if slot >= SPARE_ROWS]

    def _compile(self, text: str | None) -> int:
        """Where an expression starts in the bytecode, or -1. A valid test is also a valid condition."""
        if text is None:
            return -1
        if text not in self._expression_starts:
            recorded, start = self._recorded, self._bytecode_length
            program = compile_expression(text, recorded.constants(), recorded.rules.shape, condition=True)
            self._bytecode_length += len(program)
            self._bytecode = grown(self._bytecode, 2 * self._bytecode_length)
            self._bytecode[2 * start : 2 * self._bytecode_length] = np.ravel(program)
            self._expression_starts[text] = start
        return self._expression_starts[text]

    def _install(self) -> None:
        bytecode = self._bytecode[: 2 * self._bytecode_length].reshape(-1, 2)
        self._recorded.set_breakpoints(self._rows[: self._length], bytecode)
