"""A volume as a cloud of cells to orbit, slice and pick from."""

from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from corewin_py.debug.views import Status
from corewin_py.qt.features.map.cloud_flat import FlatSurface
from corewin_py.qt.features.map.glyphs import Floats, Glyph, Outline
from corewin_py.qt.features.map.orbit import Eye, Orbit, Sample, Scene, box, in_space, points
from corewin_py.qt.features.map.overlay import next_addresses
from corewin_py.qt.features.map.palette import Palette, rgb
from corewin_py.qt.features.map.view_keys import handle_key
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import WHEEL_NOTCH
from corewin_py.qt.widgets.opengl import has_opengl
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.qt.widgets.raster import Numbers

AXES = "xyz"
# A ball has no glyph, so its size tells the event. In cells.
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
GHOST = 0.26
FOG = 0.55
DEGREES_A_PIXEL = 0.4
DEGREES_A_KEY = 6
PICK_PIXELS = 7

_SIZE_OF = np.array([SIZES[glyph] for glyph in Glyph], np.float32)


def make_surface() -> Any:
    if not has_opengl():
        return FlatSurface()
    from corewin_py.qt.features.map.cloud_gl import GLSurface

    return GLSurface()


class Cloud(QWidget):
    """`picked` and `tooltip_requested` give a tile: its first address and its span."""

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
        self._shown: tuple[Sample, Status, Palette] | None = None
        self._pickable = np.zeros(0, np.int64)
        self._pressed: tuple[QPointF, Orbit] | None = None
        self._dragging = False
        selection.changed.connect(self._draw)

    def show_sample(self, sample: Sample, status: Status, palette: Palette) -> None:
        self._shown = (sample, status, palette) if sample.raster.shape else None
        self._draw()

    def set_slice(self, plane: tuple[int, int] | None) -> None:
        """Bring out one plane, given as (axis, place along it), and leave a ghost of the rest."""
        self._slice = plane
        self._draw()

    def move_by(self, right: int, down: int) -> None:
        self._set_view(self.orbit.turned(right * DEGREES_A_KEY, down * DEGREES_A_KEY))

    def zoom(self, steps: float) -> None:
        self._set_view(self.orbit.zoomed(steps))

    def fit(self) -> None:
        self._set_view(Orbit())

    def position_of(self, address: int) -> QPoint:
        assert self._shown is not None
        eye = self._eye()
        x, y, _ = eye.project(in_space(np.array([self._shown[0].raster.point(address)]), eye.shape))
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

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            moved = event.position() - self._pressed[0]
            self._dragging |= moved.manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                self._set_view(
                    self._pressed[1].turned(moved.x() * DEGREES_A_PIXEL, moved.y() * DEGREES_A_PIXEL)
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

    def _eye(self) -> Eye:
        assert self._shown is not None and self._shown[0].raster.shape is not None
        return Eye(self.orbit, self._shown[0].raster.shape, max(1, self.width()), max(1, self.height()))

    def _draw(self) -> None:
        if self._shown is None or not self.isVisible():
            return
        eye = self._eye()
        scene = Scene(*self._balls(eye, *self._shown), *self._lines(eye, self._shown[0]))
        self.surface.show_scene(scene, eye, self._theme.colour("core"))
        # Each axis is named just past its far end.
        ends = np.diag(np.array(eye.shape) + max(eye.shape) * 0.03 + 0.5) - 1
        x, y, depth = eye.project(in_space(ends, eye.shape))
        for axis, name in enumerate(self._axis_names):
            name.setVisible(bool(depth[axis] > 1))
            name.move(QPoint(round(x[axis]), round(y[axis])) - name.rect().center())

    def _balls(
        self, eye: Eye, sample: Sample, status: Status, palette: Palette
    ) -> tuple[Floats, Floats, Floats]:
        cells = points(sample.raster, sample.span)
        next_cells = next_addresses(status) // sample.span
        tiles = palette.tiles(palette.kinds(sample.survey, status, next_cells))
        running, marked = tiles.glyph == Glyph.PROCESS, tiles.outline != Outline.NONE
        colours, sizes = tiles.foreground, _SIZE_OF[tiles.glyph]
        colours[running] += (palette.dot_colour - colours[running]) * 0.35
        colours[tiles.glyph == Glyph.BLANK] = rgb(self._theme.colour("disabled"))
        colours[marked], sizes[marked] = tiles.outline_colour[marked], SIZES[Glyph.PROCESS]
        colours[next_cells], sizes[next_cells] = rgb(self._theme.colour("next")), NEXT_SIZE
        sizes *= np.cbrt(sample.span)
        drawn = solid = marked | (tiles.glyph != Glyph.BLANK)
        if self._slice:
            solid = cells[:, self._slice[0]] == self._slice[1]
            drawn = drawn | solid
            sizes[~solid] *= 0.45
        self._pickable = np.flatnonzero(solid)
        chosen: Numbers = np.flatnonzero(drawn)
        positions = in_space(cells[chosen], eye.shape)
        depth = eye.project(positions)[2]
        behind = np.clip((depth - eye.distance) / np.linalg.norm(eye.shape) + 0.35, 0, 1)
        leading = np.isin(chosen, next_cells)
        strength = np.where(solid[chosen], 1 - FOG * behind * ~leading, GHOST)[:, None]
        colours = (palette.background + strength * (colours[chosen] - palette.background)).astype(np.float32)
        # The slice is drawn over its ghosts, and the next processes over everything.
        order = np.lexsort((-depth, leading, solid[chosen]))
        return positions[order], colours[order], sizes[chosen][order]

    def _lines(self, eye: Eye, sample: Sample) -> tuple[Floats, Floats]:
        boxes = [(box((0, 0, 0), eye.shape, eye.shape), "disabled")]
        if self._slice:
            axis, place = self._slice
            low = tuple(place if each == axis else 0 for each in range(3))
            high = tuple(place + 1 if each == axis else eye.shape[each] for each in range(3))
            boxes.append((box(low, high, eye.shape), "muted"))
        if self._selection.address is not None:
            cell = sample.raster.point(self._selection.address)
            around = box(tuple(at - 0.2 for at in cell), tuple(at + 1.2 for at in cell), eye.shape)
            boxes.append((around, "text"))
        colours = [np.tile(rgb(self._theme.colour(role)), (len(ends), 1)) for ends, role in boxes]
        return np.concatenate([ends for ends, _ in boxes]), np.concatenate(colours)

    def _tile_at(self, point: QPointF) -> tuple[int, int] | None:
        """The nearest ball under the pointer, or failing that the closest within a few pixels."""
        if self._shown is None or not len(self._pickable):
            return None
        sample, eye = self._shown[0], self._eye()
        x, y, depth = eye.project(in_space(points(sample.raster, sample.span)[self._pickable], eye.shape))
        miss = np.where(depth > 1, np.hypot(x - point.x(), y - point.y()), np.inf)
        under = miss <= SIZES[Glyph.CROSS] / 2 * np.cbrt(sample.span) * eye.focal / depth
        best = np.argmin(np.where(under, depth, np.inf) if under.any() else miss)
        found = under[best] or miss[best] <= PICK_PIXELS
        return (int(self._pickable[best]) * sample.span, sample.span) if found else None
