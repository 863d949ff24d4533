"""Adds the Optimiser dock and its actions."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from corewin_py.qt.features.optimiser.edits import convert_template, tune_number
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.dock import LazyDock

if TYPE_CHECKING:
    from corewin_py.qt.features.optimiser.panel import OptimiserPanel


def install(session: Session) -> None:
    def make_panel() -> OptimiserPanel:
        from corewin_py.qt.features.optimiser.panel import OptimiserPanel

        return OptimiserPanel(session, dock)

    dock: LazyDock[OptimiserPanel] = LazyDock("optimiser", "Optimiser", session.engine, make_panel)
    session.docks.add(dock, "tuning")
    session.actions.bind("show_optimiser", dock.reveal)
    session.actions.bind("tune_number", partial(tune_number, session))
    session.actions.bind("convert_markers", partial(convert_template, session))
