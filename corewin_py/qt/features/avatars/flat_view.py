"""The flat view, which paints a frame as sprites with QPainter and needs no OpenGL."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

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
    Instances,
    Particle,
)
from corewin_py.avatars.primitives import Colour, Model
from corewin_py.qt.features.avatars.overlay import ViewState
from corewin_py.qt.features.avatars.sprites import particle_sprite, sprite
from corewin_py.qt.features.avatars.textures import PARTICLE_PIXELS, ground_image, sky
from corewin_py.qt.features.avatars.view import View

# Colours, glows, turns and sizes are rounded to a few steps, so that sprites are painted once and reused.
_COLOUR_STEPS = 24
_TURN_STEP = 0.18
# These have no edges, so their sprites need smoothing only when small or enlarged.
_SOFT_PARTICLES = (Particle.HALO, Particle.SHADOW)


class FlatView(View):
    flat = True

    def __init__(self) -> None:
        super().__init__()
        self._sky = QImage()
        self._ground: tuple[Ground, QImage] | None = None

    def paint_frame(self, painter: QPainter, state: ViewState, projection: Projection) -> None:
        frame = state.frame
        self._paint_sky(painter)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._paint_ground(painter, frame.ground, projection)
        _paint_particles(painter, frame.decals, projection, squash=math.sin(projection.camera.elevation))
        if frame.cloud is not None:
            _paint_cloud(painter, frame.cloud, projection)
        behind = _behind_a_body(frame, projection)
        _paint_particles(painter, frame.lights[behind], projection)
        _paint_instances(painter, frame.instances, projection)
        _paint_particles(painter, frame.lights[~behind], projection)

    def _paint_sky(self, painter: QPainter) -> None:
        ratio = self.devicePixelRatioF()
        if self._sky.size() != self.size() * ratio:
            size = self.size() * ratio
            self._sky = sky(size.width(), size.height()).convertToFormat(QImage.Format.Format_RGB32)
            self._sky.setDevicePixelRatio(ratio)
        painter.drawImage(0, 0, self._sky)

    def _paint_ground(self, painter: QPainter, ground: Ground, projection: Projection) -> None:
        if self._ground is None or self._ground[0] is not ground:
            self._ground = ground, ground_image(ground)
        origin, front, _, right = projection.project(ground.corners)[0]
        painter.setTransform(QTransform(*(right - origin), *(front - origin), *origin))
        painter.drawImage(QRectF(0, 0, 1, 1), self._ground[1])
        painter.resetTransform()


def _behind_a_body(frame: Frame, projection: Projection) -> NDArray[np.bool_]:
    """Which lights are behind the creature nearest to them, and so must be painted before it."""
    if not frame.labels:
        return np.zeros(len(frame.lights), dtype=bool)
    offsets = frame.lights[:, None, :2] - np.array([position[:2] for _, position in frame.labels])
    nearest = offsets[np.arange(len(offsets)), (offsets**2).sum(axis=2).argmin(axis=1)]
    return np.asarray(nearest @ projection.basis[2, :2] > frame.lights[:, RADIUS])


def _rounded(colours: Array) -> list[Colour]:
    return list(zip(*(np.round(colours * _COLOUR_STEPS) / _COLOUR_STEPS).T.tolist(), strict=True))


def _paint_particles(painter: QPainter, rows: Array, projection: Projection, squash: float = 1.0) -> None:
    for particle in Particle:
        some = rows[rows[:, KIND] == particle]
        if not len(some):
            continue
        pixels, _, scales = projection.project(some[:, POSITION])
        radii = (some[:, RADIUS] * scales)[:, None] * (1, squash)
        boxes = np.concatenate([pixels - radii, 2 * radii], axis=1).tolist()
        rough_up_to = (
            PARTICLE_PIXELS / painter.device().devicePixelRatioF() if particle in _SOFT_PARTICLES else 0
        )
        painter.save()
        if particle is not Particle.SHADOW:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for box, colour, strength in zip(
            boxes, _rounded(some[:, COLOUR]), some[:, STRENGTH].tolist(), strict=True
        ):
            small = box[2] < 40
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, small or box[2] > rough_up_to)
            painter.setOpacity(strength)
            painter.drawImage(QRectF(*box), particle_sprite(particle, colour, small))
        painter.restore()


def _paint_cloud(painter: QPainter, cloud: Cloud, projection: Projection) -> None:
    pixels = projection.project(cloud.positions)[0]
    for shade in sorted(np.unique(cloud.shades).tolist(), key=lambda shade: cloud.palette[shade, 3]):
        colour = QColor.fromRgbF(*cloud.palette[shade].tolist())
        painter.setPen(QPen(colour, max(1.0, cloud.size * projection.scale)))
        # Not drawPointsNp, which crashes in PySide6 6.8.0.
        painter.drawPoints(arrayToQPolygonF(*pixels[cloud.shades == shade].T))


@lru_cache(maxsize=1)
def _sprite_properties(models: tuple[Model, ...]) -> Array:
    return np.array([(model.lift, model.stretches, model.turns) for model in models]).T


def _paint_instances(painter: QPainter, instances: Instances, projection: Projection) -> None:
    """Paint each model's sprite from back to front, rotated and scaled to its projected axes."""
    pixels, depths, _ = projection.project(instances.positions)
    seen = projection.basis @ instances.axes
    sizes = np.maximum(np.linalg.norm(instances.axes[:, :, 0], axis=1), 1e-6)
    lifts, stretches, turns = _sprite_properties(instances.models)
    ups = seen[:, :2, 2] * (1, -1)
    lengths = np.maximum(np.hypot(*ups.T), 1e-9)
    ups /= lengths[:, None]
    rights = ups[:, ::-1] * (-1, 1)
    # Seen from behind, a model is its mirror image.
    rights *= np.where((rights * seen[:, :2, 0] * (1, -1)).sum(axis=1) < 0, -1, 1)[:, None]
    wanted = sizes * projection.scale
    scales = 2 ** (np.ceil(2 * np.log2(np.clip(wanted * painter.device().devicePixelRatioF(), 8, 256))) / 2)
    rights *= (wanted / scales)[:, None]
    ups *= (np.where(stretches, lengths * projection.scale, wanted) / scales)[:, None]
    turns = np.round(turns * np.clip(-seen[:, 0, 1] / sizes, -0.4, 0.4) / _TURN_STEP) * _TURN_STEP
    order = np.argsort(lifts * sizes - depths - stretches * np.maximum(seen[:, 2, 2], 0), kind="stable")
    order = order[wanted[order] > 0.3]
    transforms = map(QTransform, *np.concatenate([rights, -ups, pixels], axis=1)[order].T.tolist())
    models = [instances.models[at] for at in order.tolist()]
    variants = np.array([np.round(instances.glows * 2) / 2, turns, scales])[:, order].tolist()
    sprites = map(sprite, models, _rounded(instances.colours[order]), *variants)
    for transform, (image, corner) in zip(transforms, sprites, strict=True):
        painter.setTransform(transform)
        painter.drawImage(corner, image)
    painter.resetTransform()
