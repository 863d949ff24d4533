"""The marker that shows the breakpoints of a cell or a line."""

from collections.abc import Container, Mapping
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from corewin_py.debug.breakpoints.settings import BreakpointSettings
from corewin_py.qt.state.theme import Theme


class Shape(Enum):
    """A marker's shape, in order of precedence for a cell that has several breakpoints."""

    FIXED = auto()
    MOVABLE = auto()
    CUSTOM = auto()
    TRACKED = auto()


def shape_of(settings: BreakpointSettings) -> Shape:
    if settings.tracking:
        return Shape.TRACKED
    if not settings.plain:
        return Shape.CUSTOM
    return Shape.MOVABLE if settings.movable else Shape.FIXED


def shown_breakpoint(breakpoints: Mapping[int, BreakpointSettings]) -> int | None:
    """The id of the breakpoint that a cell's marker shows."""
    return min(breakpoints, key=lambda each: (shape_of(breakpoints[each]).value, each), default=None)


def paint_marker(
    painter: QPainter,
    centre: QPointF,
    theme: Theme,
    breakpoints: Mapping[int, BreakpointSettings],
    halted: Container[int | None],
) -> None:
    """Paint a cell's marker. A tracker is a ring, which leaves room inside for another breakpoint."""
    halting = {each: settings for each, settings in breakpoints.items() if each in halted}
    number = shown_breakpoint(halting or breakpoints)
    if number is None:
        return
    trackers = [each for each, settings in breakpoints.items() if settings.tracking and settings.enabled]
    if trackers:
        paint_shape(painter, centre, Shape.TRACKED, theme.tracker(trackers[-1]), filled=False, radius=6.5)
    shown = breakpoints[number]
    if number in trackers:
        paint_shape(painter, centre, Shape.TRACKED, theme.tracker(number), filled=True, radius=1.5)
    else:
        role = "next" if halting else "accent" if shown.enabled else "muted"
        paint_shape(painter, centre, shape_of(shown), theme.colour(role), filled=shown.enabled)


def tracker_icon(theme: Theme, id: int, settings: BreakpointSettings) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        paint_shape(painter, QPointF(8, 8), Shape.TRACKED, theme.tracker(id), filled=True, radius=2.5)
        paint_marker(painter, QPointF(8, 8), theme, {id: settings}, ())
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def paint_shape(
    painter: QPainter, centre: QPointF, shape: Shape, colour: QColor, filled: bool, radius: float = 4
) -> None:
    painter.setPen(colour)
    painter.setBrush(colour if filled else Qt.BrushStyle.NoBrush)
    if shape is Shape.FIXED:
        painter.drawRect(QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius))
    elif shape is Shape.CUSTOM:
        corners = ((0, -1), (1, 0), (0, 1), (-1, 0))
        painter.drawPolygon([centre + QPointF(*corner) * (radius + 1.2) for corner in corners])
    else:
        painter.drawEllipse(centre, radius + 0.3, radius + 0.3)
