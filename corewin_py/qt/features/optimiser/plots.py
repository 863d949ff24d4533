"""The search's plots: the leader's estimate over time, and score against value for each constant."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from corewin_py.qt.features.optimiser.runner import Report
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.plots import Plot
from corewin_py.tuning.optimiser.model import Entry
from corewin_py.tuning.optimiser.problem import Problem

_NARROWEST, _LOWEST = 250, 130
# A dot this close to the pointer, in pixels, is the one meant.
_REACH = 12


class CandidatePlot(Plot):
    """Dots that each stand for a candidate. The larger ones have played more rounds."""

    opened = Signal(object)  # the values of the candidate that was double-clicked

    def __init__(self, title: str, theme: Theme, problem: Problem, joined: bool = False) -> None:
        super().__init__(title, theme)
        self._title, self.problem = title, problem
        self.entries: Sequence[Entry] = ()
        self.points = np.empty((0, 2))
        self._line, self._dots, self._best = (
            pg.PlotCurveItem(antialias=True),
            pg.ScatterPlotItem(),
            pg.ScatterPlotItem(),
        )
        self._original = pg.InfiniteLine()
        for item in (self._original, self._line, self._dots, self._best):
            self.addItem(item)
        self._line.setVisible(joined)
        self._original.hide()
        self.view.setMouseEnabled(False, False)
        self.getPlotItem().setContentsMargins(2, 0, 10, 2)
        self.getPlotItem().getAxis("bottom").setStyle(maxTextLevel=0)
        self.setMinimumHeight(_LOWEST)
        self.recolour()

    def show_entries(
        self,
        entries: Sequence[Entry],
        points: Sequence[tuple[float, float]],
        best: int,
        span: Sequence[float],
    ) -> None:
        """A point for each entry, of which the one at `best` stands out. `span` is the range of x."""
        self.entries, self.points = entries, np.array(points, float)
        x, y = self.points.T
        rounds = np.array([each.rounds for each in entries])
        sizes = np.minimum(4 + np.log2(rounds / rounds.min()).round(), 9)
        self._dots.setData(x, y, size=4 if self._line.isVisible() else sizes)
        self._best.setData([x[best]], [y[best]], size=10)
        if self._line.isVisible():
            self._line.setData(x, y)
        self.view.setRange(xRange=(span[0], span[-1]), yRange=(y.min() - 1, y.max() + 1), padding=0.06)

    def mark_original(self, value: int) -> None:
        self._original.setValue(value)
        self._original.show()

    def recolour(self) -> None:
        super().recolour()
        colour = self.theme.colour
        self.setTitle(self._title, color=colour("text").name(), size=f"{self.font().pointSize()}pt")
        self._line.setPen(colour("accent"), width=2)
        self._dots.setPen(None)
        self._dots.setBrush(faint(colour("accent"), 0.45))
        self._best.setPen(colour("base"))
        self._best.setBrush(colour("warning"))
        self._original.setPen(pg.mkPen(colour("muted"), style=Qt.PenStyle.DashLine))

    def describe(self, x: float, y: float) -> str:
        if (entry := self._nearest(x, y)) is None:
            return ""
        problem = self.problem
        parts = [f"{name} {value}" for name, value in problem.named(entry.values).items()]
        values = ", ".join(filter(None, [*parts, problem.edits_between(problem.start, entry.values)]))
        figures = f"Scored {entry.score:.1f} in {entry.rounds:,} rounds; estimate {entry.estimate:.1f}"
        return f"{values or 'The original'}\n{figures}\nDouble-click to watch a round."

    def open_at(self, x: float, y: float) -> None:
        if entry := self._nearest(x, y):
            self.opened.emit(entry.values)

    def _nearest(self, x: float, y: float) -> Entry | None:
        distances = np.hypot(*((self.points - (x, y)) / self.view.viewPixelSize()).T)
        return self.entries[distances.argmin()] if self.entries and distances.min() <= _REACH else None


class SearchPlots(QScrollArea):
    """The plots of one search, in as many columns as fit."""

    opened = Signal(object)  # a candidate's values

    def __init__(self, theme: Theme) -> None:
        super().__init__(widgetResizable=True)
        self._theme = theme
        self._drawn: object = None
        self.plots: list[CandidatePlot] = []
        self._grid = QGridLayout(content := QWidget())
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        self.setWidget(content)
        self.setAccessibleName("Plots of the search")
        self.setFrameShape(QScrollArea.Shape.NoFrame)

    def show_report(self, report: Report) -> None:
        problem = report.problem
        if not report.history or self._drawn == (problem, report.history[-1]):
            return
        self._drawn = problem, report.history[-1]
        if not self.plots or self.plots[0].problem is not problem:
            self._make_plots(problem)
        over_time, *by_constant = self.plots
        rounds, leaders = zip(*report.history, strict=True)
        points = [(played, leader.estimate) for played, leader in report.history]
        over_time.show_entries(leaders, points, -1, (0, max(rounds[-1], problem.budget.rounds or 0)))
        entries = [*report.candidates, report.leaders[0]]
        for index, plot in enumerate(by_constant):
            points = [(each.values[index], each.score) for each in entries]
            plot.show_entries(entries, points, -1, problem.space.ranges[index])
            plot.mark_original(problem.start[index])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _make_plots(self, problem: Problem) -> None:
        for plot in self.plots:
            self._grid.removeWidget(plot)
            plot.deleteLater()
        names = () if problem.editable else problem.names  # Edits would hide what each constant does.
        self.plots = [CandidatePlot("Best estimate by rounds played", self._theme, problem, joined=True)]
        self.plots += [CandidatePlot(f"Score by {name}", self._theme, problem) for name in names]
        for plot in self.plots:
            plot.opened.connect(self.opened)
        self._arrange()

    def _arrange(self) -> None:
        """Rows of equal length, in which the first plot takes the places that are left over."""
        if not self.plots:
            return
        rows = -(-len(self.plots) // max(1, self.width() // _NARROWEST))
        rows = max(rows, 2 if len(self.plots) > 3 else 1)
        columns = -(-len(self.plots) // rows)
        spare = min(rows * columns - len(self.plots), columns - 1)
        self._grid.addWidget(self.plots[0], 0, 0, 1, 1 + spare)
        for place, plot in enumerate(self.plots[1:], 1 + spare):
            self._grid.addWidget(plot, *divmod(place, columns))
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, int(column < columns))
