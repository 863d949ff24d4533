"""Everything that plugs into the window. Docks that share a place get their tabs in this order."""

from corewin_py.qt.avatars import feature as avatars
from corewin_py.qt.breakpoints import feature as breakpoints
from corewin_py.qt.coreview import feature as core_views
from corewin_py.qt.docks import console, inspector, processes, pspace
from corewin_py.qt.docks.timeline import TimelineDock
from corewin_py.qt.docks.warriors import WarriorsDock
from corewin_py.qt.editor import feature as editor
from corewin_py.qt.help import feature as help_menu
from corewin_py.qt.map import feature as core_map
from corewin_py.qt.options import feature as options
from corewin_py.qt.session import Session
from corewin_py.qt.tournament import feature as tournament


def install_features(session: Session) -> None:
    engine, battle, cursor, theme = session.engine, session.battle, session.cursor, session.theme
    session.docks.add(WarriorsDock(engine, battle, cursor, theme, session.actions), "warriors")
    session.docks.add(TimelineDock(engine, theme), "timeline")
    core_views.install(session, core_map.install(session))
    avatars.install(session)
    breakpoints.install(session)
    processes.install(session)
    pspace.install(session)
    inspector.install(session)
    editor.install(session)
    console.install(session)
    tournament.install(session)
    options.install(session)
    help_menu.install(session)
