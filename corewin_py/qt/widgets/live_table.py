"""A table of any length whose cells stay in the debugger. Only those on screen are fetched."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QTableView,
    QWidget,
)

from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import KeepColourDelegate
from corewin_py.qt.widgets.plain import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
MIDDLE = Qt.AlignmentFlag.AlignVCenter
# Qt counts a table's height in pixels, in 31 bits.
MAX_ROWS = 50_000_000


class VisibleRange(NamedTuple):
    """The part of a table that is on screen."""

    rows: range
    columns: range


class Entry(NamedTuple):
    """One cell of a table. `role` names its colour in the theme, and `value` is the text to edit, if any."""

    text: str
    value: str | None
    role: str = "text"
    tip: str = ""


class LiveModel(QAbstractTableModel):
    """A model that holds only the entries on screen. Row r is headed `first_heading` + r * `heading_step`."""

    edited = Signal(int, int, str)  # row, column, text

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: Mapping[tuple[int, int], Entry] = {}
        self.first_heading, self.heading_step = 0, 1
        self.alignment = Qt.AlignmentFlag.AlignLeft
        self._theme = theme
        self._rows = 0
        self._titles: Sequence[str] = ()
        self._icons: Sequence[QIcon] = ()

    def set_columns(self, titles: Sequence[str], icons: Sequence[QIcon] = ()) -> None:
        if len(titles) != len(self._titles):
            self.beginResetModel()
            self._titles, self._icons = titles, icons
            self.endResetModel()
        elif titles and (titles != self._titles or icons is not self._icons):
            self._titles, self._icons = titles, icons
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)

    def set_rows(self, rows: int) -> None:
        rows = min(rows, MAX_ROWS)
        if rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        entry = self.entries.get((index.row(), index.column()))
        return flags | Qt.ItemFlag.ItemIsEditable if entry and entry.value is not None else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries.get((index.row(), index.column()))
        if entry is None:
            return None
        match role:
            case Role.DisplayRole:
                return entry.text
            case Role.EditRole:
                return entry.value
            case Role.ForegroundRole:
                return self._theme.colour(entry.role)
            case Role.ToolTipRole:
                return tooltip(entry.tip)
            case Role.TextAlignmentRole:
                return self.alignment | MIDDLE
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.edited.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.first_heading + section * self.heading_step) if role == Role.DisplayRole else None
        if role == Role.DecorationRole and section < len(self._icons):
            return self._icons[section]
        return self._titles[section] if role == Role.DisplayRole and section < len(self._titles) else None


class TypedOnlyDelegate(KeepColourDelegate):
    """Stores a value only if the user typed, so that leaving an editor never restores an old value."""

    def setModelData(self, editor: QWidget, model: Any, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            model.setData(index, editor.text())


class LiveTable(QTableView):
    visible_range_changed = Signal()

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.live = LiveModel(theme, self)
        self.setModel(self.live)
        self.setItemDelegate(TypedOnlyDelegate(self))
        self.setFont(theme.mono)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setMinimumHeight(40)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.horizontalHeader().setHighlightSections(False)
        side = self.verticalHeader()
        side.setHighlightSections(False)
        side.setStyleSheet("QHeaderView::section { border: none; padding: 0 6px }")
        side.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | MIDDLE)
        side.setMinimumSectionSize(1)
        side.setDefaultSectionSize(self.fontMetrics().height() + 2)
        side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(self.visible_range_changed)

    @property
    def shown(self) -> VisibleRange:
        """The rows and columns on screen. They may pass the table's end, so that new rows arrive filled."""
        row, column = max(0, self.rowAt(0)), max(0, self.columnAt(0))
        rows = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        columns = self.viewport().width() // self.horizontalHeader().minimumSectionSize() + 2
        return VisibleRange(range(row, row + rows), range(column, column + columns))

    def show_entries(self, rows: int, entries: Mapping[tuple[int, int], Entry]) -> None:
        self.live.set_rows(rows)
        longest = str(self.live.first_heading + rows * self.live.heading_step).rjust(4)
        self.verticalHeader().setFixedWidth(self.fontMetrics().horizontalAdvance(longest) + 16)
        if entries != self.live.entries:
            # No dataChanged, which would overwrite what is being typed in an open editor.
            self.live.entries = entries
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.visible_range_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not typing:
            self.edit_current()
            self.activated.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def edit_current(self) -> None:
        index = self.currentIndex()
        if self.live.flags(index) & Qt.ItemFlag.ItemIsEditable:
            self.setFocus()
            self.edit(index)

    def copy(self) -> None:
        if text := self.currentIndex().data():
            QGuiApplication.clipboard().setText(text.strip())
