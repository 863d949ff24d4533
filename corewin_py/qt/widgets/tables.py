"""Sortable tables of results: `ColumnTable` for a list of objects, `ArrayTable` for very many rows."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QStyleOptionViewItem, QTableView

from corewin_py.base.tables import Column, Row, spreadsheet_text
from corewin_py.mars.layout import Array
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import KeepColourDelegate
from corewin_py.qt.widgets.plain import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag
_ROOT = QModelIndex()
# The widths between which a column of text is fitted, in pixels.
_NARROWEST_TEXT = 70
_WIDEST_TEXT = 260
# A column of text is as wide as the longest of so many of its first rows.
_ROWS_MEASURED = 200


class ArrayColumn(NamedTuple):
    """A column whose cells are computed from an item's number when they are shown.

    `values` has a number for each item, to sort by. `colour` gives a role in the theme, or None.
    """

    title: str
    meaning: str
    values: Array
    text: Callable[[int], str]
    numeric: bool = True
    colour: Callable[[int], str | None] = lambda item: None


def number_column(title: str, meaning: str, values: Array) -> ArrayColumn:
    return ArrayColumn(title, meaning, values, lambda item: f"{values[item]:,}")


def text_column(title: str, meaning: str, texts: Sequence[str]) -> ArrayColumn:
    order = np.unique([text.casefold() for text in texts], return_inverse=True)[1]
    return ArrayColumn(title, meaning, order, texts.__getitem__, numeric=False)


class _Model(QAbstractTableModel):
    """Items numbered from 0, shown in `order`."""

    sorted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.columns: Sequence[ArrayColumn] = ()
        self.order: Array = np.zeros(0, np.int64)
        # By title, so that it outlasts a change of columns.
        self.sorting: tuple[str, Qt.SortOrder] | None = None
        self._theme = theme

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, item = self.columns[index.column()], int(self.order[index.row()])
        if role == Role.DisplayRole:
            return column.text(item)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ForegroundRole and (colour := column.colour(item)):
            return self._theme.colour(colour)
        if role == Role.ToolTipRole and not column.numeric:
            return tooltip(column.text(item))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, Any] = {
            Role.DisplayRole: column.title,
            Role.ToolTipRole: tooltip(column.meaning),
            Role.TextAlignmentRole: _alignment(column),
            # Scores sort largest first, but not a leading column of ranks or of round numbers.
            Role.InitialSortOrderRole: Qt.SortOrder(column.numeric and section > 0),
        }
        return answers.get(role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if 0 <= column < len(self.columns):
            self.sorting = self.columns[column].title, order
            self.set_columns(self.columns)
            self.sorted.emit()

    def set_columns(self, columns: Sequence[ArrayColumn]) -> None:
        order = np.arange(len(columns[0].values))
        for column in columns:
            if self.sorting and column.title == self.sorting[0]:
                sign = -1.0 if self.sorting[1] == Qt.SortOrder.DescendingOrder else 1.0
                order = np.argsort(sign * column.values, kind="stable")  # NaN, an empty cell, goes last.
        titles = [[column.title for column in each] for each in (columns, self.columns)]
        if titles[0] == titles[1] and len(order) == len(self.order) > 0:
            # A reset would swallow a double click that is made while results come in.
            self.columns, self.order = columns, order
            if len(order):
                self.dataChanged.emit(self.index(0, 0), self.index(len(order) - 1, len(columns) - 1))
        else:
            self.beginResetModel()
            self.columns, self.order = columns, order
            self.endResetModel()


def _alignment(column: ArrayColumn) -> Align:
    return (Align.AlignRight if column.numeric else Align.AlignLeft) | Align.AlignVCenter


class _CellDelegate(KeepColourDelegate):
    """Pads each cell as its title is padded, which also keeps a number clear of the text after it."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = f" {option.text}" if option.displayAlignment & Align.AlignLeft else f"{option.text} "


