"""The cloud with OpenGL. Import this only once `has_opengl` has said yes."""

import numpy as np
import pyqtgraph.opengl as gl
from PySide6.QtGui import QColor

from corewin_py.qt.features.map.glyphs import Floats
from corewin_py.qt.features.map.orbit import FIELD_OF_VIEW, Eye, Scene


class GLSurface(gl.GLViewWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.opts["fov"] = FIELD_OF_VIEW
        self._balls = gl.GLScatterPlotItem(pxMode=False, glOptions="translucent")
        self._lines = gl.GLLinePlotItem(mode="lines", glOptions="translucent")
        self.addItem(self._lines)
        self.addItem(self._balls)

    def show_scene(self, scene: Scene, eye: Eye, background: QColor) -> None:
        self.setBackgroundColor(background)
        self._balls.setVisible(bool(len(scene.positions)))
        self._balls.setData(pos=scene.positions, color=_rgba(scene.colours), size=scene.sizes)
        self._lines.setData(pos=scene.lines, color=_rgba(scene.line_colours))
        self.setCameraPosition(
            distance=eye.distance, elevation=eye.orbit.elevation, azimuth=eye.orbit.azimuth
        )


def _rgba(colours: Floats) -> Floats:
    return np.column_stack([colours / 255, np.ones(len(colours))]).astype(np.float32)
