"""A chart of each version's score, with its 95% interval."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plots import Plot
from corewin_py.store.store import StoredScore, Version

_MOST_LABELS = 8


class ScoreChart(Plot):
    """The selected version is the large point, and the baseline's score is a dashed line."""

    picked = Signal(int)  # a version's number

    def __init__(self, theme: Theme) -> None:
        super().__init__("Score of each version", theme)
        self._scored: Sequence[tuple[Version, StoredScore]] = ()
        self._selected: Version | None = None
        self.line, self._intervals = pg.PlotDataItem(), pg.ErrorBarItem(x=np.zeros(0), y=np.zeros(0))
        self._baseline = pg.InfiniteLine(angle=0)
        for item in (self._baseline, self._intervals, self.line):
            self.addItem(item)
        self.view.setMouseEnabled(x=False, y=False)
        self.getPlotItem().setContentsMargins(2, 6, 8, 0)
        self.getPlotItem().getAxis("left").setStyle(maxTickLevel=0)
        self.recolour()

    def show_scores(
        self,
        scored: Sequence[tuple[Version, StoredScore]],
        selected: Version | None,
        baseline: Version | None,
    ) -> None:
        self._scored, self._selected = scored, selected
        level = next((score.score for version, score in scored if version is baseline), None)
        self._baseline.setVisible(level is not None)
        self._baseline.setValue(level or 0)
        labelled = [version.number for version, _ in scored[:: ceil(len(scored) / _MOST_LABELS) or 1]]
        self.getPlotItem().getAxis("bottom").setTicks([[(number, f"v{number}") for number in labelled]])
        if scored:
            low = min(score.score - score.margin for _, score in scored)
            high = max(score.score + score.margin for _, score in scored)
            self.view.setXRange(scored[0][0].number - 0.5, scored[-1][0].number + 0.5, padding=0.02)
            self.view.setYRange(low - 1, high + 1, padding=0.08)
        self._draw()

    def recolour(self) -> None:
        super().recolour()
        self._baseline.setPen(pg.mkPen(self.theme.colour("muted"), style=Qt.PenStyle.DashLine))
        self._draw()

    def describe(self, x: float, y: float) -> str:
        if not self._scored:
            return ""
        version, score = self._nearest(x)
        return (
            f"{version.title}: {score.score:.1f} ±{score.margin:.1f}\nThe dashed line is the baseline's score"
        )

    def open_at(self, x: float, y: float) -> None:
        if self._scored:
            self.picked.emit(self._nearest(x)[0].number)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseDoubleClickEvent(event)  # One click is enough to select.

    def _nearest(self, x: float) -> tuple[Version, StoredScore]:
        return min(self._scored, key=lambda each: abs(each[0].number - x))

    def _draw(self) -> None:
        points = [(version.number, score.score, score.margin) for version, score in self._scored]
        x, y, margins = np.reshape(points, (-1, 3)).T
        accent = self.theme.colour("accent")
        sizes = [13 if version is self._selected else 7 for version, _ in self._scored]
        self._intervals.setData(x=x, y=y, height=2 * margins, pen=pg.mkPen(self.theme.colour("disabled")))
        self.line.setData(
            x, y, pen=accent, symbol="o", symbolSize=sizes, symbolBrush=accent, symbolPen=None, antialias=True
        )