class ArrayTable(QTableView):
    """A table of items numbered from 0. The selected item stays selected when the table is sorted."""

    opened = Signal(int)  # the item that was double-clicked or entered
    picked = Signal(int)  # the item that the user moved to

    def __init__(self, name: str, theme: Theme, widest_text: int = _WIDEST_TEXT) -> None:
        super().__init__()
        self._widest_text = widest_text
        self._model = _Model(theme)
        self._model.setParent(self)
        self._text_widths: dict[int, int] = {}
        self._selected: int | None = None
        self._selecting = False
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setMinimumHeight(50)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.item_at(index.row())))
        self.selectionModel().currentRowChanged.connect(self._pick)
        self.pressed.connect(self._pick)
        self._model.sorted.connect(lambda: self.select(self._selected))

    @property
    def order(self) -> Array:
        """The items from top to bottom."""
        return self._model.order

    @property
    def full_height(self) -> int:
        """The height at which no row is hidden."""
        rows = self.verticalHeader().defaultSectionSize() * len(self.order)
        return rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()

    def item_at(self, row: int) -> int:
        return int(self.order[row])

    def show_columns(self, columns: Sequence[ArrayColumn]) -> None:
        self._model.set_columns(columns)
        if self._model.sorting:
            (title, order), titles = self._model.sorting, [column.title for column in columns]
            with QSignalBlocker(header := self.horizontalHeader()):
                header.setSortIndicator(titles.index(title) if title in titles else -1, order)
        self._fit_columns()

    def select(self, item: int | None) -> None:
        """Select an item without scrolling to it, and without emitting `picked`."""
        self._selected = item
        for row in np.flatnonzero(self.order == item).tolist():
            self._selecting = True
            self.setAutoScroll(False)
            self.setCurrentIndex(self._model.index(row, max(0, self.currentIndex().column())))
            self.setAutoScroll(True)
            self._selecting = False

    def copy(self) -> None:
        """Copy the current row, under the titles."""
        if self.currentIndex().isValid():
            item, columns = self.item_at(self.currentIndex().row()), self._model.columns
            titles = [spreadsheet_text(each.title) for each in columns]
            cells = [
                each.text(item) if each.numeric else spreadsheet_text(each.text(item)) for each in columns
            ]
            QApplication.clipboard().setText("\n".join("\t".join(row) for row in (titles, cells)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.opened.emit(self.item_at(self.currentIndex().row()))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_text_columns()

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and not self._selecting:
            self._selected = self.item_at(index.row())
            self.picked.emit(self._selected)

    def _fit_columns(self) -> None:
        width, self._text_widths = self.fontMetrics().horizontalAdvance, {}
        for at, column in enumerate(self._model.columns):
            samples = range(min(len(column.values), _ROWS_MEASURED))
            if column.numeric and samples:
                values = np.nan_to_num(column.values)
                texts = [column.text(int(item)) for item in (values.argmin(), values.argmax())]
            else:
                texts = [column.text(item) for item in samples]
            needed = max(width(column.title) + 24, *(width(text) + 16 for text in ["", *texts]))
            self.setColumnWidth(at, needed)
            if not column.numeric:
                self._text_widths[at] = min(needed, self._widest_text)
        self._fit_text_columns()

    def _fit_text_columns(self) -> None:
        """Share the room among columns of text: the widest are cut first, and the widest gets any spare."""
        numbers = self.horizontalHeader().length() - sum(map(self.columnWidth, self._text_widths))
        room = self.viewport().width() - numbers
        unfitted = sorted(self._text_widths.items(), key=lambda each: -each[1])
        while unfitted:  # Narrowest first, so that wider columns get what it leaves of its share.
            share = room // len(unfitted)
            at, wanted = unfitted.pop()
            least, most = min(wanted, _NARROWEST_TEXT), wanted if unfitted else self._widest_text
            self.setColumnWidth(at, min(most, max(least, share)))
            room -= self.columnWidth(at)


class ColumnTable(ArrayTable, Generic[Row]):
    """A table with a row for each object. Items are indexes into `rows`.

    `key` identifies a row from one `show_rows` to the next: the row whose key is `wanted` stays selected.
    """

    def __init__(self, name: str, theme: Theme, key: Callable[[Row], object]) -> None:
        super().__init__(name, theme)
        self.rows: Sequence[Row] = ()
        self.wanted: object = None
        self._key = key
        self.picked.connect(self._remember)

    @property
    def chosen(self) -> Row | None:
        """The wanted row, or failing that the first."""
        return self.rows[self._chosen_item()] if self.rows else None

    def show_rows(
        self,
        columns: Sequence[Column[Row]],
        rows: Sequence[Row],
        colour: Callable[[Column[Row], Row], str | None] = lambda column, row: None,
    ) -> None:
        """`colour` gives a cell's role in the theme, or None."""

        def adapt(column: Column[Row]) -> ArrayColumn:
            values = [column.value(row) for row in rows]
            if column.style:
                order = np.array(values, float)
            else:
                order = np.unique([str(value or "").casefold() for value in values], return_inverse=True)[1]
            return ArrayColumn(
                column.title,
                column.meaning,
                order,
                lambda item: column.text(rows[item]),
                bool(column.style),
                lambda item: colour(column, rows[item]),
            )

        self.rows = rows
        self.show_columns([adapt(column) for column in columns])
        self.select(self._chosen_item())

    def _chosen_item(self) -> int:
        return next((item for item, row in enumerate(self.rows) if self._key(row) == self.wanted), 0)

    def _remember(self, item: int) -> None:
        self.wanted = self._key(self.rows[item])
