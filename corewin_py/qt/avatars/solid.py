"""The 3-D view. Importing this loads OpenGL, so it is imported only when the view is wanted."""

import ctypes

import numpy as np
from numpy.typing import ArrayLike, NDArray
from OpenGL import GL
from pyqtgraph.opengl import GLViewWidget
from pyqtgraph.opengl.GLGraphicsItem import GLGraphicsItem
from pyqtgraph.opengl.shaders import ShaderProgram
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

from corewin_py.avatars.camera import Camera, Lens
from corewin_py.avatars.frame import BLOT, COLOUR, PLACE, RADIUS, STRENGTH, Array, Blot, Cloud, Frame, Ground
from corewin_py.qt.avatars import shaders
from corewin_py.qt.avatars.meshes import Mesh, merged
from corewin_py.qt.avatars.overlay import Picture, paint_overlay
from corewin_py.qt.avatars.scenery import NIGHT, blot_layers, ground_image, image_of, sky

_CORNERS = np.array([(-1, 1), (-1, -1), (1, -1), (1, 1)])
_SPOTS = (_CORNERS * (1, -1) + 1) / 2
_LEVEL = np.identity(3)[:2]
_QUAD_LAYOUT = {"a_position": 3, "a_spot": 2, "a_colour": 4}
_MESH_LAYOUT = {"a_position": 3, "a_normal": 3, "a_colour": 3, "a_shine": 2}


class SolidView(GLViewWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundColor(NIGHT)
        # The director has the camera, so the mouse and the keys go to the theatre round this view.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._picture: Picture | None = None
        self._smooth: QOpenGLFramebufferObject | None = None
        self._stage = _StageItem()
        self.addItem(self._stage)

    def lens(self, camera: Camera) -> Lens:
        return Lens(camera, self.width(), self.height(), flat=False)

    def present(self, picture: Picture) -> None:
        self._picture = picture
        self.update()

    def paintGL(self) -> None:
        if self._picture is None:
            super().paintGL()
            return
        lens = self.lens(self._picture.camera)
        fine = self._picture.at_rest or not self._on_software()
        self._stage.showing = self._picture.frame, lens, fine
        if fine:
            self._paint_smoothly()
        else:
            super().paintGL()
        with QPainter(self) as painter:
            paint_overlay(painter, self._picture, lens)

    def _on_software(self) -> bool:
        """There, smooth edges and finer meshes would halve the frame rate."""
        return any(
            name in GL.glGetString(GL.GL_RENDERER) for name in (b"llvmpipe", b"oftware", b"Basic Render")
        )

    def _paint_smoothly(self) -> None:
        if not QOpenGLFramebufferObject.hasOpenGLFramebufferBlit():
            super().paintGL()
            return
        size = self.size() * self.devicePixelRatioF()
        if self._smooth is None or self._smooth.size() != size:
            layout = QOpenGLFramebufferObjectFormat()
            layout.setSamples(4)
            layout.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            self._smooth = QOpenGLFramebufferObject(size, layout)
        self._smooth.bind()
        if not self.context().isOpenGLES():  # There it is always on; elsewhere QPainter turns it off.
            GL.glEnable(GL.GL_MULTISAMPLE)
        super().paintGL()
        _copy_to_screen(self._smooth)
        self._smooth.release()


class _StageItem(GLGraphicsItem):  # type: ignore[misc]
    """The whole frame in a handful of draw calls, since on software OpenGL each is costly."""

    def __init__(self) -> None:
        super().__init__()
        self.showing: tuple[Frame, Lens, bool] | None = None  # and whether to draw it finely
        self._sky_copy: QOpenGLFramebufferObject | None = None
        self._vertices = QOpenGLBuffer(QOpenGLBuffer.Type.VertexBuffer)
        self._triangles = QOpenGLBuffer(QOpenGLBuffer.Type.IndexBuffer)
        self._textures: dict[str, tuple[int, object]] = {}

    def paint(self) -> None:
        if self.showing is None:
            return
        frame, lens, fine = self.showing
        matrix = lens.matrix()
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_BLEND)
        if fine:
            self._paint_sky()
        else:
            self._copy_sky()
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

    def _copy_sky(self) -> None:
        """Software OpenGL copies a picture a hundred times faster than it draws one."""
        size = QSize(self.view().deviceWidth(), self.view().deviceHeight())
        if self._sky_copy is None or self._sky_copy.size() != size:
            self._sky_copy = QOpenGLFramebufferObject(size)
            self._sky_copy.bind()
            self._paint_sky()
            self._sky_copy.release()
        _copy_to_screen(self._sky_copy)

    def _paint_sky(self) -> None:
        size = self.view().deviceWidth(), self.view().deviceHeight()
        if self._bind("sky", size):
            _upload(sky(*size), GL.GL_NEAREST)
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


def _copy_to_screen(source: QOpenGLFramebufferObject) -> None:
    QOpenGLFramebufferObject.blitFramebuffer(None, source)  # type: ignore[call-overload]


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
