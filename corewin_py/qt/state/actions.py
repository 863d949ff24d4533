"""The action table made into menus. Features bind their handlers to it by name."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMenuBar, QWidget

from corewin_py.qt.state.action_table import MENUS, Menu, Row, native_text
from corewin_py.qt.state.theme import Theme

Handler = Callable[..., object]


class Actions(QObject):
    """Every action and menu, by name. An action is hidden until it has a handler, and a menu if empty."""

    def __init__(self, window: QMainWindow, theme: Theme) -> None:
        super().__init__(window)
        self.rows: list[Row] = []
        self._window = window
        self._theme = theme
        self._actions: dict[str, QAction] = {}
        self._menus: dict[str, QMenu] = {}
        self._handlers: dict[str, list[tuple[QWidget | None, Handler]]] = {}
        for menu in MENUS:
            self._add_menu(window.menuBar(), menu)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def menu(self, name: str) -> QMenu:
        return self._menus[name]

    def bind(self, name: str, handler: Handler, within: QWidget | None = None) -> None:
        """Give an action a handler. One bound `within` a widget is preferred while the focus is there."""
        self[name].setVisible(True)
        self._handlers[name] = [*self._bound(name), (within, handler)]

    def _bound(self, name: str) -> list[tuple[QWidget | None, Handler]]:
        """An action's handlers, less those of widgets that have been deleted."""
        bound = self._handlers.get(name, [])
        return [(area, each) for area, each in bound if area is None or shiboken6.isValid(area)]

    def _add_menu(self, parent: QMenuBar | QMenu, table: Menu) -> None:
        menu = self._menus[table.name] = QMenu(table.text, parent)
        parent.addMenu(menu)
        menu.aboutToShow.connect(partial(self._hide_empty, table))
        for item in table.items:
            if isinstance(item, Menu):
                self._add_menu(menu, item)
            elif isinstance(item, Row):
                menu.addAction(self._make(item))
            else:
                menu.addSeparator()

    def _hide_empty(self, table: Menu) -> None:
        for item in table.items:
            if isinstance(item, Menu):
                self.menu(item.name).menuAction().setVisible(not self.menu(item.name).isEmpty())

    def _make(self, row: Row) -> QAction:
        action = self._actions[row.name] = QAction(row.text, self._window)
        action.setObjectName(row.name)
        action.setCheckable(row.checkable)
        action.setVisible(False)
        action.setShortcuts(row.keys())
        if row.icon:
            action.setIcon(self._theme.icon(f"mdi6.{row.icon}"))
        key = native_text(action.shortcut())
        action.setToolTip((row.tip or action.iconText().removesuffix("…")) + (f" ({key})" if key else ""))
        action.triggered.connect(lambda: self._trigger(row))
        self.rows.append(row)
        return action

    def _trigger(self, row: Row) -> None:
        bound, focus = self._bound(row.name), QApplication.focusWidget()
        near = [
            each for area, each in bound if area and focus and (area is focus or area.isAncestorOf(focus))
        ]
        general = [each for area, each in bound if area is None]
        for handler in (near or general or [each for _, each in bound])[:1]:
            handler(*([self[row.name].isChecked()] if row.checkable else []))
