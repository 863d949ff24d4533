"""Self-damage: what a warrior does to its own running code, and whether that stops it."""

from collections.abc import Iterator

import numpy as np

from corewin_py.anatomy.model import Part, PartKind
from corewin_py.anatomy.trials import LOOKS
from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Opcode
from corewin_py.tuning.check.model import Case, Finding, SelfDamage
from corewin_py.tuning.check.solo import Solo

# A line that alters another more often than this is moving its pointer.
_ROUTINE = 2
# How many of the last process's turns are searched for what killed it.
_LAST_TURNS = 20


class Damage:
    """The `changes` of a round alone that were made to live code, and the instruction that made each.

    A cell is live if the next process to run it comes by one of the usual ways to its old instruction.
    """

    def __init__(self, solo: Solo) -> None:
        self.solo, changes = solo, solo.changes
        differs = np.any([changes[name] != changes[f"old_{name}"] for name in ("word", "a", "b")], axis=0)
        changes = changes[differs & (changes["origin"] >= 0) & (solo.origin[changes["turn"]] >= 0)]
        # After the opening, only strays run a boot or a quickscan.
        is_late = (changes["turn"] >= solo.trials.opening) & solo.fights.any()
        changes = changes[
            ~is_late | (solo.fights[changes["origin"]] & solo.fights[solo.origin[changes["turn"]]])
        ]
        # The turns in order of address, and then of time.
        cycles = len(solo.pc)
        runs = np.sort(solo.pc.astype(np.int64) * cycles + np.arange(cycles))
        found = np.searchsorted(runs, changes["address"].astype(np.int64) * cycles + changes["turn"], "right")
        address, turn = np.divmod(np.append(runs, -1)[found], cycles)
        parent = solo.trace.parents[turn]

        width, size = len(solo.code) + 1, solo.rules.core_size
        usual = [(start + 1) * width + end for start, end in solo.seen.follows]
        is_usual = np.isin((solo.origin[parent].astype(np.int64) + 1) * width + changes["origin"], usual)
        # A new copy's own processes do not count against the dead one that it covers.
        is_older = (solo.turns["laid"][parent] < changes["turn"]) & (
            (solo.pc[parent] - address) % size == (solo.origin[parent] - changes["origin"]) % size
        )
        is_live = (
            (address == changes["address"])
            & is_usual
            & (is_older | (changes["laid"] < 0) & (changes["ran"] < 0))
        )
        self.changes: Array = changes[is_live]
        self.by: Array = solo.origin[self.changes["turn"]]

    def rows(self) -> list[SelfDamage]:
        """A row for each pair of lines, in the order in which they first happen."""
        solo, changes = self.solo, self.changes
        lines = np.array([solo.line(each) for each in range(len(solo.code))], np.int64)
        pairs = lines[self.by] * (lines.max(initial=0) + 1) + lines[changes["origin"]]
        _, firsts, counts = np.unique(pairs, return_index=True, return_counts=True)
        return [
            SelfDamage(
                by_line=solo.line(self.by[first]),
                line=solo.line(changes["origin"][first]),
                overwrites=bool(changes["is_copy"][first]),
                count=count,
                first_cycle=int(changes["turn"][first]),
                case=self._case(first),
            )
            for first, count in sorted(zip(firsts.tolist(), counts.tolist(), strict=True))
        ]

    def findings(self) -> Iterator[Finding]:
        """Its death, or else each part that its own code stops early and that starts no other."""
        solo = self.solo
        if solo.dies:
            yield self._death()
            return
        # By then a stone has been round the core, and many are meant to bomb themselves.
        early = min(solo.rules.core_size, solo.cycles) // 4
        for part in solo.anatomy.parts:
            last = self._last_work(part) if part.kind.fights else None
            if last is None or last > early or self._starts_another(part):
                continue
            suspects = np.isin(self.changes["origin"], part.instructions) & (self.changes["turn"] <= last)
            if (index := self._culprit(suspects)) is not None:
                outcome = f"The {part.name} does no more work after cycle {last:,}"
                yield self._blame(index, outcome)

    def _last_work(self, part: Part) -> int | None:
        """The last turn in which a part looks or bombs."""
        opcodes = (*LOOKS, Opcode.MOV)
        workers = [each for each in part.instructions if self.solo.code[each].opcode in opcodes]
        turns = np.flatnonzero(np.isin(self.solo.origin, workers))
        return int(turns[-1]) if len(turns) else None

    def _starts_another(self, part: Part) -> bool:
        others = (self.solo.part(end) for start, end in self.solo.seen.follows if start in part.instructions)
        return any(other != part and other.kind.fights and other.kind != PartKind.IMP for other in others)

    def _culprit(self, suspects: Array) -> int | None:
        """The last suspect that put another instruction in place, or else the last that is not routine."""
        changes = self.changes
        pairs = self.by.astype(np.int64) * len(self.solo.code) + changes["origin"]
        _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        for is_telling in (changes["new_origin"] != changes["origin"], counts[which] <= _ROUTINE):
            if len(candidates := np.flatnonzero(suspects & is_telling)):
                return int(candidates[-1])
        return None

    def _death(self) -> Finding:
        solo, changes, last = self.solo, self.changes, len(self.solo.turns) - 1
        outcome = f"Alone, the warrior dies in cycle {last:,}"
        path = [last]
        while len(path) < _LAST_TURNS and solo.trace.parents[path[-1]] >= 0:
            path.append(int(solo.trace.parents[path[-1]]))
        # The cell that killed the last process, the one that sent it there, or any that was hit meanwhile.
        still_there = [
            (changes["address"] == solo.pc[turn])
            & (changes["turn"] >= solo.turns["laid"][turn])
            & (changes["turn"] < turn)
            for turn in path[:2]
        ]
        for suspects in (*still_there, changes["turn"] >= path[-1]):
            if (index := self._culprit(suspects)) is not None:
                return self._blame(index, outcome)
        parent = int(solo.trace.parents[last])
        if unpack(int(solo.turns["word"][last]))[0] != Opcode.DAT:
            turn, cause = last, "this line divides by zero"
        elif parent < 0:
            turn, cause = last, "it starts on a DAT"
        else:
            turn = parent
            place = (
                "empty core" if solo.origin[last] < 0 else f"the DAT of line {solo.line(solo.origin[last])}"
            )
            cause = f"its last process goes from this line to {place}, at {solo.address_text(solo.pc[last])}"
        return solo.finding(max(0, solo.origin[turn]), f"{outcome}: {cause}.", solo.case(turn, solo.pc[turn]))

    def _blame(self, index: int, outcome: str) -> Finding:
        solo, change, by = self.solo, self.changes[index], self.by[index]
        verb = "overwrites" if change["is_copy"] else "alters"
        victim = "itself" if change["origin"] == by else f"line {solo.line(change['origin'])}"
        return solo.finding(
            by, f"{outcome}: this line {verb} {victim} in cycle {change['turn']:,}.", self._case(index)
        )

    def _case(self, index: int) -> Case:
        return self.solo.case(self.changes["turn"][index], self.changes["address"][index])
