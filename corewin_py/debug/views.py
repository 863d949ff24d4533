"""Immutable answers about the present state of a round, safe to hand to another thread."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from corewin_py.debug.provenance import Mark, Origin, SourceLine
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.shape import Shape

__all__ = [
    "Attack",
    "Attacks",
    "BodyCell",
    "CellView",
    "Census",
    "Change",
    "Chart",
    "LineActivity",
    "Marker",
    "Preview",
    "Status",
    "Survey",
    "Touch",
    "WarriorStatus",
]


@dataclass(frozen=True)
class WarriorStatus:
    name: str
    author: str
    position: int
    length: int
    processes: int
    next_address: int | None
    deaths: int = 0


@dataclass(frozen=True)
class Status:
    """`round` counts from 0, `cycle` is the cycles completed, `furthest` the last step yet reached.

    `shown_cycle` is the one to tell a user: `cycle`, or once a death has ended the round, that death's.
    """

    round: int
    rounds: int
    steps: int
    cycle: int
    shown_cycle: int
    max_cycles: int
    core_size: int
    shape: Shape | None
    turn: int | None
    outcome: str | None
    status_byte: int | None
    furthest: int
    warriors: tuple[WarriorStatus, ...]


@dataclass(frozen=True)
class CellView:
    """`owner` loaded or last wrote the cell; `labels` and `source` are those of its origin.

    In a volume, `headings` are the distinct ones of the processes that stand on it.
    """

    address: int
    instruction: Instruction
    owner: int | None
    labels: tuple[str, ...]
    source: SourceLine | None
    processes: int
    breakpoints: tuple[int, ...]
    headings: tuple[str, ...] = ()


class Marker(IntFlag):
    """The enabled breakpoints in a tile. TRACKED is movable with frequency 0."""

    FIXED = 1
    MOVABLE = 2
    TRACKED = 4


@dataclass(frozen=True, eq=False)
class Survey:
    """For each tile of the map, its latest touch and what stands there. -1 means no warrior."""

    warrior: NDArray[np.int16]
    event: NDArray[np.uint8]
    age: NDArray[np.int64]
    opcode: NDArray[np.uint8] | None
    process: NDArray[np.int16]
    breakpoint: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Chart:
    """`processes[i, w]` is warrior w's count at the start of `cycles[i]`."""

    cycles: NDArray[np.int64]
    processes: NDArray[np.int64]
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class LineActivity:
    """By source line, copies included. `next_line` is where the warrior's next process stands."""

    next_line: int | None
    processes: dict[int, int]
    runs: dict[int, int]


@dataclass(frozen=True)
class Change:
    address: int
    before: Instruction
    after: Instruction


@dataclass(frozen=True)
class Preview:
    """What the next instruction will do. A pointer is None unless its operand is indirect.

    `stores` is the index and the value of a store to P-space.
    """

    warrior: int
    address: int
    instruction: Instruction
    a_pointer: int | None
    a_target: int
    b_pointer: int | None
    b_target: int
    changes: tuple[Change, ...]
    goes_to: tuple[int, ...]
    death: str | None
    stores: tuple[int, int] | None = None


@dataclass(frozen=True)
class Attack:
    """A write, from the cell `writer`, to a cell that another warrior owned."""

    step: int
    attacker: int
    victim: int
    writer: int
    writer_origin: Origin | None
    target: int
    before: Instruction
    after: Instruction


@dataclass(frozen=True, eq=False)
class Attacks:
    """Exact `counts[attacker, victim]`, and the latest hits, oldest first."""

    counts: NDArray[np.int64]
    recent: tuple[Attack, ...]


@dataclass(frozen=True)
class BodyCell:
    """One loaded instruction's cell. `writer` is None, and `step` 0, until a warrior writes there."""

    address: int
    loaded: Instruction
    now: Instruction
    writer: int | None
    step: int
    origin: Origin | None
    replaced: bool
    last_run: int | None


@dataclass(frozen=True, eq=False)
class Census:
    """A warrior's processes in running order, and the provenance of their cells. -1 means none."""

    addresses: NDArray[np.int64]
    origin_warrior: NDArray[np.int64]
    writer: NDArray[np.int64]
