"""The description of a match, which `play` and the debugger share."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from numbers import Integral
from operator import index

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted
from corewin_py.mars import volume
from corewin_py.mars.cells import opcodes_of
from corewin_py.mars.layout import MODULUS, MULTIPLIER
from corewin_py.mars.validation import loadable
from corewin_py.redcode.instruction import Mode, Opcode
from corewin_py.redcode.rules import Rules, RulesError
from corewin_py.redcode.warrior import Warrior

MAX_ROUNDS = 2**31


@dataclass(frozen=True)
class Match:
    """Who fights, under which rules, for how many rounds, and how they are placed.

    Placement follows `positions` (the same in every round), `first_position` (pMARS's -F), `checksum`
    (its -f) or `seed`. With none of them, a seed is drawn and kept, so that any round can be found again.
    `permute` (its -P) plays each placement once before any is repeated.
    """

    warriors: Sequence[Warrior]
    rules: Rules
    rounds: int = 1
    seed: int | None = None
    first_position: int | None = None
    permute: bool = False
    positions: Sequence[int] | None = None
    checksum: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules):
            raise Refusal(f"the rules must be Rules, not a {type(self.rules).__name__}")
        warriors = tuple(self.warriors)
        self.rules.check_room(len(warriors))
        object.__setattr__(self, "warriors", tuple(loadable(warrior, self.rules) for warrior in warriors))
        if not isinstance(self.rounds, Integral) or not 0 <= self.rounds <= MAX_ROUNDS:
            raise RulesError("rounds", f"must be a whole number from 0 to {MAX_ROUNDS:,}")
        if self.seed is not None and self.first_position is not None:
            raise RulesError("seed", "cannot be given with first_position")
        for name in ("rounds", "seed", "first_position"):  # NumPy's integers would overflow
            if getattr(self, name) is not None:
                object.__setattr__(self, name, int(index(getattr(self, name))))
        if self.seed is None and self.first_position is None and not self.checksum:
            object.__setattr__(self, "seed", new_seed() if self.positions is None else 0)
        self._check_pspace()
        self._check_placement()

    def uses(self, opcode: Opcode) -> bool:
        """Whether the opcode can ever run: no instruction makes one that was not loaded."""
        return any(opcode in opcodes_of(warrior) for warrior in self.warriors)

    def first_state(self) -> int:
        """The state in which the random numbers for placement start."""
        if self.first_position is not None:
            return (self.first_position - self.rules.min_distance) * (2 if self.permute else 1) % MODULUS
        if self.checksum:
            return _checksum(self.warriors) * MULTIPLIER % MODULUS
        # Hashed, so that neighbouring seeds give unrelated matches.
        return 1 + int.from_bytes(sha256(f"{self.seed:x}".encode()).digest()) % (MODULUS - 1)

    def _check_pspace(self) -> None:
        if not self.rules.pspace_size and (self.uses(Opcode.LDP) or self.uses(Opcode.STP)):
            raise RulesError("pspace_size", "of 0 forbids LDP and STP, which a warrior uses")

    def _check_placement(self) -> None:
        rules = self.rules
        if self.first_position is not None and self.first_position < rules.min_distance:
            raise RulesError("first_position", f"must be at least the distance, {rules.min_distance:,}")
        if self.permute and (len(self.warriors) != 2 or rules.min_core_size or self.positions is not None):
            raise RulesError("permute", "needs two warriors, one core size and no fixed positions")
        if self.positions is not None:
            self._check_positions(self.positions)
        elif volume.has_rows(rules):
            volume.lattice(rules, len(self.warriors))

    def _check_positions(self, given: Sequence[int]) -> None:
        size = self.rules.min_core_size or self.rules.core_size
        positions = tuple(map(index, given))
        object.__setattr__(self, "positions", positions)
        if len(positions) != len(self.warriors):
            raise RulesError("positions", f"must be one for each of the {len(self.warriors)} warriors")
        if not all(0 <= position < size for position in positions):
            raise RulesError("positions", f"must be from 0 to {size - 1:,}")
        shape = self.rules.shape or (size, 1, 1)
        for (at, warrior), (other_at, other) in combinations(zip(positions, self.warriors, strict=True), 2):
            if volume.overlap(shape, at, len(warrior.instructions), other_at, len(other.instructions)):
                raise RulesError("positions", f"put {quoted(other.name)} on top of {quoted(warrior.name)}")


def new_seed() -> int:
    """A random seed, short enough to read out and type again."""
    return secrets.randbelow(10**9)


def every_placement(rules: Rules) -> int:
    """The rounds in which two warriors meet at every distance, with each moving first."""
    if volume.has_rows(rules):
        return 2 * len(volume.second_positions(rules))
    return 2 * (rules.core_size - 2 * rules.min_distance + 1)


def _checksum(warriors: Sequence[Warrior]) -> int:
    def mode_number(mode: Mode) -> int:
        return mode if mode < Mode.A_INDIRECT else mode - Mode.A_INDIRECT + 130

    numbers = (
        number
        for warrior in warriors
        for i in warrior.instructions
        for number in (i.opcode * 8 + i.modifier, mode_number(i.a_mode), mode_number(i.b_mode), i.a, i.b)
    )
    return sum(number ^ place for place, number in enumerate(numbers))
