"""Every pairing at a glance: blue where the row's warrior wins, orange where it loses."""

from collections.abc import Sequence
from itertools import product
from math import ceil, floor

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication

from corewin_py.matches.counts import Outcome
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plots import Plot, outcome_fill
from corewin_py.tournament.standings import Standings

_LABEL_WIDTH = 150
_NARROWEST_LABEL = 60
# In pixels, for cells to be drawn one by one.
_LOWEST_CELL = 6
# A benchmark of one warrior is a single row, which must not become stripes down the whole window.
_TALLEST_CELL = 120
_SHADES = 201
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def _signed(number: int) -> str:
    return f"{number:+}" if number else "0"


class _Names(pg.AxisItem):  # type: ignore[misc]
    """An axis of warriors' names. It leaves some out when there is not room for all."""

    def __init__(self, side: str, metrics: QFontMetrics) -> None:
        super().__init__(side)
        self.names: Sequence[str] = ()
        self._metrics = metrics
        self._room = _LABEL_WIDTH
        self.setStyle(tickLength=0, hideOverlappingLabels=False)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        pitch = max(size, 1) / max(high - low, 1)
        upright = self.orientation == "left"
        step = ceil((self._metrics.height() if upright else _NARROWEST_LABEL) / pitch)
        self._room = _LABEL_WIDTH if upright else int(pitch * step) - 6
        cells = range(max(0, ceil(low - 0.5)), min(len(self.names), floor(high + 0.5)))
        return [(step, [cell + 0.5 for cell in cells if cell % step == step // 2])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        elide = Qt.TextElideMode.ElideRight
        return [self._metrics.elidedText(self.names[int(value)], elide, self._room) for value in values]


class _Cells(pg.ImageItem):  # type: ignore[misc]
    """The cells: one image while they are small, and otherwise boxes with the lead written in each."""

    def __init__(self) -> None:
        super().__init__(axisOrder="row-major")
        self.leads = np.empty((0, 0))

    def paint(self, painter: QPainter, *args: object) -> None:
        to_screen, seen = painter.transform(), self.viewRect().toAlignedRect()
        size, metrics = to_screen.mapRect(QRectF(0, 0, 1, 1)).size(), painter.fontMetrics()
        if size.width() < metrics.horizontalAdvance("+100") + 4 or size.height() < _LOWEST_CELL:
            super().paint(painter, *args)
            return
        rows = range(max(0, seen.top()), min(self.leads.shape[0], seen.bottom() + 1))
        columns = range(max(0, seen.left()), min(self.leads.shape[1], seen.right() + 1))
        painter.resetTransform()
        for y, x in product(rows, columns):
            if not np.isnan(lead := self.leads[y, x]):
                place, fill = to_screen.mapRect(QRectF(x, y, 1, 1)), QColor(*self.image[y, x].tolist())
                painter.fillRect(place.adjusted(0, 0, -1, -1), fill)
                if size.height() >= metrics.height():
                    painter.setPen(QColor("black" if fill.lightness() > 135 else "white"))
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, _signed(round(100 * lead)))


class Matrix(Plot):
    """A zoomable grid with a row for each warrior and a column for each opponent."""

    opened = Signal(int, int)  # entrant, opponent

    def __init__(self, theme: Theme) -> None:
        axes = {side: _Names(side, QFontMetrics(QApplication.font())) for side in ("left", "bottom")}
        super().__init__("Matrix of pairings", theme, axisItems=axes)
        self._axes = axes
        self._standings: Standings | None = None
        self._cells = _Cells()
        self._chosen = (0, 0)  # column and row, for the keyboard
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.addItem(self._cells)
        self.view.invertY()
        self.recolour()

    def show_standings(self, standings: Standings) -> None:
        fresh = not self._standings or self._standings.tournament is not standings.tournament
        self._standings = standings
        rows, columns, _ = standings.matrix
        for axis, entrants in zip(self._axes.values(), (rows, columns), strict=True):
            axis.names = [standings.tournament.entrants[entrant].name for entrant in entrants]
            axis.picture = None
            axis.update()
        widest = max(map(self.fontMetrics().horizontalAdvance, self._axes["left"].names))
        self._axes["left"].setWidth(min(widest, _LABEL_WIDTH) + 12)
        self.setMaximumHeight(len(rows) * _TALLEST_CELL + 2 * self.fontMetrics().height())
        if fresh:
            self._chosen = (0, 0)
            self.view.setLimits(xMin=0, xMax=len(columns), yMin=0, yMax=len(rows), minXRange=1, minYRange=1)
            self.view.setRange(xRange=(0, len(columns)), yRange=(0, len(rows)), padding=0)
        self._draw()

    def recolour(self) -> None:
        super().recolour()
        self._draw()

    def describe(self, x: float, y: float) -> str:
        if not self._standings or not (pair := self._pair(x, y)):
            return ""
        record = next(each for each in self._standings.details(pair[0]) if each.opponent == pair[1])
        name, opponent = (self._standings.tournament.entrants[entrant].name for entrant in pair)
        return (
            f"{name} against {opponent}\n"
            f"{record.wins:,} won, {record.losses:,} lost, {record.ties[0]:,} tied\n"
            "Double-click or Enter for the rounds; the wheel zooms"
        )

    def open_at(self, x: float, y: float) -> None:
        if pair := self._pair(x, y):
            self.opened.emit(*pair)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_at(*self._chosen)
        elif key in _ARROWS and self._standings:
            rows, columns, _ = self._standings.matrix
            x, y = np.clip(np.add(self._chosen, _ARROWS[key]), 0, (len(columns) - 1, len(rows) - 1)).tolist()
            self._choose(x, y)
        else:
            event.ignore()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.hasFocus():
            painter.setPen(pg.mkPen(self.theme.colour("text"), width=2))
            painter.setClipRect(self.view.sceneBoundingRect())
            painter.drawRect(self._cells.mapRectToScene(QRectF(*self._chosen, 1, 1)).adjusted(1, 1, -2, -2))

    def _choose(self, x: int, y: int) -> None:
        self._chosen, seen = (x, y), self.view.viewRect()
        across = min(0, x - seen.left()) or max(0, x + 1 - seen.right())
        down = min(0, y - seen.top()) or max(0, y + 1 - seen.bottom())
        self.view.translateBy(x=across, y=down)
        self.setAccessibleDescription(self.describe(x, y))
        self.viewport().update()

    def _pair(self, x: float, y: float) -> tuple[int, int] | None:
        if not self._standings:
            return None
        rows, columns, leads = self._standings.matrix
        played = 0 <= y < len(rows) and 0 <= x < len(columns) and not np.isnan(leads[int(y), int(x)])
        return (rows[int(y)], columns[int(x)]) if played else None

    def _draw(self) -> None:
        if self._standings:
            fills = [outcome_fill(self.theme, outcome) for outcome in reversed(Outcome)]
            colours = pg.ColorMap([0, 0.5, 1], fills).getLookupTable(nPts=_SHADES, alpha=True)
            self._cells.leads = leads = self._standings.matrix[2]
            shades = np.nan_to_num((leads + 1) * (_SHADES // 2), nan=_SHADES).astype(np.uint8)
            self._cells.setImage(np.vstack([colours, np.zeros(4, np.uint8)])[shades], autoLevels=False)
