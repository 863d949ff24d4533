"""Giving every instruction a part: the opening, the data and the decoy, around the parts that fight."""

from collections import Counter

import numpy as np

from corewin_py.anatomy.behaviour import Behaviour
from corewin_py.anatomy.graph import graph_of, reachable, reverse
from corewin_py.anatomy.loops import Group, fighting_groups, is_stream
from corewin_py.anatomy.model import PartKind
from corewin_py.redcode.instruction import Opcode


class Grouping:
    """A warrior's groups, in the order in which they start, and the group of each instruction.

    `choices` has the fighting groups of each different strategy. `data` are the instructions that never run.
    """

    def __init__(self, seen: Behaviour) -> None:
        self.seen = seen
        self._flow = graph_of(seen.follows)
        self._fighters = fighting_groups(seen)
        self.group_of = {each: group for group in self._fighters for each in group.members}
        self._opening = {kind: Group(kind, set()) for kind in PartKind if not kind.fights}
        self._leads_to = self._destinations()
        self.choices = self._choices()
        self._place_quickscan()
        self._place_brain()
        self._place_the_rest_that_ran()
        self._place_untaken_branches()
        self.data = set(range(len(seen.code))) - self.group_of.keys()
        self._place_data()
        self.groups = list(
            dict.fromkeys(self.group_of[each] for each in (*seen.turns_of, *range(len(seen.code))))
        )

    def group_before(self, instruction: int) -> Group | None:
        """The group that first led to an instruction."""
        before = self.seen.before(instruction)
        return None if before is None else self.group_of.get(before)

    def _add(self, instruction: int, group: Group | PartKind) -> None:
        if instruction not in self.group_of:
            self.group_of[instruction] = self._opening[group] if isinstance(group, PartKind) else group
            self.group_of[instruction].members.add(instruction)

    def _destinations(self) -> dict[int, set[Group]]:
        """For each instruction, the fighting groups that a process can come to first from there."""
        backwards = reverse(self._flow)
        leads_to: dict[int, set[Group]] = {each: set() for each in self.seen.turns_of}
        for group in self._fighters:
            for each in reachable(backwards, group.members & leads_to.keys(), self.group_of):
                leads_to[each].add(group)
        return leads_to

    def _choices(self) -> list[set[Group]]:
        strategies = range(len(self.seen.trials.strategies))
        runs = {each: self.seen.runs_of(each) for each in self.group_of if each in self.seen.turns_of}
        found = [frozenset(self.group_of[each] for each in runs if run in runs[each]) for run in strategies]
        return [set(each) for each in dict.fromkeys(found) if not any(each < other for other in found)]

    def _place_quickscan(self) -> None:
        """The comparisons, and the jumps between and right after them."""
        for run, strategy in enumerate(self.seen.trials.strategies):
            if strategy.probes:
                origins, first = strategy.alone.turns["origin"].tolist(), strategy.probes[0].cycle
                last = strategy.probes[-1].cycle
                for cycle in range(first, min(last + 3, len(origins))):
                    if not self.seen.on_course[self.seen.firsts[run] + cycle]:
                        continue
                    opcode = self.seen.code[origins[cycle]].opcode
                    if cycle > last and opcode not in (Opcode.JMP, Opcode.JMZ, Opcode.JMN, Opcode.DJN):
                        break
                    self._add(origins[cycle], PartKind.QUICKSCAN)

    def _place_brain(self) -> None:
        """From the first use of P-space, to the last or to where the choice of a strategy is made."""
        seen = self.seen
        users = [each for each in seen.turns_of if seen.code[each].opcode in (Opcode.LDP, Opcode.STP)]
        loads = [each for each in users if seen.code[each].opcode == Opcode.LDP]
        leading_to_use = reachable(reverse(self._flow), users, self.group_of)
        for each in reachable(self._flow, loads, self.group_of):
            is_open = len(self.choices) > 1 and not any(
                self._leads_to[each] <= choice for choice in self.choices
            )
            if is_open or each in leading_to_use:
                self._add(each, PartKind.BRAIN)

    def _place_the_rest_that_ran(self) -> None:
        seen = self.seen
        for each, turns in seen.turns_of.items():
            before = self.group_before(each)
            is_provoked = seen.run[turns[0]] >= len(seen.trials.strategies)
            if before and (before.kind.fights or (is_provoked and before.kind == PartKind.QUICKSCAN)):
                self._add(each, before)
            elif [group.kind for group in self._leads_to[each]] == [PartKind.IMP]:
                self._add(each, *self._leads_to[each])
            else:
                self._add(each, PartKind.BOOT)

    def _place_untaken_branches(self) -> None:
        """Code that never ran goes with the code that could lead to it, such as a vampire's pit."""
        code, waiting = self.seen.code, list(self.group_of)
        for each in waiting:
            # A stream falls through only by accident, and imps and papers leave their lines behind.
            if is_stream(code[each]) or self.group_of[each].kind in (PartKind.IMP, PartKind.PAPER):
                continue
            for way in self.seen.written_ways(each):
                if way not in self.group_of and code[way].opcode != Opcode.DAT:
                    self._add(way, self.group_of[each])
                    waiting.append(way)

    def _place_data(self) -> None:
        """A cell goes with the part that uses it most steadily. A fighter's claim beats that of its boot."""
        seen, size = self.seen, len(self.seen.code)
        claims: dict[int, Counter[Group]] = {}
        for user in seen.turns_of:
            group, turns = self.group_of[user], seen.sample(user)
            for column in _cells_used(seen.code[user].opcode):
                counts = np.bincount(seen.column[column][turns] + 1, minlength=size + 1)[1:]
                # A bomber that happens to hit a cell does not use it.
                least = len(turns) / 4 if group.kind.fights else 0
                for cell in np.flatnonzero(counts > least).tolist():
                    claims.setdefault(cell, Counter())[group] += int(counts[cell])
        for cell in sorted(self.data):
            users = claims.get(cell, Counter())
            self._add(
                cell, max(users, key=lambda group: (group.kind.fights, users[group]), default=PartKind.DECOY)
            )


def _cells_used(opcode: Opcode) -> tuple[str, ...]:
    """The log's columns for the cells that an opcode uses. The targets of a jump are not read."""
    pointers = "a_pointer_origin", "b_pointer_origin"
    if opcode in (Opcode.JMP, Opcode.SPL, Opcode.NOP):
        return pointers
    if opcode in (Opcode.JMZ, Opcode.JMN, Opcode.DJN):
        return (*pointers, "b_origin")
    return (*pointers, "a_origin", "b_origin")
