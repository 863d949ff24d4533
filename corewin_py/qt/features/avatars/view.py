"""The base class of the flat view and the 3-D views."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from corewin_py.avatars.camera import Camera, Projection
from corewin_py.qt.features.avatars.overlay import ViewState, paint_overlay
from corewin_py.qt.features.avatars.textures import NIGHT


class View(QWidget):
    """Shows a frame with the overlay on top. The mouse is left to the viewport that holds the view."""

    flat = False

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.state: ViewState | None = None

    def projection(self, camera: Camera) -> Projection:
        return Projection(camera, self.width(), self.height(), self.flat)

    def present(self, state: ViewState) -> None:
        self.state = state
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.state is None:
                painter.fillRect(self.rect(), NIGHT)
                return
            projection = self.projection(self.state.camera)
            self.paint_frame(painter, self.state, projection)
            paint_overlay(painter, self.state, projection)

    def paint_frame(self, painter: QPainter, state: ViewState, projection: Projection) -> None:
        raise NotImplementedError
