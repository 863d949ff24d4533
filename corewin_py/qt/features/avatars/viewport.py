"""The widget that runs the animation, shows it in one of the views, and handles the mouse and keys."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QToolTip

from corewin_py.avatars.animation import Animation
from corewin_py.avatars.body import Part
from corewin_py.avatars.labels import describe
from corewin_py.avatars.primitives import Colour
from corewin_py.avatars.scene import Creature, Scene
from corewin_py.qt.features.avatars.flat_view import FlatView
from corewin_py.qt.features.avatars.overlay import ViewState
from corewin_py.qt.features.avatars.view import View
from corewin_py.qt.widgets.plain import tooltip

FRAME_MS = 16
# After a stall the animation continues from where it was, so that a knockout is not missed.
MAX_FRAME_SECONDS = 0.1
RADIANS_PER_PIXEL = 0.007
_Key = Qt.Key
_ORBIT_KEYS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, 1), _Key.Key_Down: (0, -1)}
_ZOOM_KEYS = {_Key.Key_Plus: 1.2, _Key.Key_Equal: 1.2, _Key.Key_Minus: 1 / 1.2}
_ENTER_KEYS = (_Key.Key_Return, _Key.Key_Enter)
_PART_KEYS = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}


class Viewport(QStackedWidget):
    """Holds the flat view and the 3-D view, and shows one. Its signals carry a creature and a part."""

    part_clicked = Signal(object, object)
    breakpoint_requested = Signal(object, object)
    menu_requested = Signal(object, object, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Avatars view")
        self.setAccessibleDescription(
            "Arrows turn the camera, + and − zoom, Page Up and Page Down choose a part"
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 90)
        self.animation: Animation | None = None
        self.state: ViewState | None = None
        self._flat = FlatView()
        self._gl_view: View | None = None
        self.view: View = self._flat
        self.addWidget(self._flat)
        self._reduced_motion = False
        self._hovered: tuple[int, int] | None = None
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

    def use_3d(self, on: bool) -> None:
        if on and self._gl_view is None:
            from corewin_py.qt.features.avatars.gl_view import make_gl_view

            self._gl_view = make_gl_view()
            self.addWidget(self._gl_view)
        self.view = self._gl_view if on and self._gl_view is not None else self._flat
        self.setCurrentWidget(self.view)
        self._start_frames()

    def set_reduced_motion(self, reduced_motion: bool) -> None:
        self._reduced_motion = reduced_motion
        if self.animation is not None:
            self.animation.reduced_motion = reduced_motion
        self._start_frames()

    def set_scene(self, scene: Scene, colours: Sequence[Colour]) -> None:
        if self.animation is None:
            self.animation = Animation(scene, colours, self._reduced_motion)
        self._start_frames()
        self.animation.set_scene(scene, colours)

    def end(self) -> None:
        self._timer.stop()
        self._resting = True
        self.animation = self.state = self._hovered = None

    def pixel_of(self, warrior: int, part: int) -> QPoint | None:
        """Where a part is drawn, if it is."""
        if self.state is None:
            return None
        targets = self.state.frame.targets
        positions = targets.positions[(targets.parts == (warrior, part)).all(axis=1)]
        if not len(positions):
            return None
        return QPointF(*self.view.projection(self.state.camera).project(positions)[0][-1]).toPoint()

    def event(self, event: QEvent) -> bool:
        # On a part, Ctrl+Enter sets a breakpoint, and does not repeat the last tournament.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in _ENTER_KEYS and self._hovered is not None)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        if self._pressed is None:
            self._hover(self._part_at(self._mouse))
            return
        moved = self._mouse - self._pressed
        self._dragged |= moved.manhattanLength() >= QApplication.startDragDistance()
        if self._dragged:
            self._pressed = self._mouse
            self._hover(None)
            self._orbit(-moved.x() * RADIANS_PER_PIXEL, moved.y() * RADIANS_PER_PIXEL)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed is not None and not self._dragged, None
        if clicked:
            self._choose(self._part_at(event.position()), event.modifiers())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.0015 ** event.angleDelta().y())

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self._hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if found := self._find(self._part_at(QPointF(event.pos())) if by_mouse else self._hovered):
            self.menu_requested.emit(*found, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = _Key(event.key())
        if key in _ORBIT_KEYS:
            self._orbit(*np.multiply(_ORBIT_KEYS[key], 0.1).tolist())
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[key])
        elif key in _PART_KEYS:
            self._hover_next(_PART_KEYS[key])
        elif key in _ENTER_KEYS:
            self._choose(self._hovered, event.modifiers())
        else:
            super().keyPressEvent(event)

    def _start_frames(self) -> None:
        if self.animation is None or not self._resting:
            return
        if self._timer.isActive():  # The timer was counting down the camera's pause.
            self.animation.controller.wait(perf_counter() - self._ticked_at)
        self._resting, self._ticked_at = False, perf_counter()
        self._timer.start(0)

    def _tick(self) -> None:
        animation, began = self.animation, perf_counter()
        if animation is None:
            return
        if self._resting:
            animation.controller.wait(began - self._ticked_at)
        animation.advance(0 if self._resting else min(began - self._ticked_at, MAX_FRAME_SECONDS))
        self._ticked_at, self._resting = began, not animation.moving
        self.state = ViewState(animation.frame(), animation.controller.camera, self._hovered, self._resting)
        self.view.present(self.state)
        if not self._resting:
            self._timer.start(max(1, FRAME_MS - round(1000 * (perf_counter() - began))))
        elif animation.controller.user_control_left and not self._reduced_motion:
            self._timer.start(round(1000 * animation.controller.user_control_left) + 1)
        if self._mouse is not None and self._pressed is None:
            self._hover(self._part_at(self._mouse))

    def _orbit(self, azimuth: float, elevation: float) -> None:
        self._start_frames()
        if self.animation is not None:
            self.animation.controller.orbit(azimuth, elevation)

    def _zoom(self, factor: float) -> None:
        self._start_frames()
        if self.animation is not None:
            self.animation.controller.zoom(factor)

    def _part_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.state is None:
            return None
        targets = self.state.frame.targets
        found = self.view.projection(self.state.camera).pick(targets, position.x(), position.y())
        return None if found is None else tuple(targets.parts[found].tolist())

    def _find(self, hovered: tuple[int, int] | None) -> tuple[Creature, Part] | None:
        return None if hovered is None or self.animation is None else self.animation.part(*hovered)

    def _choose(self, hovered: tuple[int, int] | None, modifiers: Qt.KeyboardModifier) -> None:
        if found := self._find(hovered):
            held = modifiers & Qt.KeyboardModifier.ControlModifier
            (self.breakpoint_requested if held else self.part_clicked).emit(*found)

    def _hover_next(self, by: int) -> None:
        parts = sorted(set(map(tuple, self.state.frame.targets.parts.tolist()))) if self.state else []
        if parts:
            self._mouse = None
            at = parts.index(self._hovered) + by if self._hovered in parts else min(by, 0)
            self._hover(parts[at % len(parts)])

    def _hover(self, hovered: tuple[int, int] | None) -> None:
        if hovered == self._hovered:
            return
        self._hovered = hovered
        found, pixel = self._find(hovered), hovered and self.pixel_of(*hovered)
        self.setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        if found and pixel and self.animation is not None:
            does = "go to the write that did it" if found[1].appearance.damage else "open its cell"
            text = f"{describe(self.animation.scene, *found)}\nClick: {does}\nCtrl+click: breakpoint"
            QToolTip.showText(self.mapToGlobal(pixel + QPoint(24, 8)), tooltip(text), self)
        else:
            QToolTip.hideText()
        self._start_frames()
