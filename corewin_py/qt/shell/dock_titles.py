"""Slim title bars for the docks, none where a tab gives the name, and an outline for the one in focus."""

from typing import cast

from PySide6.QtCore import QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMainWindow, QMenu, QTabBar, QWidget

from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import restyle, tool_button
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.layout import Docks
from corewin_py.qt.widgets.plain import plain_label

# A floating dock has no window frame, so it needs a margin to be resized by.
GRIP_PIXELS = 3


class TitleBar(QWidget):
    """A dock's name, and buttons to maximise and close it."""

    def __init__(self, dock: Dock, docks: Docks, theme: Theme) -> None:
        super().__init__(dock)
        title = plain_label(dock.windowTitle(), "title")
        title.setMinimumWidth(1)
        dock.windowTitleChanged.connect(title.setText)
        fill = docks.maximise_action(dock, theme.icon("mdi6.arrow-expand", "muted"))
        close = QAction(theme.icon("mdi6.close", "muted"), "Close", self)
        close.triggered.connect(lambda: docks.close(dock))
        # Qt shows a title bar whenever it likes, but one whose body is hidden takes no room.
        self.body = QWidget()
        outer = QHBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.addWidget(self.body)
        row = QHBoxLayout(self.body)
        row.setContentsMargins(7, 0, 1, 0)
        row.setSpacing(1)
        row.addWidget(title, 1)
        for action in (fill, close):
            row.addWidget(tool_button(action, 14))


class DockTitles(QObject):
    """Keeps title bars and tabs up to date. A tab has a context menu, and a double click floats it."""

    def __init__(self, window: QMainWindow, docks: Docks, theme: Theme) -> None:
        super().__init__(window)
        self._window = window
        self._docks = docks
        self._theme = theme
        # Qt is still moving docks about when it reports that they moved.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.update)
        docks.rearranged.connect(self._soon.start)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._mark_focus)

    def update(self) -> None:
        for dock in self._docks.all:
            bar = dock.titleBarWidget()
            if not isinstance(bar, TitleBar):
                bar = TitleBar(dock, self._docks, self._theme)
                dock.setTitleBarWidget(bar)
            edge = GRIP_PIXELS * dock.isFloating()
            dock.setContentsMargins(edge, edge, edge, edge)
            peers = [] if dock.isFloating() else self._window.tabifiedDockWidgets(dock)
            if not dock.isHidden():  # A title that came and went would push the other docks about.
                bar.body.setVisible(all(peer.isHidden() for peer in peers))
        for tabs in self._window.children():  # `findChildren` would keep every bar that Qt discards.
            if (
                isinstance(tabs, QTabBar)
                and tabs.contextMenuPolicy() != Qt.ContextMenuPolicy.CustomContextMenu
            ):
                tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
                tabs.setAccessibleName("Panels")
                tabs.setExpanding(False)
                tabs.customContextMenuRequested.connect(self._show_menu)
                tabs.tabBarDoubleClicked.connect(self._float)

    def _mark_focus(self) -> None:
        if focus := QApplication.focusWidget():
            for dock in self._docks.all:
                restyle(dock.widget(), "focused", dock.isAncestorOf(focus))

    def _dock_at(self, tabs: QTabBar, index: int) -> Dock | None:
        return next((dock for dock in self._docks.all if dock.windowTitle() == tabs.tabText(index)), None)

    def _float(self, index: int) -> None:
        tabs = self.sender()
        if isinstance(tabs, QTabBar) and (dock := self._dock_at(tabs, index)):
            self._docks.undock(dock)

    def _show_menu(self, point: QPoint) -> None:
        tabs = self.sender()
        if isinstance(tabs, QTabBar) and (dock := self._dock_at(tabs, tabs.tabAt(point))):
            menu = QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Fill &Window", lambda: self._docks.maximise(dock))
            menu.addAction("&Float", lambda: self._docks.undock(dock))
            menu.addAction("&Close", dock.close)
            menu.popup(tabs.mapToGlobal(point))
