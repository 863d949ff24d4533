"""The flat view: a frame as a cartoon, painted without OpenGL."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from corewin_py.avatars.camera import Camera, Lens
from corewin_py.avatars.frame import (
    BLOT,
    COLOUR,
    PLACE,
    RADIUS,
    STRENGTH,
    Array,
    Blot,
    Cloud,
    Frame,
    Ground,
    Pieces,
)
from corewin_py.avatars.solids import Colour, Form
from corewin_py.qt.features.avatars.overlay import Picture, paint_overlay
from corewin_py.qt.features.avatars.scenery import BLOT_PIXELS, NIGHT, ground_image, sky
from corewin_py.qt.features.avatars.sprites import blot_sprite, sprite

# Colours, glows, turns and sizes are rounded to a few steps, so that sprites are painted once and reused.
_COLOUR_STEPS = 24
_TURN_STEP = 0.18
# These have no edges, so their sprites need smoothing only when small or enlarged.
_SOFT_BLOTS = (Blot.HALO, Blot.SHADOW)


class FlatView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture: Picture | None = None
        self._sky = QImage()
        self._ground: tuple[Ground, QImage] | None = None

    def lens(self, camera: Camera) -> Lens:
        return Lens(camera, self.width(), self.height(), flat=True)

    def present(self, picture: Picture) -> None:
        self._picture = picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._picture is None:
                painter.fillRect(self.rect(), NIGHT)
                return
            frame, lens = self._picture.frame, self.lens(self._picture.camera)
            self._paint_sky(painter)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._paint_ground(painter, frame.ground, lens)
            _paint_blots(painter, frame.marks, lens, squash=math.sin(lens.camera.elevation))
            if frame.cloud is not None:
                _paint_cloud(painter, frame.cloud, lens)
            behind = _behind_a_body(frame, lens)
            _paint_blots(painter, frame.lights[behind], lens)
            _paint_pieces(painter, frame.pieces, lens)
            _paint_blots(painter, frame.lights[~behind], lens)
            paint_overlay(painter, self._picture, lens)

    def _paint_sky(self, painter: QPainter) -> None:
        ratio = self.devicePixelRatioF()
        if self._sky.size() != self.size() * ratio:
            size = self.size() * ratio
            self._sky = sky(size.width(), size.height()).convertToFormat(QImage.Format.Format_RGB32)
            self._sky.setDevicePixelRatio(ratio)
        painter.drawImage(0, 0, self._sky)

    def _paint_ground(self, painter: QPainter, ground: Ground, lens: Lens) -> None:
        if self._ground is None or self._ground[0] is not ground:
            self._ground = ground, ground_image(ground)
        corners = np.array([(-1, 1, 0), (1, 1, 0), (-1, -1, 0)]) * (ground.width / 2, ground.depth / 2, 0)
        origin, right, front = lens.project(corners)[0]
        painter.setTransform(QTransform(*(right - origin), *(front - origin), *origin))
        painter.drawImage(QRectF(0, 0, 1, 1), self._ground[1])
        painter.resetTransform()


def _behind_a_body(frame: Frame, lens: Lens) -> NDArray[np.bool_]:
    """Which lights are well beyond the creature that is nearest to them, seen from above."""
    if not frame.labels:
        return np.zeros(len(frame.lights), dtype=bool)
    offsets = frame.lights[:, None, :2] - np.array([place[:2] for _, place in frame.labels])
    nearest = offsets[np.arange(len(offsets)), (offsets**2).sum(axis=2).argmin(axis=1)]
    return np.asarray(nearest @ lens.basis[2, :2] > frame.lights[:, RADIUS])


def _rounded(colours: Array) -> list[Colour]:
    return list(zip(*(np.round(colours * _COLOUR_STEPS) / _COLOUR_STEPS).T.tolist(), strict=True))


def _paint_blots(painter: QPainter, rows: Array, lens: Lens, squash: float = 1.0) -> None:
    for blot in Blot:
        some = rows[rows[:, BLOT] == blot]
        if not len(some):
            continue
        pixels, _, scales = lens.project(some[:, PLACE])
        radii = (some[:, RADIUS] * scales)[:, None] * (1, squash)
        boxes = np.concatenate([pixels - radii, 2 * radii], axis=1).tolist()
        rough_up_to = BLOT_PIXELS / painter.device().devicePixelRatioF() if blot in _SOFT_BLOTS else 0
        painter.save()
        if blot is not Blot.SHADOW:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for box, colour, strength in zip(
            boxes, _rounded(some[:, COLOUR]), some[:, STRENGTH].tolist(), strict=True
        ):
            small = box[2] < 40
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, small or box[2] > rough_up_to)
            painter.setOpacity(strength)
            painter.drawImage(QRectF(*box), blot_sprite(blot, colour, small))
        painter.restore()


def _paint_cloud(painter: QPainter, cloud: Cloud, lens: Lens) -> None:
    pixels = lens.project(cloud.places)[0]
    for shade in sorted(np.unique(cloud.shades).tolist(), key=lambda shade: cloud.palette[shade, 3]):
        red, green, blue, alpha = cloud.palette[shade].tolist()
        painter.setPen(
            QPen(QColor.fromRgbF(red, green, blue, alpha * 0.7), max(1.0, cloud.size * lens.scale * 0.8))
        )
        painter.drawPointsNp(*np.ascontiguousarray(pixels[cloud.shades == shade].T))


@lru_cache(maxsize=1)
def _traits(forms: tuple[Form, ...]) -> Array:
    return np.array([(form.lift, form.stretches, form.turns) for form in forms]).T


def _paint_pieces(painter: QPainter, pieces: Pieces, lens: Lens) -> None:
    """From back to front, each form's sprite turned and scaled to lie along its projected axes."""
    pixels, depths, _ = lens.project(pieces.places)
    seen = lens.basis @ pieces.axes
    sizes = np.maximum(np.linalg.norm(pieces.axes[:, :, 0], axis=1), 1e-6)
    lifts, stretches, turns = _traits(pieces.forms)
    ups = seen[:, :2, 2] * (1, -1)
    lengths = np.maximum(np.hypot(*ups.T), 1e-9)
    ups /= lengths[:, None]
    rights = ups[:, ::-1] * (-1, 1)
    # Seen from behind, a form is its mirror image.
    rights *= np.where((rights * seen[:, :2, 0] * (1, -1)).sum(axis=1) < 0, -1, 1)[:, None]
    wanted = sizes * lens.scale
    scales = 2 ** (np.ceil(2 * np.log2(np.clip(wanted * painter.device().devicePixelRatioF(), 8, 256))) / 2)
    rights *= (wanted / scales)[:, None]
    ups *= (np.where(stretches, lengths * lens.scale, wanted) / scales)[:, None]
    turns = np.round(turns * np.clip(-seen[:, 0, 1] / sizes, -0.4, 0.4) / _TURN_STEP) * _TURN_STEP
    order = np.argsort(lifts * sizes - depths - stretches * np.maximum(seen[:, 2, 2], 0), kind="stable")
    order = order[wanted[order] > 0.3]
    transforms = map(QTransform, *np.concatenate([rights, -ups, pixels], axis=1)[order].T.tolist())
    forms = [pieces.forms[at] for at in order.tolist()]
    looks = np.array([np.round(pieces.glows * 2) / 2, turns, scales])[:, order].tolist()
    sprites = map(sprite, forms, _rounded(pieces.colours[order]), *looks)
    for transform, (image, corner) in zip(transforms, sprites, strict=True):
        painter.setTransform(transform)
        painter.drawImage(corner, image)
    painter.resetTransform()
