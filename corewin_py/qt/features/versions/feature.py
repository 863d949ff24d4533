"""Adds the Versions dock, and the action that swaps two versions in the debugger."""

from __future__ import annotations

from typing import TYPE_CHECKING

from corewin_py.qt.features.versions.swap import VersionSwap
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.dock import LazyDock

if TYPE_CHECKING:
    from corewin_py.qt.features.versions.panel import VersionsPanel


def install(session: Session) -> None:
    def make_panel() -> VersionsPanel:
        from corewin_py.qt.features.versions.panel import VersionsPanel

        return VersionsPanel(session, dock, swap)

    swap = VersionSwap(session)
    dock: LazyDock[VersionsPanel] = LazyDock("versions", "Versions", session.engine, make_panel)
    dock.shows_score = True
    session.docks.add(dock, "tuning")
    session.actions.bind("show_versions", dock.reveal)
