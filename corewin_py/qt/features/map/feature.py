"""Puts the core map into the window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from corewin_py.debug.views import Touch
from corewin_py.qt.features.map.dock import COLOUR_BY, FADE, LEGEND, MapDock, style_of
from corewin_py.qt.features.map.palette import COLOUR_MODES
from corewin_py.qt.session import Session
from corewin_py.qt.state.settings import MAP_EVENTS


def install(session: Session) -> MapDock:
    actions = session.actions
    dock = MapDock(
        session.engine, session.anatomies, session.selection, session.theme, session.settings, actions
    )
    session.docks.add(dock, "map")
    actions.bind("zoom_in", lambda: dock.view.zoom(1))
    actions.bind("zoom_out", lambda: dock.view.zoom(-1))
    actions.bind("zoom_fit", lambda: dock.view.fit())
    session.bind_setting("map_fade", FADE, False)
    session.bind_setting("map_legend", LEGEND, True)
    _add_colour_choices(session)
    _add_context_menu(session, dock)
    session.settings.changed.connect(lambda key: _draw_events(session) if key == MAP_EVENTS else None)
    # A new battle may come with a new debugger.
    session.battle.changed.connect(partial(_draw_events, session))
    return dock


def _add_colour_choices(session: Session) -> None:
    menu = session.actions.menu("map_colours")
    group = QActionGroup(menu)
    choices: dict[str, QAction] = {}
    for mode, text in COLOUR_MODES.items():
        choices[mode] = group.addAction(menu.addAction(text, partial(session.settings.set, COLOUR_BY, mode)))
        choices[mode].setCheckable(True)
    menu.aboutToShow.connect(lambda: choices[style_of(session.settings).colour_by].setChecked(True))


def _add_context_menu(session: Session, dock: MapDock) -> None:
    menu = QMenu(dock)
    menu.addAction(session.actions["put_enemy_here"])
    menu.addSeparator()
    menu.addActions([session.actions[name] for name in ("zoom_in", "zoom_out", "zoom_fit")])
    menu.addSeparator()
    menu.addMenu(session.actions.menu("map_colours"))
    menu.addActions([session.actions[name] for name in ("map_fade", "map_legend")])
    menu.addSeparator()
    menu.addAction("Events and Colours…", lambda: session.selection.show_options.emit("colours"))
    area = dock.widget()
    area.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    area.customContextMenuRequested.connect(lambda point: menu.popup(area.mapToGlobal(point)))


def _draw_events(session: Session) -> None:
    names = session.settings.get(MAP_EVENTS, [touch.name for touch in Touch])
    events = frozenset(touch for touch in Touch if touch.name in names)
    session.engine.send(lambda debugger: debugger.draw_events(events))
