"""My warrior's turns, stacked by part behind the timeline's curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from corewin_py.base.wording import percent
from corewin_py.mars.layout import Array
from corewin_py.qt.state.part_colours import part_colour
from corewin_py.qt.state.theme import Theme, faint

if TYPE_CHECKING:
    from corewin_py.debug.story import TurnChart

_STRENGTH = 0.3
_MARK_ROOM = QMarginsF(7, 4, 7, 4)  # between a name and the middle of a mark


class Layer(NamedTuple):
    """In each band of cycles, the `shares` of the turns that one name has, and the shares `below` them."""

    name: str
    colour: QColor
    below: Array
    shares: Array


class TurnStack(pg.GraphicsObject):  # type: ignore[misc]
    """A layer for each part, and on top the turns that were lost."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._turns: TurnChart | None = None
        self._edges: Array = np.zeros(1)
        self._height = 1.0
        self.layers: list[Layer] = []
        self.marks: list[QPointF] = []  # for the names to keep clear of
        self.setZValue(-1)

    def show_turns(self, turns: TurnChart | None, height: float) -> None:
        """`height` is that of all the turns."""
        self.prepareGeometryChange()
        self._turns, self._height, self.layers = turns, height, []
        if turns is not None:
            names = [*(part.name for part in turns.parts), "lost to the enemy", "on other DATs"]
            colours = [part_colour(self._theme, part.kind) for part in turns.parts]
            colours += map(self._theme.colour, ("error", "muted"))
            counts = np.vstack([turns.own.T, turns.lost, turns.stray])
            shares = counts / np.maximum(counts.sum(axis=0), 1)
            layers = map(Layer, names, colours, shares.cumsum(axis=0) - shares, shares)
            self._edges, self.layers = turns.edges, [layer for layer in layers if layer.shares.any()]
        self.update()

    def recolour(self) -> None:
        self.show_turns(self._turns, self._height)

    def describe(self, cycle: int) -> str:
        """The shares at a cycle, the largest first."""
        band = int(np.searchsorted(self._edges, cycle, "right")) - 1
        if band >= len(self._edges) - 1:
            return ""
        shares = sorted(((layer.shares[band], layer.name) for layer in self.layers), reverse=True)
        return ", ".join(f"{name} {percent(share, 1)}" for share, name in shares if share)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, float(self._edges[-1]), self._height)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        xs = np.repeat(self._edges, 2)[1:-1]
        for layer in self.layers:
            ys = self._height * np.repeat(np.concatenate([layer.below + layer.shares, layer.below[::-1]]), 2)
            painter.setBrush(faint(layer.colour, _STRENGTH))
            painter.drawPolygon(
                QPolygonF(list(map(QPointF, [*xs.tolist(), *xs[::-1].tolist()], ys.tolist())))
            )
        to_pixels = painter.transform()
        painter.resetTransform()
        whole, marks = to_pixels.mapRect(self.boundingRect()), list(map(to_pixels.map, self.marks))
        for layer in self.layers:
            if box := self.label_box(layer, painter.fontMetrics().size(0, layer.name), whole, marks):
                painter.setPen(layer.colour)
                painter.drawText(box, layer.name)

    def label_box(self, layer: Layer, size: QSize, whole: QRectF, marks: list[QPointF]) -> QRectF | None:
        """Where a layer's name has most room, clear of the marks, if that is enough. All are in pixels."""
        bands = int(np.ceil(size.width() * len(layer.shares) / max(whole.width(), 1)))
        if bands > len(layer.shares):
            return None
        windows = np.lib.stride_tricks.sliding_window_view
        floors, roofs = (
            windows(layer.below, bands).max(axis=1),
            windows(layer.below + layer.shares, bands).min(axis=1),
        )
        for first in np.argsort(floors - roofs, kind="stable"):
            if (roofs[first] - floors[first]) * whole.height() < 0.6 * size.height():
                break
            x = whole.left() + whole.width() * self._edges[first] / self._edges[-1]
            y = whole.bottom() - whole.height() * (roofs[first] + floors[first]) / 2
            box = QRectF(x + 2, y - size.height() / 2, size.width(), size.height())
            if not any(map(box.marginsAdded(_MARK_ROOM).contains, marks)):
                return box
        return None
