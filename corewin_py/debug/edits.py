"""Changes that the user makes to a round. Each is a function of the round, so that it can be replayed."""

from collections.abc import Callable

import numpy as np

from corewin_py.mars.cells import encode
from corewin_py.mars.encoding import STEP_SHIFT
from corewin_py.mars.layout import EVERY_TOUCH, WIDE_CELL, Array
from corewin_py.mars.recorded_round import RecordedRound
from corewin_py.redcode import Instruction

Apply = Callable[[RecordedRound], None]

# Random numbers are drawn in pieces, to need little memory beside a huge core.
_PIECE = 2**20


def fill(first: int, count: int, instruction: Instruction) -> Apply:
    def apply(played: RecordedRound) -> None:
        cell = np.array(encode(instruction), WIDE_CELL)
        _write(played, first, min(first + count, played.size), cell)
        _write(played, 0, first + count - played.size, cell)

    return apply


def randomise(seed: int) -> Apply:
    """Empty core, but with random numbers in every field."""

    def apply(played: RecordedRound) -> None:
        generator = np.random.default_rng(seed)
        for start in range(0, played.size, _PIECE):
            cells = np.empty(min(_PIECE, played.size - start), WIDE_CELL)
            cells["word"] = played.code.empty
            cells["a"], cells["b"] = generator.integers(played.size, size=(2, len(cells)))
            _write(played, start, start + len(cells), cells)

    return apply


def clear(played: RecordedRound) -> None:
    """Empty core, and no processes."""
    fill(0, played.size, played.rules.empty_cell)(played)
    played.records.provenance["touch"] = played.records.residents[:] = played.records.summary[:] = 0
    for warrior in range(len(played.warriors)):
        set_processes(warrior, np.zeros(0, np.uint32))(played)


def store(warrior: int, index: int, value: int) -> Apply:
    def apply(played: RecordedRound) -> None:
        played.machine.pspace[played.machine.shared[warrior] if index else warrior, index] = value

    return apply


def set_processes(warrior: int, processes: Array) -> Apply:
    """A warrior left with none drops out of the round. One given more reopens a finished round."""

    def apply(played: RecordedRound) -> None:
        reopens = len(processes) > played.counts()[warrior] and played.over
        played.set_queue(warrior, processes)
        if not len(processes):
            played.records.deaths["step"][warrior] = 0
        _take_turns(played, warrior, bool(len(processes)), reopens)

    return apply


def _take_turns(played: RecordedRound, warrior: int, alive: bool, reopens: bool) -> None:
    clock, order = played.clock, played.scheduler.order[: played.clock["alive"]].tolist()
    turn, budget = int(clock["turn"]), int(clock["budget"])
    if (warrior in order) == alive and not reopens:
        return
    cycles_left = (budget + turn) // len(order) if order else played.rules.max_cycles - played.cycle
    if warrior in order and not alive:
        turn -= order.index(warrior) < turn
        order.remove(warrior)
    elif warrior not in order:
        order.append(warrior)
    if turn and turn == len(order):
        turn, cycles_left, clock["cycle"] = 0, cycles_left - 1, played.cycle + 1
    if reopens and cycles_left <= 0:
        cycles_left = played.rules.max_cycles
    played.scheduler.order[: len(order)] = order
    clock["turn"], clock["alive"], clock["budget"] = turn, len(order), cycles_left * len(order) - turn
    if alive:
        clock["fewest"] = min(2, len(order))


def _write(played: RecordedRound, start: int, stop: int, cells: Array) -> None:
    """What the user writes belongs to no warrior, and descends from no line."""
    if start >= stop:
        return
    core, spy = played.machine.core, int(played.control["history_address"])
    before = core[spy].item()
    core[start:stop] = cells
    records = played.records.provenance[start:stop]
    if played.control["drawn"] == EVERY_TOUCH:  # The map keeps what it showed.
        np.maximum(records["touch"], records["write"], out=records["touch"])
    records["write"] = records["origin"] = 0
    if start <= spy < stop:
        history, stamp = played.records.history, played.steps << STEP_SHIFT
        entry = (stamp, played.cycle, 0, spy, 0, 0, *before, *core[spy].item())
        history[played.control["history"] % len(history)] = entry
        played.control["history"] += 1
