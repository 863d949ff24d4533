"""The list of the window's features. Docks that share a place get their tabs in this order.

Every module imported here delays the window's start. A feature should only bind its actions and add its
docks, and import the rest in `Dock.build` or through a `LazyDock`.
"""

from corewin_py.qt.features import processes
from corewin_py.qt.features.avatars import feature as avatars
from corewin_py.qt.features.breakpoints import feature as breakpoints
from corewin_py.qt.features.check import feature as check
from corewin_py.qt.features.console import dock as console
from corewin_py.qt.features.coreview import feature as core_views
from corewin_py.qt.features.editor import feature as editor
from corewin_py.qt.features.help import feature as help_menu
from corewin_py.qt.features.inspector import dock as inspector
from corewin_py.qt.features.losses import feature as losses
from corewin_py.qt.features.map import feature as core_map
from corewin_py.qt.features.optimiser import feature as optimiser
from corewin_py.qt.features.options import feature as options
from corewin_py.qt.features.pspace import dock as pspace
from corewin_py.qt.features.steps import feature as steps
from corewin_py.qt.features.timeline.dock import TimelineDock
from corewin_py.qt.features.tournament import feature as tournament
from corewin_py.qt.features.versions import feature as versions
from corewin_py.qt.features.warriors import WarriorsDock
from corewin_py.qt.features.watch import dock as watch
from corewin_py.qt.session import Session
from corewin_py.qt.shell.workspaces import Workspaces


def install_features(session: Session, workspaces: Workspaces) -> None:
    engine, battle, selection, theme = session.engine, session.battle, session.selection, session.theme
    session.docks.add(
        WarriorsDock(
            engine, battle, session.anatomies, selection, theme, session.actions, session.notices.say
        ),
        "warriors",
    )
    session.docks.add(TimelineDock(engine, selection, theme), "timeline")
    core_map.install(session)
    core_views.install(session)
    avatars.install(session, workspaces.start_untitled)
    check.install(session)
    inspector.install(session)
    breakpoints.install(session)
    watch.install(session)
    processes.install(session)
    pspace.install(session)
    editor.install(session)
    console.install(session)
    tournament.install(session)
    losses.install(session)
    versions.install(session)
    optimiser.install(session)
    steps.install(session)
    options.install(session)
    help_menu.install(session)
