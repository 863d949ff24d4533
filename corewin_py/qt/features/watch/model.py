"""The watches and their values, as Qt's table model."""

from dataclasses import replace
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from corewin_py.debug.text import Phrases
from corewin_py.debug.views import FieldTarget, Watch
from corewin_py.qt.features.watch.queries import Readings
from corewin_py.qt.features.watch.watches import Watches
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.live_table import MIDDLE, ROOT, Index, Role
from corewin_py.qt.widgets.plain import tooltip


class Column(IntEnum):
    EXPRESSION = 0
    VALUE = 1
    A_HALT = 2
    A_TARGET = 3
    B_HALT = 4
    B_TARGET = 5


HALT_FIELDS: dict[int, str] = {Column.A_HALT: "a", Column.B_HALT: "b"}
_HEADINGS = ("Watch", "Value", "", "A-field points to", "", "B-field points to")


def part_of(reading: Watch, column: int) -> Watch | FieldTarget | None:
    """The cell that a column is about: the watched one, or the target of one of its fields."""
    return reading if column <= Column.VALUE else reading.a if column <= Column.A_TARGET else reading.b


class WatchModel(QAbstractTableModel):
    """A value is highlighted if it differs from the one in `earlier`."""

    def __init__(self, watches: Watches, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._watches, self._theme = watches, theme
        self._items = watches.items
        self._readings: Readings = {}
        self._earlier: Readings = {}
        self._phrases: Phrases | None = None
        self._signed = True
        watches.changed.connect(self._take_items)

    def show(self, readings: Readings, earlier: Readings, phrases: Phrases, signed: bool) -> None:
        """Take new values.

        The view has to repaint itself: `dataChanged` would overwrite what is being typed in it.
        """
        self._readings, self._earlier, self._phrases, self._signed = readings, earlier, phrases, signed

    def part(self, index: Index) -> Watch | FieldTarget | None:
        reading = self._readings.get(self._items[index.row()]) if index.isValid() else None
        return part_of(reading, index.column()) if isinstance(reading, Watch) else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft | MIDDLE
        return (
            _HEADINGS[section]
            if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == Column.EXPRESSION else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if expression := value.strip():
            self._watches.replace(index.row(), replace(self._items[index.row()], expression=expression))
        return bool(expression)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return self._roles(index).get(role)

    def _roles(self, index: Index) -> dict[int, Any]:
        watched, column, theme, phrases = self._items[index.row()], index.column(), self._theme, self._phrases
        reading, part = self._readings.get(watched), self.part(index)
        if column == Column.EXPRESSION:
            warrior = (
                watched.find_warrior([each.name for each in phrases.status.warriors]) if phrases else None
            )
            return {
                Role.DisplayRole: watched.expression,
                Role.EditRole: watched.expression,
                Role.ToolTipRole: tooltip(
                    watched.expression + f", in {watched.warrior}" * bool(watched.warrior)
                ),
                Role.ForegroundRole: None if warrior is None else theme.warrior(warrior),
            }
        if isinstance(reading, str) and column == Column.VALUE:
            return {
                Role.DisplayRole: reading,
                Role.ToolTipRole: tooltip(reading),
                Role.ForegroundRole: theme.colour("error"),
            }
        if part is None or phrases is None:
            return {}
        if column in HALT_FIELDS:
            tip = f"Run until the {HALT_FIELDS[column].upper()}-field points near its warrior's own code"
            return {
                Role.DecorationRole: theme.icon("mdi6.play-circle-outline", "accent"),
                Role.ToolTipRole: tip,
                Role.AccessibleTextRole: tip,
            }
        earlier = self._earlier.get(watched)
        changed = isinstance(earlier, Watch) and _shown(part_of(earlier, column)) != _shown(part)
        text = self._text(part, phrases)
        line = ""
        if part.source and column != Column.VALUE:
            line = f"  {phrases.warrior(part.source.warrior)}:{part.source.line}"
        return {
            Role.DisplayRole: text + line,
            Role.ToolTipRole: tooltip(f"{text}\n{phrases.source(part.source)}" if part.source else text),
            Role.BackgroundRole: theme.colour("banner") if changed else None,
            Role.ForegroundRole: theme.warrior(part.source.warrior) if part.source and line else None,
        }

    def _text(self, part: Watch | FieldTarget, phrases: Phrases) -> str:
        if part.address is None or part.instruction is None:
            return str(part.value)
        size, shape = phrases.status.core_size, phrases.status.shape
        address = phrases.address(part.address).rjust(len(phrases.address(size - 1)))
        return f"{address}  {part.instruction.text(size, shape=shape, signed=self._signed)}"

    def _take_items(self) -> None:
        if len(self._items) == len(self._watches.items):  # An edit keeps the selection.
            self._items = self._watches.items
            return
        self.beginResetModel()
        self._items = self._watches.items
        self.endResetModel()


def _shown(part: Watch | FieldTarget | None) -> object:
    """What a column shows of a cell, leaving out where its fields point."""
    return part and (part.value, part.address, part.instruction)
