"""Reading a round's core and records into plain values. Nothing here changes the round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corewin_py.mars.arrays import oldest_first
from corewin_py.mars.cells import decode
from corewin_py.mars.encoding import TOUCH_MASK, step_of, unpack, warrior_of
from corewin_py.mars.layout import Array
from corewin_py.mars.record_layout import DeathCause, chart_cycles
from corewin_py.mars.recorded_round.round import RecordedRound
from corewin_py.mars.results import Rows
from corewin_py.mars.touch import Touch
from corewin_py.redcode.instruction import Instruction


class InstructionColumns(NamedTuple):
    """The parts of several cells' instructions, with an entry for each cell."""

    opcode: Array
    modifier: Array
    a_mode: Array
    b_mode: Array
    a: Array
    b: Array


class Provenance(NamedTuple):
    """Where several cells' contents came from, with an entry for each cell.

    `owner` is the warrior that loaded or last wrote the cell, or -1. `write_step` is 0 until a warrior writes
    there; then `writer` and `writer_origin` are the address and origin of the instruction that did.
    """

    origin: Array
    owner: Array
    write_step: Array
    writer: Array
    writer_origin: Array


class Touches(NamedTuple):
    """The latest touch in each tile of the map. `warrior` is -1 where there has been none."""

    warrior: Array
    event: Array
    step: Array


class CellChange(NamedTuple):
    """A change to the cell `target`, which `victim` owned. `touch` is NONE if the user made it."""

    step: int
    cycle: int
    warrior: int
    touch: Touch
    victim: int
    target: int
    writer: int
    writer_origin: int
    before: Instruction
    after: Instruction


class Death(NamedTuple):
    """The death of a warrior's last process."""

    warrior: int
    step: int
    cycle: int
    address: int
    cause: DeathCause


class Contact(NamedTuple):
    """The round's first write to a cell that another warrior had loaded or written."""

    warrior: int
    step: int
    cycle: int


def instructions(recorded: RecordedRound, addresses: Array) -> list[Instruction]:
    return [decode(*cell) for cell in recorded.machine.core[addresses].tolist()]


def instruction_columns(recorded: RecordedRound, addresses: Array) -> InstructionColumns:
    cells = recorded.machine.core[addresses]
    return InstructionColumns(*unpack(cells["word"]), cells["a"], cells["b"])


def opcodes(recorded: RecordedRound, addresses: Array) -> Array:
    return unpack(recorded.machine.core["word"][addresses])[0]


def origins(recorded: RecordedRound, addresses: Array) -> Array:
    """The origin number of each cell."""
    numbers: Array = recorded.records.provenance["origin"][addresses].astype(np.int64)
    return numbers


def authors(recorded: RecordedRound, origins: Array) -> Array:
    """The warrior that each origin number belongs to, or -1."""
    warriors: Array = recorded.records.authors[origins]
    return warriors


def provenance(recorded: RecordedRound, addresses: Array) -> Provenance:
    rows = recorded.records.provenance[addresses]
    stamps = rows["write"]
    owners = np.where(stamps > 0, warrior_of(stamps), -1)
    return Provenance(rows["origin"], owners, step_of(stamps), rows["writer"], rows["writer_origin"])


def run_counts(recorded: RecordedRound, origins: range) -> Array:
    """How often each of these loaded instructions has run, its copies included."""
    return recorded.records.runs[origins.start : origins.stop].copy()


def last_runs(recorded: RecordedRound, origins: range) -> list[int]:
    """The step at which each instruction or a copy last ran. It is 0 unless attacks are recorded."""
    steps: list[int] = recorded.records.last_runs[origins.start : origins.stop].tolist()
    return steps or [0] * len(origins)


def tile_touches(
    recorded: RecordedRound, first: int, shift: int, tiles: int, locate: bool
) -> tuple[Touches, Array | None]:
    """The latest touch in tiles of 2**shift cells from `first` and, if `locate`, the cell that had it."""
    stamps, cells = recorded.survey(first, shift, tiles, locate)
    return _touches(stamps), np.minimum(cells, recorded.size - 1) if locate else None


def cell_touches(recorded: RecordedRound, addresses: Array) -> Touches:
    return _touches(recorded.survey_cells(addresses))


def history(recorded: RecordedRound) -> Sequence[CellChange]:
    """The changes to the cell whose history is recorded, oldest first."""
    return _changes(recorded.records.history, int(recorded.totals["changes"]))


def recent_attacks(recorded: RecordedRound) -> Sequence[CellChange]:
    """The latest writes to cells that another warrior owned, oldest first."""
    return _changes(recorded.records.attack_log, int(recorded.totals["attacks"]))


def attack_counts(recorded: RecordedRound) -> Array:
    """How many such writes there have been, indexed by attacker and then victim."""
    return recorded.records.attack_counts.copy()


def first_contact(recorded: RecordedRound) -> Contact | None:
    stamp = int(recorded.totals["contact"])
    return (
        Contact(warrior_of(stamp), step_of(stamp), int(recorded.totals["contact_cycle"])) if stamp else None
    )


def deaths(recorded: RecordedRound) -> dict[int, Death]:
    """The warriors that have died, except those whose last process the user removed."""
    rows = recorded.records.deaths
    dead = np.flatnonzero((recorded.counts() == 0) & (rows["step"] > 0))
    columns = (rows[field][dead].tolist() for field in ("step", "cycle", "address", "cause"))
    return {
        warrior: Death(warrior, step, cycle, address, DeathCause(cause))
        for warrior, step, cycle, address, cause in zip(dead.tolist(), *columns, strict=True)
    }


def processes_lost(recorded: RecordedRound) -> Array:
    """How many processes have died, indexed by warrior and then `DeathCause`."""
    return recorded.records.deaths["counts"].copy()


def process_chart(recorded: RecordedRound, last_cycle: int) -> tuple[Array, Array]:
    """The cycles up to `last_cycle` at which processes were counted, and each warrior's count at each."""
    cycles = chart_cycles(last_cycle)
    return cycles, recorded.records.chart[: len(cycles)].copy()


def _touches(stamps: Array) -> Touches:
    return Touches(np.where(stamps > 0, warrior_of(stamps), -1), stamps & TOUCH_MASK, step_of(stamps))


def _changes(ring: Array, written: int) -> Sequence[CellChange]:
    """A copy of a log of changes. Entries are decoded on demand, since there may be a million."""
    rows = oldest_first(ring, written)

    def change(index: int) -> CellChange:
        stamp, cycle, victim, target, writer, origin, *cells = rows[index].item()
        touch, before, after = Touch(stamp & TOUCH_MASK), decode(*cells[:3]), decode(*cells[3:])
        return CellChange(
            step_of(stamp), cycle, warrior_of(stamp), touch, victim, target, writer, origin, before, after
        )

    return Rows(len(rows), change)
