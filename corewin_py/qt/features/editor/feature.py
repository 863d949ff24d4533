"""Puts the editor and the Problems dock in the window."""

from PySide6.QtCore import Qt, QTimer

from corewin_py.qt.features.editor.bands import PartFinder
from corewin_py.qt.features.editor.battle_tabs import BattleTabs
from corewin_py.qt.features.editor.buffers import Buffers
from corewin_py.qt.features.editor.checker import Checker
from corewin_py.qt.features.editor.commands import Commands
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.documents import OpenDocuments
from corewin_py.qt.features.editor.files import Files
from corewin_py.qt.features.editor.problems import ProblemsDock
from corewin_py.qt.features.editor.recovery import Recovery
from corewin_py.qt.features.editor.saved_tabs import SavedTabs
from corewin_py.qt.features.editor.watcher import Watcher
from corewin_py.qt.session import Session
from corewin_py.qt.state.settings import state_folder


def install(session: Session) -> None:
    buffers = Buffers(session.documents)
    dock = EditorDock(
        session.engine,
        buffers,
        session.battle,
        session.documents,
        session.selection,
        session.theme,
        session.actions,
    )
    dock.shows_battle = False
    problems = ProblemsDock(session.engine, buffers, session.battle, session.checks, session.theme)
    files = Files(session.window, buffers, session.battle, session.notices, session.settings)
    battle_tabs = BattleTabs(dock, buffers, files, session.battle, session.notices)
    session.documents.editor = OpenDocuments(session.documents, dock, buffers, files)
    commands = Commands(session, dock, buffers, files)
    SavedTabs(session.workspace_parts, dock, buffers)
    checker = Checker(buffers, session.battle, session.checks, session.jobs)
    checker.edit_assembled.connect(session.notices.withdraw_errors_in)
    PartFinder(buffers, session.battle, session.jobs)
    watcher = Watcher(buffers)
    recovery = Recovery(buffers, state_folder() / "recovery", session.notices)
    watcher.reloaded.connect(lambda buffer: battle_tabs.follow_external_edit(buffer))
    problems.chosen.connect(commands.show)
    session.docks.add(dock, "editor")
    session.docks.add(problems, "problems")
    session.before_close(lambda: all(commands.may_close(buffer) for buffer in buffers))
    battle_tabs.follow()

    def recover() -> None:
        # The first battle is loaded from the files before this, since unsaved text may not assemble.
        if session.battle.starting:
            session.battle.changed.connect(start.start, Qt.ConnectionType.SingleShotConnection)
        else:
            for buffer in recovery.restore():
                dock.turn_to(buffer)

    start = QTimer(dock, singleShot=True)
    start.timeout.connect(recover)
    start.start(0)
    for part in (start, watcher, recovery):
        session.on_close(part.stop)
