"""The 3-D view. Importing this loads OpenGL, so it is imported only when the view is wanted."""

from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from corewin_py.avatars.camera import Projection
from corewin_py.qt.features.avatars.overlay import ViewState, paint_overlay
from corewin_py.qt.features.avatars.renderer import Renderer, framebuffer
from corewin_py.qt.features.avatars.textures import NIGHT
from corewin_py.qt.features.avatars.view import View

_SOFTWARE = (b"llvmpipe", b"oftware", b"Basic Render")


class HardwareView(View):
    """Draws on an OpenGL widget, which covers it."""

    def __init__(self) -> None:
        super().__init__()
        self._surface = _Surface(self)

    def present(self, state: ViewState) -> None:
        self.state = state
        self._surface.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._surface.resize(self.size())

    def paintEvent(self, event: QPaintEvent) -> None:
        """The surface paints everything."""


class _Surface(GLViewWidget):  # type: ignore[misc]
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.setBackgroundColor(NIGHT)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._renderer = Renderer()

    def paintGL(self) -> None:
        view = self.parentWidget()
        if view.state is None:
            super().paintGL()
            return
        projection, size = view.projection(view.state.camera), self.size() * self.devicePixelRatioF()
        self._renderer.paint(view.state.frame, projection, size, None, fine=True)
        with QPainter(self) as painter:
            paint_overlay(painter, view.state, projection)


class SoftwareView(View):
    """Draws off screen and shows the result as an image.

    An OpenGL widget makes Qt compose the whole window with OpenGL, which is slow in software.
    """

    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        super().__init__()
        self._context, self._surface = context, surface
        self._renderer = Renderer()
        self._target: QOpenGLFramebufferObject | None = None
        self._image = QImage()

    def present(self, state: ViewState) -> None:
        self._image = QImage()
        super().present(state)

    def paint_frame(self, painter: QPainter, state: ViewState, projection: Projection) -> None:
        size = self.size() * self.devicePixelRatioF()
        if self._image.size() != size:
            self._context.makeCurrent(self._surface)
            self._target = framebuffer(self._target, size)
            self._renderer.paint(state.frame, projection, size, self._target, fine=state.at_rest)
            self._image = self._target.toImage()
            self._context.doneCurrent()
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        painter.drawImage(0, 0, self._image)


def make_gl_view() -> View:
    """The 3-D view that suits the display's OpenGL. Call this only if `has_opengl()` is true."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    # pyqtgraph compiles each program once, for all contexts.
    context.setShareContext(QOpenGLContext.globalShareContext())
    surface.create()
    context.create()
    context.makeCurrent(surface)
    renderer = GL.glGetString(GL.GL_RENDERER)
    context.doneCurrent()
    return SoftwareView(context, surface) if any(name in renderer for name in _SOFTWARE) else HardwareView()
