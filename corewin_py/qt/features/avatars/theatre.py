"""Runs the show in one of the two views, and takes the mouse and the keys for both."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QToolTip

from corewin_py.avatars.body import Part
from corewin_py.avatars.labels import describe
from corewin_py.avatars.scene import Creature, Scene
from corewin_py.avatars.show import Show
from corewin_py.avatars.solids import Colour
from corewin_py.qt.features.avatars.flat import FlatView
from corewin_py.qt.features.avatars.overlay import Picture
from corewin_py.qt.widgets.plain import tooltip

if TYPE_CHECKING:
    from corewin_py.qt.features.avatars.solid import SolidView

FRAME_MS = 16
# After a stall the show goes on from where it was, so that a knockout is not missed.
LONGEST_FRAME_SECONDS = 0.1
RADIANS_A_PIXEL = 0.007
_Key = Qt.Key
_ORBIT_KEYS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, 1), _Key.Key_Down: (0, -1)}
_ZOOM_KEYS = {_Key.Key_Plus: 1.2, _Key.Key_Equal: 1.2, _Key.Key_Minus: 1 / 1.2}
_ENTER_KEYS = (_Key.Key_Return, _Key.Key_Enter)
_PART_KEYS = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}


class Theatre(QStackedWidget):
    """Its signals carry the creature and the part."""

    part_clicked = Signal(object, object)
    breakpoint_wanted = Signal(object, object)
    menu_wanted = Signal(object, object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Avatars stage")
        self.setAccessibleDescription(
            "Arrows turn the camera, + and − zoom, Page Up and Page Down choose a part"
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 90)
        self.performance: Show | None = None
        self.picture: Picture | None = None
        self._flat = FlatView()
        self._solid: SolidView | None = None
        self.view: FlatView | SolidView = self._flat
        self.addWidget(self._flat)
        self._still = False
        self._pointed: tuple[int, int] | None = None
        self._mouse: QPointF | None = None
        self._pressed: QPointF | None = None
        self._dragged = False
        self._ticked_at = 0.0
        self._resting = True
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def at_rest(self) -> bool:
        return not self._timer.isActive()

    def use_solid(self, solid: bool) -> None:
        if solid and self._solid is None:
            from corewin_py.qt.features.avatars.solid import solid_view

            self._solid = solid_view()
            self.addWidget(self._solid)
        self.view = self._solid if solid and self._solid is not None else self._flat
        self.setCurrentWidget(self.view)
        self._wake()

    def set_still(self, still: bool) -> None:
        self._still = still
        if self.performance is not None:
            self.performance.still = still
        self._wake()

    def take(self, scene: Scene, colours: Sequence[Colour]) -> None:
        if self.performance is None:
            self.performance = Show(scene, colours, self._still)
        self._wake()
        self.performance.take(scene, colours)

    def end(self) -> None:
        self._timer.stop()
        self._resting = True
        self.performance = self.picture = self._pointed = None

    def spot(self, warrior: int, place: int) -> QPoint | None:
        """Where a part is drawn."""
        if self.picture is None:
            return None
        handles = self.picture.frame.handles
        places = handles.places[(handles.parts == (warrior, place)).all(axis=1)]
        if not len(places):
            return None
        return QPointF(*self.view.lens(self.picture.camera).project(places)[0][-1]).toPoint()

    def event(self, event: QEvent) -> bool:
        # On a part, Ctrl+Enter sets a breakpoint, and does not repeat the last tournament.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in _ENTER_KEYS and self._pointed is not None)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        if self._pressed is None:
            self._point_at(self._part_at(self._mouse))
            return
        moved = self._mouse - self._pressed
        self._dragged |= moved.manhattanLength() >= QApplication.startDragDistance()
        if self._dragged:
            self._pressed = self._mouse
            self._point_at(None)
            self._orbit(-moved.x() * RADIANS_A_PIXEL, moved.y() * RADIANS_A_PIXEL)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._dragged, None
        if clicked:
            self._choose(self._part_at(event.position()), event.modifiers())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.0015 ** event.angleDelta().y())

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if found := self._find(self._part_at(QPointF(event.pos())) if by_mouse else self._pointed):
            self.menu_wanted.emit(*found, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _ORBIT_KEYS:
            self._orbit(*np.multiply(_ORBIT_KEYS[key], 0.1).tolist())
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key])
        elif key in _PART_KEYS:
            self._point_along(_PART_KEYS[key])
        elif key in _ENTER_KEYS:
            self._choose(self._pointed, event.modifiers())
        else:
            super().keyPressEvent(event)

    def _wake(self) -> None:
        if self.performance is None or not self._resting:
            return
        if self._timer.isActive():  # It was waiting to take the camera back: that time counts.
            self.performance.director.wait(perf_counter() - self._ticked_at)
        self._resting, self._ticked_at = False, perf_counter()
        self._timer.start(0)

    def _tick(self) -> None:
        show, began = self.performance, perf_counter()
        if show is None:
            return
        if self._resting:
            show.director.wait(began - self._ticked_at)
        show.advance(0 if self._resting else min(began - self._ticked_at, LONGEST_FRAME_SECONDS))
        self._ticked_at, self._resting = began, not show.moving
        self.picture = Picture(show.frame(), show.director.camera, self._pointed, self._resting)
        self.view.present(self.picture)
        if not self._resting:
            self._timer.start(max(1, FRAME_MS - round(1000 * (perf_counter() - began))))
        elif show.director.waits_for and not self._still:
            self._timer.start(round(1000 * show.director.waits_for) + 1)
        if self._mouse is not None and self._pressed is None:
            self._point_at(self._part_at(self._mouse))

    def _orbit(self, azimuth: float, elevation: float) -> None:
        self._wake()
        if self.performance is not None:
            self.performance.director.orbit(azimuth, elevation)

    def _zoom(self, factor: float) -> None:
        self._wake()
        if self.performance is not None:
            self.performance.director.zoom(factor)

    def _part_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.picture is None:
            return None
        handles = self.picture.frame.handles
        found = self.view.lens(self.picture.camera).pick(handles, position.x(), position.y())
        return None if found is None else tuple(handles.parts[found].tolist())

    def _find(self, pointed: tuple[int, int] | None) -> tuple[Creature, Part] | None:
        return None if pointed is None or self.performance is None else self.performance.part(*pointed)

    def _choose(self, pointed: tuple[int, int] | None, modifiers: Qt.KeyboardModifier) -> None:
        if found := self._find(pointed):
            held = modifiers & Qt.KeyboardModifier.ControlModifier
            (self.breakpoint_wanted if held else self.part_clicked).emit(*found)

    def _point_along(self, by: int) -> None:
        parts = sorted(set(map(tuple, self.picture.frame.handles.parts.tolist()))) if self.picture else []
        if parts:
            self._mouse = None
            at = parts.index(self._pointed) + by if self._pointed in parts else min(by, 0)
            self._point_at(parts[at % len(parts)])

    def _point_at(self, pointed: tuple[int, int] | None) -> None:
        if pointed == self._pointed:
            return
        self._pointed = pointed
        found, spot = self._find(pointed), pointed and self.spot(*pointed)
        self.setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        if found and spot and self.performance is not None:
            does = "go to the write that did it" if found[1].look.damage else "open its cell"
            text = f"{describe(self.performance.scene, *found)}\nClick: {does}\nCtrl+click: breakpoint"
            QToolTip.showText(self.mapToGlobal(spot + QPoint(24, 8)), tooltip(text), self)
        else:
            QToolTip.hideText()
        self._wake()
