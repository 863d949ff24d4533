"""The listing in a core view."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit

from corewin_py.debug.views import CellView
from corewin_py.qt.features.coreview.circular_list import CircularList, Key
from corewin_py.qt.features.coreview.columns import Columns, Line, Widths, lines_of
from corewin_py.qt.features.coreview.markers import MarkerClicks
from corewin_py.qt.features.coreview.page import Page
from corewin_py.qt.features.coreview.painting import Highlights, RowPainter
from corewin_py.qt.state.theme import Theme, faint
from corewin_py.qt.widgets.raster import Raster


class EscapableField(QLineEdit):
    """A line edit that reports Esc and the loss of focus, and keeps Enter, Up and Down to itself."""

    escaped = Signal()
    left = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)
            completing = QApplication.activePopupWidget() is not None
            if event.key() in (Key.Key_Return, Key.Key_Enter, Key.Key_Up, Key.Key_Down) and not completing:
                event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.left.emit()


class CoreTable(CircularList):
    """Paints a page of cells, and turns clicks and keys into requests."""

    focused = Signal()
    edit_requested = Signal()
    copy_requested = Signal()
    source_requested = Signal()
    tooltip_requested = Signal(int, bool, QPoint)  # address, whether over its marker, where

    def __init__(self, theme: Theme, clicks: MarkerClicks) -> None:
        super().__init__()
        self.setAccessibleName("Cells")
        self.setFont(theme.mono)
        self.setMinimumHeight(2 * self.row_height)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.raster = Raster(1)
        self.page: Page | None = None
        self.lines: list[Line] = []
        self.marks = Highlights()
        self.editor = EscapableField(self.viewport())
        self.editor.setAccessibleName("Instruction")
        self.editor.setFont(theme.mono)
        self.editor.setStyleSheet("padding: 0; border-radius: 0")
        self.editor.hide()
        self._theme, self._clicks = theme, clicks
        self.signed = True
        self._widths = Widths.minimum(self.raster, self.signed)
        self._hovered: int | None = None
        clicks.changed.connect(self.viewport().update)
        theme.changed.connect(self.viewport().update)
        self.selected.connect(self._describe)

    @property
    def columns(self) -> Columns:
        character = self.fontMetrics().horizontalAdvance("0" * 100) / 100
        return Columns.fitted(self._widths, character, self.viewport().width())

    @property
    def address(self) -> int | None:
        """The address of the current row."""
        return None if self.current is None else self.raster.address(self.current)

    @property
    def here(self) -> int:
        """The selected cell, or else the followed one, or else the top one."""
        followed = self.page.position.address if self.page else None
        return next(
            each for each in (self.address, followed, self.raster.address(self.top)) if each is not None
        )

    def cell(self, address: int | None) -> CellView | None:
        """A cell, if it is on screen."""
        return (
            next((cell for cell in self.page.cells if cell.address == address), None) if self.page else None
        )

    def show_page(self, page: Page, marks: Highlights, signed: bool) -> None:
        if (page.raster, signed) != (self.raster, self.signed):
            self.raster, self.signed = page.raster, signed
            self.set_length(page.raster.size)
            self.reset_column_widths()
        elif (page, marks) == (self.page, self.marks):
            return
        self.page, self.marks, self.lines = page, marks, lines_of(page, signed)
        self._widths = self._widths.grown_for(self.lines)
        self.viewport().update()

    def reset_column_widths(self) -> None:
        self._widths = Widths.minimum(self.raster, self.signed)
        self.page = None

    def open_editor(self, text: str) -> None:
        self._place_editor()
        self.editor.setText(text)
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def close_editor(self) -> None:
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()

    def copy(self) -> None:
        self.copy_requested.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self._theme.colour("base"))
            if self.page is None:
                return
            painter.setFont(self.font())
            height = self.row_height
            rows = RowPainter(painter, self._theme, self.page, self.marks, self.columns, height)
            selection = self._selection_colour()
            for row, (cell, line) in enumerate(zip(self.page.cells, self.lines, strict=True)):
                rows.background(
                    row * height, cell, selection if self.is_selected(self.page.top + row) else None
                )
                rows.text(row * height, cell, line)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, cell in enumerate(self.page.cells):
                rows.markers_and_tags(
                    row * height, cell, self._clicks.pending_removal, hovered=row == self._hovered
                )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self.editor.isHidden():
            self._place_editor()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        # Qt sends this before any key, so that a Run by key finds the last click carried out.
        if event.type() == QEvent.Type.ShortcutOverride:
            self._clicks.finish()
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._clicks.finish()
            self._hover(None)
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if cell := self._cell_at(event.pos().y()):
                self.tooltip_requested.emit(
                    cell.address, event.pos().x() < self.columns.address, event.globalPos()
                )
            return True
        return super().viewportEvent(event)

    def index_at(self, y: float) -> int:
        """The row at a height on the painted page, which may be a frame behind `top`."""
        if self.page is None:
            return super().index_at(y)
        return (self.page.top + min(int(y // self.row_height), len(self.page.cells) - 1)) % self.length

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        cell = self._cell_at(event.position().y())
        if cell and event.button() == Qt.MouseButton.LeftButton and self._on_marker(event):
            self._clicks.click(cell.address)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._hover(int(event.position().y() // self.row_height) if self._on_marker(event) else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position().y())
        if cell is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self.select(self.raster.index(cell.address))
        if self._on_marker(event):
            self._clicks.double_click(cell.address)
        elif cell.source and event.position().x() >= self.columns.source:
            self.source_requested.emit()
        else:
            self.edit_requested.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Key.Key_Return, Key.Key_Enter):
            self.edit_requested.emit()
        elif event.key() == Key.Key_Space and self.address is not None:
            self._clicks.click(self.address)
            self._clicks.finish()
        else:
            super().keyPressEvent(event)

    def _place_editor(self) -> None:
        """Put the editor over the current row, scrolling if an error message has covered that."""
        index = self.raster.index(self.here)
        if self.row_of(index) >= self.rows:
            self.place(index - self.rows + 1)
        left, top = int(self.columns.opcode) - 3, self.row_of(index) * self.row_height
        self.editor.setGeometry(QRect(left, top - 1, self.viewport().width() - left, self.row_height + 2))

    def _selection_colour(self) -> QColor:
        return faint(self._theme.colour("selection"), 1 if self.hasFocus() else 0.6)

    def _cell_at(self, y: float) -> CellView | None:
        row = int(y // self.row_height)
        return self.page.cells[row] if self.page and 0 <= row < len(self.page.cells) else None

    def _on_marker(self, event: QMouseEvent) -> bool:
        return event.position().x() < self.columns.address

    def _hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self.viewport().update()

    def _describe(self) -> None:
        """Describe the current row for screen readers, which cannot read painted text."""
        cell = self.cell(self.address)
        if self.page and cell:
            self.setAccessibleDescription(" ".join(filter(None, self.lines[self.page.cells.index(cell)])))
