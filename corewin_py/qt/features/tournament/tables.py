"""Compact sortable tables, and the one that lists standings."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.plain import tooltip
from corewin_py.tournament.columns import CHANGE, RANK
from corewin_py.tournament.formats import Column, spreadsheet_text
from corewin_py.tournament.standings import Record

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_NARROWEST_NAME = 110
# Any wider, and the eye loses the row on its way to the figures.
_WIDEST_NAME = 260


class Rows(QAbstractTableModel):
    """Shows items in an `order`. A subclass says what the columns and the cells are."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.headings: list[tuple[str, str]] = []  # title, meaning
        self.text_column = 0
        self.ascending_to = 0  # The columns after this one sort largest first.
        self.order: Sequence[int] = ()

    def text(self, item: int, column: int) -> str:
        raise NotImplementedError

    def ink(self, item: int, column: int) -> str | None:
        """The theme's role for a cell's colour."""
        raise NotImplementedError

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = index.column()
        if role == Role.DisplayRole:
            return self.text(self.order[index.row()], column)
        if role == Role.TextAlignmentRole:
            return self._alignment(column)
        if role == Role.ForegroundRole and (ink := self.ink(self.order[index.row()], column)):
            return self.theme.colour(ink)
        if role == Role.ToolTipRole and column == self.text_column:
            return tooltip(self.data(index))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        title, meaning = self.headings[section]
        answers: dict[int, Any] = {
            Role.DisplayRole: title,
            Role.ToolTipRole: meaning,
            Role.TextAlignmentRole: self._alignment(section),
            Role.InitialSortOrderRole: Qt.SortOrder(section > self.ascending_to),
        }
        return answers.get(role)

    def arrange(self, headings: list[tuple[str, str]], order: Sequence[int]) -> None:
        """Without a reset if it can, which would swallow a double click made while results come in."""
        if headings == self.headings and len(order) == len(self.order):
            self.order = order
            self.dataChanged.emit(self.index(0, 0), self.index(len(order) - 1, len(headings) - 1))
        else:
            self.beginResetModel()
            self.headings, self.order = headings, order
            self.endResetModel()

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        left = column == self.text_column < len(self.headings) - 1  # The last must clear its neighbour.
        return (
            Qt.AlignmentFlag.AlignLeft if left else Qt.AlignmentFlag.AlignRight
        ) | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView):
    """`opened` gives the item of a row that is double-clicked or entered."""

    opened = Signal(int)

    def __init__(self, name: str, rows: Rows) -> None:
        super().__init__()
        self._rows = rows
        rows.setParent(self)
        self.setModel(rows)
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
        self.doubleClicked.connect(self._open)

    def fit_columns(self, samples: Sequence[str]) -> None:
        """Make each column as wide as its title and a sample of its text; the names get the rest."""
        width = self.fontMetrics().horizontalAdvance
        for column, ((title, _), sample) in enumerate(zip(self._rows.headings, samples, strict=True)):
            self.setColumnWidth(column, max(width(title) + 24, width(sample) + 14))
        self._stretch()

    def copy(self) -> None:
        """The current row, under the titles."""
        if self.currentIndex().isValid():
            item = self._rows.order[self.currentIndex().row()]
            cells = [self._rows.text(item, column) for column in range(self._rows.columnCount())]
            cells[self._rows.text_column] = spreadsheet_text(cells[self._rows.text_column])
            titles = [title for title, _ in self._rows.headings]
            QApplication.clipboard().setText("\n".join("\t".join(row) for row in (titles, cells)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._stretch()

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(int(self._rows.order[index.row()]))

    def _stretch(self) -> None:
        column = self._rows.text_column
        spare = self.viewport().width() - self.horizontalHeader().length() + self.columnWidth(column)
        self.setColumnWidth(column, min(max(_NARROWEST_NAME, spare), _WIDEST_NAME))


class _Records(Rows):
    """Its items are entrants' numbers."""

    rearranged = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.columns: list[Column[Record]] = []
        self.records: dict[int, Record] = {}
        self.challenger: int | None = None
        self.sorting: tuple[str, Qt.SortOrder] | None = None  # a column's title

    def text(self, item: int, column: int) -> str:
        return self.columns[column].text(self.records[item])

    def ink(self, item: int, column: int) -> str | None:
        record = self.records[item]
        if self.columns[column] is CHANGE and record.change and abs(record.change) > (record.margin or 0):
            rival = self.challenger not in (None, item)
            return "ok" if (record.change > 0) != rival else "error"
        return "muted" if self.columns[column].key in ("rank", "margin", "change") else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column >= 0:
            self.sorting = self.columns[column].title, order
            self.rearrange()

    def rearrange(self) -> None:
        items = list(self.records)
        for column in self.columns:
            if self.sorting and column.title == self.sorting[0]:
                values: dict[int, Any] = {item: column.value(self.records[item]) for item in items}
                items.sort(
                    key=lambda item: (values[item] or 0) if column.style else values[item].casefold(),
                    reverse=self.sorting[1] == Qt.SortOrder.DescendingOrder,
                )
                if column is not RANK:
                    items.sort(key=lambda item: values[item] is None)
        self.text_column = next((at for at, column in enumerate(self.columns) if not column.style), 0)
        self.ascending_to = self.text_column
        self.arrange([(column.title, column.meaning) for column in self.columns], items)
        self.rearranged.emit()


class RecordTable(Table):
    """Standings. The `chosen` entrant, which is the first until one is picked, stays selected."""

    picked = Signal()

    def __init__(self, name: str, theme: Theme, entrant_of: Callable[[Record], int | None]) -> None:
        self._model = _Records(theme)
        super().__init__(name, self._model)
        self.wanted: int | None = None
        self._entrant_of = entrant_of
        self._selecting = False
        self._model.rearranged.connect(self._select)
        self.selectionModel().currentRowChanged.connect(self._pick)
        self.pressed.connect(self._pick)

    @property
    def chosen(self) -> int | None:
        return self.wanted if self.wanted in self._model.records else next(iter(self._model.records), None)

    def show_records(
        self, columns: list[Column[Record]], records: list[Record], challenger: int | None = None
    ) -> None:
        """With a `challenger`, what another gains is coloured as bad news."""
        model = self._model
        model.columns, model.challenger = columns, challenger
        model.records = {self._entrant_of(record) or 0: record for record in records}
        model.rearrange()
        self.fit_columns([_widest(column, records) for column in columns])
        if model.sorting:
            titles = [column.title for column in columns]
            title, order = model.sorting
            self.horizontalHeader().setSortIndicator(titles.index(title) if title in titles else -1, order)

    def _select(self) -> None:
        if self.chosen is not None:
            self._selecting = True
            self.setAutoScroll(False)
            column = max(0, self.currentIndex().column())
            self.setCurrentIndex(self._model.index(self._model.order.index(self.chosen), column))
            self.setAutoScroll(True)
            self._selecting = False

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and not self._selecting:
            self.wanted = self._model.order[index.row()]
            self.picked.emit()


def _widest(column: Column[Record], records: list[Record]) -> str:
    numbers = [value for record in records if isinstance(value := column.value(record), int | float)]
    return column.style.format(max(numbers, key=abs)) if numbers else ""
