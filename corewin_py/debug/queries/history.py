"""A cell's history, found by replaying the round on a second machine."""

from collections.abc import Sequence

from corewin_py.debug.provenance import HistoryEntry
from corewin_py.debug.state import DebugState
from corewin_py.mars.recorded_round import Recording, reading
from corewin_py.mars.results import Rows
from corewin_py.mars.touch import Touch

# A history holds a cell's latest changes, up to this many. Memory pages that stay unused cost nothing.
MAX_HISTORY = 2**20


def cell_history(state: DebugState, address: int) -> Sequence[HistoryEntry]:
    """Every change to a cell up to the present step, oldest first."""
    sources, steps = state.sources, state.recorded.steps
    length = min(MAX_HISTORY, steps + len(state.timeline.edits) + 1)
    replay = state.timeline.fork(Recording(history_of=address, history_length=length))
    replay.forward(steps)
    changes, loads = reading.history(replay.recorded), []
    if origin := sources.loaded_at(address):
        cell, empty = sources.instruction(origin), state.recorded.rules.empty_cell
        loads.append(HistoryEntry(0, 0, origin.warrior, "loaded", None, sources.line(origin), empty, cell))

    def entry(index: int) -> HistoryEntry:
        if index < len(loads):
            return loads[index]
        change = changes[index - len(loads)]
        when, cells = (change.step, change.cycle), (change.before, change.after)
        if change.touch == Touch.NONE:
            return HistoryEntry(*when, None, "edited", None, None, *cells)
        line = sources.line_of(change.writer_origin)
        return HistoryEntry(*when, change.warrior, change.touch.name.lower(), change.writer, line, *cells)

    return Rows(len(loads) + len(changes), entry)
