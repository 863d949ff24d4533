"""The map's 3-D view of a volume: a cloud of cells that can be rotated, sliced and clicked."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from corewin_py.debug.views import Status
from corewin_py.qt.features.map.cloud_flat import FlatSurface
from corewin_py.qt.features.map.controls import AXES
from corewin_py.qt.features.map.glyphs import Floats, Glyph, Outline
from corewin_py.qt.features.map.orbit import CloudCells, Geometry, Orbit, Projection, box, points, to_world
from corewin_py.qt.features.map.overlay import next_addresses
from corewin_py.qt.features.map.palette import Palette, rgb
from corewin_py.qt.features.map.view_keys import handle_key
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import WHEEL_NOTCH
from corewin_py.qt.widgets.opengl import has_opengl
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.qt.widgets.raster import Numbers
from corewin_py.redcode.shape import Shape

# A ball's diameter in cells. It shows the kind of access, as the glyph does on the flat map.
SIZES = {
    Glyph.BLANK: 0.22,
    Glyph.LOADED: 0.8,
    Glyph.DOT: 0.3,
    Glyph.SQUARE: 0.8,
    Glyph.PLUS: 0.42,
    Glyph.MINUS: 0.42,
    Glyph.CROSS: 0.58,
    Glyph.PROCESS: 0.9,
}
NEXT_SIZE = 1.4
OUTSIDE_SLICE_OPACITY = 0.26
# The balls' total area is kept below this share of the volume's outline.
MAX_COVER = 0.4
FOG = 0.55
DEGREES_PER_PIXEL = 0.4
DEGREES_PER_KEY = 6
PICK_PIXELS = 7

_SIZE_OF = np.array([SIZES[glyph] for glyph in Glyph], np.float32)


def make_surface() -> Any:
    if not has_opengl():
        return FlatSurface()
    from corewin_py.qt.features.map.cloud_gl import GLSurface

    return GLSurface()


def _shrinkage(diameters: Floats, shape: Shape) -> float:
    """The factor by which balls must shrink so that the inside of a full core can be seen."""
    x, y, z = shape
    # The mean area of a box's outline, over all directions, is a quarter of its surface.
    outline = (x * y + x * z + y * z) / 2
    covered = float(np.pi / 4 * (diameters**2).sum())
    return math.sqrt(MAX_COVER * outline / covered) if covered > MAX_COVER * outline else 1.0


class Cloud(QWidget):
    """Draws each touched cell as a ball. Its signals give a tile's first address and its span."""

    picked = Signal(int, int)
    tooltip_requested = Signal(int, int, QPoint)

    def __init__(self, selection: Selection, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Cloud of cells")
        self.setAccessibleDescription("Arrow keys turn the volume; plus and minus zoom; 0 starts again")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.orbit = Orbit()
        self.surface = make_surface()
        self.surface.setParent(self)
        self.surface.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.surface.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._axis_names = [plain_label(axis, "muted") for axis in AXES]
        for name in self._axis_names:
            name.setParent(self)
            name.adjustSize()
        self._selection, self._theme = selection, theme
        self._slice: tuple[int, int] | None = None
        self._shown: tuple[CloudCells, Status, Palette] | None = None
        self._pickable = np.zeros(0, np.int64)
        self._pressed: tuple[QPointF, Orbit] | None = None
        self._dragging = False
        selection.changed.connect(self._draw)

    def show_cells(self, cloud_cells: CloudCells, status: Status, palette: Palette) -> None:
        self._shown = (cloud_cells, status, palette) if cloud_cells.raster.shape else None
        self._draw()

    def set_slice(self, plane: tuple[int, int] | None) -> None:
        """Highlight one plane, given as (axis, coordinate), and fade the rest."""
        self._slice = plane
        self._draw()

    def move_by(self, right: int, down: int) -> None:
        self._set_view(self.orbit.turned(right * DEGREES_PER_KEY, down * DEGREES_PER_KEY))

    def zoom(self, steps: float) -> None:
        self._set_view(self.orbit.zoomed(steps))

    def fit(self) -> None:
        self._set_view(Orbit())

    def position_of(self, address: int) -> QPoint:
        assert self._shown is not None
        projection = self._projection()
        x, y, _ = projection.project(
            to_world(np.array([self._shown[0].raster.point(address)]), projection.shape)
        )
        return QPoint(round(x[0]), round(y[0]))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if tile := self._tile_at(QPointF(event.pos())):
                self.tooltip_requested.emit(*tile, event.globalPos())
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.surface.resize(self.size())
        self._draw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._pressed, self._dragging = (event.position(), self.orbit), False
        elif tile := self._tile_at(event.position()):
            self.picked.emit(*tile)  # for the context menu to act on

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            moved = event.position() - self._pressed[0]
            self._dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                self._set_view(
                    self._pressed[1].turned(moved.x() * DEGREES_PER_PIXEL, moved.y() * DEGREES_PER_PIXEL)
                )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._dragging and (tile := self._tile_at(event.position())):
            self.picked.emit(*tile)
        self._pressed = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / WHEEL_NOTCH)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handle_key(self, event)

    def _set_view(self, orbit: Orbit) -> None:
        self.orbit = orbit
        self._draw()

    def _projection(self) -> Projection:
        assert self._shown is not None and self._shown[0].raster.shape is not None
        return Projection(
            self.orbit, self._shown[0].raster.shape, max(1, self.width()), max(1, self.height())
        )

    def _draw(self) -> None:
        if self._shown is None or not self.isVisible():
            return
        projection = self._projection()
        geometry = Geometry(*self._balls(projection, *self._shown), *self._lines(projection, self._shown[0]))
        self.surface.show_geometry(geometry, projection, self._theme.colour("core"))
        # Each axis is named just past its far end.
        ends = np.diag(np.array(projection.shape) + max(projection.shape) * 0.03 + 0.5) - 1
        x, y, depth = projection.project(to_world(ends, projection.shape))
        for axis, name in enumerate(self._axis_names):
            name.setVisible(bool(depth[axis] > 1))
            name.move(QPoint(round(x[axis]), round(y[axis])) - name.rect().center())

    def _balls(
        self, projection: Projection, cloud_cells: CloudCells, status: Status, palette: Palette
    ) -> tuple[Floats, Floats, Floats]:
        """The positions, colours and diameters of the balls, in drawing order."""
        cells = points(cloud_cells.raster, cloud_cells.span)
        next_cells = next_addresses(status) // cloud_cells.span
        tiles = palette.tiles(palette.kinds(cloud_cells.survey, status, next_cells))
        running, marked = tiles.glyph == Glyph.PROCESS, tiles.outline != Outline.NONE
        colours, sizes = tiles.foreground, _SIZE_OF[tiles.glyph]
        colours[running] += (palette.dot_colour - colours[running]) * 0.35
        colours[tiles.glyph == Glyph.BLANK] = rgb(self._theme.colour("disabled"))
        colours[marked], sizes[marked] = tiles.outline_colour[marked], SIZES[Glyph.PROCESS]
        colours[next_cells], sizes[next_cells] = rgb(self._theme.colour("next")), NEXT_SIZE
        sizes *= np.cbrt(cloud_cells.span)
        drawn = in_slice = marked | (tiles.glyph != Glyph.BLANK)
        if self._slice:
            in_slice = cells[:, self._slice[0]] == self._slice[1]
            drawn = drawn | in_slice
            sizes[~in_slice] *= 0.45
        ordinary = drawn & ~marked & ~(in_slice & bool(self._slice))
        ordinary[next_cells] = False
        sizes[ordinary] *= _shrinkage(sizes[ordinary], projection.shape)
        self._pickable = np.flatnonzero(in_slice)
        chosen: Numbers = np.flatnonzero(drawn)
        positions = to_world(cells[chosen], projection.shape)
        depth = projection.project(positions)[2]
        behind = np.clip((depth - projection.distance) / np.linalg.norm(projection.shape) + 0.35, 0, 1)
        is_next = np.isin(chosen, next_cells)
        opacity = np.where(in_slice[chosen], 1 - FOG * behind * ~is_next, OUTSIDE_SLICE_OPACITY)[:, None]
        colours = (palette.background + opacity * (colours[chosen] - palette.background)).astype(np.float32)
        # The slice is drawn over the faded cells, and the next processes over everything.
        order = np.lexsort((-depth, is_next, in_slice[chosen]))
        return positions[order], colours[order], sizes[chosen][order]

    def _lines(self, projection: Projection, cloud_cells: CloudCells) -> tuple[Floats, Floats]:
        boxes = [(box((0, 0, 0), projection.shape, projection.shape), "disabled")]
        if self._slice:
            axis, coordinate = self._slice
            low = tuple(coordinate if each == axis else 0 for each in range(3))
            high = tuple(coordinate + 1 if each == axis else projection.shape[each] for each in range(3))
            boxes.append((box(low, high, projection.shape), "muted"))
        if self._selection.address is not None:
            cell = cloud_cells.raster.point(self._selection.address)
            around = box(tuple(at - 0.2 for at in cell), tuple(at + 1.2 for at in cell), projection.shape)
            boxes.append((around, "text"))
        colours = [np.tile(rgb(self._theme.colour(role)), (len(ends), 1)) for ends, role in boxes]
        return np.concatenate([ends for ends, _ in boxes]), np.concatenate(colours)

    def _tile_at(self, point: QPointF) -> tuple[int, int] | None:
        """The nearest ball under the pointer, or failing that the closest within a few pixels."""
        if self._shown is None or not len(self._pickable):
            return None
        cloud_cells, projection = self._shown[0], self._projection()
        x, y, depth = projection.project(
            to_world(points(cloud_cells.raster, cloud_cells.span)[self._pickable], projection.shape)
        )
        miss = np.where(depth > 1, np.hypot(x - point.x(), y - point.y()), np.inf)
        under = miss <= SIZES[Glyph.CROSS] / 2 * np.cbrt(cloud_cells.span) * projection.focal / depth
        best = np.argmin(np.where(under, depth, np.inf) if under.any() else miss)
        found = under[best] or miss[best] <= PICK_PIXELS
        return (int(self._pickable[best]) * cloud_cells.span, cloud_cells.span) if found else None
