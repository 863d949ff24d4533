"""Adds the Losses dock, which analyses the last challenge when it is next on screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from corewin_py.qt.session import Session
from corewin_py.qt.widgets.dock import LazyDock

if TYPE_CHECKING:
    from corewin_py.qt.features.losses.panel import LossesPanel


def install(session: Session) -> None:
    due = False  # whether a challenge has been played since the last analysis

    def make_panel() -> LossesPanel:
        from corewin_py.qt.features.losses.panel import LossesPanel

        return LossesPanel(session)

    def note_challenge() -> None:
        nonlocal due
        due = True
        analyse_if_due()

    def analyse_if_due() -> None:
        nonlocal due
        if due and dock.on_screen:
            due = False
            dock.panel.analyse()

    dock: LazyDock[LossesPanel] = LazyDock("losses", "Losses", session.engine, make_panel)
    dock.shows_score = True
    session.docks.add(dock, "tuning")
    session.actions.bind("show_losses", dock.reveal)
    session.tuning.challenge_played.connect(note_challenge)
    # Later, because a dock is on screen for a moment while a layout is being restored.
    dock.on_screen_changed.connect(lambda: QTimer.singleShot(0, dock, analyse_if_due))
