"""The main window, which puts the parts together."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMenuBar

from corewin_py.base.wording import without_direction_marks
from corewin_py.qt.features.running import Running
from corewin_py.qt.session import Session
from corewin_py.qt.shell.about import show_about
from corewin_py.qt.shell.banner import Banner
from corewin_py.qt.shell.dock_titles import DockTitles
from corewin_py.qt.shell.error_log import ErrorLog
from corewin_py.qt.shell.features import install_features
from corewin_py.qt.shell.layout_switch import LayoutSwitch
from corewin_py.qt.shell.opening import Opening, is_workspace, local_files
from corewin_py.qt.shell.shortcuts import ShortcutGuard
from corewin_py.qt.shell.status_line import StatusLine
from corewin_py.qt.shell.toolbar import Toolbar
from corewin_py.qt.shell.view_bar import ViewBar
from corewin_py.qt.shell.workspaces import Workspaces
from corewin_py.qt.state.battle import warrior_path
from corewin_py.qt.state.theme import CHOICES, RESOURCES
from corewin_py.qt.widgets.plain import PRODUCT
from corewin_py.redcode.rules import Rules

LARGEST_DEFAULT = QSize(1680, 1000)
FRAME_ROOM = QSize(4, 32)  # for the system's border and title bar
EDITING = {
    "undo": "undo",
    "redo": "redo",
    "cut": "cut",
    "copy": "copy",
    "paste": "paste",
    "select_all": "selectAll",
}


class Window(QMainWindow):
    """The main window. Call `start` to give it a battle."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "corewin.svg")))
        self.setAcceptDrops(True)
        self.setContentsMargins(4, 0, 4, 0)
        self.session = session = Session(self)
        self.error_log = ErrorLog(session.notices, self)
        self.toolbar = Toolbar(session.actions, session.engine, session.battle, session.settings)
        self.view_bar = ViewBar(session.battle, session.actions, session.theme)
        self.banner = Banner(session.notices, session.theme)
        self.status_line = StatusLine(session.engine, session.selection, session.notices)
        self.workspaces = Workspaces(session)
        self.opening = Opening(session, self.workspaces)
        self.addToolBar(self.toolbar)
        self.addToolBarBreak()
        self.addToolBar(self.view_bar)
        self.addToolBarBreak()
        self.addToolBar(self.banner)
        self.setStatusBar(self.status_line)
        Running(session)
        LayoutSwitch(session)
        ShortcutGuard(session.actions, self)
        self._bind_actions()
        install_features(session, self.workspaces)
        if not session.docks.restore_geometry():
            self.resize((self.screen().availableSize() - FRAME_ROOM).boundedTo(LARGEST_DEFAULT))
        session.docks.restore()
        DockTitles(self, session.docks, session.theme).update()
        session.on_close(session.docks.save)
        session.on_close(self.error_log.close)
        session.battle.changed.connect(self._retitle)
        self.workspaces.changed.connect(self._retitle)
        self._retitle()
        QTimer.singleShot(0, self, session.docks.finish_restoring)
        self.setFocus()  # or else the speed slider would have it
        if session.settings.warning:
            session.notices.warn(session.settings.warning)

    def start(self, files: Sequence[str] = (), rules: Rules | None = None) -> None:
        """Open what the command line names, or else carry on from last time."""
        paths = [Path(name) for name in files]
        self.workspaces.migrate()
        if paths and not any(map(is_workspace, paths)):
            warriors = [warrior_path(path) for path in paths]
            self.workspaces.begin(warriors, rules or Rules())
            for path in warriors:
                self.opening.remember(path)
            return
        if paths:
            if not self.workspaces.open([path for path in paths if is_workspace(path)][-1]):
                self.workspaces.begin((), Rules())
            self.opening.open([path for path in paths if not is_workspace(path)])
        else:
            self.workspaces.resume()
        if rules is not None:
            change = partial(self._change_rules, rules)
            self.session.battle.settled.connect(change, Qt.ConnectionType.SingleShotConnection)

    def _change_rules(self, rules: Rules) -> None:
        if rules != self.session.battle.rules:
            self.session.battle.request_change(rules=rules)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.session.may_close())
        if event.isAccepted():
            self.session.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle Escape here and not as a shortcut, so that a find bar or a cell editor gets it first."""
        if event.key() == Qt.Key.Key_Escape:
            self.session.engine.cancel()
            self.banner.dismiss()
            self.session.docks.unmaximise()
        super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDropEvent) -> None:
        if local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)
        # Later, so that the program it came from does not wait while we ask a question.
        QTimer.singleShot(0, self, partial(self.opening.open, local_files(event.mimeData())))

    def createPopupMenu(self) -> QMenu:
        menu = QMenu(self)
        menu.addActions([*self.session.actions.menu("docks").actions(), self.session.actions["reset_layout"]])
        return menu

    def _bind_actions(self) -> None:
        actions, theme = self.session.actions, self.session.theme
        actions.bind("quit", self.close)
        actions.bind("about", partial(show_about, self))
        actions.bind("reset_layout", self.session.docks.reset)
        actions.bind("show_editor", lambda: self.session.docks.find("editor").reveal())
        actions.bind("next_dock", self._focus_next_dock)
        actions.bind("fill_window", self._fill)
        for name, method in EDITING.items():
            actions.bind(name, partial(_edit, method))
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._enable_editing)
        group = QActionGroup(self)
        for choice in CHOICES:
            group.addAction(actions[f"theme_{choice}"]).setChecked(choice == theme.choice)
            actions.bind(f"theme_{choice}", lambda checked, choice=choice: theme.choose(choice))

    def _enable_editing(self) -> None:
        focus = QApplication.focusWidget()
        if focus and not isinstance(focus, QMenu | QMenuBar):
            for name, method in EDITING.items():
                self.session.actions[name].setEnabled(hasattr(focus, method))

    def _focus_next_dock(self) -> None:
        docks = [dock for dock in self.session.docks.all if not dock.isHidden()]
        focused = self.session.docks.focused
        if docks:
            docks[(docks.index(focused) + 1) % len(docks) if focused in docks else 0].reveal()

    def _fill(self) -> None:
        if dock := self.session.docks.maximised or self.session.docks.focused:
            self.session.docks.maximise(dock)
        else:
            self.session.notices.say("Click the panel that is to fill the window, then try again")

    def _retitle(self) -> None:
        names = [warrior.name for warrior in self.session.battle.warriors]
        battle = " vs ".join(names) if len(names) <= 3 else f"{len(names)} warriors"
        path = self.workspaces.path
        workspace = f"{path.stem}{'*' * self.workspaces.modified}" if path else ""
        # Qt takes [*] for the place of its "modified" mark, and [*][*] for those characters themselves.
        title = without_direction_marks(" — ".join(filter(None, (battle, workspace, PRODUCT))))
        self.setWindowTitle(title.replace("[*]", "[*][*]"))


def _edit(method: str) -> None:
    if command := getattr(QApplication.focusWidget(), method, None):
        command()
