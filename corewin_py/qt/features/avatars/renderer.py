"""Draws a frame with OpenGL, for the 3-D view."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike, NDArray
from OpenGL import GL
from pyqtgraph.opengl.shaders import ShaderProgram
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from corewin_py.avatars.camera import Lens
from corewin_py.avatars.frame import BLOT, COLOUR, PLACE, RADIUS, STRENGTH, Array, Blot, Cloud, Frame, Ground
from corewin_py.qt.features.avatars import shaders
from corewin_py.qt.features.avatars.meshes import Mesh, merged
from corewin_py.qt.features.avatars.scenery import blot_layers, ground_image, image_of, sky

_CORNERS = np.array([(-1, 1), (-1, -1), (1, -1), (1, 1)])
_SPOTS = (_CORNERS * (1, -1) + 1) / 2
_LEVEL = np.identity(3)[:2]
_QUAD_LAYOUT = {"a_position": 3, "a_spot": 2, "a_colour": 4}
_MESH_LAYOUT = {"a_position": 3, "a_normal": 3, "a_colour": 3, "a_shine": 2}


class Renderer:
    """The whole frame in a handful of draw calls, since on software OpenGL each is costly.

    It draws on a `target`, or with None on the widget whose context is current.
    """

    def __init__(self) -> None:
        self._smooth: QOpenGLFramebufferObject | None = None
        self._sky_copy: QOpenGLFramebufferObject | None = None
        self._vertices = QOpenGLBuffer(QOpenGLBuffer.Type.VertexBuffer)
        self._triangles = QOpenGLBuffer(QOpenGLBuffer.Type.IndexBuffer)
        self._textures: dict[str, tuple[int, object]] = {}

    def paint(
        self, frame: Frame, lens: Lens, size: QSize, target: QOpenGLFramebufferObject | None, fine: bool
    ) -> None:
        """`fine` is with smooth edges and finer meshes, which halve the frame rate of software OpenGL."""
        copies = QOpenGLFramebufferObject.hasOpenGLFramebufferBlit()
        GL.glViewport(0, 0, size.width(), size.height())
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        if fine and copies:
            self._smooth = framebuffer(self._smooth, size, samples=4)
            self._smooth.bind()
            if not QOpenGLContext.currentContext().isOpenGLES():
                GL.glEnable(GL.GL_MULTISAMPLE)  # QPainter turns it off. In OpenGL ES it is always on.
            self._paint_sky(size)
            self._paint_stage(frame, lens, fine)
            _copy(self._smooth, target)
            self._smooth.release()
            return
        if copies:
            _copy(self._sky(size), target)
        if target is not None:
            target.bind()
        if not copies:
            self._paint_sky(size)
        self._paint_stage(frame, lens, fine)

    def _paint_stage(self, frame: Frame, lens: Lens, fine: bool) -> None:
        matrix = lens.matrix()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        self._paint_ground(frame.ground, matrix)
        self._paint_blots(frame.marks, _LEVEL, matrix)
        self._paint_mesh(merged(frame.pieces, lens.scale * (4 if fine else 1)), lens, matrix)
        GL.glDepthMask(False)
        if frame.cloud is not None:
            self._paint_cloud(frame.cloud, lens, matrix)
        # Brought forward a little, a light spills over the part that it is in, but not through a body.
        lights = frame.lights.copy()
        eye = lens.centre - lens.basis[2] * lens.distance
        lights[:, PLACE] += (eye - lights[:, PLACE]) * lights[:, RADIUS, None] * 0.5 / lens.distance
        self._paint_blots(lights, lens.basis[:2], matrix)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_DEPTH_TEST)

    def _sky(self, size: QSize) -> QOpenGLFramebufferObject:
        """Software OpenGL copies a picture a hundred times faster than it draws one."""
        if self._sky_copy is None or self._sky_copy.size() != size:
            self._sky_copy = QOpenGLFramebufferObject(size)
            self._sky_copy.bind()
            self._paint_sky(size)
            self._sky_copy.release()
        return self._sky_copy

    def _paint_sky(self, size: QSize) -> None:
        if self._bind("sky", size):
            _upload(sky(size.width(), size.height()), GL.GL_NEAREST)
        self._draw_quads(shaders.PICTURE, np.identity(4), (_CORNERS @ _LEVEL)[None], _SPOTS, 1)

    def _paint_ground(self, ground: Ground, matrix: Array) -> None:
        if self._bind("ground", ground):
            _upload(ground_image(ground), GL.GL_LINEAR)
        corners = _CORNERS * (ground.width / 2, ground.depth / 2) @ _LEVEL
        self._draw_quads(shaders.PICTURE, matrix, corners[None], _SPOTS, 1)

    def _paint_blots(self, rows: Array, plane: Array, matrix: Array) -> None:
        if self._bind("blots", None):
            layers = np.concatenate([blot_layers(blot) for blot in Blot], axis=1)
            _upload(image_of((np.insert(layers, 3, 1, axis=2) * 255).astype(np.uint8)), GL.GL_LINEAR)
        corners = rows[:, None, PLACE] + rows[:, RADIUS, None, None] * (_CORNERS @ plane)
        spots = (_SPOTS + rows[:, BLOT, None, None] * (1, 0)) / (len(Blot), 1)
        colours = np.column_stack([rows[:, COLOUR], rows[:, STRENGTH]])
        self._draw_quads(shaders.BLOTS, matrix, corners, spots, colours[:, None])

    def _paint_cloud(self, cloud: Cloud, lens: Lens, matrix: Array) -> None:
        corners = cloud.places[:, None] + cloud.size * 0.4 * (_CORNERS @ lens.basis[:2])
        colours = cloud.palette[cloud.shades] * (1, 1, 1, 0.7)
        self._draw_quads(shaders.CELLS, matrix, corners, _SPOTS, colours[:, None])

    def _paint_mesh(self, mesh: Mesh, lens: Lens, matrix: Array) -> None:
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glDisable(GL.GL_BLEND)
        with shaders.LIT:
            GL.glUniformMatrix3fv(
                shaders.LIT.uniform("u_basis"), 1, False, lens.basis.T.astype(np.float32, "C")
            )
        self._draw(shaders.LIT, matrix, _MESH_LAYOUT, *mesh)
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glEnable(GL.GL_BLEND)

    def _bind(self, name: str, subject: object) -> bool:
        """Bind the texture of that name. True if it does not yet show `subject`, and must be filled."""
        texture, shown = self._textures.get(name) or (GL.glGenTextures(1), self)
        self._textures[name] = texture, subject
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        return bool(shown != subject)

    def _draw_quads(
        self, program: ShaderProgram, matrix: Array, corners: Array, spots: Array, colours: ArrayLike
    ) -> None:
        if len(corners):
            vertices = np.empty((len(corners), 4, 9), dtype=np.float32)
            vertices[..., :3], vertices[..., 3:5], vertices[..., 5:] = corners, spots, colours
            triangles = 4 * np.arange(len(corners))[:, None] + (0, 1, 2, 0, 2, 3)
            self._draw(program, matrix, _QUAD_LAYOUT, vertices, triangles.astype(np.uint32))

    def _draw(
        self,
        program: ShaderProgram,
        matrix: Array,
        layout: dict[str, int],
        vertices: NDArray[np.float32],
        triangles: NDArray[np.uint32],
    ) -> None:
        for buffer, data in ((self._vertices, vertices), (self._triangles, triangles)):
            buffer.create()
            buffer.bind()
            buffer.allocate(data.tobytes(), data.nbytes)
        with program:
            GL.glUniformMatrix4fv(program.uniform("u_matrix"), 1, False, matrix.T.astype(np.float32, "C"))
            stride, offset, used = 4 * vertices.shape[-1], 0, []
            for name, width in layout.items():
                if (slot := GL.glGetAttribLocation(program.program(), name)) >= 0:
                    GL.glVertexAttribPointer(slot, width, GL.GL_FLOAT, False, stride, ctypes.c_void_p(offset))
                    GL.glEnableVertexAttribArray(slot)
                    used.append(slot)
                offset += 4 * width
            GL.glDrawElements(GL.GL_TRIANGLES, triangles.size, GL.GL_UNSIGNED_INT, None)
            for slot in used:
                GL.glDisableVertexAttribArray(slot)
        self._vertices.release()
        self._triangles.release()


def framebuffer(
    last: QOpenGLFramebufferObject | None, size: QSize, samples: int = 0
) -> QOpenGLFramebufferObject:
    """One of this size with a depth buffer: the `last`, if it still fits."""
    if last is not None and last.size() == size:
        return last
    layout = QOpenGLFramebufferObjectFormat()
    layout.setSamples(samples)
    layout.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
    return QOpenGLFramebufferObject(size, layout)


def _copy(source: QOpenGLFramebufferObject, target: QOpenGLFramebufferObject | None) -> None:
    QOpenGLFramebufferObject.blitFramebuffer(target, source)  # type: ignore[arg-type]


def _upload(image: QImage, smoothing: int) -> None:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888_Premultiplied)
    for setting, value in (
        (GL.GL_TEXTURE_MIN_FILTER, smoothing),
        (GL.GL_TEXTURE_MAG_FILTER, smoothing),
        (GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE),
        (GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE),
    ):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, setting, value)
    pixels = np.frombuffer(image.constBits(), dtype=np.uint8)
    size = image.width(), image.height()
    GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
