"""The flat map's widget, with its mouse and key handling."""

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
from corewin_py.qt.features.map.overlay import Overlay, next_addresses
from corewin_py.qt.features.map.palette import BACKGROUND, Palette, kind
from corewin_py.qt.features.map.queries import MapData, has_text
from corewin_py.qt.features.map.view_keys import handle_key
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import most_active_cell
from corewin_py.qt.widgets.controls import WHEEL_NOTCH
from corewin_py.qt.widgets.raster import Raster, ViewRange


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """The flat map. `picked` and `tooltip_requested` carry a tile's first address and its span."""

    camera_changed = Signal()
    picked = Signal(int, int)
    tooltip_requested = Signal(int, int, QPoint)

    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        self.camera = Camera()
        self.map_data: MapData | None = None
        super().__init__(background=None)
        self.setAccessibleName("Core map")
        self.setAccessibleDescription("Arrow keys move through core; plus and minus zoom; 0 shows it all")
        self.setMinimumSize(64, 48)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self._engine, self._selection, self._theme = engine, selection, theme
        self._status: Status | None = None
        self._views: tuple[ViewRange, ...] = ()
        self._pressed: QPointF | None = None
        self._dragged_from: Camera | None = None
        self._wheel = 0
        self._image = pg.ImageItem(axisOrder="row-major")
        self.addItem(self._image)
        selection.changed.connect(self.viewport().update)

    @property
    def raster(self) -> Raster:
        return Raster(self._status.core_size, self._status.shape) if self._status else Raster(1)

    def show_map(self, map_data: MapData, status: Status, palette: Palette) -> None:
        self.map_data, self._status = map_data, status
        frame = map_data.frame
        self._image.setVisible(bool(frame.filled.size))
        if frame.filled.size:
            grid = np.full(frame.filled.shape, kind(BACKGROUND, Glyph.BLANK))
            grid[frame.filled] = palette.kinds(
                map_data.survey, status, frame.tile_indexes(next_addresses(status))
            )
            picture = palette.picture(grid, frame.pitch, has_text(frame))
            self._image.setImage(picture, autoLevels=False, levels=None)
            self._image.setTransform(
                QTransform.fromScale(1 / frame.ratio, 1 / frame.ratio).translate(*frame.corner)
            )
        self.viewport().update()

    def show_views(self, views: tuple[ViewRange, ...]) -> None:
        self._views = views
        self.viewport().update()

    def position_of(self, address: int) -> QPoint:
        """The middle of a cell's tile, in the viewport."""
        frame = self._frame()
        x, y = frame.pixel(address)
        return QPoint(*(int((each + frame.pitch / 2) / frame.ratio) for each in (x, y)))

    def set_row_width(self, cells: int) -> None:
        camera = replace(self._anchored_at(self._zoom_centre()), row_width=cells)
        self._set_view(camera.showing_rows(self.raster) if cells and self.raster.shape is None else camera)

    def zoom(self, steps: int) -> None:
        self._set_view(self._anchored_at(self._zoom_centre()).zoomed(self.raster, steps))

    def fit(self) -> None:
        self._set_view(replace(self.camera, zoom=0))

    def move_by(self, right: int, down: int) -> None:
        layout = self._frame().layout
        start = self._selection.address
        step = 0 if start is None else right + down * layout.row
        tile = (layout.raster.index(start or 0) // layout.span + step) % layout.tiles
        self.picked.emit(layout.raster.address(tile * layout.span), layout.span)

    def reveal(self, address: int) -> None:
        if not self._is_visible(address):
            self._set_view(self.camera.centred_on(address))

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, self._theme.colour("core"))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if self.map_data and self._status:
            painter.save()
            overlay = Overlay(painter, self._theme, self.map_data, self._status)
            overlay.paint(self._views, self._selection.address, self.hasFocus())
            painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._update_size()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._update_size()
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if tile := self._tile_at(QPointF(event.pos())):
                self.tooltip_requested.emit(*tile, event.globalPos())
            return True
        return bool(super().viewportEvent(event))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self._pick(event.position())  # for the context menu to act on
        else:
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
            self._set_view(replace(self._dragged_from, at=(x + right, y + down)))
        elif moved.manhattanLength() >= QApplication.startDragDistance():
            self._dragged_from = self._anchored_at(self._frame().nearest(*self._device(self._pressed)))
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
        handle_key(self, event)

    def _frame(self) -> Frame:
        return self.camera.frame(self.raster)

    def _set_view(self, camera: Camera) -> None:
        if camera != self.camera:
            self.camera = camera
            self.camera_changed.emit()

    def _update_size(self) -> None:
        ratio = self.devicePixelRatioF()
        width, height = (max(1, int(length * ratio)) for length in (self.width(), self.height()))
        self._set_view(replace(self.camera, width=width, height=height, ratio=ratio))

    def _device(self, point: QPointF) -> tuple[int, int]:
        return int(point.x() * self.camera.ratio), int(point.y() * self.camera.ratio)

    def _tile_at(self, point: QPointF) -> tuple[int, int] | None:
        frame = self.map_data.frame if self.map_data else None
        address = frame.address_at(*self._device(point)) if frame else None
        return None if frame is None or address is None else (address, frame.layout.span)

    def _pick(self, point: QPointF) -> None:
        if tile := self._tile_at(point):
            self.picked.emit(*tile)

    def _is_visible(self, address: int) -> bool:
        x, y = self._frame().centre(address % self.raster.size)
        return 0 <= x < self.camera.width and 0 <= y < self.camera.height

    def _zoom_centre(self) -> int | None:
        """The cell that keyboard zooming keeps in place: the selected one, or else the middle one."""
        if self._selection.address is not None and self._is_visible(self._selection.address):
            return self._selection.address
        return self._frame().nearest(self.camera.width // 2, self.camera.height // 2)

    def _anchored_at(self, address: int | None) -> Camera:
        """A camera that shows the same picture, with another cell as its anchor."""
        if address is None:
            return self.camera
        return replace(self.camera, anchor=address, at=self._frame().centre(address))

    def _zoom_at(self, point: QPointF, steps: int) -> None:
        frame, pointer = self._frame(), self._device(point)
        first, span = frame.nearest(*pointer), frame.layout.span
        if first is None:
            self.zoom(steps)
            return
        anchor = self.camera.anchor
        if not (self.camera.zoom and first <= anchor < first + span):
            anchor = first
            # Anchor on the cell that the block shows, or a lone write would drift off as blocks divide.
            if span > 1:
                self._engine.ask(partial(most_active_cell, first, span), partial(self._refine, first))
        self._set_view(replace(self.camera, anchor=anchor, at=pointer).zoomed(self.raster, steps))

    def _refine(self, rough: int, exact: int) -> None:
        if self.camera.anchor == rough:
            self._set_view(replace(self.camera, anchor=exact))
