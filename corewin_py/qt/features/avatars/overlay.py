"""What is painted over either view: the labels, the caption and the outline of the hovered part."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPen

from corewin_py.avatars.camera import Camera, Projection
from corewin_py.avatars.frame import Frame, Label
from corewin_py.qt.features.avatars.textures import canvas

_PANEL = QColor(10, 11, 28, 205)
_TEXT = QColor(240, 243, 255)
_LOST = QColor(255, 255, 255, 38)
_MUTED = QColor(172, 180, 214)


@dataclass(frozen=True)
class ViewState:
    """What a view shows. `hovered` is a warrior's number and the index of one of its parts."""

    frame: Frame
    camera: Camera
    hovered: tuple[int, int] | None = None
    at_rest: bool = True


def paint_overlay(painter: QPainter, state: ViewState, projection: Projection) -> None:
    frame, ratio = state.frame, painter.device().devicePixelRatioF()
    if state.hovered is not None:
        _outline_part(painter, state, projection)
    em = round(min(max(min(projection.height / 46, projection.width / (26 + 9 * len(frame.labels))), 10), 17))
    taken: list[QRectF] = []
    if frame.caption:
        image = _caption_image(frame.caption, round(1.7 * em), projection.width, ratio)
        size = image.deviceIndependentSize()
        taken.append(
            QRectF(
                QPointF((projection.width - size.width()) / 2, projection.height - size.height() - em / 2),
                size,
            )
        )
        painter.drawImage(taken[0].topLeft().toPoint(), image)
    for label, place in frame.labels:
        x, y = projection.project(place[None])[0][0].tolist()
        if -em < x < projection.width + em:
            image = _label_image(label, em, ratio)
            box = QRectF(QPointF(), image.deviceIndependentSize())
            box.moveTo(
                min(max(x - box.width() / 2, 2), projection.width - box.width() - 2),
                max(y - box.height() - 2, 2),
            )
            taken.append(_clear_of(box, taken))
            if taken[-1].top() < box.top():
                painter.setPen(QColor.fromRgbF(*label.colour))
                painter.drawLine(QPointF(x, taken[-1].bottom()), QPointF(x, y))
            painter.drawImage(taken[-1].topLeft().toPoint(), image)


def _clear_of(box: QRectF, taken: list[QRectF]) -> QRectF:
    """The nearest place for a label, straight up or else down, that covers no other."""
    tops = [
        box.top(),
        *(other.top() - box.height() - 2 for other in taken),
        *(other.bottom() + 2 for other in taken),
    ]
    moved = [box.translated(0, top - box.top()) for top in tops if top >= 0]
    free = [place for place in moved if not any(place.intersects(other) for other in taken)]
    return min(free, key=lambda place: (place.top() > box.top(), abs(place.top() - box.top())), default=box)


def _outline_part(painter: QPainter, state: ViewState, projection: Projection) -> None:
    targets = state.frame.targets
    chosen = (targets.parts == state.hovered).all(axis=1)
    if chosen.any():
        pixels, _, scales = projection.project(targets.positions[chosen])
        radius = float((targets.radii[chosen] * scales).max()) * 1.1
        (left, top), (right, bottom) = np.min(pixels, axis=0) - radius, np.max(pixels, axis=0) + radius
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(_TEXT, 2))
        painter.setBrush(QColor(255, 255, 255, 26))
        painter.drawRoundedRect(QRectF(left, top, right - left, bottom - top), radius, radius)


def _font(pixels: float, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(round(pixels))
    font.setBold(bold)
    return font


def _panel(width: int, height: int, ratio: float) -> QImage:
    image = canvas(round(width * ratio), round(height * ratio))
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(150, 165, 255, 60))
        painter.setBrush(_PANEL)
        painter.drawRoundedRect(QRectF(0.5, 0.5, width - 1, height - 1), 7, 7)
    return image


def _write(painter: QPainter, box: QRectF, text: str, font: QFont, colour: QColor) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    elided = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, elided)


@lru_cache(maxsize=32)
def _label_image(label: Label, em: int, ratio: float) -> QImage:
    notes = [
        (label.counts, _font(max(em * 0.8, 9)), _MUTED),
        (label.state, _font(max(em * 0.85, 9), bold=True), QColor.fromRgbF(*label.state_colour).lighter(115)),
    ]
    notes = [note for note in notes if note[0]]
    title = label.name, _font(em * 1.05, bold=True), _TEXT
    needed = max(QFontMetrics(font).horizontalAdvance(text) for text, font, _ in (title, *notes))
    # The width grows in steps, so that it does not jitter as the numbers change.
    inner = min(max(6, needed // (2 * em) * 2 + 2), 20) * em
    image = _panel(inner + em, round(em * (2.75 + 1.15 * len(notes))), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(em / 2, 0)
        _write(painter, QRectF(0, em * 0.2, inner, em * 1.4), *title)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, colour in ((1.0, _LOST), (label.health, QColor.fromRgbF(*label.colour))):
            painter.setBrush(colour)
            painter.drawRoundedRect(QRectF(0, em * 1.75, inner * share, em * 0.55), em * 0.27, em * 0.27)
        for row, note in enumerate(notes):
            _write(painter, QRectF(0, em * (2.4 + 1.15 * row), inner, em * 1.3), *note)
    return image


@lru_cache(maxsize=2)
def _caption_image(text: str, em: int, room: int, ratio: float) -> QImage:
    font = _font(em, bold=True)
    width, height = min(QFontMetrics(font).horizontalAdvance(text) + 2 * em, room), round(em * 1.7)
    image = _panel(width, height, ratio)
    with QPainter(image) as painter:
        _write(painter, QRectF(em / 2, 0, width - em, height), text, font, _TEXT)
    return image
