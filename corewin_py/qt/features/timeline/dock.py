"""The Timeline dock, which feeds the chart and moves the debugger to what is chosen on it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger
    from corewin_py.debug.story import TurnChart

# Curves beyond so many cannot be told apart, and would slow every frame.
MAX_CURVES = 16
# The chart changes slowly during a run, so it leaves most frames to the map.
REDRAW_SECONDS = 0.15
TITLE = "Timeline: processes, and my turns by part"
EMPTY = "Each warrior's processes, cycle by cycle, will be charted here."


class Replayed(NamedTuple):
    """What only a replay of the round can show: the wounds, and my warrior's turns by part."""

    wounds: tuple[Mark, ...] = ()
    turns: TurnChart | None = None


def read_timeline(replays: bool, mine: int, debugger: Debugger) -> tuple[Chart, Replayed | None]:
    if not replays:
        return debugger.chart(), None
    turns = debugger.turn_chart(mine) if mine < len(debugger.warriors) else None
    return debugger.chart(), Replayed(debugger.wound_marks(), turns)


class TimelineDock(Dock):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__("timeline", TITLE, engine)
        self._retitle(0)
        self._selection, self._theme = selection, theme
        self._round: object = None
        self._replayed = Replayed()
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
        self._selection.warrior_changed.connect(self.refresh)

    def query(self) -> Query:
        # Playing the round a second time would slow a run at full speed.
        replays = not (self.engine.running and self.engine.speed is None)
        return partial(read_timeline, replays, self._selection.warrior)

    def paint_snapshot(self, snapshot: Snapshot, answer: tuple[Chart, Replayed | None]) -> None:
        chart, replayed = answer
        this_round = (snapshot.match, snapshot.status.round)
        if replayed is not None or this_round != self._round:
            self._round, self._replayed = this_round, replayed or Replayed()
        if snapshot.running and perf_counter() < self._drawn_at + REDRAW_SECONDS:
            return
        self._drawn_at = perf_counter()
        self.show_empty(None if snapshot.status.warriors else EMPTY)
        self._retitle(len(snapshot.status.warriors))
        self.plot.show_chart(chart, *self._replayed, snapshot.status)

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
