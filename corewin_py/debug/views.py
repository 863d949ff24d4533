"""Immutable answers about the present state of a round, safe to hand to another thread."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from corewin_py.debug.provenance import Mark, Origin, SourceLine
from corewin_py.mars.statistics import Wound
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Instruction
from corewin_py.redcode.shape import Shape

__all__ = [
    "HEADINGS",
    "Attack",
    "Attacks",
    "BodyCell",
    "CellView",
    "Census",
    "Change",
    "Chart",
    "Comparison",
    "FieldTarget",
    "Fold",
    "LineActivity",
    "Marker",
    "Preview",
    "ProcessGroup",
    "Status",
    "Survey",
    "Touch",
    "WarriorStatus",
    "Watch",
]

# The directions in which a process can move through a volume.
HEADINGS = ("+x", "-x", "+y", "-y", "+z", "-z")


@dataclass(frozen=True)
class WarriorStatus:
    """One warrior. `deaths` counts its lost processes, and `death_address` is where the last of all died."""

    name: str
    author: str
    position: int
    length: int
    processes: int
    next_address: int | None
    deaths: int = 0
    death_address: int | None = None


@dataclass(frozen=True)
class Status:
    """The state of a round at one step.

    `round` counts from 0, `cycle` is the number completed, and `furthest` is the last step reached so far.
    `shown_cycle` is the one to show the user: `cycle` or, once a death has ended the round, that death's.
    `between_cycles` is true if the latest step ended a cycle. `edits` counts the user's edits to the round.
    """

    round: int
    rounds: int
    steps: int
    cycle: int
    shown_cycle: int
    between_cycles: bool
    max_cycles: int
    core_size: int
    shape: Shape | None
    turn: int | None
    outcome: str | None
    status_byte: int | None
    furthest: int
    warriors: tuple[WarriorStatus, ...]
    edits: int = 0


@dataclass(frozen=True)
class CellView:
    """A cell as a listing shows it.

    `owner` loaded or last wrote it, and `labels` and `source` are those of its origin. In a volume,
    `headings` are those of the processes on it.
    """

    address: int
    instruction: Instruction
    owner: int | None
    labels: tuple[str, ...]
    source: SourceLine | None
    processes: int
    breakpoints: tuple[int, ...]
    headings: tuple[str, ...] = ()
    origin: Origin | None = None


class Marker(IntFlag):
    """The enabled breakpoints in a tile. TRACKED is movable with frequency 0."""

    FIXED = 1
    MOVABLE = 2
    TRACKED = 4


@dataclass(frozen=True, eq=False)
class Survey:
    """What the map shows, with an entry for each tile.

    `warrior`, `event` and `age` in steps describe the latest touch. `process` is a warrior with a process
    there. Both warriors are -1 for none. `breakpoint` holds `Marker` flags, and `tracker` the id of the
    newest enabled tracker there, or 0. `origin` comes with `opcode`: it counts the warriors' instructions
    in the order of loading, from 1, and is 0 for a cell that is a copy of none.
    """

    warrior: NDArray[np.int16]
    event: NDArray[np.uint8]
    age: NDArray[np.int64]
    opcode: NDArray[np.uint8] | None
    process: NDArray[np.int16]
    breakpoint: NDArray[np.uint8]
    tracker: NDArray[np.int32]
    origin: NDArray[np.int64] | None


@dataclass(frozen=True, eq=False)
class Chart:
    """The timeline's chart. `processes[i, w]` is warrior w's count at the start of `cycles[i]`."""

    cycles: NDArray[np.int64]
    processes: NDArray[np.int64]
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class LineActivity:
    """A warrior's own processes and runs by source line, copies included, and the line it will run next."""

    next_line: int | None
    processes: dict[int, int]
    runs: dict[int, int]


@dataclass(frozen=True)
class ProcessGroup:
    """So many `processes` on one line or part of the warrior `owner`, or in one kind of imp ring.

    `first` is the index in the queue of the one that will run soonest.
    """

    name: str
    owner: int | None
    processes: int
    first: int


@dataclass(frozen=True)
class Change:
    """A change that an instruction will make to a cell."""

    address: int
    before: Instruction
    after: Instruction


@dataclass(frozen=True)
class Comparison:
    """Values that an instruction compares: the A-operand's on the `left`, and the B-target's on the `right`.

    `field` is the B-target's, "A" or "B", or None for whole instructions. A conditional jump has no `left`.
    """

    field: str | None
    left: int | Instruction | None
    right: int | Instruction


@dataclass(frozen=True)
class Fold:
    """An address that a read or write limit moved. `what` names it, such as "B-target"."""

    what: str
    unfolded: int
    folded: int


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
    compared: tuple[Comparison, ...] = ()
    folds: tuple[Fold, ...] = ()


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
    """The number of attacks, as `counts[attacker, victim]`, and the latest of them, oldest first."""

    counts: NDArray[np.int64]
    recent: tuple[Attack, ...]


@dataclass(frozen=True)
class BodyCell:
    """The cell of one of a warrior's instructions: where it was loaded, or its live copy.

    `writer` is None, and `step` 0, until a warrior writes there. The rest is set only for live copies:
    `damage` is an enemy's damage to the cell, and an `abandoned` instruction was left behind by a boot.
    `last_used` is the last step at which the warrior ran a copy, or used one as a pointer or a value, or 0.
    """

    address: int
    loaded: Instruction
    now: Instruction
    writer: int | None
    step: int
    origin: Origin | None
    replaced: bool
    last_run: int | None
    loaded_address: int = 0
    damage: Wound | None = None
    abandoned: bool = False
    last_used: int = 0


@dataclass(frozen=True, eq=False)
class Census:
    """A warrior's processes in running order, with whose code each is on and who last wrote that cell.

    -1 means no warrior.
    """

    addresses: NDArray[np.int64]
    origin_warrior: NDArray[np.int64]
    writer: NDArray[np.int64]


@dataclass(frozen=True)
class FieldTarget:
    """A field's `value`, the `address` that it points at, and what lies there."""

    value: int
    address: int
    instruction: Instruction
    source: SourceLine | None


@dataclass(frozen=True)
class Watch:
    """A watched expression. Only `value` is set unless the expression is an address."""

    value: int
    address: int | None = None
    instruction: Instruction | None = None
    source: SourceLine | None = None
    a: FieldTarget | None = None
    b: FieldTarget | None = None
