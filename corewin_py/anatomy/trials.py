"""The runs that bring out all that a warrior can do: alone, against a target, and in later rounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from corewin_py.mars.addresses import address_after
from corewin_py.mars.encoding import unpack
from corewin_py.mars.layout import Array
from corewin_py.mars.trace import PSpace, Trace, Tracer
from corewin_py.redcode.instruction import Instruction, Mode, Modifier, Opcode
from corewin_py.redcode.rules import Rules
from corewin_py.redcode.warrior import Warrior

# The opcodes that look at their A-target as well as their B-target, and all that look and then choose.
COMPARISONS = (Opcode.SEQ, Opcode.SNE, Opcode.CMP, Opcode.SLT)
LOOKS = (*COMPARISONS, Opcode.JMZ, Opcode.JMN, Opcode.FLP)

# A scanner's final clear can come half-way through a round. This covers a whole standard one.
_LONGEST = 80_000
# Enough for a paper to breed or a scanner to attack.
_SHORT = 1500
# Fewer cells than this make no quickscan, unless the rules leave no room for more.
_FEWEST_PROBES, _FEWEST_SHORT_PROBES, _SHORT_WARRIOR = 6, 4, 30
# The cycles that may pass between two of its looks.
_LONGEST_PAUSE = 4
# These bound the work for very long or very adaptable warriors.
MOST_PROBES, _MOST_STRATEGIES, _MOST_TARGETS, _LONGEST_TARGET = 400, 6, 12, 100
# The results that a switcher is told of: streaks of losses, wins and ties, and then a mixture.
_RESULTS = ((0,), (1,), (2,), (0, 2, 1, 0, 0, 1, 2, 2))
_ROUNDS = 16


@dataclass(frozen=True)
class Probe:
    """A cell outside the warrior that an instruction of its quickscan looks at, in this cycle."""

    instruction: int
    address: int
    cycle: int


@dataclass(frozen=True)
class Strategy:
    """One way that a round can start, after earlier rounds have left this P-space.

    `alone` is the run in an empty core, and `provoked` are runs in which the warrior found something.
    """

    pspace: PSpace
    alone: Trace
    probes: tuple[Probe, ...]
    provoked: tuple[Trace, ...]


class Trials:
    """A warrior's runs. By cycle `opening`, any quickscan or boot has had time to finish.

    The `tracer` has room for further runs of up to `room` cycles.
    """

    def __init__(self, warrior: Warrior, rules: Rules, room: int = 0) -> None:
        self.longest = min(rules.max_cycles, _LONGEST)
        self.tracer = Tracer(warrior, rules, max(self.longest, room))
        self.warrior, self.rules = self.tracer.warrior, rules
        self.opening = min(3 * len(warrior.instructions) + 20, self.longest // 2 + 1)
        self.short = min(max(_SHORT, 2 * self.opening), self.longest)
        self._has_run = np.zeros(len(warrior.instructions) + 1, np.bool_)
        self._has_run[-1] = True  # where an origin of -1 falls
        self._targets = 0
        openings = self._starts()
        starts = list(islice(openings, _MOST_STRATEGIES))
        cycles = max(self.longest // len(starts), self.short)
        self.strategies = [self._try(pspace, cycles) for pspace in starts]
        self.has_untried_openings = next(openings, None) is not None

    def _starts(self) -> Iterator[PSpace]:
        """The P-space of a first round, and of each later one whose opening runs new instructions."""
        yield ()
        if not any(each.opcode == Opcode.LDP for each in self.warrior.instructions):
            return
        first = self.tracer.run(self.opening)
        self._is_new(first)
        for results in _RESULTS:
            trace = first
            for result in islice(cycle(results), _ROUNDS):
                pspace = tuple((dict(trace.pspace) | {0: result}).items())
                trace = self.tracer.run(self.opening, pspace=pspace)
                if self._is_new(trace):
                    yield pspace

    def _try(self, pspace: PSpace, cycles: int) -> Strategy:
        alone = self.tracer.run(cycles, pspace=pspace)
        opening = alone.turns[: self.opening]
        self._has_run[opening["origin"]] = True
        probes, provoked = self._probes(alone), []
        for probe in probes[:MOST_PROBES]:
            planted = self.target(probe.address, 1)
            trace = self.provoke(probe, pspace)
            known = self._has_run.sum()
            if self._is_new(trace):
                # One new instruction is just this probe's jump. More may be a part that needs time to show.
                is_long = self._has_run.sum() - known > 2 and self._take_target()
                provoked.append(self.tracer.run(self.short, planted, pspace) if is_long else trace)
        for address, when in self._scanned(alone, set(probes)):
            if self._take_target():
                planted = self.target(address, min(self.rules.max_length, _LONGEST_TARGET))
                provoked.append(self.tracer.run(when + self.short, planted, pspace))
        return Strategy(pspace, alone, probes, tuple(provoked))

    def provoke(self, probe: Probe, pspace: PSpace) -> Trace:
        """A run with just the probe's cell filled, that is long enough for the attack."""
        cycles = min(probe.cycle + min(self.opening, _SHORT), self.longest)
        return self.tracer.run(cycles, self.target(probe.address, 1), pspace)

    def target(self, address: int, length: int) -> dict[int, Instruction]:
        """A lifeless enemy around an address: DATs that differ from each other and from empty core."""
        size, shape = self.rules.core_size, self.rules.shape
        return {
            address_after(address, index - length // 2, size, shape): Instruction(
                Opcode.DAT, Modifier.F, Mode.IMMEDIATE, 1 + index % (size - 1), Mode.IMMEDIATE, 1
            )
            for index in range(length)
        }

    def _take_target(self) -> bool:
        self._targets += 1
        return self._targets <= _MOST_TARGETS

    def _is_new(self, trace: Trace) -> bool:
        is_new = not self._has_run[trace.turns["origin"]].all()
        self._has_run[trace.turns["origin"]] = True
        return is_new

    def _probes(self, alone: Trace) -> tuple[Probe, ...]:
        """The cells that instructions which run only once look at, in one burst in the opening."""
        turns = alone.turns[: self.opening]
        runs = np.bincount(turns["origin"] + 1)
        is_brain = np.isin(unpack(turns["word"])[0], (Opcode.LDP, Opcode.STP))
        bursts: list[list[Probe]] = []
        for probe in _sightings(turns):
            if runs[probe.instruction + 1] == 1:
                last = bursts[-1][-1].cycle if bursts else None
                if last is None or probe.cycle > last + _LONGEST_PAUSE or is_brain[last : probe.cycle].any():
                    bursts.append([])
                bursts[-1].append(probe)
        fewest = _FEWEST_SHORT_PROBES if self.rules.max_length <= _SHORT_WARRIOR else _FEWEST_PROBES
        return tuple(probe for burst in bursts if len(burst) >= fewest for probe in burst)

    def _scanned(self, alone: Trace, probes: set[Probe]) -> Iterator[tuple[int, int]]:
        """A few cells that a loop looks at, and when. Some scanners take one path for each of two eyes."""
        seen = {
            each.address: each.cycle for each in _sightings(alone.turns[: self.short]) if each not in probes
        }
        cells = list(seen.items())
        if len(cells) >= _FEWEST_PROBES:
            yield from dict.fromkeys([cells[2], cells[3], cells[len(cells) // 3], cells[len(cells) // 2]])


def _sightings(turns: Array) -> Iterator[Probe]:
    """Each look at a cell that holds none of the warrior's code."""
    opcodes, is_own = unpack(turns["word"])[0], turns["origin"] >= 0
    at_a = np.isin(opcodes, COMPARISONS) & (turns["a_origin"] < 0)
    at_b = np.isin(opcodes, LOOKS) & (turns["b_origin"] < 0)
    cycles, sides = np.nonzero(np.column_stack([at_a & is_own, at_b & is_own]))
    addresses = np.where(sides, turns["b"][cycles], turns["a"][cycles])
    return map(Probe, turns["origin"][cycles].tolist(), addresses.tolist(), cycles.tolist())
