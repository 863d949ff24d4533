"""Everything that plugs into the window. Docks that share a place get their tabs in this order."""

from corewin_py.qt.docks.timeline import TimelineDock
from corewin_py.qt.docks.warriors import WarriorsDock
from corewin_py.qt.session import Session


def install_features(session: Session) -> None:
    engine, battle, cursor, theme = session.engine, session.battle, session.cursor, session.theme
    session.docks.add(WarriorsDock(engine, battle, cursor, theme, session.actions), "warriors")
    session.docks.add(TimelineDock(engine, theme), "timeline")
