"""Plugs the Avatars dock and its menu of pairings into the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from corewin_py.avatars.pairings import PAIRINGS, Pairing
from corewin_py.qt.features.avatars.dock import AvatarsDock
from corewin_py.qt.session import Session
from corewin_py.qt.state.battle import warrior_path
from corewin_py.redcode.library import bundled_paths
from corewin_py.redcode.rules import Rules

# Takes the warriors, the rules, a seed, and what to do once the battle is loaded.
StartBattle = Callable[[Sequence[Path], Rules, int, Callable[[], None]], None]


def install(session: Session, start_battle: StartBattle) -> None:
    menu = session.actions.menu("pairings")
    dock = AvatarsDock(
        session.engine,
        session.selection,
        session.theme,
        session.settings,
        session.notices,
        session.docks,
        menu,
    )
    session.docks.add(dock, "map", shown=False)
    session.actions.bind("show_avatars", dock.reveal)
    session.on_close(lambda: dock.viewport.end() if dock.built else None)
    menu.setToolTipsVisible(True)
    for pairing in PAIRINGS:
        start = partial(_start, session, dock, start_battle, pairing)
        menu.addAction(pairing.title, start).setToolTip(pairing.story)


def _start(session: Session, dock: AvatarsDock, start_battle: StartBattle, pairing: Pairing) -> None:
    def watch() -> None:
        dock.reveal()
        if pairing.on_map != dock.map_mode.isChecked():
            dock.map_mode.trigger()
        session.engine.set_speed(pairing.speed)
        session.engine.run()
        session.notices.say(pairing.story)

    paths = [warrior_path(bundled_paths()[name]) for name in pairing.warriors]
    start_battle(paths, pairing.rules, pairing.seed, watch)
