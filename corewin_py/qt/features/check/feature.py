"""Starts the checks, adds the Check dock, and opens their cases in the debugger."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from corewin_py.qt.features.check.runner import CheckRunner
from corewin_py.qt.session import Session
from corewin_py.qt.state.moment import Moment, line_in
from corewin_py.qt.widgets.dock import LazyDock

if TYPE_CHECKING:
    from corewin_py.tuning.check.model import Case, Check


def install(session: Session) -> None:
    def make_panel() -> QWidget:
        from corewin_py.qt.features.check.panel import CheckPanel

        return CheckPanel(session, dock.show_empty)

    def open_case(check: Check, case: Case, line: int) -> None:
        match = check.match
        session.open_round(match, 0, prepare=case.prepare)
        # Not through `open_round`, which would first play the whole round for a post-mortem.
        Moment(case.cycle, case.address, line_in(match, 0, line)).visit(session.engine, session.selection)

    dock: LazyDock[QWidget] = LazyDock("check", "Check", session.engine, make_panel)
    session.docks.add(dock, "map")
    session.actions.bind("show_check", dock.reveal)
    session.checks.case_wanted.connect(open_case)
    CheckRunner(session)
