"""Reading a round's wounds and live copies. The round's `Recording` must have asked for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corewin_py.mars.layout import Array
from corewin_py.mars.record_layout import DAMAGED, Ledger, decisive_wound
from corewin_py.mars.recorded_round.round import RecordedRound
from corewin_py.mars.statistics import StatisticsReader, Wound


class LiveCopies(NamedTuple):
    """For each of a warrior's instructions, the address of its live copy.

    An `abandoned` one is still where it was loaded, and has not been used since the warrior moved away.
    """

    addresses: Array
    abandoned: Array


def notable_wounds(recorded: RecordedRound, warrior: int) -> tuple[Wound | None, Wound | None]:
    """A warrior's first wound and its decisive wound, so far."""
    wounds, reader = recorded.records.wounds, StatisticsReader(recorded.warriors)
    notable = wounds.notable[warrior]
    return reader.wound(wounds.damages[notable["first"]]), reader.wound(
        wounds.damages[decisive_wound(notable)]
    )


def ledger_of(recorded: RecordedRound) -> Ledger:
    """A copy of the ledger of turns, as the one row of a table of rounds."""
    return Ledger(*(array[np.newaxis].copy() for array in recorded.records.wounds.ledger))


def wounds_used(recorded: RecordedRound, warrior: int, indexes: Sequence[int], since: int) -> list[Wound]:
    """For each of these instructions of a warrior, the last wound to it that was used, if after a step."""
    wounds, reader = recorded.records.wounds, StatisticsReader(recorded.warriors)
    runs = wounds.ledger.runs[reader.origins(warrior)][list(indexes)]
    return list(filter(None, map(reader.wound, wounds.damages[runs["wound"][runs["wound_step"] > since]])))


def damage_at(recorded: RecordedRound, warrior: int, addresses: Array) -> list[Wound | None]:
    """The damage to a warrior's code in each of these cells. If it has not been used, `used_step` is 0."""
    wounds, reader = recorded.records.wounds, StatisticsReader(recorded.warriors)
    indexes = (wounds.cells[addresses, DAMAGED + warrior] // 2).tolist()
    return [reader.wound(wounds.damages[index]) if index else None for index in indexes]


def last_uses(recorded: RecordedRound, warrior: int) -> Array:
    """For each of a warrior's instructions, the last step at which it ran or used any copy, or 0."""
    first, end = recorded.code.firsts[warrior : warrior + 2].tolist()
    return np.array(recorded.records.copies["used_step"][first + 1 : end + 1], np.int64)


def live_copies(recorded: RecordedRound, warrior: int) -> LiveCopies:
    """The live copy of each of a warrior's instructions.

    A cell that an enemy has replaced stays the live copy only if wounds are recorded too.
    """
    assert len(recorded.records.copies), "live copies are not being recorded"
    first, end = recorded.code.firsts[warrior : warrior + 2].tolist()
    found = LiveCopies(np.zeros(end - first, np.int64), np.zeros(end - first, np.bool_))
    recorded.call("list_live_copies", first + 1, *found)
    return found
