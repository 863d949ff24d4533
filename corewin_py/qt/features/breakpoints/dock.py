"""The breakpoint manager."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from corewin_py.debug.text import HALT_NAMES
from corewin_py.qt.features.breakpoints import commands
from corewin_py.qt.features.breakpoints.rows import Page, Request, Row, RowRun
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.moment import Moment
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.field import named
from corewin_py.qt.widgets.plain import plain_label

_ROOMY = 180  # characters across
_EMPTY = (
    "No breakpoints yet. Click in the margin of a core view or of the editor, or press F9.\n"
    "Shift+F9 tracks an instruction, and lists every copy that is made of it."
)


class BreakpointsDock(Dock):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme, actions: Actions) -> None:
        super().__init__("breakpoints", "Breakpoints", engine)
        self._selection, self._theme, self._window_actions = selection, theme, actions

    def build(self) -> None:
        from corewin_py.qt.features.breakpoints.table import BreakpointTableView

        engine, selection, theme, actions = self.engine, self._selection, self._theme, self._window_actions
        self.table = BreakpointTableView(theme)
        self.row_actions: dict[str, QAction] = {}
        self._applies: dict[QAction, Callable[[Row], object] | None] = {}
        self._buttons: dict[str, QToolButton] = {}
        self._remove_all = actions["remove_all_breakpoints"]
        self._make_row_actions()
        self.hint = plain_label(_EMPTY, "muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setWordWrap(True)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._list = QStackedWidget()
        self._list.addWidget(self.hint)
        self._list.addWidget(self.table)
        content = self._panel = QWidget()
        layout = QHBoxLayout(content)
        layout.setContentsMargins(0, 0, 2, 0)
        layout.addWidget(self._list, 1)
        layout.addLayout(self._make_buttons(actions))
        self._halts = self._make_halts(actions)
        layout.addWidget(self._halts)
        self.set_content(content)
        self._show_list(False)

        self.table.request_changed.connect(self.refresh)
        self.table.chosen_changed.connect(self._enable_actions)
        self.table.picked.connect(lambda row: selection.select(row.address))
        self.table.opened.connect(self._open)
        engine.running_changed.connect(self.refresh)
        self.table.rows.switched.connect(lambda id, on: engine.send(partial(commands.enable, [id], on)))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(
            lambda point: self._menu.popup(self.table.viewport().mapToGlobal(point))
        )
        for name in ("edit_breakpoint", "edit_cell"):
            actions.bind(name, self.row_actions["edit"].trigger, within=self.table)
        self._enable_actions()

    def query(self) -> Request:
        return replace(self.table.request, replays=not self.engine.running)

    def paint_snapshot(self, snapshot: Snapshot, answer: Page) -> None:
        self._show_list(answer.total > 0)
        self.table.show_page(answer, snapshot.stop)

    def _show_list(self, listed: bool) -> None:
        """Show the table or the hint. The focus moves too, since F6 could not get past a hidden table."""
        had_focus = self._panel.hasFocus()
        self._list.setCurrentWidget(self.table if listed else self.hint)
        self._panel.setFocusProxy(self.table if listed else self._buttons["new"])
        if had_focus:
            self._panel.setFocus()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.built:
            self._fit()

    def _fit(self) -> None:
        """In a narrow dock, hide the buttons' text and the halts, which the Breakpoints menu has too."""
        roomy = (
            self._list.currentWidget() is self.hint
            or self.width() >= _ROOMY * self.fontMetrics().averageCharWidth()
        )
        self._halts.setVisible(roomy)
        styles = Qt.ToolButtonStyle
        for button in self._buttons.values():
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly)

    def _make_row_actions(self) -> None:
        self._menu = QMenu(self)
        add = self._add_row_action
        add("go", "&Go to Address", "Return", self._go_to, icon="target")
        add("source", "Go to &Source Line", "", self._go_to_source, lambda row: row.source)
        add("original", "Go to Where It Was Copied &From", "", self._go_to_original, _is_copy)
        add("moment", "Go to the &Moment It Was Copied", "", self._go_to_moment, _is_copy)
        add("loss", "Go to the Moment It Was &Overwritten", "", self._go_to_loss, lambda row: row.overwritten)
        self._menu.addSeparator()
        add("edit", "&Edit…", "F2", self._edit, icon="pencil-outline")
        # F2 is the window's, which hands it on. Qt obeys neither of two actions that claim one key.
        edit = self.row_actions["edit"]
        edit.setShortcuts([])
        edit.setIconText("Edit")
        edit.setText("&Edit…\tF2")
        add("enable", "Disable", "Space", self._switch, None, "cancel")
        add("delete", "&Delete", "Del", self._delete, None, "delete-outline")
        add("delete_whole", "Delete with &All Its Copies", "Shift+Del", self._delete_whole, None)
        self._menu.addSeparator()
        self._menu.addAction("E&xpand All", partial(self._expand_all, True))
        self._menu.addAction("&Collapse All", partial(self._expand_all, False))

    def _add_row_action(
        self,
        name: str,
        text: str,
        key: str,
        handler: Callable[..., None],
        applies: Callable[[Row], object] | None = bool,
        icon: str = "",
    ) -> None:
        """Add an action on the one selected row, if it `applies`. With None, it acts on any selection."""
        action = self.row_actions[name] = QAction(text, self)
        action.setShortcuts([QKeySequence(each) for each in (key, "Enter" * (key == "Return")) if each])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setToolTip(f"{action.iconText()} ({key})")
        if icon:
            action.setIcon(self._theme.icon(f"mdi6.{icon}"))
        action.triggered.connect(lambda: handler(self.table.chosen) if applies else handler())
        self._applies[action] = applies
        self.table.addAction(action)
        self._menu.addAction(action)

    def _make_buttons(self, actions: Actions) -> QVBoxLayout:
        column = QVBoxLayout()
        column.setSpacing(0)
        column.setContentsMargins(0, 3, 0, 0)
        new = QAction(self._theme.icon("mdi6.plus"), "New…", self)
        remove_all = QAction(self._theme.icon("mdi6.delete-sweep-outline"), "Delete All", self)
        for own, shared in ((new, actions["new_breakpoint"]), (remove_all, self._remove_all)):
            own.setToolTip(shared.toolTip())
            own.triggered.connect(shared.trigger)
        self._remove_all.enabledChanged.connect(remove_all.setEnabled)
        self.row_actions["go"].setIconText("Go To")
        buttons = {"new": new, **{name: self.row_actions[name] for name in ("go", "edit", "delete")}}
        for name, action in (buttons | {"delete_all": remove_all}).items():
            button = named(QToolButton(), name)
            button.setDefaultAction(action)
            self._buttons[name] = button
            column.addWidget(button)
        column.addStretch()
        return column

    def _make_halts(self, actions: Actions) -> QWidget:
        halts = QWidget()
        column = QVBoxLayout(halts)
        column.setSpacing(1)
        column.setContentsMargins(4, 4, 6, 0)
        column.addWidget(plain_label("Also halt when", "muted"))
        for name, words in HALT_NAMES.items():
            action = actions[f"halt_{name}"]
            box = named(QCheckBox(words), name, f"Halt when {words}")
            box.clicked.connect(action.trigger)
            action.toggled.connect(box.setChecked)
            column.addWidget(box)
        column.addStretch()
        return halts

    def _enable_actions(self) -> None:
        row, count = self.table.chosen, self.table.selected_count
        for action, applies in self._applies.items():
            action.setEnabled(bool(count == 1 and row and applies(row)) if applies else count > 0)
        if row is not None and row.overwritten and count == 1:
            self.row_actions["delete"].setEnabled(False)
        if row is not None:
            self.row_actions["enable"].setText("Disa&ble" if row.state.settings.enabled else "Ena&ble")
            self.row_actions["delete"].setText("&Delete This Copy" if row.place and count == 1 else "&Delete")
            self.row_actions["delete"].setIconText("Delete")

    def _show(self, address: int) -> None:
        self._selection.select(address)
        self._selection.show_address.emit(address)

    def _go_to(self, row: Row) -> None:
        self._show(row.address)

    def _go_to_source(self, row: Row) -> None:
        assert row.source
        self._selection.show_source.emit(row.source.warrior, row.source.line)

    def _go_to_original(self, row: Row) -> None:
        assert row.place and row.place.copied_from is not None
        self._show(row.place.copied_from)

    def _go_to_moment(self, row: Row) -> None:
        assert row.place and row.place.step is not None
        step = row.place.step
        self.engine.move(lambda debugger: debugger.seek(step), lambda _: self._go_to(row))

    def _go_to_loss(self, row: Row) -> None:
        assert row.overwritten
        Moment(row.overwritten.step, row.address, by_line=row.source).visit(self.engine, self._selection)

    def _open(self, row: Row) -> None:
        (self._go_to_loss if row.overwritten else self._go_to if row.place else self._edit)(row)

    def _edit(self, row: Row) -> None:
        self._selection.edit_breakpoint.emit(row.state.id)

    def _switch(self) -> None:
        row, ids = self.table.chosen, {run.id for run in self.table.selected_runs}
        self.engine.send(partial(commands.enable, ids, row is not None and not row.state.settings.enabled))

    def _delete(self) -> None:
        row = self.table.chosen
        if row and row.place and self.table.selected_count == 1:
            self.engine.send(partial(commands.remove_copy, row.state.id, row.address))
        else:
            self._remove(self.table.selected_runs)

    def _delete_whole(self) -> None:
        self._remove([RowRun(run.id, 0, 1) for run in self.table.selected_runs])

    def _remove(self, runs: list[RowRun]) -> None:
        self.engine.send(partial(commands.remove, runs, self.table.request))
        self.table.clearSelection()

    def _expand_all(self, expanded: bool) -> None:
        if page := self.table.rows.page:
            self.table.expand(expanded, *page.heads)


def _is_copy(row: Row) -> bool:
    return row.place is not None and row.place.copied_from is not None
