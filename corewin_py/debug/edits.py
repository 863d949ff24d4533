"""The user's changes to core, P-space and the process queues. Each is checked, then put on the timeline."""

import secrets
from functools import partial

from corewin_py.base.refusal import Refusal
from corewin_py.debug.queries.expressions import label_addresses
from corewin_py.debug.state import DebugState
from corewin_py.mars.recorded_round import editing
from corewin_py.redcode.assembler.assemble import assemble_line


def fill(state: DebugState, first: int, count: int, text: str) -> None:
    size, rules = state.recorded.size, state.recorded.rules
    if not 1 <= count <= size:
        raise Refusal(f"a fill covers from 1 to {size:,} cells")
    first %= size
    if rules.min_core_size is not None:
        rules = rules.replace(core_size=size, min_core_size=None)
    instruction = assemble_line(text, rules, label_addresses(state, first), first)
    state.edit(partial(editing.fill, first=first, count=count, instruction=instruction))


def randomise(state: DebugState, seed: int | None) -> None:
    state.edit(partial(editing.randomise, seed=secrets.randbits(64) if seed is None else abs(seed)))


def clear(state: DebugState) -> None:
    state.edit(editing.clear)


def set_pspace(state: DebugState, warrior: int, index: int, value: int) -> None:
    cells = state.recorded.rules.pspace_size
    if not 0 <= index < cells:
        raise Refusal(f"P-space has {cells:,} cells, numbered from 0")
    state.check_warrior(warrior)
    state.edit(partial(editing.set_pspace, warrior=warrior, index=index, value=value % state.recorded.size))


def add_process(state: DebugState, warrior: int, address: int) -> None:
    if warrior == len(state.recorded.warriors):
        state.add_guest()
    limit = state.recorded.rules.max_processes
    if state.recorded.counts()[state.check_warrior(warrior)] >= limit:
        raise Refusal(f"the warrior already has the limit of {limit:,} processes")
    state.edit(partial(editing.add_process, warrior=warrior, address=address % state.recorded.size))


def kill_process(state: DebugState, warrior: int, index: int) -> None:
    _check_process(state, warrior, index)
    state.edit(partial(editing.remove_process, warrior=warrior, index=index))


def move_process(state: DebugState, warrior: int, index: int, address: int) -> None:
    _check_process(state, warrior, index)
    address %= state.recorded.size
    state.edit(partial(editing.move_process, warrior=warrior, index=index, address=address))


def _check_process(state: DebugState, warrior: int, index: int) -> None:
    count = int(state.recorded.counts()[state.check_warrior(warrior)])
    if not 0 <= index < count:
        raise Refusal(f"there is no such process: the warrior has {count:,}")
