"""The table of breakpoints: scrolling, sorting, expanding and selecting."""

from dataclasses import replace

from PySide6.QtCore import QItemSelection, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from corewin_py.debug.stop import Stop
from corewin_py.qt.features.breakpoints.model import BreakpointModel, cell_text
from corewin_py.qt.features.breakpoints.rows import SORTABLE, Column, Key, Page, Request, Row, RowRun
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import KeepColourDelegate

# Rows fetched beyond each edge, so that scrolling by a line shows no gap.
_MARGIN = 6
# In characters, until something longer has to be shown.
_WIDTHS = {
    Column.BREAKPOINT: 16,
    Column.ADDRESS: 8,
    Column.INSTRUCTION: 21,
    Column.HITS: 6,
    Column.COPIES: 7,
    Column.PLACES: 7,
    Column.CYCLE: 8,
}


class BreakpointTableView(QTableView):
    """The breakpoint manager's table. Only the rows on screen are fetched from the debugger.

    `request` says which those are, and `show_page` receives them. `chosen` is the first selected row, once
    that has been fetched.
    """

    request_changed = Signal()
    chosen_changed = Signal()
    picked = Signal(object)  # the Row that the user has selected
    opened = Signal(object)  # and double-clicked

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.request = Request()
        self.rows = BreakpointModel(theme, self)
        self.chosen: Row | None = None
        self._to_select: Key | None = None  # the row to select as soon as a page has it
        self._selected_unfetched = False  # a row was selected before it had been fetched
        self._showing_page = False  # so a change of selection is not the user's
        self._widths: dict[Column, int] = {}
        self._character_width = self.fontMetrics().horizontalAdvance("0")
        self.setModel(self.rows)
        self.setItemDelegate(KeepColourDelegate(self))
        self._set_look()
        self.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.verticalScrollBar().valueChanged.connect(self._fetch_visible)
        self.pressed.connect(self._press)
        self.doubleClicked.connect(self._double_click)

    def _set_look(self) -> None:
        self.setAccessibleName("Breakpoints and their addresses")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        height = self.fontMetrics().height() + 4
        side, top = self.verticalHeader(), self.horizontalHeader()
        side.hide()
        side.setMinimumSectionSize(height)
        side.setDefaultSectionSize(height)
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        top.setMinimumSectionSize(height)
        top.setStretchLastSection(True)
        top.setHighlightSections(False)
        top.setSortIndicatorShown(True)
        top.setSortIndicator(self.request.column, Qt.SortOrder.DescendingOrder)
        top.sectionPressed.disconnect()  # It would select the column, which visits every row.
        self.setColumnWidth(Column.ARROW, height + 4)
        self._widen(_WIDTHS)

    def _widen(self, widths: dict[Column, int]) -> None:
        """Widen columns as needed. They never shrink, so that they stay still during a run."""
        for column, width in widths.items():
            if width > self._widths.get(column, 0):
                self._widths[column] = width
                self.setColumnWidth(column, width * self._character_width)

    @property
    def selected_count(self) -> int:
        return sum(map(len, self._selected_ranges()))

    @property
    def selected_runs(self) -> list[RowRun]:
        return self.rows.page.runs(self._selected_ranges()) if self.rows.page else []

    def _selected_ranges(self) -> list[range]:
        """The selected rows, in order. `selectedRows` would visit each of thousands of copies."""
        selection = self.selectionModel().selection()
        ranges = (selection.at(index) for index in range(selection.count()))
        return sorted((range(each.top(), each.bottom() + 1) for each in ranges), key=lambda rows: rows.start)

    def show_page(self, page: Page, stop: Stop | None) -> None:
        for row in page.rows.values():
            self._widen({column: len(cell_text(row, column, page.phrases)) + 1 for column in _WIDTHS})
        self._showing_page = True
        several = self.selected_runs if self.selected_count > 1 and not self._to_select else None
        self.rows.show(page, stop)
        if several:
            self._keep_runs(page, several)
        else:
            self._keep_selection(page)
        self._showing_page = False
        self.chosen_changed.emit()

    def select_breakpoint(self, id: int) -> None:
        """Select it and scroll to it, as soon as a page has it."""
        self._to_select = (id, None)
        self.request_changed.emit()

    def expand(self, expanded: bool, *ids: int) -> None:
        now = self.request.expanded
        self._change(expanded=now.union(ids) if expanded else now.difference(ids))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fetch_visible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not self.selectionModel().hasSelection():
            # Qt selects only on moving, which a lone row leaves no room for.
            return self.selectRow(max(0, self.currentIndex().row()))
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not shift:
            # Qt would move along the row, or with Ctrl move without selecting.
            index = self.rows.index(0 if event.key() == Qt.Key.Key_Home else self.rows.rowCount() - 1, 0)
            flags = self.selectionModel().SelectionFlag
            return self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        if self.chosen is None or event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            return super().keyPressEvent(event)
        self.expand(event.key() == Qt.Key.Key_Right, self.chosen.state.id)
        if event.key() == Qt.Key.Key_Left:
            self.select_breakpoint(self.chosen.state.id)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._showing_page:
            self._to_select = None
            ranges = self._selected_ranges()
            self._choose(ranges[0].start if ranges else -1)
            self.chosen_changed.emit()

    def _choose(self, number: int) -> None:
        self.chosen = self.rows.row(number)
        self._selected_unfetched = number >= 0 and self.chosen is None
        if self.chosen is not None and self.selected_count == 1:
            self.picked.emit(self.chosen)

    def _keep_runs(self, page: Page, runs: list[RowRun]) -> None:
        """Keep a selection of several rows on the same breakpoints while the rows between them change."""
        ranges = page.ranges(runs)
        if ranges != page.ranges(self.selected_runs):
            selection = QItemSelection()
            for rows in ranges:
                selection.select(self.rows.index(rows.start, 0), self.rows.index(rows[-1], len(Column) - 1))
            self.selectionModel().select(selection, self.selectionModel().SelectionFlag.ClearAndSelect)
        self._choose(ranges[0].start if ranges else -1)

    def _keep_selection(self, page: Page) -> None:
        """Keep a single selection on its breakpoint or copy, whose row number changes as a battle runs."""
        current = self.currentIndex().row()
        if self._to_select and self._to_select[0] in page.heads:
            self._select(page.heads[self._to_select[0]], scroll=True)
            self._to_select = None
            self._choose(self.currentIndex().row())
        elif self._selected_unfetched:
            self._choose(current)
        elif self.chosen is not None:
            key = self.chosen.key
            number = next((number for number, row in page.rows.items() if row.key == key), None)
            if number is not None:
                self.chosen = page.rows[number]
                self._select(number)
            elif key[1] is None and key[0] in page.heads:
                self._select(page.heads[key[0]])
            elif current in page.rows or key[0] not in page.heads or not self.selectionModel().hasSelection():
                self.chosen = None
                self.clearSelection()
        else:
            self.clearSelection()  # When the current row goes, Qt selects its neighbour.

    def _select(self, number: int, scroll: bool = False) -> None:
        self.setAutoScroll(False)
        if number != self.currentIndex().row() or not self.selectionModel().hasSelection():
            index = self.rows.index(number, Column.BREAKPOINT)
            flag = self.selectionModel().SelectionFlag
            self.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
        self.setAutoScroll(True)
        if scroll:
            self.updateGeometries()
            self.scrollTo(self.currentIndex())

    def _fetch_visible(self) -> None:
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 1
        self._change(first=max(0, self.verticalScrollBar().value() - _MARGIN), count=count + 2 * _MARGIN)

    def _change(self, **changes: object) -> None:
        request = replace(self.request, **changes)  # type: ignore[arg-type]
        if request != self.request:
            self.request = request
            self.request_changed.emit()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        if column in SORTABLE:
            self._change(column=column, descending=order == Qt.SortOrder.DescendingOrder)
        else:
            self.horizontalHeader().setSortIndicator(
                self.request.column, Qt.SortOrder(self.request.descending)
            )

    def _press(self, index: QModelIndex) -> None:
        row = self.rows.row(index.row())
        if row is not None and row.is_breakpoint and index.column() == Column.ARROW:
            self.expand(not row.expanded, row.state.id)

    def _double_click(self, index: QModelIndex) -> None:
        if index.column() == Column.ARROW:
            self._press(index)
        elif (row := self.rows.row(index.row())) is not None:
            self.opened.emit(row)
