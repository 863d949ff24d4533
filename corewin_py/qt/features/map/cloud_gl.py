"""Draws the cloud with OpenGL. Import this only if `has_opengl()` is true."""

import numpy as np
import pyqtgraph.opengl as gl
from PySide6.QtGui import QColor

from corewin_py.qt.features.map.glyphs import Floats
from corewin_py.qt.features.map.orbit import FIELD_OF_VIEW, Geometry, Projection


class GLSurface(gl.GLViewWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.opts["fov"] = FIELD_OF_VIEW
        self._balls = gl.GLScatterPlotItem(pxMode=False, glOptions="translucent")
        self._lines = gl.GLLinePlotItem(mode="lines", glOptions="translucent")
        self.addItem(self._lines)
        self.addItem(self._balls)

    def show_geometry(self, geometry: Geometry, projection: Projection, background: QColor) -> None:
        self.setBackgroundColor(background)
        self._balls.setVisible(bool(len(geometry.positions)))
        self._balls.setData(pos=geometry.positions, color=_rgba(geometry.colours), size=geometry.sizes)
        self._lines.setData(pos=geometry.lines, color=_rgba(geometry.line_colours))
        self.setCameraPosition(
            distance=projection.distance,
            elevation=projection.orbit.elevation,
            azimuth=projection.orbit.azimuth,
        )


def _rgba(colours: Floats) -> Floats:
    return np.column_stack([colours / 255, np.ones(len(colours))]).astype(np.float32)
