"""Wounds and a round's statistics, read from the kernel's arrays."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress

import numpy as np

from corewin_py.mars.layout import Array, Record
from corewin_py.mars.record_layout import FieldDamage, Statistics
from corewin_py.redcode.instruction import Opcode
from corewin_py.redcode.warrior import Warrior


@dataclass(frozen=True)
class Wound:
    """An enemy's change to a warrior's code, which that warrior then used.

    At `step`, in `cycle`, warrior `by` changed the cell at `address` with its instruction at `writer`. The
    cell held a copy of the victim's instruction `index`, from `line`. `by_line` is None unless `by` was
    running its own code. `kind` is the new opcode after a MOV.I, or "decrement", "increment" or "fields".

    The victim first used it, or a copy of it, at `used_step`, and has spent `turns` turns running it.
    `writer_origin` and `bomb_origin` are the warrior and the index of the loaded instructions from which the
    writer and what it wrote descend, if they do.
    """

    step: int
    cycle: int
    address: int
    line: int | None
    kind: str
    by: int
    by_line: int | None
    index: int
    writer: int
    writer_origin: tuple[int, int] | None
    bomb_origin: tuple[int, int] | None
    used_step: int
    used_cycle: int
    used_address: int
    turns: int


@dataclass(frozen=True)
class WarriorStatistics:
    """What one warrior did in one round.

    `spawned` counts the processes that its SPLs made. `cells_run` and `cells_written` count distinct
    addresses, and an increment or a decrement is a write. `lines_run` are its own lines, copies included.
    """

    death_cycle: int | None
    spawned: int
    peak_processes: int
    cells_run: int
    cells_written: int
    lines_run: frozenset[int]
    first_wound: Wound | None
    decisive_wound: Wound | None


def kind_name(kind: int) -> str:
    """The name of a kind of damage, as in `Wound.kind`."""
    return Opcode(kind).name if kind < len(Opcode) else FieldDamage(kind).name.lower()


class StatisticsReader:
    """Turns the kernel's numbers for these warriors' instructions back into warriors and lines."""

    def __init__(self, warriors: Sequence[Warrior]) -> None:
        self._warriors = warriors
        self._firsts = list(accumulate((len(warrior.instructions) for warrior in warriors), initial=0))

    def round(self, statistics: Statistics, index: int) -> tuple[WarriorStatistics, ...]:
        """Each warrior's statistics for one round."""
        found = []
        for number, (death_cycle, *counts) in enumerate(statistics.totals[index].tolist()):
            ran = statistics.ran[index, self.origins(number)].tolist()
            lines = frozenset(compress(self._warriors[number].lines, ran))
            first, decisive = map(self.wound, statistics.wounds[index, number])
            spawned, peak, cells_run, cells_written = counts
            died = None if death_cycle < 0 else death_cycle
            found.append(
                WarriorStatistics(died, spawned, peak, cells_run, cells_written, lines, first, decisive)
            )
        return tuple(found)

    def wound(self, row: Record) -> Wound | None:
        """A row of `records.DAMAGE`, or None if it is blank."""
        damage = dict(zip(row.dtype.names, row.item(), strict=True))
        victim, writer = self.locate(damage["origin"]), self.locate(damage["by_origin"])
        if victim is None:
            return None
        same = (
            "step",
            "cycle",
            "address",
            "by",
            "writer",
            "used_step",
            "used_cycle",
            "used_address",
            "turns",
        )
        return Wound(
            line=self._line(*victim),
            kind=kind_name(damage["kind"]),
            by_line=self._line(*writer) if writer and writer[0] == damage["by"] else None,
            index=victim[1],
            writer_origin=writer,
            bomb_origin=self.locate(damage["bomb_origin"]),
            **{name: damage[name] for name in same},
        )

    def lines(self, origins: Array, warrior: int) -> Array:
        """The source line of each origin, or 0 where it is not one of this warrior's instructions."""
        table = np.zeros(self._firsts[-1] + 1, np.int32)
        table[self.origins(warrior)] = self._warriors[warrior].lines
        return np.asarray(table[origins])

    def origins(self, warrior: int) -> slice:
        return slice(self._firsts[warrior] + 1, self._firsts[warrior + 1] + 1)

    def locate(self, origin: int) -> tuple[int, int] | None:
        """The warrior that loaded an origin, and the index of its instruction."""
        warrior = bisect_left(self._firsts, origin) - 1
        return (warrior, origin - 1 - self._firsts[warrior]) if origin else None

    def _line(self, warrior: int, index: int) -> int | None:
        lines = self._warriors[warrior].lines
        return lines[index] if lines else None
