"""A warrior's round alone, as the parts of the check see it."""

from collections.abc import Mapping

import numpy as np

from corewin_py.anatomy.behaviour import Behaviour
from corewin_py.anatomy.model import Anatomy, Part
from corewin_py.anatomy.trials import Strategy
from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.shape import format_address
from corewin_py.tuning.check.model import Case, Finding


class Solo:
    """One strategy's run in an empty core, for up to so many `cycles`."""

    def __init__(self, seen: Behaviour, anatomy: Anatomy, strategy: Strategy, cycles: int) -> None:
        self.seen, self.anatomy, self.strategy, self.cycles = seen, anatomy, strategy, cycles
        self.trials, self.code, self.rules = seen.trials, seen.code, seen.trials.rules
        self.trace = strategy.alone
        if len(self.trace.processes) and len(self.trace.turns) < cycles:
            self.trace = self.trials.tracer.run(cycles, pspace=strategy.pspace)
        self.turns, self.changes = self.trace.turns, self.trace.changes
        self.origin, self.pc = self.turns["origin"].copy(), self.turns["pc"].copy()
        # By origin, with a last entry on which an origin of -1 falls.
        self.fights = np.array([*(self.part(each).kind.fights for each in range(len(self.code))), False])

    @property
    def dies(self) -> bool:
        return not len(self.trace.processes)

    def turns_of(self, instruction: int) -> Array:
        return np.flatnonzero(self.origin == instruction)

    def part(self, instruction: int) -> Part:
        return self.anatomy.parts[self.anatomy.part_of[instruction]]

    def line(self, instruction: int) -> int:
        """An instruction's source line. Without a source, instructions are numbered from 1."""
        lines = self.trials.warrior.lines
        return lines[instruction] if lines else int(instruction) + 1

    def address_text(self, address: int) -> str:
        return format_address(int(address), self.rules.core_size, self.rules.shape)

    def case(self, cycle: int, address: int, planted: Mapping[int, Instruction] | None = None) -> Case:
        return Case(int(cycle), int(address), tuple((planted or {}).items()), self.strategy.pspace)

    def finding(self, instruction: int, message: str, case: Case) -> Finding:
        return Finding(self.line(instruction), message, case)
