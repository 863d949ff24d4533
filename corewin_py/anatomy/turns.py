"""The kernel's ledger of turns, read by parts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corewin_py.anatomy.find import anatomy_of
from corewin_py.anatomy.model import Part, PartKind
from corewin_py.mars.layout import NEVER, Array
from corewin_py.mars.record_layout import Cost, Ledger
from corewin_py.mars.statistics import StatisticsReader
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# A part that first runs once processes have gone astray must take this share of the turns to have started.
_STARTED_SHARE = 0.02


class BattleParts:
    """The parts of a battle's warriors. Each warrior's are found only when they are first needed."""

    def __init__(self, warriors: Sequence[Warrior], rules: Rules) -> None:
        self.warriors, self.reader, self._rules = warriors, StatisticsReader(warriors), rules
        self._parts: dict[int, tuple[Part, ...]] = {}
        self._by_origin: dict[int, tuple[int, int]] = {}

    def of(self, warrior: int) -> tuple[Part, ...]:
        if warrior not in self._parts:
            code = self.warriors[warrior]
            self._parts[warrior] = anatomy_of(code, self._rules).parts if code.instructions else ()
            for index, part in enumerate(self._parts[warrior]):
                origins = self.reader.origins(warrior).start + np.array(part.instructions, int)
                self._by_origin |= dict.fromkeys(origins.tolist(), (warrior, index))
        return self._parts[warrior]

    def locate(self, origin: int) -> tuple[int, int]:
        """The warrior that an origin belongs to, and the index of its part."""
        place = self.reader.locate(origin)
        assert place
        self.of(place[0])
        return self._by_origin[origin]

    def part(self, origin: int) -> Part:
        warrior, index = self.locate(origin)
        return self.of(warrior)[index]


class PartTurns:
    """How one warrior spent its turns. The arrays of `ledger` have a row for each round, and so do these.

    With `earlier`, the counts are of the turns since then. *Work* is a turn on anything but a DAT, a SPL or a
    JMP, since what is left of a broken loop can run those for ever.
    """

    def __init__(
        self, battle: BattleParts, warrior: int, ledger: Ledger, earlier: Ledger | None = None
    ) -> None:
        self.battle, self.warrior, self.parts = battle, warrior, battle.of(warrior)
        self._code, self._origins = battle.warriors[warrior].instructions, battle.reader.origins(warrior)
        self.runs, self.lost = ledger.runs[:, self._origins], ledger.lost[:, warrior]
        self._turns, self._costs = self.runs["turns"], ledger.costs["turns"][:, warrior]
        if earlier is not None:
            self._turns = self._turns - earlier.runs["turns"][:, self._origins]
            self._costs = self._costs - earlier.costs["turns"][:, warrior]
        self._is_dat = np.array([each.opcode == Opcode.DAT for each in self._code], bool)
        self._works = np.array([_is_work(each) for each in self._code], bool)
        self._in_quickscan = np.zeros(len(self._code), bool)
        for part in self.parts:
            self._in_quickscan[list(part.instructions)] = part.kind is PartKind.QUICKSCAN

    @cached_property
    def total(self) -> Array:
        return np.asarray(self._turns.sum(axis=1) + self._costs.sum(axis=(1, 2)))

    @cached_property
    def own(self) -> Array:
        """By part, the turns on its intact code, other than deaths."""
        return self._by_part(self._turns * ~self._is_dat, np.add, 0)

    @cached_property
    def work(self) -> Array:
        return self._by_part(self._turns * self._works, np.add, 0)

    @cached_property
    def can_work(self) -> Array:
        """For each part, whether it has anything but DATs, SPLs and JMPs."""
        return np.array([self._works[list(part.instructions)].any() for part in self.parts], bool)

    @cached_property
    def first_steps(self) -> Array:
        """By instruction, the step at which it first ran, or NEVER."""
        return np.where(self.runs["turns"] > 0, self.runs["first_step"], NEVER)

    @cached_property
    def starts(self) -> Array:
        """By part, the step at which it first ran, or NEVER."""
        return self._by_part(np.where(self._is_dat, NEVER, self.first_steps), np.minimum, NEVER)

    @cached_property
    def ends(self) -> Array:
        """By part, the step of its last work, or if it has done none, of its last turn, or else 0."""
        last = self.runs["last_step"]
        work, turn = (self._by_part(last * wanted, np.maximum, 0) for wanted in (self._works, ~self._is_dat))
        return np.where(work > 0, work, turn)

    @cached_property
    def fights(self) -> Array:
        return np.array([part.kind.fights for part in self.parts], bool)

    @cached_property
    def opening_end(self) -> Array:
        """The step at which the first fighting part started, or NEVER."""
        return np.asarray(self.starts[:, self.fights].min(axis=1, initial=NEVER))

    @cached_property
    def started(self) -> Array:
        """By part, whether the round started it. A stray process that passes through does not count."""
        astray = np.where(self.lost["turns"] > 0, self.lost["first_step"], NEVER)
        astray = np.minimum(astray, self.first_steps[:, self._is_dat].min(axis=1, initial=NEVER))
        is_busy = self.own > _STARTED_SHARE * self.own.sum(axis=1, keepdims=True)
        return np.asarray((self.starts < astray[:, None]) | is_busy)

    @cached_property
    def is_stray_run(self) -> Array:
        """By instruction, whether it is a quickscan's, and first ran after the opening was over."""
        return np.asarray(self._in_quickscan & (self.first_steps > self.opening_end[:, None]))

    @cached_property
    def quickscan_attacks(self) -> Array:
        """By instruction, the step at which it first threw a quickscan's bomb, or NEVER."""
        throws = self._in_quickscan & np.array([_throws(each) for each in self._code], bool)
        return np.where(throws & ~self.is_stray_run, self.first_steps, NEVER)

    @cached_property
    def enemy_costs(self) -> tuple[Array, Array]:
        """An origin in each enemy part that cost a turn, and the turns lost to it by round, part and Cost.

        The first stands for no part: it has the origin 0, and no turns.
        """
        members: dict[tuple[int, int], list[int]] = {}
        for origin in np.flatnonzero(self._costs.sum(axis=0).any(axis=1)).tolist():
            if self.is_enemys(origin):
                members.setdefault(self.battle.locate(origin), []).append(origin)
        groups = [members[part] for part in sorted(members)]
        costs = [
            np.zeros((len(self._costs), len(Cost)), int),
            *(self._costs[:, g].sum(axis=1) for g in groups),
        ]
        return np.array([0, *(group[0] for group in groups)]), np.stack(costs, axis=1)

    @property
    def lost_to_enemies(self) -> Array:
        """The sum of `enemy_costs`, without finding the enemies' parts."""
        return np.asarray(self._costs[:, self.is_enemys(np.arange(self._costs.shape[1]))].sum(axis=(1, 2)))

    def is_enemys(self, origins: Array | int) -> Array:
        is_mine = (origins >= self._origins.start) & (origins < self._origins.stop)
        return np.asarray(np.logical_and(origins, np.logical_not(is_mine)))

    def _by_part(self, values: Array, combine: np.ufunc, initial: int) -> Array:
        found = np.empty((len(values), len(self.parts)), np.int64)
        for index, part in enumerate(self.parts):
            found[:, index] = combine.reduce(values[:, list(part.instructions)], axis=1, initial=initial)
        return found


def _is_work(instruction: Instruction) -> bool:
    return instruction.opcode not in (Opcode.DAT, Opcode.SPL, Opcode.JMP)


def _throws(instruction: Instruction) -> bool:
    is_copy = (instruction.opcode, instruction.modifier) == (Opcode.MOV, Modifier.I)
    return is_copy and instruction.a_mode != Mode.IMMEDIATE
