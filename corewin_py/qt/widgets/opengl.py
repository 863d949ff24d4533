"""Whether OpenGL works here. Without it a GL view raises nothing, and can blank the whole window."""

from functools import cache

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext


@cache
def has_opengl() -> bool:
    if QGuiApplication.platformName() == "offscreen":
        return False
    context, surface = QOpenGLContext(), QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return False
    context.doneCurrent()
    return True
