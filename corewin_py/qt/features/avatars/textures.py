"""The images that both views use: the sky, the ground and the particles."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QRadialGradient

from corewin_py.avatars.environment import RIM
from corewin_py.avatars.frame import Array, Ground, Particle

NIGHT = QColor(9, 10, 24)
SLATE = QColor(44, 48, 94)
PARTICLE_PIXELS = 128


def canvas(width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def image_of(pixels: NDArray[np.uint8]) -> QImage:
    """From rows of premultiplied RGBA bytes."""
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def sky(width: int, height: int) -> QImage:
    """The background: a night sky with a skyline of towers."""
    image = canvas(width, height)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        dusk = QLinearGradient(0, 0, 0, height)
        dusk.setStops([(0, NIGHT), (0.3, QColor(19, 18, 50)), (0.6, QColor(54, 36, 96)), (1, NIGHT)])
        painter.fillRect(image.rect(), dusk)
        rng = np.random.default_rng(1984)
        for x, y, light in rng.random((140, 3)).tolist():
            painter.setBrush(QColor(205, 215, 255, int(200 * light * (1 - y))))
            radius = (0.5 + light**3) * max(height / 800, 0.8)
            painter.drawEllipse(QPointF(x * width, y * height * 0.55), radius, radius)
        for colour, tallest in ((QColor(34, 27, 74), 0.24), (QColor(21, 19, 52), 0.14)):
            _towers(painter, rng, colour, tallest, width, height)
        mist = QLinearGradient(0, height * 0.52, 0, height * 0.8)
        mist.setStops([(0, QColor(30, 24, 70, 0)), (0.45, QColor(24, 21, 58, 235)), (1, NIGHT)])
        painter.fillRect(image.rect(), mist)
    return image


def _towers(
    painter: QPainter, rng: np.random.Generator, colour: QColor, tallest: float, width: int, height: int
) -> None:
    x, cell = 0.0, height / 110
    while x < width:
        columns, tall = int(rng.integers(3, 8)), rng.random()
        # Lower in the middle, so that the fight has clear sky behind it.
        top = height * (0.6 - tallest * (0.25 + 0.75 * tall) * (0.4 + 1.3 * abs(x / width - 0.5)))
        painter.fillRect(QRectF(x, top, columns * cell, height - top), colour)
        for column, row in rng.integers((0, 1), (columns - 1, 18), (7, 2)).tolist():
            window = QRectF(x + (column + 0.7) * cell, top + row * cell, cell * 0.5, cell * 0.5)
            painter.fillRect(window, QColor(130, 140, 255, 60))
        x += (columns + rng.random() * 2) * cell


def ground_image(ground: Ground) -> QImage:
    return _arena() if ground.tiles is None else _tiled(ground.tiles)


def _tiled(tiles: NDArray[np.uint8]) -> QImage:
    """Each tile as a square with a dark seam on two sides."""
    rows, columns, _ = tiles.shape
    side = max(2, min(24, 760 // max(rows, columns)))
    red, green, blue = tiles.astype(np.uint32).transpose(2, 0, 1)
    faces = (red << 16 | green << 8 | blue).repeat(side, axis=1)
    seams = faces >> 1 & 0x7F7F7F
    faces[:, side - 1 :: side] = seams[:, side - 1 :: side]
    pixels = faces.repeat(side, axis=0)
    pixels[side - 1 :: side] = seams
    pixels |= 0xFF000000
    return QImage(pixels.data, columns * side, rows * side, QImage.Format.Format_RGB32).copy()


@cache
def _arena() -> QImage:
    """The arena's floor: a lit disc with a ring of cells round it."""
    half = 512
    image, rim, middle = canvas(2 * half, 2 * half), half * RIM, QPointF()
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        floor = QRadialGradient(middle, half)
        floor.setStops(
            [
                (0, QColor(66, 72, 126)),
                (RIM * 0.6, SLATE),
                (RIM - 0.01, QColor(25, 27, 62)),
                (RIM, QColor(70, 90, 220, 220)),
                (RIM + 0.04, QColor(34, 38, 104, 200)),
                (RIM + 0.12, QColor(18, 18, 50, 170)),
                (1, QColor(14, 14, 36, 0)),
            ]
        )
        painter.fillRect(QRectF(-half, -half, 2 * half, 2 * half), floor)
        painter.setPen(QPen(QColor(150, 170, 255, 34), 1.6))
        for share in (0.14, 0.32, 0.5, 0.68, 0.86):
            painter.drawEllipse(middle, rim * share, rim * share)
        for spoke in range(24):
            way = QPointF(math.cos(math.tau * spoke / 24), math.sin(math.tau * spoke / 24)) * rim
            painter.drawLine(way * (0.5 if spoke % 2 else 0.14), way * 0.86)
        painter.setPen(QPen(QColor(140, 170, 255), 3))
        painter.drawEllipse(middle, rim, rim)
        for cell in range(96):
            painter.rotate(360 / 96)
            painter.fillRect(
                QRectF(rim * 0.895, -9, rim * 0.07, 18), QColor(110, 135, 255, 34 if cell % 4 else 90)
            )
    return image


@cache
def particle_layers(particle: Particle) -> Array:
    """A particle's image in three channels: the amount of its colour, of white, and of shadow."""
    y, x = np.abs(np.mgrid[-1 : 1 : PARTICLE_PIXELS * 1j, -1 : 1 : PARTICLE_PIXELS * 1j])
    out = np.hypot(x, y)
    inside, none = np.clip(1 - out, 0, 1), 0 * out

    def band(at: float, width: float) -> Array:
        return np.asarray(np.exp(-(((out - at) / width) ** 2)))

    if particle is Particle.HALO:
        layers = [inside**2 * (3 - 2 * inside) * (0.4 + 0.6 * inside), none, none]
    elif particle is Particle.SPARK:
        rays = np.exp(-np.minimum(x, y) * 26) * inside
        layers = [inside**2.4 + rays * 0.7, band(0, 0.16) + rays * inside * 0.4, none]
    elif particle is Particle.RING:
        layers = [band(0.8, 0.08), band(0.8, 0.03) * 0.5, none]
    elif particle is Particle.PAD:
        layers = [0.42 * inside**0.9 + 0.55 * band(0.8, 0.022) + 0.14 * band(0.8, 0.09), none, none]
    else:
        layers = [none, none, inside**2 * (3 - 2 * inside)]
    return np.asarray(np.clip(np.stack(layers, axis=-1), 0, 1))
