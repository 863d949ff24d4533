"""The round so far as a chart of processes by cycle. Dragging on it moves through time."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart, Status
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.plain import tooltip

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

# Each kind of mark: its symbol, its colour's role (None for the warrior's own), and its words.
MARKS = {
    "contact": ("d", "text", "First contact"),
    "death": ("x", None, "{} died"),
    "halt": ("t", "muted", "Halt"),
}
SNAP_PIXELS = 6
HEIGHT_STEP = 0.04  # about a pixel
# Curves beyond so many cannot be told apart, and would slow every frame.
MAX_CURVES = 16
# The chart changes slowly during a run, so it leaves most frames to the map.
REDRAW_SECONDS = 0.15
TITLE = "Timeline: processes by cycle"
EMPTY = "Each warrior's processes, cycle by cycle, will be charted here."


def height_of(processes: ArrayLike) -> NDArray[np.float64]:
    """A process count's height on the chart. The scale is logarithmic, but has room for 0."""
    return np.log10(1 + 2 * np.asarray(processes, np.float64))


def corners(
    cycles: NDArray[np.int64], heights: NDArray[np.float64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The points at which a curve visibly rises or falls. Drawing all of them would be slow."""
    jumps = np.diff(np.round(heights / HEIGHT_STEP), prepend=np.inf, append=np.inf) != 0
    steep = np.abs(np.diff(heights, append=np.inf)) > HEIGHT_STEP
    keep = jumps[:-1] | steep
    return cycles[keep], heights[keep]


def round_up(number: int, least: int) -> int:
    """The next of 1, 2, 5, 10, 20 and so on, so that an axis grows in a few jumps."""
    ends = (digit * int(10**power) for power in range(19) for digit in (1, 2, 5))
    return next(end for end in ends if end >= max(number, least))


class TimelinePlot(pg.PlotWidget):  # type: ignore[misc]
    cycle_chosen = Signal(object)
    mark_chosen = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(enableMenu=False)
        self._theme = theme
        self._status: Status | None = None
        self._marks: tuple[Mark, ...] = ()
        self._extent = (0, 0)
        self._dragging = False
        self.now = pg.InfiniteLine(angle=90)
        self.now.addMarker("v", 1, 8)
        self.symbols = pg.ScatterPlotItem(size=10, pen=None)
        # Made once, since a discarded item lingers until the garbage collector runs.
        self.curves = [pg.PlotCurveItem(skipFiniteCheck=True, antialias=True) for _ in range(MAX_CURVES)]
        for curve in self.curves:
            curve.setSegmentedLineMode("on")
            self.addItem(curve, ignoreBounds=True)
        for item in (self.now, self.symbols):
            item.setZValue(1)
            self.addItem(item, ignoreBounds=True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setAcceptDrops(False)  # Files are for the window.
        self.getPlotItem().layout.setContentsMargins(0, 3, 6, 0)
        self.setAccessibleName("Timeline")
        self.setAccessibleDescription("Left, Right, Home and End move through the round")
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setMinimumSize(160, 70)
        theme.changed.connect(self._recolour)
        self._recolour()

    def show_chart(self, chart: Chart, status: Status) -> None:
        self._status = status
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < chart.processes.shape[1])
        for curve, counts in zip(self.curves, chart.processes.T, strict=False):
            curve.setData(*corners(chart.cycles, height_of(counts)))
        known = max(int(chart.cycles.max(initial=0)), status.cycle)
        cycles = self._extent[0] if self._dragging else min(round_up(known, 100), status.max_cycles)
        extent = (cycles, round_up(int(chart.processes.max(initial=0)), 10))
        if (extent, chart.marks) != (self._extent, self._marks):
            self._extent, self._marks = extent, chart.marks
            self._draw_axes()
            self._draw_marks()
        self.now.setValue(status.shown_cycle)

    def x_of(self, cycle: int) -> int:
        return int(self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(cycle, 0))).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            if mark := self._mark_at(event.position().x()):
                self.mark_chosen.emit(mark)
            else:
                self.mouseMoveEvent(event)

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.cycle_chosen.emit(self._cycle_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        now, stride = self._status.cycle if self._status else 0, max(1, self._extent[0] // 100)
        targets: dict[int, int] = {
            Qt.Key.Key_Left: now - stride,
            Qt.Key.Key_Right: now + stride,
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: self._status.max_cycles if self._status else 0,
        }
        event.setAccepted(event.key() in targets)
        if event.isAccepted():
            self.cycle_chosen.emit(max(0, targets[event.key()]))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.describe(event.pos().x())), self)
            return True
        return bool(super().viewportEvent(event))

    def describe(self, x: float) -> str:
        if (mark := self._mark_at(x)) and self._status:
            name = "" if mark.warrior is None else self._status.warriors[mark.warrior].name
            return f"{MARKS[mark.kind][2].format(name)} in cycle {mark.cycle:,}. Click to go there."
        return f"Cycle {self._cycle_at(x):,}. Click or drag to go there."

    def _cycle_at(self, x: float) -> int:
        cycle = self.getViewBox().mapSceneToView(self.mapToScene(int(x), 0)).x()
        return min(max(0, round(float(cycle))), self._extent[0])

    def _mark_at(self, x: float) -> Mark | None:
        nearest = min(self._marks, key=lambda mark: abs(self.x_of(mark.cycle) - x), default=None)
        return nearest if nearest and abs(self.x_of(nearest.cycle) - x) <= SNAP_PIXELS else None

    def _draw_axes(self) -> None:
        cycles, processes = self._extent
        self.setRange(
            xRange=(-0.01 * cycles, 1.02 * cycles), yRange=(-0.04 * self._top, self._top), padding=0
        )
        stride = round_up(cycles // 5, 1)
        self.getAxis("bottom").setTicks([[(at, _short(at)) for at in range(0, cycles + 1, stride)]])
        counts = [10**power for power in range(len(str(processes)))]
        self.getAxis("left").setTicks([[(float(height_of(count)), _short(count)) for count in counts]])

    @property
    def _top(self) -> float:
        """The chart's height, including a lane for the marks above the curves."""
        return 1.2 * float(height_of(max(10, self._extent[1])))

    def _draw_marks(self) -> None:
        spots = []
        for mark in self._marks:
            symbol, role, _ = MARKS[mark.kind]
            colour = self._theme.colour(role) if role else self._theme.warrior(mark.warrior or 0)
            spots.append({"pos": (mark.cycle, 0.92 * self._top), "symbol": symbol, "brush": colour})
        self.symbols.setData(spots)

    def _recolour(self) -> None:
        self.setBackground(self._theme.colour("base"))
        self.now.setPen(self._theme.colour("text"))
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(self._theme.colour("border"))
            axis.setTextPen(self._theme.colour("muted"))
            axis.setStyle(tickFont=font, tickLength=3, tickTextOffset=2, hideOverlappingLabels=False)
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("100k") + 4)
        self.getAxis("bottom").setHeight(self.fontMetrics().height() + 4)
        for index, curve in enumerate(self.curves):
            curve.setPen(self._theme.warrior(index), width=1.8)
        self._draw_marks()


def _short(number: int) -> str:
    for unit, size in (("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if number >= size:
            return f"{number / size:g}{unit}"
    return str(number)


class TimelineDock(Dock):
    def __init__(self, engine: Engine, theme: Theme) -> None:
        super().__init__("timeline", TITLE, engine)
        self._retitle(0)
        self.plot = TimelinePlot(theme)
        self._drawn_at = 0.0
        self._seeking = False
        self._wanted: Callable[[Debugger], object] | None = None
        self.set_content(self.plot)
        self.show_empty(EMPTY)
        self.plot.cycle_chosen.connect(lambda cycle: self._seek(lambda debugger: debugger.seek_cycle(cycle)))
        self.plot.mark_chosen.connect(lambda mark: self._seek(lambda debugger: debugger.seek(mark.steps)))

    def query(self) -> Query:
        return lambda debugger: debugger.chart()

    def paint_snapshot(self, snapshot: Snapshot, answer: Chart) -> None:
        if snapshot.running and perf_counter() < self._drawn_at + REDRAW_SECONDS:
            return
        self._drawn_at = perf_counter()
        self.show_empty(None if snapshot.status.warriors else EMPTY)
        self._retitle(len(snapshot.status.warriors))
        self.plot.show_chart(answer, snapshot.status)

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
