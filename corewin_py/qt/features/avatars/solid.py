"""The 3-D view. Importing this loads OpenGL, so it is imported only when the view is wanted."""

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QPainter, QPaintEvent
from PySide6.QtOpenGL import QOpenGLFramebufferObject
from PySide6.QtWidgets import QWidget

from corewin_py.avatars.camera import Camera, Lens
from corewin_py.qt.features.avatars.overlay import Picture, paint_overlay
from corewin_py.qt.features.avatars.renderer import Renderer, framebuffer
from corewin_py.qt.features.avatars.scenery import NIGHT

_SOFTWARE = (b"llvmpipe", b"oftware", b"Basic Render")


class HardwareView(GLViewWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundColor(NIGHT)
        # The director has the camera, so the mouse and the keys go to the theatre round this view.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._picture: Picture | None = None
        self._renderer = Renderer()

    def lens(self, camera: Camera) -> Lens:
        return Lens(camera, self.width(), self.height(), flat=False)

    def present(self, picture: Picture) -> None:
        self._picture = picture
        self.update()

    def paintGL(self) -> None:
        if self._picture is None:
            super().paintGL()
            return
        lens, size = self.lens(self._picture.camera), self.size() * self.devicePixelRatioF()
        self._renderer.paint(self._picture.frame, lens, size, None, fine=True)
        with QPainter(self) as painter:
            paint_overlay(painter, self._picture, lens)


class SoftwareView(QWidget):
    """Draws off screen and shows the result as an image.

    An OpenGL widget has Qt put its whole window together with OpenGL, which is slow in software.
    """

    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._context, self._surface = context, surface
        self._picture: Picture | None = None
        self._renderer = Renderer()
        self._target: QOpenGLFramebufferObject | None = None
        self._image = QImage()

    def lens(self, camera: Camera) -> Lens:
        return Lens(camera, self.width(), self.height(), flat=False)

    def present(self, picture: Picture) -> None:
        self._picture, self._image = picture, QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._picture is None:
                painter.fillRect(self.rect(), NIGHT)
                return
            lens = self.lens(self._picture.camera)
            painter.drawImage(0, 0, self._drawn(self._picture, lens))
            paint_overlay(painter, self._picture, lens)

    def _drawn(self, picture: Picture, lens: Lens) -> QImage:
        size = self.size() * self.devicePixelRatioF()
        if self._image.size() != size:
            self._context.makeCurrent(self._surface)
            self._target = framebuffer(self._target, size)
            self._renderer.paint(picture.frame, lens, size, self._target, fine=picture.at_rest)
            self._image = self._target.toImage()
            self._context.doneCurrent()
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        return self._image


SolidView = HardwareView | SoftwareView


def solid_view() -> SolidView:
    """The view that suits this display's OpenGL, of which it must have one."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    # pyqtgraph compiles each program once, for all contexts.
    context.setShareContext(QOpenGLContext.globalShareContext())
    surface.create()
    context.create()
    context.makeCurrent(surface)
    renderer = GL.glGetString(GL.GL_RENDERER)
    context.doneCurrent()
    return SoftwareView(context, surface) if any(name in renderer for name in _SOFTWARE) else HardwareView()
