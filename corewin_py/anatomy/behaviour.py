"""What each instruction did in a warrior's trials, leaving out the processes that went astray."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

import numpy as np

from corewin_py.anatomy.trials import COMPARISONS, LOOKS, Trials
from corewin_py.mars.addresses import address_after, pointed_at
from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.redcode.instruction import Mode, Opcode

# A way out of an instruction that its code does not spell out is an accident, unless it has this share.
USUAL = 0.05
# An instruction is judged by its first turns, before the warrior has damaged itself.
_SAMPLE = 200
# Fewer, since a scanner soon comes round a small core.
_LOOKS_SAMPLED = 48
_FIELDS = "pc", "word", "origin", "a", "b", "a_origin", "b_origin", "a_pointer_origin", "b_pointer_origin"


class Behaviour:
    """The turns of all of a warrior's runs, one run after another, as a column for each field of the log.

    The runs alone come first, one for each strategy. `parent` and `laid` index these columns.
    """

    def __init__(self, trials: Trials) -> None:
        self.trials, self.code = trials, trials.warrior.instructions
        self.traces = [each.alone for each in trials.strategies]
        self.traces += [trace for each in trials.strategies for trace in each.provoked]
        lengths = [len(trace.turns) for trace in self.traces]
        self.firsts = [0, *accumulate(lengths)]
        self.column = {name: np.concatenate([each.turns[name] for each in self.traces]) for name in _FIELDS}
        self.origin, self.pc = self.column["origin"], self.column["pc"]
        self.run = np.repeat(np.arange(len(lengths)), lengths)
        self.cycle = np.concatenate([np.arange(length) for length in lengths])
        self.parent = self._joined(trace.parents for trace in self.traces)
        self.laid = self._joined(trace.turns["laid"] for trace in self.traces)
        self.on_course = self._on_course()

        turns = np.flatnonzero(self.on_course)
        turns = turns[
            np.argsort(self.origin[turns].astype(np.min_scalar_type(len(self.code))), kind="stable")
        ]
        groups = np.split(turns, np.flatnonzero(np.diff(self.origin[turns])) + 1)
        # Each instruction's turns, in the order in which the instructions first ran.
        self.turns_of = {
            int(self.origin[each[0]]): each for each in sorted(filter(len, groups), key=lambda g: g[0])
        }

    @cached_property
    def follows(self) -> Counter[tuple[int, int]]:
        """How often a process ran the second instruction right after the first."""
        return self._pairs(self.parent)

    @cached_property
    def lays(self) -> Counter[tuple[int, int]]:
        """How often a copy of the second instruction ran where the first had put it."""
        return self._pairs(self.laid)

    @cached_property
    def laid_code(self) -> Array:
        """For each turn, whether it copied an instruction that then ran."""
        return np.bincount(self.laid[self.on_course] + 1, minlength=len(self.laid) + 1)[1:] > 0

    def sample(self, instruction: int) -> Array:
        return self.turns_of[instruction][:_SAMPLE]

    def before(self, instruction: int) -> int | None:
        """The instruction that led to this one, the first time that it ran."""
        parent = self.parent[self.turns_of[instruction][0]]
        return int(self.origin[parent]) if parent >= 0 else None

    def places(self, instruction: int) -> int:
        """At how many addresses it ran, up to a few hundred."""
        return len(set(self.pc[self.turns_of[instruction][: 10 * _SAMPLE]].tolist()))

    def runs_of(self, instruction: int) -> set[int]:
        return set(np.flatnonzero(np.bincount(self.run[self.turns_of[instruction]])).tolist())

    def most_turns(self, instruction: int) -> int:
        """Its turns in the run in which it has most."""
        return int(np.bincount(self.run[self.turns_of[instruction]]).max())

    def last_cycle(self, instruction: int) -> int:
        return int(self.cycle[self.turns_of[instruction]].max())

    def cells_looked_at(self, instruction: int) -> list[int]:
        """The cells outside the warrior's code that it looked at first, once for each look."""
        opcode, turns = self.code[instruction].opcode, self.turns_of[instruction][:_LOOKS_SAMPLED]
        turns = turns[self.run[turns] == self.run[turns[0]]]
        sides = "ab" if opcode in COMPARISONS else "b" if opcode in LOOKS else ""
        return [
            cell
            for side in sides
            for cell in self.column[side][turns[self.column[f"{side}_origin"][turns] < 0]].tolist()
        ]

    def imp_turns(self, instruction: int) -> Array:
        """Its turns as an imp: copying itself by a fixed step, right after doing so in the cell before."""
        turns = self.turns_of[instruction]
        turns = turns[(self.laid[turns] >= 0) & (self.column["a"][turns] == self.pc[turns])]
        turns = turns[
            (self.origin[self.laid[turns]] == instruction) & (self.origin[self.parent[turns]] == instruction)
        ]
        b_modes = unpack(self.column["word"][turns])[3]
        is_own_pointer = self.column["b_pointer_origin"][turns] == instruction
        is_fixed = (b_modes == Mode.DIRECT) | (
            np.isin(b_modes, (Mode.A_INDIRECT, Mode.B_INDIRECT)) & is_own_pointer
        )
        return np.extract(is_fixed, turns)

    def written_ways(self, instruction: int) -> list[int]:
        """The instructions that this one can go on to, as far as its text says."""
        each, rules = self.code[instruction], self.trials.rules
        ways = [] if each.opcode in (Opcode.JMP, Opcode.DAT) else [instruction + 1]
        if each.opcode in COMPARISONS:
            ways.append(instruction + 2)
        elif each.opcode in (*LOOKS, Opcode.JMP, Opcode.DJN, Opcode.SPL) and each.a_mode <= Mode.DIRECT:
            address = address_after(0, instruction, rules.core_size, rules.shape)
            ways.append(
                pointed_at(address, each.a * (each.a_mode == Mode.DIRECT), rules.core_size, rules.shape)
            )
        return [way for way in ways if way < len(self.code)]

    def _joined(self, columns: Iterable[Array]) -> Array:
        """Turn numbers of each run, as indices into the joined columns."""
        return np.concatenate(
            [np.where(each < 0, -1, each + first) for each, first in zip(columns, self.firsts, strict=False)]
        )

    def _on_course(self) -> Array:
        """For each turn, whether its process and all its ancestors went where the code sent them."""
        width = len(self.code) + 1
        ways = (self.origin[self.parent].astype(np.int64) + 1) * width + self.origin + 1
        is_first = self.parent < 0
        ways[is_first] = 0
        distinct, counts = np.unique(ways, return_counts=True)
        totals = np.bincount(distinct // width, counts)
        accidents = [
            way
            for way, count in zip(distinct.tolist(), counts.tolist(), strict=True)
            if way >= width
            and count < USUAL * totals[way // width]
            and totals[way // width] > 2 * len(self.traces)
            and way % width - 1 not in self.written_ways(way // width - 1)
        ]
        # Code may change its own jumps as it starts.
        is_accident = np.isin(ways, accidents) & (self.cycle >= self.trials.opening)
        astray = (self.origin < 0) | (unpack(self.column["word"])[0] == Opcode.DAT) | is_accident
        # A quickscan runs only once.
        for strategy in self.trials.strategies:
            if looks := [probe.instruction for probe in strategy.probes]:
                is_look = np.isin(self.origin, [*looks, *(each + 1 for each in looks)])
                astray |= is_look & (self.cycle >= self.trials.opening)
        # Each pass looks twice as far up the line of descent.
        ancestor = np.where(is_first, np.arange(len(ways)), self.parent)
        while (inherited := astray[ancestor] & ~astray).any():
            astray |= inherited
            ancestor = ancestor[ancestor]
        on_course: Array = ~astray
        return on_course

    def _pairs(self, earlier: Array) -> Counter[tuple[int, int]]:
        turns = np.flatnonzero(self.on_course & (earlier >= 0))
        turns = turns[self.on_course[earlier[turns]]]
        pairs = self.origin[earlier[turns]].astype(np.int64) * len(self.code) + self.origin[turns]
        distinct, counts = np.unique(pairs, return_counts=True)
        return Counter(
            {
                divmod(pair, len(self.code)): count
                for pair, count in zip(distinct.tolist(), counts.tolist(), strict=True)
            }
        )
