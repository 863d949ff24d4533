"""Draws a frame with OpenGL, for the 3-D view."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike, NDArray
from OpenGL import GL
from pyqtgraph.opengl.shaders import ShaderProgram
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from corewin_py.avatars.camera import Projection
from corewin_py.avatars.frame import (
    COLOUR,
    KIND,
    POSITION,
    RADIUS,
    STRENGTH,
    Array,
    Cloud,
    Frame,
    Ground,
    Particle,
)
from corewin_py.qt.features.avatars import shaders
from corewin_py.qt.features.avatars.meshes import Mesh, merged
from corewin_py.qt.features.avatars.textures import ground_image, image_of, particle_layers, sky

_CORNERS = np.array([(-1, 1), (-1, -1), (1, -1), (1, 1)])
_UVS = (_CORNERS * (1, -1) + 1) / 2
_GROUND_PLANE = np.identity(3)[:2]
_QUAD_LAYOUT = {"a_position": 3, "a_uv": 2, "a_colour": 4}
_MESH_LAYOUT = {"a_position": 3, "a_normal": 3, "a_colour": 3, "a_shine": 2}


class Renderer:
    """Draws a frame in a few draw calls, since each is slow on software OpenGL."""

    def __init__(self) -> None:
        self._smooth: QOpenGLFramebufferObject | None = None
        self._sky_copy: QOpenGLFramebufferObject | None = None
        self._vertices = QOpenGLBuffer(QOpenGLBuffer.Type.VertexBuffer)
        self._triangles = QOpenGLBuffer(QOpenGLBuffer.Type.IndexBuffer)
        self._textures: dict[str, tuple[int, object]] = {}

    def paint(
        self,
        frame: Frame,
        projection: Projection,
        size: QSize,
        target: QOpenGLFramebufferObject | None,
        fine: bool,
    ) -> None:
        """Draw on `target`, or with None on the widget whose context is current.

        `fine` turns on antialiasing and finer meshes, which halve the frame rate of software OpenGL.
        """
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
            self._paint_world(frame, projection, fine)
            _copy(self._smooth, target)
            self._smooth.release()
            return
        if copies:
            _copy(self._sky(size), target)
        if target is not None:
            target.bind()
        if not copies:
            self._paint_sky(size)
        self._paint_world(frame, projection, fine)

    def _paint_world(self, frame: Frame, projection: Projection, fine: bool) -> None:
        matrix = projection.matrix()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        self._paint_ground(frame.ground, matrix)
        self._paint_particles(frame.decals, _GROUND_PLANE, matrix)
        self._paint_mesh(merged(frame.instances, projection.scale * (4 if fine else 1)), projection, matrix)
        GL.glDepthMask(False)
        if frame.cloud is not None:
            self._paint_cloud(frame.cloud, projection, matrix)
        # Move the lights a little towards the camera, so that a glow covers its own part but not a body.
        lights = frame.lights.copy()
        eye = projection.centre - projection.basis[2] * projection.distance
        lights[:, POSITION] += (
            (eye - lights[:, POSITION]) * lights[:, RADIUS, None] * 0.5 / projection.distance
        )
        self._paint_particles(lights, projection.basis[:2], matrix)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_DEPTH_TEST)

    def _sky(self, size: QSize) -> QOpenGLFramebufferObject:
        """The sky in a framebuffer. Software OpenGL copies one much faster than it draws a texture."""
        if self._sky_copy is None or self._sky_copy.size() != size:
            self._sky_copy = QOpenGLFramebufferObject(size)
            self._sky_copy.bind()
            self._paint_sky(size)
            self._sky_copy.release()
        return self._sky_copy

    def _paint_sky(self, size: QSize) -> None:
        if self._bind("sky", size):
            _upload(sky(size.width(), size.height()), GL.GL_NEAREST)
        self._draw_quads(shaders.PICTURE, np.identity(4), (_CORNERS @ _GROUND_PLANE)[None], _UVS, 1)

    def _paint_ground(self, ground: Ground, matrix: Array) -> None:
        if self._bind("ground", ground):
            _upload(ground_image(ground), GL.GL_LINEAR)
        self._draw_quads(shaders.PICTURE, matrix, ground.corners[None], _UVS, 1)

    def _paint_particles(self, rows: Array, plane: Array, matrix: Array) -> None:
        if self._bind("particles", None):
            layers = np.concatenate([particle_layers(particle) for particle in Particle], axis=1)
            _upload(image_of((np.insert(layers, 3, 1, axis=2) * 255).astype(np.uint8)), GL.GL_LINEAR)
        corners = rows[:, None, POSITION] + rows[:, RADIUS, None, None] * (_CORNERS @ plane)
        uvs = (_UVS + rows[:, KIND, None, None] * (1, 0)) / (len(Particle), 1)
        colours = np.column_stack([rows[:, COLOUR], rows[:, STRENGTH]])
        self._draw_quads(shaders.PARTICLES, matrix, corners, uvs, colours[:, None])

    def _paint_cloud(self, cloud: Cloud, projection: Projection, matrix: Array) -> None:
        corners = cloud.positions[:, None] + cloud.size / 2 * (_CORNERS @ projection.basis[:2])
        colours = cloud.palette[cloud.shades]
        self._draw_quads(shaders.CELLS, matrix, corners, _UVS, colours[:, None])

    def _paint_mesh(self, mesh: Mesh, projection: Projection, matrix: Array) -> None:
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_CULL_FACE)
        GL.glDisable(GL.GL_BLEND)
        with shaders.LIT:
            GL.glUniformMatrix3fv(
                shaders.LIT.uniform("u_basis"), 1, False, projection.basis.T.astype(np.float32, "C")
            )
        self._draw(shaders.LIT, matrix, _MESH_LAYOUT, *mesh)
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glEnable(GL.GL_BLEND)

    def _bind(self, name: str, subject: object) -> bool:
        """Bind the named texture. Returns True if it does not hold `subject` yet, and must be uploaded."""
        texture, shown = self._textures.get(name) or (GL.glGenTextures(1), self)
        self._textures[name] = texture, subject
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        return bool(shown != subject)

    def _draw_quads(
        self, program: ShaderProgram, matrix: Array, corners: Array, uvs: Array, colours: ArrayLike
    ) -> None:
        if len(corners):
            vertices = np.empty((len(corners), 4, 9), dtype=np.float32)
            vertices[..., :3], vertices[..., 3:5], vertices[..., 5:] = corners, uvs, colours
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
    """A framebuffer of this size with a depth buffer. `last` is reused if it has that size."""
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
