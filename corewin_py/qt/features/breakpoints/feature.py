"""Puts the breakpoint manager, its dialog and the Breakpoints menu into the window."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from corewin_py.debug.breakpoints.settings import BreakpointSettings, BreakpointState
from corewin_py.debug.stop import HALTS
from corewin_py.qt.features.breakpoints import commands
from corewin_py.qt.features.breakpoints.dock import BreakpointsDock
from corewin_py.qt.runtime.engine import Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.commands import Target, toggle

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

_TOGGLES = {
    "toggle_breakpoint": BreakpointSettings(),
    "toggle_movable": BreakpointSettings(movable=True),
    "track": BreakpointSettings(frequency=0, movable=True),
}


def install(session: Session) -> None:
    dock = BreakpointsDock(session.engine, session.selection, session.theme, session.actions)
    session.docks.add(dock, "bottom")
    _BreakpointActions(session, dock)


class _BreakpointActions(QObject):
    """Binds the Breakpoints menu, and opens the dialog when another dock asks for it."""

    def __init__(self, session: Session, dock: BreakpointsDock) -> None:
        super().__init__(dock)
        self._dock, self._window, self._theme = dock, session.window, session.theme
        self._engine, self._selection, self._actions = engine, selection, actions = (
            session.engine,
            session.selection,
            session.actions,
        )
        for name, settings in _TOGGLES.items():
            actions.bind(name, partial(self._toggle, settings))
        for name in HALTS:
            actions.bind(f"halt_{name}", partial(self._set_halt, name))
        actions.bind("new_breakpoint", lambda: self._new(Target.under(selection)))
        actions.bind("edit_breakpoint", self._edit_selected)
        actions.bind("remove_all_breakpoints", lambda: engine.send(commands.remove_all))
        actions.bind("show_breakpoints", dock.reveal)
        selection.new_breakpoint.connect(lambda address, count: self._new(Target(address, count)))
        selection.new_line_breakpoint.connect(lambda *source: self._new(Target(source=source)))
        selection.edit_breakpoint.connect(self._edit)
        selection.show_breakpoints.connect(self._show)
        self._unconfirmed = 0
        engine.subscribe(self, _summary)
        engine.published.connect(self._update_actions)

    def _update_actions(self, snapshot: Snapshot) -> None:
        """Keep the menu in step with the debugger, which the console and workspaces also change."""
        if self in snapshot.answers and not self._unconfirmed:
            any_set, trackers, halts = snapshot.answers[self]
            self._theme.keep_trackers(trackers)
            self._actions["remove_all_breakpoints"].setEnabled(any_set)
            for name in HALTS:
                self._actions[f"halt_{name}"].setChecked(name in halts)

    def _set_halt(self, name: str, on: bool) -> None:
        def confirmed(_: object) -> None:
            self._unconfirmed -= 1

        self._unconfirmed += 1
        self._engine.send(partial(commands.set_halt, name, on), confirmed, confirmed)

    def _toggle(self, settings: BreakpointSettings) -> None:
        def show_copies(id: int | None) -> None:
            if id is not None and settings.tracking:
                self._dock.bring_forward()

        self._engine.send(partial(toggle, Target.under(self._selection), settings), show_copies)

    def _show(self, address: int | None) -> None:
        def select(states: list[BreakpointState]) -> None:
            if states:
                self._dock.table.select_breakpoint(states[-1].id)

        self._dock.reveal()
        if address is not None:
            self._engine.ask(Target(address).breakpoints, select)

    def _new(self, target: Target) -> None:
        self._engine.ask(target.cells, lambda cells: self._open(None, *cells, target.source))

    def _edit(self, id: int) -> None:
        self._engine.ask(lambda debugger: debugger.breakpoint(id).state(), self._open_existing)

    def _edit_selected(self) -> None:
        target = Target.under(self._selection)
        self._engine.ask(
            target.breakpoints,
            lambda states: self._open_existing(states[-1]) if states else self._new(target),
        )

    def _open_existing(self, state: BreakpointState) -> None:
        self._open(state, state.address, state.count)

    def _open(
        self, state: BreakpointState | None, address: int, count: int, source: tuple[int, int] | None = None
    ) -> None:
        if self._engine.snapshot is not None:
            from corewin_py.qt.features.breakpoints.dialog import BreakpointDialog

            self._dock.ensure_built()
            dialog = BreakpointDialog(self._engine, state, address, count, source, self._window)
            dialog.stored.connect(self._dock.table.select_breakpoint)
            dialog.open()


def _summary(debugger: Debugger) -> tuple[bool, list[int], frozenset[str]]:
    """Whether there are any breakpoints, the ids of the trackers, and what else halts a run."""
    trackers = [each.id for each in debugger.breakpoints if each.settings.tracking]
    return bool(debugger.breakpoints), trackers, debugger.halt_on
