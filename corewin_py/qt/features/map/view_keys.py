"""The keys that the flat map and the cloud share."""

from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

Key = Qt.Key
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}
ZOOMS: dict[int, int] = {Key.Key_Plus: 1, Key.Key_Equal: 1, Key.Key_Minus: -1}
SHIFTED_STEPS = 10


class Navigable(Protocol):
    def move_by(self, right: int, down: int) -> None: ...
    def zoom(self, steps: int) -> None: ...
    def fit(self) -> None: ...


def handle_key(view: Navigable, event: QKeyEvent) -> None:
    key = event.key()
    if key in ARROWS:
        steps = SHIFTED_STEPS if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        view.move_by(ARROWS[key][0] * steps, ARROWS[key][1] * steps)
    elif key in ZOOMS:
        view.zoom(ZOOMS[key])
    elif key in (Key.Key_0, Key.Key_Home):
        view.fit()
    else:
        event.ignore()
