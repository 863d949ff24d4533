"""Adds the Steps dock."""

from PySide6.QtWidgets import QWidget

from corewin_py.qt.session import Session
from corewin_py.qt.widgets.dock import LazyDock


def install(session: Session) -> None:
    def make_panel() -> QWidget:
        from corewin_py.qt.features.steps.panel import StepsPanel

        return StepsPanel(session)

    dock = LazyDock("steps", "Steps", session.engine, make_panel)
    session.docks.add(dock, "tuning")
    session.actions.bind("show_steps", dock.reveal)
