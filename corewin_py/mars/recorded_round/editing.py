"""Changing a round from outside: its core, P-space and process queues."""

import numpy as np

from corewin_py.mars.cells import encode
from corewin_py.mars.encoding import ADDRESS_MASK, STEP_SHIFT
from corewin_py.mars.layout import WIDE_CELL, Array
from corewin_py.mars.record_layout import EVERY_TOUCH
from corewin_py.mars.recorded_round import logs
from corewin_py.mars.recorded_round.round import QueueEdit, RecordedRound
from corewin_py.redcode.instruction import Instruction

# Random numbers are drawn this many cells at a time, so that a huge core needs little extra memory.
_CHUNK = 2**20


def fill(recorded: RecordedRound, first: int, count: int, instruction: Instruction) -> None:
    cell = np.array(encode(instruction), WIDE_CELL)
    _write(recorded, first, min(first + count, recorded.size), cell)
    _write(recorded, 0, first + count - recorded.size, cell)


def randomise(recorded: RecordedRound, seed: int) -> None:
    """Fill core with the empty instruction, but with a random number in every field."""
    generator = np.random.default_rng(seed)
    for start in range(0, recorded.size, _CHUNK):
        cells = np.empty(min(_CHUNK, recorded.size - start), WIDE_CELL)
        cells["word"] = recorded.code.empty
        cells["a"], cells["b"] = generator.integers(recorded.size, size=(2, len(cells)))
        _write(recorded, start, start + len(cells), cells)


def clear(recorded: RecordedRound) -> None:
    """Empty the core and the map, and remove every process."""
    fill(recorded, 0, recorded.size, recorded.rules.empty_cell)
    records = recorded.records
    records.provenance["touch"] = records.residents[:] = records.summary[:] = 0
    for warrior in range(len(recorded.warriors)):
        _set_processes(recorded, warrior, np.zeros(0, np.int64))


def set_pspace(recorded: RecordedRound, warrior: int, index: int, value: int) -> None:
    """Write a cell of a warrior's P-space. All but cell 0 are shared with warriors of the same PIN."""
    pspace, log, row = (
        recorded.machine.pspace,
        recorded.records.pspace_log,
        logs.row_of(recorded, warrior, index),
    )
    if len(log):
        entry = (recorded.steps << STEP_SHIFT, 0, 0, logs.EDIT, row, index, pspace[row, index], value)
        log[recorded.totals["pspace_log"] % len(log)] = entry
        recorded.totals["pspace_log"] += 1
    pspace[row, index] = value


def add_process(recorded: RecordedRound, warrior: int, address: int) -> None:
    """Put a process at the back of a warrior's queue. This reopens a finished round."""
    _set_processes(recorded, warrior, np.append(np.arange(recorded.counts()[warrior]), -1), address)


def remove_process(recorded: RecordedRound, warrior: int, index: int) -> None:
    """Take a process out of its queue. A warrior that is left with none drops out of the round."""
    _set_processes(recorded, warrior, np.delete(np.arange(recorded.counts()[warrior]), index))


def move_process(recorded: RecordedRound, warrior: int, index: int, address: int) -> None:
    """Give a process another address. It keeps its place in the queue and, in a volume, its heading."""
    heading = int(recorded.queue(warrior, index, 1)[0]) & ~ADDRESS_MASK
    former = np.arange(recorded.counts()[warrior])
    former[index] = -1
    _set_processes(recorded, warrior, former, heading | address)


def _set_processes(recorded: RecordedRound, warrior: int, former: Array, new: int = 0) -> None:
    """Make a queue of the processes at the indexes `former`, in which -1 stands for the process `new`."""
    if recorded.recording.log == "turn_log":
        recorded.queue_edits.append(QueueEdit(recorded.steps, warrior, former))
    processes = np.append(recorded.queue(warrior), new)[former]
    reopens = len(processes) > recorded.counts()[warrior] and recorded.over
    recorded.set_queue(warrior, processes)
    if not len(processes):
        recorded.records.deaths["step"][warrior] = 0  # It did not die in battle.
    _update_turn_order(recorded, warrior, bool(len(processes)), reopens)


def _update_turn_order(recorded: RecordedRound, warrior: int, alive: bool, reopens: bool) -> None:
    """Add a warrior to the end of the turn order or take it out, keeping the cycles that are left."""
    clock, order = recorded.clock, recorded.scheduler.order[: recorded.clock["alive"]].tolist()
    turn, budget, max_cycles = int(clock["turn"]), int(clock["budget"]), recorded.rules.max_cycles
    if (warrior in order) == alive and not reopens:
        return
    cycles_left = (budget + turn) // len(order) if order else max_cycles - recorded.cycle
    if warrior in order and not alive:
        turn -= order.index(warrior) < turn
        order.remove(warrior)
    elif warrior not in order:
        order.append(warrior)
    if turn and turn == len(order):
        turn, cycles_left, clock["cycle"] = 0, cycles_left - 1, recorded.cycle + 1
    if reopens and cycles_left <= 0:
        cycles_left = max_cycles
    recorded.scheduler.order[: len(order)] = order
    clock["turn"], clock["alive"], clock["budget"] = turn, len(order), cycles_left * len(order) - turn
    if alive:
        clock["fewest"] = min(2, len(order))


def _write(recorded: RecordedRound, start: int, stop: int, cells: Array) -> None:
    """Write cells that belong to no warrior and descend from no line."""
    if start >= stop:
        return
    core, control = recorded.machine.core, recorded.control
    watched = int(control["history_address"])
    before = core[watched].item()
    core[start:stop] = cells
    provenance = recorded.records.provenance[start:stop]
    if control["drawn"] == EVERY_TOUCH:  # The map keeps what it showed.
        np.maximum(provenance["touch"], provenance["write"], out=provenance["touch"])
    provenance["write"] = provenance["origin"] = 0
    recorded.records.wounds.cells[start:stop] = 0
    if start <= watched < stop:
        history, stamp = recorded.records.history, recorded.steps << STEP_SHIFT
        entry = (stamp, recorded.cycle, 0, watched, 0, 0, *before, *core[watched].item())
        history[recorded.totals["changes"] % len(history)] = entry
        recorded.totals["changes"] += 1
