"""The warriors in the battle: their colours, families, places and processes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QMimeData,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPoint,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QColorDialog, QHeaderView, QMenu, QTableView

from corewin_py.anatomy.model import Anatomy
from corewin_py.debug.text import Phrases
from corewin_py.debug.views import WarriorStatus
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.action_table import native_text
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.anatomies import NOT_FOUND, Anatomies
from corewin_py.qt.state.battle import Battle
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import Strip, stack, tool_button
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import reason
from corewin_py.qt.widgets.live_table import TypedOnlyDelegate
from corewin_py.qt.widgets.plain import ElidedLabel, tooltip
from corewin_py.redcode.shape import Shape, format_address

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
COLUMNS = ("Warrior", "Family", "Length", "Loaded at", "Processes")
FAMILY, LENGTH, LOADED_AT, PROCESSES = 1, 2, 3, 4
EMPTY = "No warriors yet. Open some (Ctrl+O), add them from the library, or drop files on the window."
MINE_TIP = "The selected warrior is my warrior: the Inspector, the editor and stepping follow it."
PLACE_TIP = "Double-click to load it elsewhere. An address may use labels and EQUs, as in qptr+QS*4."
# How wide the dock must be to show each column that it can do without.
_CHARACTERS_NEEDED = {FAMILY: 40, LOADED_AT: 60, LENGTH: 70}
_ROOT = QModelIndex()


class WarriorsModel(QAbstractTableModel):
    placed = Signal(int, str)  # a warrior, and the address that was typed for it
    dropped = Signal(int)  # the row to which my warrior was dragged

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.warriors: tuple[WarriorStatus, ...] = ()
        self._texts: list[tuple[str, ...]] = []
        self._theme = theme
        self.mine = 0
        self.anatomies = NOT_FOUND

    def show(self, warriors: tuple[WarriorStatus, ...], core: tuple[int, Shape | None] | None) -> None:
        """Update the rows. `core` is the core's size and shape, or None before the warriors are placed."""
        texts = [_texts(each, self.anatomies.of(row), core) for row, each in enumerate(warriors)]
        if len(texts) != len(self._texts):
            self.beginResetModel()
            self.warriors, self._texts = warriors, texts
            self.endResetModel()
            return
        self.warriors, before, self._texts = warriors, self._texts, texts
        for row, (old, new) in enumerate(zip(before, texts, strict=True)):
            if old != new:
                first = (
                    PROCESSES
                    if old[:PROCESSES] == new[:PROCESSES] and "dead" not in (old[-1], new[-1])
                    else 0
                )
                self.dataChanged.emit(self.index(row, first), self.index(row, PROCESSES))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._texts)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        return COLUMNS[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        # A row is dropped between others, never on one.
        dragging = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        flags = super().flags(index) | dragging
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == LOADED_AT else flags

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        """The rows change only when the battle does. The dragged row is the selected one."""
        before = row if row >= 0 else self.rowCount()
        self.dropped.emit(before - (before > self.mine))
        return False

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.placed.emit(index.row(), value)
        return True

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role in (Role.DisplayRole, Role.EditRole):
            mine = column == 0 and row == self.mine and len(self._texts) > 1
            return self._texts[row][column] + "  (mine)" * mine
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.DecorationRole and column == 0:
            return self._theme.swatch(row)
        if role == Role.ForegroundRole and not self.warriors[row].processes:
            return self._theme.colour("muted")
        if role == Role.ToolTipRole:
            warrior = self.warriors[row]
            tip = PLACE_TIP if column == LOADED_AT else MINE_TIP
            kind = _description(self.anatomies.of(row))
            lines = (f"Warrior {row + 1}: {warrior.name}, by {warrior.author}", kind, tip)
            return tooltip("\n".join(filter(None, lines)))
        return None


def _description(anatomy: Anatomy | None) -> str:
    return anatomy.description.capitalize() if anatomy else ""


def _texts(
    warrior: WarriorStatus, anatomy: Anatomy | None, core: tuple[int, Shape | None] | None
) -> tuple[str, ...]:
    position = format_address(warrior.position, *core) if core else ""
    return (
        warrior.name,
        str(anatomy.family) if anatomy else "",
        f"{warrior.length:,}",
        position,
        f"{warrior.processes:,}" if warrior.processes else "dead",
    )


def _alignment(column: int) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignVCenter | (
        Qt.AlignmentFlag.AlignRight if column > FAMILY else Qt.AlignmentFlag.AlignLeft
    )


class WarriorsDock(Dock):
    def __init__(
        self,
        engine: Engine,
        battle: Battle,
        anatomies: Anatomies,
        selection: Selection,
        theme: Theme,
        actions: Actions,
        say: Callable[[str], None],
    ) -> None:
        super().__init__("warriors", "Warriors", engine)
        self._battle, self._selection, self._theme = battle, selection, theme
        self._say, self._put_enemy = say, actions["put_enemy_here"]
        self._mine_before: int | None = None  # my warrior until a click on another's address
        self.model = WarriorsModel(theme, self)
        self.table = _table(self.model)
        self._anatomies = anatomies
        self.description = ElidedLabel(role="muted")
        self.menu = QMenu(self)
        self._add_actions(actions)
        footer = Strip()
        for action in self.actions():
            footer.row.addWidget(tool_button(action))
        footer.row.addWidget(self.description, 1)
        self.set_content(stack(self.table, footer, main=self.table))
        self.model.dropped.connect(lambda row: self._move(row - selection.warrior))
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.table.activated.connect(self._activate)
        self.model.placed.connect(self._place_typed)
        actions.bind("put_enemy_here", self._put_enemy_here)
        actions.bind("edit_cell", self._edit_place, within=self.table)
        selection.changed.connect(self._enable)
        battle.changed.connect(self._enable)
        self.table.customContextMenuRequested.connect(self._show_menu)
        selection.warrior_changed.connect(self._show_mine)
        actions.bind("follow_next", self._follow_next)
        theme.changed.connect(self.table.viewport().update)
        battle.changed.connect(self._show_unplaced)
        self._show((), None)

    def paint_snapshot(self, snapshot: Snapshot, answer: None) -> None:
        if snapshot.match is self._battle.match:
            self._show(snapshot.status.warriors, (snapshot.status.core_size, snapshot.status.shape))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hide columns as the dock gets narrow, until only the name and the processes are left."""
        super().resizeEvent(event)
        for column, needed in _CHARACTERS_NEEDED.items():
            self.table.setColumnHidden(column, self.width() < needed * self.fontMetrics().averageCharWidth())

    def _add_actions(self, actions: Actions) -> None:
        def action(text: str, icon: str, handler: Callable[[], object]) -> QAction:
            made = QAction(self._theme.icon(f"mdi6.{icon}", "muted"), text, self)
            made.triggered.connect(lambda: handler())
            self.menu.addAction(made)
            return made

        action("Show &Source", "file-document-outline", self._show_source)
        action("Show in &Core", "table", self._show_in_core)
        self.menu.addActions([actions["next_lost_round"], actions["post_mortem"]])
        self.menu.addSeparator()
        action("Load &At…", "map-marker-outline", self._edit_place)
        self.scatter = action(
            "&Place All at Random", "dice-5-outline", lambda: self._battle.request_change(positions=None)
        )
        self.menu.addSeparator()
        self.recolour = action("Change C&olour…", "palette-outline", self._recolour)
        action("&Default Colour", "restore", lambda: self._theme.set_warrior(self._selection.warrior, None))
        self.menu.addSeparator()
        self.up = action("Move &Up", "arrow-up", lambda: self._move(-1))
        self.down = action("Move Dow&n", "arrow-down", lambda: self._move(1))
        self.remove = action(
            "&Remove from Battle", "minus", lambda: self._battle.remove(self._selection.warrior)
        )
        for each, key in ((self.up, "Alt+Up"), (self.down, "Alt+Down"), (self.remove, "Del")):
            each.setShortcut(QKeySequence(key))
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            each.setToolTip(f"{each.iconText()} ({native_text(key)})")
        adding = QMenu("Add a Warrior", self, icon=self._theme.icon("mdi6.plus", "muted"))
        adding.addActions([actions["open"], actions["new_warrior"]])
        adding.addSeparator()
        adding.setToolTipsVisible(True)
        adding.addActions(actions.menu("library").actions())
        self.addActions([adding.menuAction(), self.remove, self.up, self.down, self.recolour])

    def _show_unplaced(self) -> None:
        """List a new battle's warriors at once, since the engine may have to compile before placing them."""
        waiting = (
            WarriorStatus(w.name, w.author, 0, len(w.instructions), 1, None) for w in self._battle.warriors
        )
        self._show(tuple(waiting), None)

    def _show(self, warriors: tuple[WarriorStatus, ...], core: tuple[int, Shape | None] | None) -> None:
        self.model.anatomies = self._anatomies.of(self._battle.match)
        self.model.show(warriors, core)
        self._describe_mine()
        self.show_empty(None if warriors else EMPTY)
        if warriors and not self.table.currentIndex().isValid():
            self.table.selectRow(min(self._selection.warrior, len(warriors) - 1))
        self._enable()
        self.recolour.setEnabled(bool(warriors))

    def _describe_mine(self) -> None:
        self.description.setText(_description(self.model.anatomies.of(self._selection.warrior)))

    def _follow_next(self) -> None:
        self._selection.select_warrior((self._selection.warrior + 1) % max(1, len(self.model.warriors)))

    def _show_mine(self, index: int) -> None:
        self.model.mine = index
        self._describe_mine()
        self.table.selectRow(index)
        self.table.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._mine_before = self._selection.warrior if index.column() == LOADED_AT else None
            self._selection.select_warrior(index.row())
            self._enable()

    def _enable(self) -> None:
        battle, mine = self._battle, self._selection.warrior
        editable = mine < len(battle.paths) and not battle.viewing
        self.remove.setEnabled(editable)
        self.up.setEnabled(editable and mine > 0)
        self.down.setEnabled(editable and mine < len(battle.paths) - 1)
        self.table.setDragEnabled(editable)
        self.scatter.setEnabled(battle.match.positions is not None and not battle.viewing)
        self._put_enemy.setEnabled(len(battle.paths) > 1 and self._selection.address is not None)

    def _move(self, offset: int) -> None:
        if offset:
            self._battle.move(self._selection.warrior, offset)

    def _activate(self, index: QModelIndex) -> None:
        (self._edit_place if index.column() == LOADED_AT else self._show_source)()

    def _edit_place(self) -> None:
        index = self.model.index(self._selection.warrior, LOADED_AT)
        if index.isValid() and self.table.state() != QAbstractItemView.State.EditingState:
            self.table.showColumn(LOADED_AT)
            self.table.setCurrentIndex(index)
            self.table.edit(index)

    def _put_enemy_here(self) -> None:
        """The enemy is the warrior after mine."""
        self._place((self._selection.warrior + 1) % len(self._battle.paths), str(self._selection.address))

    def _place_typed(self, warrior: int, text: str) -> None:
        """Moving the enemy does not make it my warrior, although the click on its row has selected it."""
        self._place(warrior, text)
        if self._mine_before is not None:
            QTimer.singleShot(0, self, partial(self._selection.select_warrior, self._mine_before))

    def _place(self, warrior: int, text: str) -> None:
        prepare = self._battle.prepare

        def place(debugger: Debugger) -> str:
            # One aims at a label of the warrior that stays, and `.` is where this one is now.
            here, other = debugger.status().warriors[warrior].position, (warrior - 1) % len(debugger.warriors)
            debugger.place(warrior, debugger.address_of(text, here, warrior=other))
            if prepare:
                prepare(debugger)
            return Phrases(debugger.status()).placed(warrior)

        def refused(error: ValueError) -> None:
            self._say(f"The warrior stays where it is. {reason(error)}")

        self._battle.after_reload(lambda: self.engine.move(place, self._say, refused))

    def _show_menu(self, point: QPoint) -> None:
        self.menu.popup(self.table.viewport().mapToGlobal(point))

    def _show_source(self) -> None:
        if self._selection.warrior < len(self._battle.paths):
            self._selection.open_file.emit(self._battle.paths[self._selection.warrior], 0)

    def _show_in_core(self) -> None:
        self._selection.show_address.emit(self.model.warriors[self._selection.warrior].position)

    def _recolour(self) -> None:
        index = self._selection.warrior
        colour = QColorDialog.getColor(self._theme.warrior(index), self, f"Colour of Warrior {index + 1}")
        if colour.isValid():
            self._theme.set_warrior(index, colour)


def _table(model: WarriorsModel) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName("Warriors")
    table.setModel(model)
    table.setItemDelegateForColumn(LOADED_AT, TypedOnlyDelegate(table))
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
    table.setDragDropOverwriteMode(False)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    table.setMinimumHeight(45)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for column, widest in enumerate(("paper/stone", "Length", "[-20,-10,-5]", "Processes"), 1):
        header.resizeSection(column, table.fontMetrics().horizontalAdvance(widest) + 16)
    return table
