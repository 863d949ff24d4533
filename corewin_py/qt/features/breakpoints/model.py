"""The latest page of rows, as Qt's table model."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QIcon

from corewin_py.debug.breakpoints.settings import OverwrittenCopy
from corewin_py.debug.stop import Stop
from corewin_py.debug.text import Phrases, kind_of
from corewin_py.qt.features.breakpoints.rows import Column, Key, Page, Row
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.breakpoint_marker import Shape, shape_of, tracker_icon
from corewin_py.qt.widgets.plain import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_HEADINGS = {
    Column.ARROW: ("", ""),
    Column.BREAKPOINT: ("Breakpoint", "Square: fixed. Circle: movable. Diamond: custom. Untick to disable."),
    Column.ADDRESS: ("Address", "Where it was set, and below that where it is now"),
    Column.INSTRUCTION: (
        "Instruction",
        "The instruction that a movable breakpoint was set on. Otherwise, what the cell holds now.",
    ),
    Column.HITS: ("Hits", "In this round"),
    Column.COPIES: ("Copies", "How often a MOV.I has carried it in this round"),
    Column.PLACES: ("Places", "At how many addresses it is now"),
    Column.CYCLE: ("In cycle", "When the copy was made, or overwritten"),
    Column.DETAILS: ("  Details", ""),
}
_ICONS = {
    Shape.FIXED: "square",
    Shape.MOVABLE: "circle",
    Shape.CUSTOM: "rhombus",
    Shape.TRACKED: "radiobox-marked",
}
_NUMBERS = {Column.HITS, Column.COPIES, Column.PLACES, Column.CYCLE}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_CHECKABLE = _FLAGS | Qt.ItemFlag.ItemIsUserCheckable


class BreakpointModel(QAbstractTableModel):
    switched = Signal(int, bool)  # id, enabled

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.page: Page | None = None
        self._theme = theme
        self._total = 0
        self._halted: set[Key] = set()
        self._cells: dict[tuple[int, int], dict[int, Any]] = {}

    def show(self, page: Page, stop: Stop | None) -> None:
        halts = [halt for halt in (stop.halts if stop else ()) if halt.breakpoint is not None]
        self._halted = {(halt.breakpoint or 0, where) for halt in halts for where in (None, halt.address)}
        self.page, self._cells = page, {}
        if page.total > self._total:
            self.beginInsertRows(_ROOT, self._total, page.total - 1)
            self._total = page.total
            self.endInsertRows()
        elif page.total < self._total:
            self.beginRemoveRows(_ROOT, page.total, self._total - 1)
            self._total = page.total
            self.endRemoveRows()
        if page.rows:
            self.dataChanged.emit(self.index(min(page.rows), 0), self.index(max(page.rows), len(Column) - 1))

    def row(self, number: int) -> Row | None:
        return self.page.rows.get(number) if self.page else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._total

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, tip = _HEADINGS[Column(section)]
        answers: dict[int, Any] = {
            Role.DisplayRole: title,
            Role.ToolTipRole: tip,
            Role.TextAlignmentRole: _RIGHT if section in _NUMBERS else _LEFT,
        }
        return answers.get(role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _CHECKABLE if index.column() == Column.BREAKPOINT else _FLAGS

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at = index.row(), index.column()
        if at not in self._cells:
            self._cells[at] = self._describe(*at)
        return self._cells[at].get(role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        row = self.row(index.row())
        if role != Role.CheckStateRole or row is None:
            return False
        self.switched.emit(row.state.id, Qt.CheckState(value) == Qt.CheckState.Checked)
        return True

    def _describe(self, number: int, column: int) -> dict[int, Any]:
        row = self.row(number)
        if row is None or self.page is None:
            return {}
        text = cell_text(row, column, self.page.phrases)
        roles: dict[int, Any] = {Role.DisplayRole: text, Role.DecorationRole: self._icon(row, column)}
        if column in _NUMBERS:
            roles[Role.TextAlignmentRole] = _RIGHT
        elif column in (Column.ADDRESS, Column.INSTRUCTION):
            roles[Role.FontRole] = self._theme.mono
        if column in (Column.ADDRESS, Column.INSTRUCTION, Column.DETAILS):
            roles[Role.ToolTipRole] = tooltip(text)
        elif column == Column.CYCLE and row.place and row.place.step is not None:
            roles[Role.ToolTipRole] = f"Step {row.place.step:,}"
        if row.key in self._halted and column in (Column.BREAKPOINT, Column.ADDRESS):
            roles[Role.ForegroundRole] = self._theme.colour("next")
        elif row.overwritten or not row.state.settings.enabled:
            roles[Role.ForegroundRole] = self._theme.colour("muted")
        if row.is_breakpoint:
            roles[Role.BackgroundRole] = self._theme.colour("alternate")
            if column == Column.BREAKPOINT:
                enabled = row.state.settings.enabled
                roles[Role.CheckStateRole] = Qt.CheckState.Checked if enabled else Qt.CheckState.Unchecked
        return roles

    def _icon(self, row: Row, column: int) -> QIcon | None:
        settings = row.state.settings
        if not row.is_breakpoint:
            return None
        if column == Column.ARROW:
            return self._theme.icon(f"mdi6.chevron-{'down' if row.expanded else 'right'}", "muted")
        if column != Column.BREAKPOINT:
            return None
        if settings.tracking and settings.enabled:
            return tracker_icon(self._theme, row.state.id, settings)
        role = "next" if row.key in self._halted else "accent" if settings.enabled else "disabled"
        return self._theme.icon(f"mdi6.{_ICONS[shape_of(settings)]}", role)


def cell_text(row: Row, column: int, phrases: Phrases) -> str:
    state, place = row.state, row.place
    if row.overwritten:
        return _overwritten_text(row.overwritten, column, phrases)
    match column:
        case Column.BREAKPOINT if place is None:
            return f"{state.id}  {kind_of(state.settings)}"
        case Column.ADDRESS:
            return phrases.address(place.address) if place else phrases.span(state.address, state.count)
        case Column.INSTRUCTION if row.instruction:
            return phrases.instruction(row.instruction)
        case Column.HITS:
            return f"{(place or state).hits:,}"
        case Column.COPIES if place is None and state.settings.movable:
            return f"{state.copies:,}"
        case Column.PLACES if place is None:
            return f"{state.places:,}"
        case Column.CYCLE if place and place.cycle is not None:
            return f"{place.cycle:,}"
        case Column.DETAILS:
            return "  " + _details(row, phrases)
    return ""


def _overwritten_text(copy: OverwrittenCopy, column: int, phrases: Phrases) -> str:
    texts: dict[int, str] = {
        Column.BREAKPOINT: "overwritten",
        Column.ADDRESS: phrases.address(copy.address),
        Column.INSTRUCTION: phrases.instruction(copy.instruction),
        Column.HITS: f"{copy.hits:,}",
        Column.CYCLE: f"{copy.cycle:,}",
        Column.DETAILS: f"  {phrases.overwriter(copy)}",
    }
    return texts.get(column, "")


def _details(row: Row, phrases: Phrases) -> str:
    state, place = row.state, row.place
    if place is None:
        parts = [f"{row.losses:,} overwritten"] if row.losses else []
        parts += [phrases.conditions(state.settings), phrases.halts(state.settings)]
        if state.source is not None:
            parts.append(phrases.line(state.source) + " (by a directive)" * state.from_directive)
        return "  ·  ".join(parts)
    if place.copied_from is None or place.warrior is None or place.writer is None:
        return "set here"
    copier = f"{phrases.warrior(place.warrior)}'s MOV at {phrases.address(place.writer)}"
    return f"copied from {phrases.address(place.copied_from)} by {copier}"
