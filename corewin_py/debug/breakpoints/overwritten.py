"""The copies of a movable breakpoint that have been overwritten, found by replaying the round."""

from collections.abc import Sequence

import numpy as np

from corewin_py.debug.breakpoints.breakpoint import Binding, Breakpoint
from corewin_py.debug.breakpoints.settings import OverwrittenCopy
from corewin_py.debug.state import DebugState
from corewin_py.debug.timeline.timeline import Timeline
from corewin_py.mars.recorded_round import Array, RecordedRound, Recording, logs
from corewin_py.mars.results import Rows

# The first so many are listed. A paper loses some thousands in a standard round.
MAX_OVERWRITTEN = 2**20


class _Replay:
    """One breakpoint's log, on a second machine that only runs forwards."""

    def __init__(self, timeline: Timeline, binding: Binding, needs_wounds: bool) -> None:
        self._timeline, self._binding = timeline, binding
        self._recording = Recording(log="lost_copy_log", wounds=needs_wounds)
        self._fork: Timeline | None = None
        self._logs: list[Array] = []
        self._last_step = -1

    def rows(self, steps: int) -> Array:
        if steps > self._last_step:
            if self._fork is None:
                self._fork, self._logs = self._timeline.fork(self._recording, prepare=self._install), []
            fork, self._fork, self._last_step = self._fork, None, -1  # A cancelled replay starts afresh.
            for log in fork.read_log(steps):
                self._logs.append(log)
                if sum(map(len, self._logs)) >= MAX_OVERWRITTEN:
                    break
            self._logs = [np.concatenate(self._logs)[:MAX_OVERWRITTEN]]
            self._fork, self._last_step = fork if fork.is_small else None, steps
        first, end = np.searchsorted(logs.steps_of(self._logs[0]), [self._binding.since, steps], "right")
        return self._logs[0][first:end]

    def _install(self, twin: RecordedRound) -> None:
        self._binding.round.slots.copy_to(twin, self._binding.slot, self._binding.starts)


def overwritten_copies(state: DebugState, breakpoint: Breakpoint) -> Sequence[OverwrittenCopy]:
    """A breakpoint's copies that a MOV.I has overwritten so far, oldest first."""
    binding, settings = state.breakpoints.binding(breakpoint), breakpoint.settings
    if not settings.movable:
        return ()
    # Taking the breakpoint off a cell is an edit that leaves the other replays as they are.
    replay = state.replay(
        (_Replay, binding.serial, len(state.timeline.edits)),
        lambda: _Replay(state.timeline, binding, settings.measures_distance),
    )
    rows, sources = replay.rows(state.recorded.steps), state.sources
    cycle_of = state.timeline.edits.cycles(state.recorded).cycle_of

    def copy(index: int) -> OverwrittenCopy:
        lost = logs.lost_copy(rows, index)
        return OverwrittenCopy(
            address=lost.address,
            hits=lost.hits,
            made_cycle=cycle_of(lost.made_step) if lost.made_step else None,
            step=lost.step,
            cycle=cycle_of(lost.step),
            warrior=lost.warrior,
            writer=lost.writer,
            source=sources.line_of(lost.writer_origin),
            instruction=lost.instruction,
            by_copy=lost.by_copy,
        )

    return Rows(len(rows), copy)
