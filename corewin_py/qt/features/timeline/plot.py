"""The round so far as a chart of processes, over my turns by part. Dragging on it moves through time."""

from __future__ import annotations

from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from corewin_py.debug.provenance import Mark
from corewin_py.debug.views import Chart, Status
from corewin_py.qt.features.timeline.stack import TurnStack
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import tooltip

if TYPE_CHECKING:
    from corewin_py.debug.story import TurnChart

# Each kind of mark: its symbol, its colour's role (None for the warrior's own), and its words.
MARKS = {
    "contact": ("d", "text", "First contact"),
    "death": ("x", None, "{} died"),
    "first_wound": ("o", None, "{}'s first wound"),
    "decisive_wound": ("star", None, "{}'s decisive wound"),
    "halt": ("t", "muted", "Halt"),
}
MARK_HEIGHTS = {"first_wound": 0.5, "decisive_wound": 0.72}  # as shares of the chart's height
SNAP_PIXELS = 6
MOST_COUNT_LABELS = 3  # More would overlap in the default layout.
HEIGHT_STEP = 0.04  # about a pixel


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

    def __init__(self, theme: Theme, curves: int) -> None:
        super().__init__(enableMenu=False)
        self._theme = theme
        self._status: Status | None = None
        self.marks: tuple[Mark, ...] = ()
        self._extent = (0, 0)
        self._dragging = False
        self.now = pg.InfiniteLine(angle=90)
        self.now.addMarker("v", 1, 8)
        self.symbols = pg.ScatterPlotItem(size=10, pen=None)
        self.stack = TurnStack(theme)
        self.addItem(self.stack, ignoreBounds=True)
        # Made once, since a discarded item lingers until the garbage collector runs.
        self.curves = [pg.PlotCurveItem(skipFiniteCheck=True, antialias=True) for _ in range(curves)]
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

    def show_chart(
        self, chart: Chart, wounds: tuple[Mark, ...], turns: TurnChart | None, status: Status
    ) -> None:
        self._status = status
        for index, curve in enumerate(self.curves):
            curve.setVisible(index < chart.processes.shape[1])
        for curve, counts in zip(self.curves, chart.processes.T, strict=False):
            curve.setData(*corners(chart.cycles, height_of(counts)))
        known = max(int(chart.cycles.max(initial=0)), status.cycle)
        cycles = self._extent[0] if self._dragging else min(round_up(known, 100), status.max_cycles)
        extent = (cycles, round_up(int(chart.processes.max(initial=0)), 10))
        marks = (*chart.marks, *wounds)
        if (extent, marks) != (self._extent, self.marks):
            self._extent, self.marks = extent, marks
            self._draw_axes()
            self._draw_marks()
        self.stack.show_turns(turns, self._top)
        self.now.setValue(status.shown_cycle)

    def x_of(self, cycle: int) -> int:
        return int(self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(cycle, 0))).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            if mark := self._mark_at(event.position()):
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
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        return bool(super().viewportEvent(event))

    def describe(self, point: QPointF) -> str:
        if (mark := self._mark_at(point)) and self._status:
            name = "" if mark.warrior is None else self._status.warriors[mark.warrior].name
            return f"{MARKS[mark.kind][2].format(name)} in cycle {mark.cycle:,}. Click to go there."
        cycle = self._cycle_at(point.x())
        turns = self.stack.describe(cycle)
        return f"Cycle {cycle:,}. Click or drag to go there." + (f"\nMy turns: {turns}" if turns else "")

    def _cycle_at(self, x: float) -> int:
        cycle = self.getViewBox().mapSceneToView(self.mapToScene(int(x), 0)).x()
        return min(max(0, round(float(cycle))), self._extent[0])

    def position_of(self, mark: Mark) -> QPointF:
        return QPointF(self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(*self._place_of(mark)))))

    def _place_of(self, mark: Mark) -> tuple[int, float]:
        """A mark's place on the chart. Each kind has its own height, since wounds come close together."""
        return mark.cycle, MARK_HEIGHTS.get(mark.kind, 0.92) * self._top

    def _mark_at(self, point: QPointF) -> Mark | None:
        near = [mark for mark in self.marks if abs(self.x_of(mark.cycle) - point.x()) <= SNAP_PIXELS]
        return min(near, key=lambda mark: (self.position_of(mark) - point).manhattanLength(), default=None)

    def _draw_axes(self) -> None:
        cycles, processes = self._extent
        self.setRange(
            xRange=(-0.01 * cycles, 1.02 * cycles), yRange=(-0.04 * self._top, self._top), padding=0
        )
        stride = round_up(cycles // 5, 1)
        self.getAxis("bottom").setTicks([[(at, _short(at)) for at in range(0, cycles + 1, stride)]])
        digits = len(str(processes))
        counts = [10**power for power in range(0, digits, ceil(digits / MOST_COUNT_LABELS))]
        self.getAxis("left").setTicks([[(float(height_of(count)), _short(count)) for count in counts]])

    @property
    def _top(self) -> float:
        """The chart's height, including a lane for the marks above the curves."""
        return 1.2 * float(height_of(max(10, self._extent[1])))

    def _draw_marks(self) -> None:
        spots = []
        for mark in self.marks:
            symbol, role, _ = MARKS[mark.kind]
            colour = self._theme.colour(role) if role else self._theme.warrior(mark.warrior or 0)
            size = 14 if symbol == "star" else 10
            spots.append({"pos": self._place_of(mark), "symbol": symbol, "brush": colour, "size": size})
        self.symbols.setData(spots)
        self.stack.marks = [QPointF(*self._place_of(mark)) for mark in self.marks]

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
        self.stack.recolour()
        self._draw_marks()


def _short(number: int) -> str:
    for unit, size in (("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if number >= size:
            return f"{number / size:g}{unit}"
    return str(number)
