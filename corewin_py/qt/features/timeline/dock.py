"""The Timeline dock, which feeds the chart and moves the debugger to what is chosen on it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# Curves beyond so many cannot be told apart, and would slow every frame.
MAX_CURVES = 16
# The chart changes slowly during a run, so it leaves most frames to the map.
REDRAW_SECONDS = 0.15
TITLE = "Timeline: processes by cycle"
EMPTY = "Each warrior's processes, cycle by cycle, will be charted here."


def read_timeline(wounds: bool, debugger: Debugger) -> tuple[Chart, tuple[Mark, ...] | None]:
    return debugger.chart(), debugger.wound_marks() if wounds else None


class TimelineDock(Dock):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__("timeline", TITLE, engine)
        self._retitle(0)
        self._selection, self._theme = selection, theme
        self._round: object = None
        self._wounds: tuple[Mark, ...] = ()
        self._drawn_at = 0.0
        self._seeking = False
        self._wanted: Callable[[Debugger], object] | None = None
        self.show_empty(EMPTY)

    def build(self) -> None:
        from corewin_py.qt.features.timeline.plot import TimelinePlot  # pyqtgraph is slow to import

        self.plot = TimelinePlot(self._theme, MAX_CURVES)
        self.set_content(self.plot)
        self.plot.cycle_chosen.connect(lambda cycle: self._seek(lambda debugger: debugger.seek_cycle(cycle)))
        self.plot.mark_chosen.connect(self._visit)
        self.engine.running_changed.connect(self.refresh)
        self.engine.speed_changed.connect(self.refresh)

    def query(self) -> Query:
        # Finding wounds plays the round a second time, which would slow a run at full speed.
        return partial(read_timeline, not (self.engine.running and self.engine.speed is None))

    def paint_snapshot(self, snapshot: Snapshot, answer: tuple[Chart, tuple[Mark, ...] | None]) -> None:
        chart, wounds = answer
        this_round = (snapshot.match, snapshot.status.round)
        if wounds is not None or this_round != self._round:
            self._round, self._wounds = this_round, wounds or ()
        if snapshot.running and perf_counter() < self._drawn_at + REDRAW_SECONDS:
            return
        self._drawn_at = perf_counter()
        self.show_empty(None if snapshot.status.warriors else EMPTY)
        self._retitle(len(snapshot.status.warriors))
        self.plot.show_chart(chart, self._wounds, snapshot.status)

    def _visit(self, mark: Mark) -> None:
        Moment(mark.steps, mark.address, mark.line, mark.by_line).visit(self.engine, self._selection)

    def _retitle(self, warriors: int) -> None:
        self.setWindowTitle(
            f"Timeline: the first {MAX_CURVES} of {warriors:,} warriors" if warriors > MAX_CURVES else TITLE
        )
        self.toggleViewAction().setText("Timeline")

    def _seek(self, move: Callable[[Debugger], object] | None) -> None:
        """Seek, or if a seek is under way, replace the one waiting. A drag outpaces a huge core."""
        if self._seeking or move is None:
            self._wanted = move
            return
        self._seeking, self._wanted = True, None
        self.engine.move(move, self._arrived, self._arrived)

    def _arrived(self, outcome: object) -> None:
        self._seeking = False
        self._seek(None if isinstance(outcome, ValueError) else self._wanted)
