"""The ways in which files reach the battle: a dialog, the library, the recent list and a drop."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtWidgets import QFileDialog

from corewin_py.qt.session import Session
from corewin_py.qt.shell.workspaces import Workspaces
from corewin_py.qt.state.battle import WARRIOR_FILTER, warrior_path
from corewin_py.qt.widgets.plain import menu_text, tooltip
from corewin_py.redcode.library import bundled_paths
from corewin_py.workspace import SUFFIX

MAX_RECENT = 10
_STRATEGY = re.compile(r"^; ?strategy:? +(.*)", re.MULTILINE)


def is_workspace(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Opening(QObject):
    """Binds Open Warriors, and fills the Library and Recent menus."""

    def __init__(self, session: Session, workspaces: Workspaces) -> None:
        super().__init__(session)
        self._session = session
        self._workspaces = workspaces
        self._recent = session.actions.menu("recent")
        session.actions.bind("open", self._choose)
        library = session.actions.menu("library")
        library.setToolTipsVisible(True)
        for name, path in bundled_paths().items():
            strategy = " ".join(_STRATEGY.findall(path.read_text(encoding="utf-8")))
            library.addAction(name, partial(session.battle.add, [path])).setToolTip(tooltip(strategy))
        workspaces.used.connect(self.remember)
        self._list_recent()

    def open(self, paths: Sequence[Path]) -> None:
        """Open the workspace among these, and add the warriors."""
        for path in [path for path in paths if is_workspace(path)][-1:]:
            self._workspaces.open(path)
        if warriors := [warrior_path(path) for path in paths if not is_workspace(path)]:
            self._session.battle.add(warriors)
            for path in warriors[-MAX_RECENT:]:
                self.remember(path)

    def remember(self, path: Path) -> None:
        """Put a file at the top of the Recent menu."""
        if path.is_file() and path not in bundled_paths().values():
            others = [name for name in self._recent_names() if name != str(path)]
            self._session.settings.set("files/recent", [str(path), *others][:MAX_RECENT])
            self._session.settings.set("files/folder", str(path.parent))
            self._list_recent()

    def _choose(self) -> None:
        folder = self._session.settings.get("files/folder", "")
        names, _ = QFileDialog.getOpenFileNames(self._session.window, "Open Warriors", folder, WARRIOR_FILTER)
        self.open([Path(name) for name in names])

    def _recent_names(self) -> list[str]:
        return [
            name for name in self._session.settings.get("files/recent", list[str]()) if isinstance(name, str)
        ]

    def _list_recent(self) -> None:
        for action in self._recent.actions():  # One of them may be the caller, so none is deleted at once.
            self._recent.removeAction(action)
            action.deleteLater()
        for path in map(Path, self._recent_names()):
            icon = self._session.theme.icon(
                "mdi6.view-dashboard-outline" if is_workspace(path) else "mdi6.sword"
            )
            self._recent.addAction(
                icon, menu_text(f"{path.name}  —  {path.parent}"), partial(self.open, [path])
            )
