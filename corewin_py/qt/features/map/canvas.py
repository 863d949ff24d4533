"""The sheet of cells on screen, with its mouse and keys."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsView

from corewin_py.debug.views import Status
from corewin_py.qt.features.map.camera import Camera, Frame
from corewin_py.qt.features.map.glyphs import Glyph
from corewin_py.qt.features.map.inks import GROUND, Inks, kind
from corewin_py.qt.features.map.overlay import Overlay, next_addresses
from corewin_py.qt.features.map.questions import Sighting, is_lettered
from corewin_py.qt.features.map.view_keys import steer
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import liveliest
from corewin_py.qt.widgets.controls import WHEEL_NOTCH
from corewin_py.qt.widgets.raster import Raster, Viewed


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """`picked` and `asked` give a tile: its first address and its span."""

    camera_changed = Signal()
    picked = Signal(int, int)
    asked = Signal(int, int, QPoint)

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        self.camera = Camera()
        self.sighting: Sighting | None = None
        super().__init__(background=None)
        self.setAccessibleName("Core map")
        self.setAccessibleDescription("Arrow keys move through core; plus and minus zoom; 0 shows it all")
        self.setMinimumSize(64, 48)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self._engine, self._selection, self._theme = engine, selection, theme
        self._status: Status | None = None
        self._views: tuple[Viewed, ...] = ()
        self._pressed: QPointF | None = None
        self._dragged_from: Camera | None = None
        self._wheel = 0
        self._image = pg.ImageItem(axisOrder="row-major")
        self.addItem(self._image)
        selection.changed.connect(self.viewport().update)

    @property
    def raster(self) -> Raster:
        return Raster(self._status.core_size, self._status.shape) if self._status else Raster(1)

    def show_sighting(self, sighting: Sighting, status: Status, inks: Inks) -> None:
        self.sighting, self._status = sighting, status
        frame = sighting.frame
        self._image.setVisible(bool(frame.filled.size))
        if frame.filled.size:
            grid = np.full(frame.filled.shape, kind(GROUND, Glyph.BLANK))
            grid[frame.filled] = inks.kinds(sighting.survey, status, frame.slots(next_addresses(status)))
            picture = inks.picture(grid, frame.pitch, is_lettered(frame))
            self._image.setImage(picture, autoLevels=False, levels=None)
            self._image.setTransform(
                QTransform.fromScale(1 / frame.ratio, 1 / frame.ratio).translate(*frame.corner)
            )
        self.viewport().update()

    def show_views(self, views: tuple[Viewed, ...]) -> None:
        self._views = views
        self.viewport().update()

    def position_of(self, address: int) -> QPoint:
        """The middle of a cell's tile, in the viewport."""
        frame = self._frame()
        x, y = frame.pixel(address)
        return QPoint(*(int((each + frame.pitch / 2) / frame.ratio) for each in (x, y)))

    def set_row_width(self, cells: int) -> None:
        camera = replace(self._held(self._focus()), row_width=cells)
        self._aim(camera.showing_rows(self.raster) if cells and self.raster.shape is None else camera)

    def zoom(self, steps: int) -> None:
        self._aim(self._held(self._focus()).zoomed(self.raster, steps))

    def fit(self) -> None:
        self._aim(replace(self.camera, zoom=0))

    def nudge(self, right: int, down: int) -> None:
        sheet = self._frame().sheet
        start = self._selection.address
        step = 0 if start is None else right + down * sheet.row
        tile = (sheet.raster.index(start or 0) // sheet.span + step) % sheet.tiles
        self.picked.emit(sheet.raster.address(tile * sheet.span), sheet.span)

    def reveal(self, address: int) -> None:
        if not self._in_sight(address):
            self._aim(self.camera.centred_on(address))

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, self._theme.colour("core"))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.sighting and self._status:
            painter.save()
            overlay = Overlay(painter, self._theme, self.sighting, self._status)
            overlay.paint(self._views, self._selection.address, self.hasFocus())
            painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._measure()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._measure()
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if tile := self._tile_at(QPointF(event.pos())):
                self.asked.emit(*tile, event.globalPos())
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom_at(event.position(), 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        moved = event.position() - self._pressed
        if self.camera.zoom == 0:
            self._pick(event.position())
        elif self._dragged_from:
            (x, y), (right, down) = self._dragged_from.at, self._device(moved)
            self._aim(replace(self._dragged_from, at=(x + right, y + down)))
        elif moved.manhattanLength() >= QApplication.startDragDistance():
            self._dragged_from = self._held(self._frame().nearest(*self._device(self._pressed)))
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._dragged_from is None:
            self._pick(event.position())
        self._pressed = self._dragged_from = None
        self.viewport().unsetCursor()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A touchpad turns by fractions of a notch.
        self._wheel += event.angleDelta().y()
        notches = int(self._wheel / WHEEL_NOTCH)
        self._wheel -= notches * WHEEL_NOTCH
        if notches:
            self._zoom_at(event.position(), notches)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steer(self, event)

    def _frame(self) -> Frame:
        return self.camera.frame(self.raster)

    def _aim(self, camera: Camera) -> None:
        if camera != self.camera:
            self.camera = camera
            self.camera_changed.emit()

    def _measure(self) -> None:
        ratio = self.devicePixelRatioF()
        width, height = (max(1, int(length * ratio)) for length in (self.width(), self.height()))
        self._aim(replace(self.camera, width=width, height=height, ratio=ratio))

    def _device(self, point: QPointF) -> tuple[int, int]:
        return int(point.x() * self.camera.ratio), int(point.y() * self.camera.ratio)

    def _tile_at(self, point: QPointF) -> tuple[int, int] | None:
        frame = self.sighting.frame if self.sighting else None
        address = frame.address_at(*self._device(point)) if frame else None
        return None if frame is None or address is None else (address, frame.sheet.span)

    def _pick(self, point: QPointF) -> None:
        if tile := self._tile_at(point):
            self.picked.emit(*tile)

    def _in_sight(self, address: int) -> bool:
        x, y = self._frame().centre(address % self.raster.size)
        return 0 <= x < self.camera.width and 0 <= y < self.camera.height

    def _focus(self) -> int | None:
        """What the keys zoom about: the selected cell, or else the middle of the screen."""
        if self._selection.address is not None and self._in_sight(self._selection.address):
            return self._selection.address
        return self._frame().nearest(self.camera.width // 2, self.camera.height // 2)

    def _held(self, address: int | None) -> Camera:
        """The same picture, hung from another cell."""
        if address is None:
            return self.camera
        return replace(self.camera, anchor=address, at=self._frame().centre(address))

    def _zoom_at(self, point: QPointF, steps: int) -> None:
        frame, pointer = self._frame(), self._device(point)
        first, span = frame.nearest(*pointer), frame.sheet.span
        if first is None:
            self.zoom(steps)
            return
        anchor = self.camera.anchor
        if not (self.camera.zoom and first <= anchor < first + span):
            anchor = first
            # Hold on to the very cell that the tile shows, or a lone write would slip away as tiles divide.
            if span > 1:
                self._engine.ask(partial(liveliest, first, span), partial(self._refine, first))
        self._aim(replace(self.camera, anchor=anchor, at=pointer).zoomed(self.raster, steps))

    def _refine(self, rough: int, exact: int) -> None:
        if self.camera.anchor == rough:
            self._aim(replace(self.camera, anchor=exact))
