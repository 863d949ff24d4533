"""Playing one warrior after another against the same opponents, with next to no set-up for each."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from time import thread_time

import numpy as np

from corewin_py.mars import machine
from corewin_py.mars.cancel import Cancel, Cancelled
from corewin_py.mars.cells import encode_warrior, opcodes_of
from corewin_py.mars.layout import WIDE_CELL, Array, ExitReason, Rounds, Work
from corewin_py.mars.native.library import available, load
from corewin_py.mars.native.variants import Job, variant_for
from corewin_py.mars.validation import loadable
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior


class Gauntlet:
    """A match against each opponent, on that opponent's schedule of rounds. Use it on one thread at a time.

    `kernel_seconds` is the processor time that it has spent in the kernel.
    """

    def __init__(
        self,
        opponents: Sequence[Warrior],
        rules: Rules,
        schedules: Sequence[Rounds],
        cancel: Cancel | None = None,
    ) -> None:
        self.kernel_seconds = 0.0
        self._opponents = [loadable(opponent, rules) for opponent in opponents]
        self._rules, self._cancel = rules, cancel or Cancel()
        variant = available(variant_for(Job.DUEL, rules))
        (self._kernel,) = load(variant, self._cancel.is_set).values()
        self._machine = machine.new_machine(rules, self._opponents[:1] * 2, variant.narrow)
        self._scheduler = machine.new_scheduler(rules, 2, variant.narrow)

        ends = list(accumulate((len(schedule.sizes) for schedule in schedules), initial=0))
        self._alive = np.zeros((ends[-1], 2), np.bool_)
        self._rounds = [
            Rounds(
                np.ascontiguousarray(each.sizes),
                np.ascontiguousarray(each.positions),
                np.ascontiguousarray(each.first_movers),
                self._alive[start:end],
                np.zeros(end - start, np.int64),
            )
            for each, (start, end) in zip(schedules, pairwise(ends), strict=True)
        ]
        self._next_rounds = np.zeros((len(opponents), 1), np.int64)

        # A row of code for each match. The warrior's goes just before the opponent's, which starts half way.
        self._half = rules.max_length
        self._cells = np.zeros((len(opponents), 2 * self._half), WIDE_CELL)
        self._firsts = np.full((len(opponents), 3), self._half, np.int64)
        self._starts = np.zeros((len(opponents), 2), np.int64)
        for row, opponent in enumerate(self._opponents):
            code = machine.new_code(rules, [opponent])
            self._firsts[row, 2] += len(code.cells)
            self._cells[row, self._half : self._firsts[row, 2]] = code.cells
            self._starts[row, 1] = code.starts[0]
        self._bytes = self._cells.view(np.uint8)
        self._calls: list[Callable[[], int]] = []
        self._bound_for: object = None

    def play(self, warrior: Warrior) -> Array:
        """Who survived each round of each match in turn. Column 0 is the warrior, and 1 its opponent."""
        warrior = loadable(warrior, self._rules)
        code, end = encode_warrior(warrior, self._rules.core_size), self._half * WIDE_CELL.itemsize
        self._bytes[:, end - len(code) : end] = memoryview(code)
        self._firsts[:, 0] = self._half - len(warrior.instructions)
        self._starts[:, 0] = machine.start_of(warrior, self._rules)
        stores = Opcode.STP in opcodes_of(warrior)
        while True:
            if self._bound_for != (warrior.pin, stores):
                self._calls = [self._bind(row, warrior, stores) for row in range(len(self._opponents))]
                self._bound_for = warrior.pin, stores
            self._next_rounds.fill(0)
            started = thread_time()
            reasons = [call() for call in self._calls]
            self.kernel_seconds += thread_time() - started
            if self._cancel.is_set():
                raise Cancelled
            if ExitReason.NEEDS_ROOM not in reasons:
                return self._alive.copy()
            self._scheduler = self._scheduler._replace(processes=machine.larger_queues(self._scheduler))
            self._bound_for = None

    def _bind(self, row: int, warrior: Warrior, stores: bool) -> Callable[[], int]:
        rules, opponent, rounds = self._rules, self._opponents[row], self._rounds[row]
        code = machine.new_code(rules, [])._replace(
            cells=self._cells[row], firsts=self._firsts[row], starts=self._starts[row]
        )
        late_draws = rules.early_draw and not stores and Opcode.STP not in opcodes_of(opponent)
        work = Work(
            rules.early_draw, late_draws, self._next_rounds[row], len(rounds.sizes), self._cancel.flag
        )
        shared = machine.shared_rows([warrior, opponent])
        return self._kernel.bind(self._machine._replace(shared=shared), self._scheduler, code, rounds, work)
