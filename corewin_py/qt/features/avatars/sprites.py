"""Forms and blots as pictures, for the flat view and the legend."""

import itertools
import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF

from corewin_py.avatars.frame import Blot
from corewin_py.avatars.solids import Ball, Colour, Form, Paint, Slab, Solid, Tube, Vector
from corewin_py.qt.features.avatars.scenery import blot_layers, canvas, image_of

# Paths are built this many times too large, because Qt strokes curves to within about a unit.
_FINE = 100
_OUTLINE = 0.055 * _FINE
_SHADE = 0.12
_TO_LIGHT = QPointF(-0.42, -0.88)


@lru_cache(maxsize=640)
def sprite(form: Form, colour: Colour, glow: float, turn: float, scale: float) -> tuple[QImage, QPointF]:
    """A form at `scale` pixels to a unit, turned to the right, and where its corner is from its origin."""
    paths = _paths(form, turn)
    bounds = QRectF()
    for path, _ in paths:
        bounds |= path.boundingRect()
    margin = _OUTLINE + _FINE / scale
    ends = 0 if form.stretches else margin
    bounds.adjust(-margin, -ends, margin, ends)
    zoom = scale / _FINE
    image = canvas(math.ceil(bounds.width() * zoom), math.ceil(bounds.height() * zoom))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        painter.translate(-bounds.topLeft())
        for solid, (path, lit) in zip(form.solids, paths, strict=True):
            _paint(painter, solid, path, lit, _mixed(solid.paint, colour, glow))
    return image, bounds.topLeft() * zoom


@lru_cache(maxsize=256)
def blot_sprite(blot: Blot, colour: Colour, small: bool) -> QImage:
    layers = blot_layers(blot)[2::4, 2::4] if small else blot_layers(blot)
    light = np.minimum(layers[..., :1] * colour + layers[..., 1:2], 1)
    alpha = np.maximum(light.max(axis=-1, keepdims=True), layers[..., 2:])
    return image_of((np.concatenate([light, alpha], axis=-1) * 255).astype(np.uint8))


def _mixed(paint: Paint, colour: Colour, glow: float) -> QColor:
    mixed = np.minimum(np.multiply(colour, paint.tint) + paint.base, 1)
    return QColor.fromRgbF(*(mixed if paint.bright else mixed + (1 - mixed) * 0.3 * glow).tolist())


def _paint(painter: QPainter, solid: Solid, path: QPainterPath, lit: QPainterPath, colour: QColor) -> None:
    """Like a cartoon: an outline, a shaded side, a lit side, and a glint on what is round."""
    if solid.paint.bright:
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
    if isinstance(solid, Ball) and box.height() > 0.5 * _FINE:
        glint = QPainterPath()
        middle = box.center() - QPointF(box.width() * 0.2, box.height() * 0.3)
        glint.addEllipse(middle, box.width() * 0.12, box.height() * 0.07)
        painter.fillPath(glint, QColor(255, 255, 255, 110))


@lru_cache(maxsize=256)
def _paths(form: Form, turn: float) -> list[tuple[QPainterPath, QPainterPath]]:
    """Each solid's outline, and that of its lit side."""
    solids = form.solids
    if form.stretches and isinstance(solids[0], Tube):  # Its round ends would be stretched too.
        start, end = solids[0].radii
        solids = (Slab(((-start, 0), (start, 0), (end, 1), (-end, 1)), 0, 0, solids[0].paint),)
    return [(_path(solid, turn, 0), _path(solid, turn, _SHADE)) for solid in solids]


def _path(solid: Solid, turn: float, shade: float) -> QPainterPath:
    """The solid seen from the front, less a share of its thickness on the side away from the light."""

    def seen(point: Vector) -> QPointF:
        x, y, z = point
        return QPointF(x * math.cos(turn) - y * math.sin(turn), -z) * _FINE

    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    if isinstance(solid, Ball):
        width, depth, height = (radius * _FINE for radius in solid.radii)
        width = math.hypot(width * math.cos(turn), depth * math.sin(turn))
        middle = seen(solid.centre) + QPointF(_TO_LIGHT.x() * width, _TO_LIGHT.y() * height) * shade
        path.addEllipse(middle, width * (1 - shade), height * (1 - shade))
    elif isinstance(solid, Slab):
        corners = np.array(solid.outline, dtype=float)
        corners += (corners.mean(axis=0) - corners) * shade
        path.addPolygon(QPolygonF([seen((x, solid.y, z)) for x, z in corners.tolist()]))
        path.closeSubpath()
    else:
        knots = [
            (seen((x, y, z)) + _TO_LIGHT * (2 * shade * radius * _FINE), radius * _FINE * (1 - 2 * shade))
            for x, y, z, radius in solid.knots(smooth=True).tolist()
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
