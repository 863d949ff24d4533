"""Paints models and particles as images, for the flat view and the legend."""

import itertools
import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF

from corewin_py.avatars.frame import Particle
from corewin_py.avatars.primitives import Ball, Colour, Material, Model, Primitive, Slab, Tube, Vector
from corewin_py.qt.features.avatars.textures import canvas, image_of, particle_layers

# Paths are built this many times too large, because Qt strokes curves to within about a unit.
_OVERSAMPLE = 100
_OUTLINE = 0.055 * _OVERSAMPLE
_SHADE = 0.12
_TO_LIGHT = QPointF(-0.42, -0.88)


@lru_cache(maxsize=640)
def sprite(model: Model, colour: Colour, glow: float, turn: float, scale: float) -> tuple[QImage, QPointF]:
    """A model's image at `scale` pixels to a unit, and the offset of its corner from the model's origin."""
    paths = _paths(model, turn)
    bounds = QRectF()
    for path, _ in paths:
        bounds |= path.boundingRect()
    margin = _OUTLINE + _OVERSAMPLE / scale
    ends = 0 if model.stretches else margin
    bounds.adjust(-margin, -ends, margin, ends)
    zoom = scale / _OVERSAMPLE
    image = canvas(math.ceil(bounds.width() * zoom), math.ceil(bounds.height() * zoom))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        painter.translate(-bounds.topLeft())
        for primitive, (path, lit) in zip(model.primitives, paths, strict=True):
            _paint(painter, primitive, path, lit, _mixed(primitive.material, colour, glow))
    return image, bounds.topLeft() * zoom


@lru_cache(maxsize=256)
def particle_sprite(particle: Particle, colour: Colour, small: bool) -> QImage:
    layers = particle_layers(particle)[2::4, 2::4] if small else particle_layers(particle)
    light = np.minimum(layers[..., :1] * colour + layers[..., 1:2], 1)
    alpha = np.maximum(light.max(axis=-1, keepdims=True), layers[..., 2:])
    return image_of((np.concatenate([light, alpha], axis=-1) * 255).astype(np.uint8))


def _mixed(material: Material, colour: Colour, glow: float) -> QColor:
    mixed = np.minimum(np.multiply(colour, material.tint) + material.base, 1)
    return QColor.fromRgbF(*(mixed if material.bright else mixed + (1 - mixed) * 0.3 * glow).tolist())


def _paint(
    painter: QPainter, primitive: Primitive, path: QPainterPath, lit: QPainterPath, colour: QColor
) -> None:
    """Paint a primitive in cartoon style: an outline, a shaded side, a lit side, and a glint on a ball."""
    if primitive.material.bright:
        painter.fillPath(path, colour)
        return
    box = path.boundingRect()
    pen = QPen(colour.darker(420), 2 * _OUTLINE)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, pen)
    painter.fillPath(path, colour.darker(145))
    light = QLinearGradient(box.topLeft(), box.bottomRight())
    light.setStops([(0, colour.lighter(122)), (0.6, colour)])
    painter.fillPath(lit, light)
    if isinstance(primitive, Ball) and box.height() > 0.5 * _OVERSAMPLE:
        glint = QPainterPath()
        middle = box.center() - QPointF(box.width() * 0.2, box.height() * 0.3)
        glint.addEllipse(middle, box.width() * 0.12, box.height() * 0.07)
        painter.fillPath(glint, QColor(255, 255, 255, 110))


@lru_cache(maxsize=256)
def _paths(model: Model, turn: float) -> list[tuple[QPainterPath, QPainterPath]]:
    """Each primitive's outline, and that of its lit side."""
    primitives = model.primitives
    if model.stretches and isinstance(primitives[0], Tube):  # Its round ends would be stretched too.
        start, end = primitives[0].radii
        primitives = (Slab(((-start, 0), (start, 0), (end, 1), (-end, 1)), 0, 0, primitives[0].material),)
    return [(_path(primitive, turn, 0), _path(primitive, turn, _SHADE)) for primitive in primitives]


def _path(primitive: Primitive, turn: float, shade: float) -> QPainterPath:
    """A primitive's outline from the front, with the share `shade` cut off the side away from the light."""

    def seen(point: Vector) -> QPointF:
        x, y, z = point
        return QPointF(x * math.cos(turn) - y * math.sin(turn), -z) * _OVERSAMPLE

    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    if isinstance(primitive, Ball):
        width, depth, height = (radius * _OVERSAMPLE for radius in primitive.radii)
        width = math.hypot(width * math.cos(turn), depth * math.sin(turn))
        middle = seen(primitive.centre) + QPointF(_TO_LIGHT.x() * width, _TO_LIGHT.y() * height) * shade
        path.addEllipse(middle, width * (1 - shade), height * (1 - shade))
    elif isinstance(primitive, Slab):
        corners = np.array(primitive.outline, dtype=float)
        corners += (corners.mean(axis=0) - corners) * shade
        path.addPolygon(QPolygonF([seen((x, primitive.y, z)) for x, z in corners.tolist()]))
        path.closeSubpath()
    else:
        knots = [
            (
                seen((x, y, z)) + _TO_LIGHT * (2 * shade * radius * _OVERSAMPLE),
                radius * _OVERSAMPLE * (1 - 2 * shade),
            )
            for x, y, z, radius in primitive.knots(smooth=True).tolist()
        ]
        for first, second in itertools.pairwise(knots):
            path.addPolygon(_capsule(*first, *second))
            path.closeSubpath()
    return path


def _capsule(start: QPointF, start_radius: float, end: QPointF, end_radius: float) -> QPolygonF:
    along = end - start
    heading = math.atan2(along.y(), along.x())
    slope = (start_radius - end_radius) / max(math.hypot(along.x(), along.y()), 1e-6)
    side = math.acos(min(max(slope, -1), 1))
    arcs = (
        (end, end_radius, heading - side, 2 * side),
        (start, start_radius, heading + side, math.tau - 2 * side),
    )
    return QPolygonF(
        [
            middle + QPointF(math.cos(first + sweep * at / 8), math.sin(first + sweep * at / 8)) * radius
            for middle, radius, first, sweep in arcs
            for at in range(9)
        ]
    )
