"""Draws the cloud with QPainter, where there is no OpenGL."""

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from corewin_py.qt.features.map.orbit import Geometry, Projection

# These limit the cost of a frame when the camera is among the cells.
MAX_BALL_PIXELS = 3_000_000
MAX_DIAMETER = 48


class FlatSurface(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Geometry, Projection, QColor] | None = None

    def show_geometry(self, geometry: Geometry, projection: Projection, background: QColor) -> None:
        self._shown = geometry, projection, background
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown is None:
            return
        geometry, projection, background = self._shown
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), background)
            painter.drawImage(0, 0, _balls(geometry, projection, self.devicePixelRatioF()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            x, y, depth = (each.tolist() for each in projection.project(geometry.lines))
            for end in range(0, len(x), 2):
                if min(depth[end : end + 2]) > 1:
                    painter.setPen(QColor(*geometry.line_colours[end].astype(int).tolist()))
                    painter.drawLine(QLineF(x[end], y[end], x[end + 1], y[end + 1]))


def _balls(geometry: Geometry, projection: Projection, ratio: float) -> QImage:
    """Each pixel takes the colour of the last, and so nearest, ball that covers it."""
    x, y, depth = projection.project(geometry.positions)
    seen = np.flatnonzero(
        (depth > 1) & (x >= 0) & (x < projection.width) & (y >= 0) & (y < projection.height)
    )
    limit = min(MAX_DIAMETER, int(np.sqrt(MAX_BALL_PIXELS / max(1, len(seen)))))
    # One pixel is hard to see, but in a small view two would leave no gaps in a full core.
    smallest = 2 if 40 * len(seen) < projection.width * projection.height * ratio**2 else 1
    diameters = np.rint(geometry.sizes[seen] * projection.focal * ratio / depth[seen])
    diameters = np.clip(diameters, smallest, limit).astype(int)
    width, height = (int(length * ratio) + 1 + 2 * limit for length in (projection.width, projection.height))
    centres = ((y[seen] * ratio).astype(int) + limit) * width + (x[seen] * ratio).astype(int) + limit
    nearest = np.zeros(width * height, np.int32)
    for diameter in np.unique(diameters).tolist():
        offsets = np.arange(diameter) - (diameter - 1) / 2
        down, right = np.nonzero(np.hypot(offsets[:, None], offsets) <= diameter / 2)
        balls = np.flatnonzero(diameters == diameter)
        covered = centres[balls, None] + (down - diameter // 2) * width + right - diameter // 2
        np.maximum.at(nearest, covered.ravel(), np.repeat(balls.astype(np.int32) + 1, len(down)))
    colours = np.zeros((len(seen) + 1, 4), np.uint8)
    colours[1:, :3], colours[1:, 3] = geometry.colours[seen], 255
    pixels = colours.view(np.uint32)[:, 0][nearest]
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
    image = image.copy(limit, limit, width - 2 * limit, height - 2 * limit)
    image.setDevicePixelRatio(ratio)
    return image
