"""A list that wraps around, of any length: scrolling and selecting by mouse and keyboard."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from corewin_py.qt.widgets.controls import WHEEL_NOTCH

Key = Qt.Key
DRAG_SCROLL_MS = 40


class CircularList(QAbstractScrollArea):
    """A view of rows 0 to `length` - 1. The selection is `anchor` and `extent` more rows, up or down."""

    scrolled = Signal()
    resized = Signal()
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.length = 1
        self.top = 0
        self.anchor: int | None = None
        self.extent = 0
        self._wheel = 0.0
        self._drag = QTimer(self, interval=DRAG_SCROLL_MS)
        self._drag.timeout.connect(lambda: self._drag_to(self.viewport().mapFromGlobal(QCursor.pos()).y()))
        self._dragging = False
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().valueChanged.connect(self.scroll_to)

    @property
    def row_height(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def rows(self) -> int:
        """The number of rows that fit completely."""
        return max(1, min(self.viewport().height() // self.row_height, self.length))

    @property
    def current(self) -> int | None:
        return None if self.anchor is None else (self.anchor + self.extent) % self.length

    @property
    def selection(self) -> tuple[int, int] | None:
        """The first selected index, and the number of rows selected."""
        if self.anchor is None:
            return None
        return (self.anchor + min(0, self.extent)) % self.length, abs(self.extent) + 1

    def row_of(self, index: int) -> int:
        return (index - self.top) % self.length

    def set_length(self, length: int) -> None:
        if self.anchor is not None and self.anchor + abs(self.extent) >= length:
            self.anchor, self.extent = None, 0
        self.length = length
        self.place(self.top)

    def place(self, top: int) -> None:
        """Scroll without emitting `scrolled`, which is for the user's own scrolling."""
        self.top = top % self.length
        bar = self.verticalScrollBar()
        bar.setRange(min(self.top, bar.value()), max(self.length - 1, bar.value()))
        bar.setValue(self.top)
        bar.setRange(0, self.length - 1)
        bar.setPageStep(self.rows)

    def scroll_to(self, top: int) -> None:
        if top % self.length != self.top:
            self.place(top)
            self.scrolled.emit()

    def select(self, anchor: int, extent: int = 0) -> None:
        self.anchor, self.extent = anchor % self.length, max(1 - self.length, min(extent, self.length - 1))
        self.viewport().update()
        self.selected.emit()

    def selectAll(self) -> None:
        self.select(0, self.length - 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place(self.top)
        self.resized.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """Do nothing: the new rows come with the next snapshot."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel -= event.angleDelta().y() / WHEEL_NOTCH * QApplication.wheelScrollLines()
        rows = int(self._wheel)
        self._wheel -= rows
        self.scroll_to(self.top + rows)

    def index_at(self, y: float) -> int:
        return (self.top + int(y // self.row_height)) % self.length

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position().y())
        self._dragging = event.button() == Qt.MouseButton.LeftButton
        if self.anchor is not None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.select(self.anchor, self._extent_to(index))
        elif self._dragging or not self.is_selected(index):
            self.select(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and not self._drag.isActive():
            self._drag_to(event.position().y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        self._drag.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Key.Key_Up: -1, Key.Key_Down: 1, Key.Key_PageUp: -self.rows, Key.Key_PageDown: self.rows}
        current = self.top if self.current is None else self.current
        steps |= {Key.Key_Home: -current, Key.Key_End: self.length - 1 - current}
        step = next((step for key, step in steps.items() if key == event.key()), None)
        if step is None:
            event.ignore()
        elif self.anchor is not None and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move(self.anchor, self.extent + step, step)
        else:
            self._move(current + step, 0, step)

    def is_selected(self, index: int) -> bool:
        selection = self.selection
        return selection is not None and (index - selection[0]) % self.length < selection[1]

    def _move(self, anchor: int, extent: int, direction: int) -> None:
        self.select(anchor, extent)
        assert self.current is not None
        if self.row_of(self.current) >= self.rows:
            self.scroll_to(self.current - (self.rows - 1 if direction > 0 else 0))

    def _extent_to(self, index: int) -> int:
        """The rows from the anchor to `index`: as on screen, or else by the shorter way around."""
        assert self.anchor is not None
        if self.row_of(self.anchor) <= self.rows:
            return self.row_of(index) - self.row_of(self.anchor)
        return (index - self.anchor + self.length // 2) % self.length - self.length // 2

    def _drag_to(self, y: float) -> None:
        """Extend the selection to the pointer, scrolling for as long as it is past an edge."""
        beyond = -1 if y < 0 else 1 if y > self.viewport().height() else 0
        if self.anchor is not None and beyond:
            self._move(self.anchor, self.extent + beyond, beyond)
            self._drag.start()
        elif self.anchor is not None:
            self._drag.stop()
            self.select(self.anchor, self._extent_to(self.index_at(y)))
