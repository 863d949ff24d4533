"""How a process got where it is: the jumps and splits among its turns and those of its ancestors."""

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.debug.queries.preview import CONDITIONAL_JUMPS
from corewin_py.debug.state import DebugState
from corewin_py.debug.trail import Hop, Trail
from corewin_py.mars.addresses import pointed_at
from corewin_py.mars.recorded_round import Array, logs, reading
from corewin_py.redcode.instruction import Instruction, Opcode

_SKIPS = (Opcode.SEQ, Opcode.CMP, Opcode.SNE, Opcode.SLT)


def process_index(state: DebugState, warrior: int, index: int) -> int:
    """The index, if the queue has such a process. For a warrior that died in battle, 0 gives -1: its last."""
    if index == 0 and warrior in reading.deaths(state.recorded):
        return -1
    count = int(state.recorded.counts()[warrior])
    if not 0 <= index < count:
        raise Refusal(f"there is no such process: the warrior has {count:,}")
    return index


def trail(state: DebugState, warrior: int, index: int) -> Trail:
    recorded, sources, index = state.recorded, state.sources, process_index(state, warrior, index)
    turns, splits, start, start_step = state.lineage(warrior).path(index)
    # Each turn's cell, and then the one that the process has come to.
    addresses, origins = turns["address"], turns["origin"]
    if index < 0:
        turns, splits = turns[:-1], splits[:-1]
    else:
        addresses = np.append(addresses, recorded.processes(warrior, index, 1))
        origins = np.append(origins, reading.origins(recorded, addresses[-1:]))
    is_copy = (origins != 0) & (addresses != sources.addresses[origins])
    cycle_of = state.timeline.edits.cycles(recorded).cycle_of

    def hop(first: int, last: int, times: int) -> Hop:
        step, first_step = int(turns["step"][last]), int(turns["step"][first])
        address, target = addresses[last : last + 2].tolist()
        instruction = logs.turn_instruction(turns, last)
        has_jumped = _has_jumped(state, instruction, address, target)
        return Hop(
            kind="split" if splits[last] else "jump" if has_jumped else "fall",
            step=step,
            cycle=cycle_of(step),
            address=address,
            instruction=instruction,
            source=sources.line_of(int(origins[last])),
            is_copy=bool(is_copy[last]),
            target=target,
            target_source=sources.line_of(int(origins[last + 1])),
            target_is_copy=bool(is_copy[last + 1]),
            times=times,
            first_step=first_step,
            first_cycle=cycle_of(first_step),
        )

    opcodes = logs.turn_opcodes(turns)
    found = np.flatnonzero(splits | _leaves_its_code(state, opcodes, addresses, origins))
    cells = 2 * origins.astype(np.int64) + is_copy
    _, pairs = np.unique(cells[found] * (cells.max() + 1) + cells[found + 1], return_inverse=True)
    keys = (pairs * len(Opcode) + opcodes[found]) * 2 + splits[found]
    _, firsts, times = np.unique(keys, return_index=True, return_counts=True)
    lasts = found[::-1][np.unique(keys[::-1], return_index=True)[1]]
    hops = map(hop, found[firsts].tolist(), lasts.tolist(), times.tolist())
    if start == "forgotten":
        start_step = int(turns["step"][0]) - 1 if len(turns) else recorded.steps
    return Trail(
        warrior=warrior,
        address=int(addresses[-1]),
        source=sources.line_of(int(origins[-1])),
        is_copy=bool(is_copy[-1]),
        is_dead=index < 0,
        turns=len(turns),
        hops=tuple(sorted(hops, key=lambda each: each.step)),
        start=start,
        start_step=start_step,
        start_cycle=cycle_of(start_step + 1),
        start_address=int(addresses[0]),
        start_source=sources.line_of(int(origins[0])),
    )


def _leaves_its_code(state: DebugState, opcodes: Array, addresses: Array, origins: Array) -> Array:
    """For each turn, whether the process did anything but go on, or skip, to a following line."""
    lines_on, cells_on = np.diff(origins), np.diff(addresses) % state.recorded.size
    if state.recorded.rules.shape is not None:
        cells_on = np.where(np.isin(opcodes, _SKIPS), np.clip(lines_on, 1, 2), 1)
    goes_on = (cells_on == 1) | (np.isin(opcodes, _SKIPS) & (cells_on == 2))
    leaves: Array = ~goes_on | (lines_on != cells_on) | (opcodes == Opcode.JMP)
    return leaves


def _has_jumped(state: DebugState, instruction: Instruction, address: int, target: int) -> bool:
    size, shape = state.recorded.size, state.recorded.rules.shape
    if instruction.opcode not in CONDITIONAL_JUMPS:
        return instruction.opcode == Opcode.JMP
    if shape is None:
        return target != (address + 1) % size
    # In a volume a process may be heading for any neighbouring cell.
    ways = [sign * stride % size for stride in (1, shape[0], shape[0] * shape[1]) for sign in (1, -1)]
    neighbours = [pointed_at(address, way, size, shape) for way in ways]
    return target not in neighbours or target == pointed_at(address, instruction.a, size, shape)
