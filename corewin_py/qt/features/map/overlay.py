"""What is drawn over the cells: text, the core views' ranges, and rings around important cells."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from corewin_py.debug.views import Marker, Status
from corewin_py.qt.features.map.camera import HEADING, Frame
from corewin_py.qt.features.map.queries import MapData, has_text
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.raster import Numbers, Raster, ViewRange
from corewin_py.redcode.instruction import Opcode

# More rings than this would hide the cells, and by then the marks are easy to find.
MAX_RINGS = 48
# A tile of this many logical pixels shows its own outline clearly.
CLEAR_TILE = 10


def next_addresses(status: Status) -> Numbers:
    addresses = [each.next_address for each in status.warriors if each.next_address is not None]
    return np.array(addresses, np.int64)


class Overlay:
    """Paints one frame's overlay. It works in device pixels, so that lines stay sharp."""

    def __init__(self, painter: QPainter, theme: Theme, map_data: MapData, status: Status) -> None:
        self._painter, self._theme, self._status = painter, theme, status
        self._frame, self._survey = map_data
        self._line = max(1, round(self._frame.ratio))
        painter.scale(1 / self._frame.ratio, 1 / self._frame.ratio)

    def paint(self, views: tuple[ViewRange, ...], selected: int | None, focused: bool) -> None:
        self._label_layers()
        if has_text(self._frame):
            self._label_cells()
        for view in views:
            self._underline(view)
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._frame.pitch < CLEAR_TILE * self._frame.ratio:
            self._ring_breakpoints()
        if selected is not None and selected < self._status.core_size:
            self._ring(selected, self._theme.colour("accent" if focused else "muted"), 1, 0.1)
        next_cells = next_addresses(self._status)
        for address in next_cells if len(next_cells) <= MAX_RINGS else ():
            # A halo in the background colour separates the ring from a busy map.
            self._ring(int(address), faint(self._theme.colour("core"), 0.6), 0, 0.3, width=5)
            self._ring(int(address), self._theme.colour("next"), 2, 0.3, width=1.6)

    def _set_text(self, font: QFont, pixels: float, role: str) -> None:
        font = QFont(font)
        font.setPixelSize(round(pixels))
        self._painter.setFont(font)
        self._painter.setPen(self._theme.colour(role))

    def _label_layers(self) -> None:
        frame, layout = self._frame, self._frame.layout
        if not layout.heading_rows:
            return
        self._set_text(self._painter.font(), (HEADING - 4) * frame.ratio, "muted")
        for z in np.unique(layout.raster.point(frame.addresses)[2]).tolist():
            x, y = frame.pixel(layout.raster.address(z * layout.panel[0] * layout.panel[1]))
            name = f"z = {z}" if layout.panel[0] * frame.pitch > 40 * frame.ratio else str(z)
            self._painter.drawText(QPointF(x, y - 3 * frame.ratio), name)

    def _label_cells(self) -> None:
        frame, pitch = self._frame, self._frame.pitch
        assert self._survey.opcode is not None
        raster = Raster(self._status.core_size, self._status.shape)
        left, top = frame.pixel(frame.addresses)
        names = [raster.text(address) for address in frame.addresses.tolist()]
        longest = max(map(len, names), default=1)
        opcodes = [Opcode(opcode).name for opcode in self._survey.opcode.tolist()]
        for texts, size, role, down in (
            (names, min(pitch * 0.18, pitch * 1.45 / longest), "muted", 0.06),
            (opcodes, pitch * 0.21, "text", 0.62),
        ):
            self._set_text(self._theme.mono, size, role)
            for x, y, text in zip(left.tolist(), top.tolist(), texts, strict=True):
                box = QRectF(x, y + pitch * down, pitch * 0.96, pitch * 0.28)
                self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _underline(self, view: ViewRange) -> None:
        raster = Raster(self._status.core_size, self._status.shape)
        addresses = raster.address(view.first + np.arange(min(view.count, raster.size)))
        colour = self._theme.colour("text" if view.last_used else "muted")
        pitch = self._frame.pitch
        thick = self._line * (1 if pitch < 8 * self._frame.ratio else 2)
        # The smallest tiles have no gap under them for the line to lie in.
        below = pitch - (thick + 1) // 2 if pitch > 2 else pitch
        for x, y, length in _segments(self._frame, addresses):
            self._painter.fillRect(x, y + below, max(1, length - 1), thick, colour)

    def _ring_breakpoints(self) -> None:
        flags = self._survey.breakpoint
        for marker, roundness in ((Marker.TRACKED, 0.5), (Marker.MOVABLE, 0.5), (Marker.FIXED, 0)):
            tiles = np.flatnonzero(flags & marker.value)
            for tile in tiles if len(tiles) <= MAX_RINGS else ():
                tracker = int(self._survey.tracker[tile]) if marker is Marker.TRACKED else 0
                colour = self._theme.tracker(tracker) if tracker else self._theme.colour("text")
                self._ring(int(self._frame.addresses[tile]), colour, 2, roundness)

    def _ring(self, address: int, colour: QColor, margin: float, roundness: float, width: float = 1) -> None:
        """Draw a ring around a cell. `margin` and `width` are in logical pixels."""
        x, y = self._frame.pixel(address)
        ratio, side = self._frame.ratio, self._frame.pitch - (self._frame.pitch > 2)
        pen = round(width * ratio)
        grow = int(margin * ratio) + pen / 2
        box = QRectF(x, y, side, side).adjusted(-grow, -grow, grow, grow)
        radius = min(box.width(), 16 * ratio) * roundness
        self._painter.setPen(QPen(colour, pen))
        self._painter.drawRoundedRect(box, radius, radius)


def _segments(frame: Frame, addresses: Numbers) -> Iterator[tuple[int, int, int]]:
    """Join neighbouring tiles into horizontal segments: x, y and length."""
    x, y = frame.pixel(addresses)
    apart = (np.diff(y) != 0) | (np.diff(x) < 0) | (np.diff(x) > frame.pitch)
    starts = [0, *(np.flatnonzero(apart) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(x)], strict=True):
        yield int(x[start]), int(y[start]), int(x[end - 1] - x[start]) + frame.pitch
