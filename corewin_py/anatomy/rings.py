"""Recognising imp rings and spirals among a warrior's processes."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import gcd

from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules

# Any step that shares no factor with the core size makes a ring in theory, but none is this large.
_MOST_POINTS = 127


@dataclass(frozen=True)
class Ring:
    """Imps a `step` apart, each of which lays the next one's instruction. It takes `points` to go round.

    `addresses` run from the tail to the head, and hold so many `processes`.
    """

    step: int
    points: int
    addresses: tuple[int, ...]
    processes: int

    @property
    def name(self) -> str:
        """`imp`, `3-point imp ring`, or `3-point imp spiral` if it goes round more than once."""
        if self.points == 1:
            return "imp"
        return f"{self.points}-point imp {'ring' if len(self.addresses) == self.points else 'spiral'}"


def imp_step(instruction: Instruction) -> int | None:
    """How far away an instruction copies itself, if that is all it does."""
    a_mode, b_mode = instruction.a_mode, instruction.b_mode
    is_own_source = a_mode == Mode.IMMEDIATE or (a_mode == Mode.DIRECT and instruction.a == 0)
    if (instruction.opcode, instruction.modifier) != (Opcode.MOV, Modifier.I) or not is_own_source:
        return None
    if b_mode == Mode.DIRECT:
        return instruction.b
    return instruction.a if b_mode == Mode.A_INDIRECT and instruction.b == 0 else None


def points_of(step: int, rules: Rules) -> int | None:
    """How many hops of `step` come to the next cell, or None if no ring of a sensible size does."""
    if gcd(step, rules.core_size) != 1 or (rules.shape is not None and step != 1):
        return None
    points = pow(step, -1, rules.core_size)
    return points if points <= _MOST_POINTS else None


def find_rings(
    processes: Iterable[int], instruction_at: Callable[[int], Instruction], rules: Rules
) -> list[Ring]:
    """The complete rings and spirals among processes at these addresses, the longest first.

    Only a ring's tail need stand on an imp: the others' instructions are laid just before they run.
    """
    size, counts = rules.core_size, Counter(processes)
    steps = {address: step for address in counts if (step := imp_step(instruction_at(address)))}
    rings = []
    for step in set(steps.values()):
        if (points := points_of(step, rules)) is None:
            continue
        for start in counts:
            if (start - step) % size not in counts:
                chain = [start]
                while (following := (chain[-1] + step) % size) in counts:
                    chain.append(following)
                tail = next(
                    (index for index, address in enumerate(chain) if steps.get(address) == step), len(chain)
                )
                # In mid-lap, the process that is next to run may be anywhere in the ring.
                if tail < len(chain) >= points:
                    rings.append(Ring(step, points, tuple(chain), sum(counts[each] for each in chain)))
    return sorted(rings, key=lambda ring: (-len(ring.addresses), ring.addresses[0]))
