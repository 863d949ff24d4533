"""Setting, changing and removing breakpoints, with whatever replay each of those needs."""

import weakref
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints import anchors
from corewin_py.debug.breakpoints.breakpoint import Breakpoint
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.breakpoints.settings import MAX_RANGE, BreakpointSettings, SavedBreakpoint
from corewin_py.debug.breakpoints.table import BreakpointTable
from corewin_py.debug.queries.live import instruction_meant
from corewin_py.debug.state import DebugState
from corewin_py.mars.recorded_round import Array, RecordedRound

# A change to any of these changes what has been counted or copied.
_RECOUNTED = ("events", "movable", "test", "condition", "warrior")


def add_on_cells(state: DebugState, address: int, count: int, settings: BreakpointSettings) -> Breakpoint:
    """Set a breakpoint that counts from the present step."""
    saved = anchors.anchor(settings, _addresses(state, address, count), state.sources)
    return _add(state, saved, state.recorded.steps)


def add_on_line(state: DebugState, warrior: int, line: int, settings: BreakpointSettings) -> Breakpoint:
    """Set a breakpoint that counts from step 0, so that existing copies of the line carry it."""
    return _add(state, _on_line(state, warrior, line, settings), 0)


def add_distance(state: DebugState, address: int, field: str, cells: int) -> Breakpoint:
    """Set a breakpoint that halts when a field of a cell comes to point within `cells` of live code.

    If the cell is a warrior's code, the breakpoint is on every copy of that instruction from step 0.
    """
    if field.upper() not in ("A", "B") or cells < 0:
        raise Refusal("a distance is a number of cells, from the A-field's or the B-field's target")
    sources, address = state.sources, address % state.recorded.size
    with state.wounds.temporarily():
        origin = instruction_meant(state, address)
    settings = BreakpointSettings(
        frozenset(), movable=origin is not None, test=f"{field.upper()}_DISTANCE <= {cells}"
    )
    start = address if origin is None else sources.address(origin)
    return _add(state, anchors.anchor(settings, np.array([start]), sources), 0)


def remove(state: DebugState, breakpoint: Breakpoint) -> None:
    state.breakpoints.remove(breakpoint)
    _stop_measuring(state, breakpoint.settings)


def replace_all(state: DebugState, wanted: BreakpointSet) -> None:
    """Remove the breakpoints that a set lacks, and add its others, counting from step 0."""
    unwanted, new = state.breakpoints.differences(wanted)
    for breakpoint in unwanted:
        remove(state, breakpoint)
    for saved in new:
        _add(state, saved, 0)


def change(
    state: DebugState,
    breakpoint: Breakpoint,
    address: int | None,
    count: int | None,
    changes: Mapping[str, Any],
) -> None:
    old = breakpoint.state()
    settings = replace(old.settings, **changes)
    cells = old.address if address is None else address, old.count if count is None else count
    addresses = None if cells == (old.address, old.count) else _addresses(state, *cells)
    _change(state, breakpoint, settings, addresses)


def remove_copies(state: DebugState, breakpoint: Breakpoint, addresses: Iterable[int]) -> None:
    """Take a breakpoint off some of its cells, or remove it if those are all that it has."""
    table, starts = state.breakpoints, state.breakpoints.binding(breakpoint).starts
    unwanted, present = np.unique([each % state.recorded.size for each in addresses]), breakpoint.addresses

    if not np.isin(unwanted, present).all():
        raise Refusal(f"breakpoint {breakpoint.id} is not on that cell")
    if len(unwanted) == len(present):
        remove(state, breakpoint)
    elif breakpoint.settings.movable:
        # The table refers to the edits, so a strong reference back would keep a dropped core in memory.
        state.timeline.edit(
            partial(_take_off, weakref.proxy(table), breakpoint.id, unwanted), keeps_future=True
        )
    else:
        _change(state, breakpoint, breakpoint.settings, starts[~np.isin(starts, unwanted)])


def set_run_target(state: DebugState, address: int | None, source: tuple[int, int] | None) -> None:
    """Run to cursor: a hidden breakpoint on an address or a line, which lasts until the next halt."""
    target = None
    if source is not None:
        target = _on_line(state, *source, BreakpointSettings(movable=True))
    elif address is not None:
        target = SavedBreakpoint(BreakpointSettings(), ((address % state.recorded.size, 1),))
    clear_run_target(state)
    if target is not None:
        state.may_halt_at_start = False
        _add(state, target, 0 if target.gutter else state.recorded.steps, hidden=True)


def clear_run_target(state: DebugState) -> None:
    for hidden in [each for each in state.breakpoints if not each.id]:
        state.breakpoints.remove(hidden)


def _take_off(table: BreakpointTable, id: int, addresses: Array, recorded: RecordedRound) -> None:
    """The edit that takes a breakpoint off some addresses.

    It does nothing if the breakpoint has since been removed, or on a second machine that lacks it.
    """
    for breakpoint in table:
        if breakpoint.id == id:
            recorded.set_sites(table.binding(breakpoint).slot, addresses, False)


def _add(state: DebugState, saved: SavedBreakpoint, since: int, hidden: bool = False) -> Breakpoint:
    _prepare(state, saved.settings)
    breakpoint = state.breakpoints.add(saved, since, hidden)
    if since < state.recorded.steps:
        state.timeline.replay_from(since)
    else:
        state.timeline.checkpoints.drop_from(since + 1)
    return breakpoint


def _change(
    state: DebugState, breakpoint: Breakpoint, settings: BreakpointSettings, addresses: Array | None
) -> None:
    old = breakpoint.settings
    recount = addresses is not None or any(getattr(settings, f) != getattr(old, f) for f in _RECOUNTED)
    since = state.breakpoints.binding(breakpoint).since
    _prepare(state, settings)
    state.breakpoints.change(breakpoint, settings, addresses, recount)
    if recount:
        state.timeline.replay_from(since)
    _stop_measuring(state, old)


def _prepare(state: DebugState, settings: BreakpointSettings) -> None:
    """Refuse settings that are not valid, and have the round record what they need."""
    state.breakpoints.check(settings)
    if settings.measures_distance:
        # Wounds bring live copies, and keep a cell live after an enemy has replaced it.
        state.record(wounds=True)


def _stop_measuring(state: DebugState, gone: BreakpointSettings) -> None:
    """Return to full speed once no breakpoint needs live copies."""
    if gone.measures_distance:
        state.record(wounds=state.breakpoints.any_measures_distance())


def _addresses(state: DebugState, first: int, count: int) -> Array:
    size = state.recorded.size
    if not 1 <= count <= min(size, MAX_RANGE):
        raise Refusal(f"a breakpoint covers from 1 to {min(size, MAX_RANGE):,} cells")
    return (first % size + np.arange(count)) % size


def _on_line(state: DebugState, warrior: int, line: int, settings: BreakpointSettings) -> SavedBreakpoint:
    if not state.sources.indexes(state.check_warrior(warrior), line):
        raise Refusal(f"line {line} makes no instruction")
    return SavedBreakpoint(settings, lines=((int(warrior), int(line), 0),), gutter=True)
