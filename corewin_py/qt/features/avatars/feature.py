"""Plugs the Avatars dock and its menu of pairings into the window."""

from functools import partial

from corewin_py.avatars.pairings import PAIRINGS, Pairing
from corewin_py.qt.features.avatars.dock import AvatarsDock
from corewin_py.qt.session import Session
from corewin_py.qt.state.battle import warrior_path
from corewin_py.redcode.library import bundled_paths


def install(session: Session) -> None:
    menu = session.actions.menu("pairings")
    instances = (
        session.engine,
        session.selection,
        session.theme,
        session.settings,
        session.notices,
        session.docks,
    )
    dock = AvatarsDock(*instances, menu)
    session.docks.add(dock, "map", shown=False)
    session.actions.bind("show_avatars", dock.reveal)
    session.on_close(lambda: dock.viewport.end() if dock.built else None)
    menu.setToolTipsVisible(True)
    for pairing in PAIRINGS:
        menu.addAction(pairing.title, partial(_start, session, dock, pairing)).setToolTip(pairing.story)


def _start(session: Session, dock: AvatarsDock, pairing: Pairing) -> None:
    paths = [warrior_path(bundled_paths()[name]) for name in pairing.warriors]
    if session.start_battle(paths=paths, rules=pairing.rules, seed=pairing.seed, positions=None):
        dock.reveal()
        if pairing.on_map != dock.map_mode.isChecked():
            dock.map_mode.trigger()
        session.engine.set_speed(pairing.speed)
        session.engine.run()
        session.notices.say(pairing.story)
