"""The actions that switch between the layouts, and the way back from a round to the list it came from."""

from dataclasses import dataclass

import shiboken6
from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from corewin_py.qt.session import Session
from corewin_py.qt.widgets.default_layouts import LAYOUTS, Layout
from corewin_py.qt.widgets.dock import Dock


@dataclass(frozen=True)
class _Origin:
    """Where the user was on opening a round."""

    layout: Layout
    dock: Dock | None
    maximised: bool
    focus: QWidget | None


class LayoutSwitch(QObject):
    """Binds the actions for the two layouts and for going back."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._docks, actions = session, session.docks, session.actions
        self._origin: _Origin | None = None
        group = QActionGroup(self)
        for name, layout in LAYOUTS.items():
            group.addAction(actions[f"layout_{name}"])
            actions.bind(f"layout_{name}", lambda checked, layout=layout: self._docks.switch(layout))
        actions.bind("go_back", self._go_back)
        actions["go_back"].setEnabled(False)
        session.opening_round.connect(self._remember_origin)
        self._docks.layout_changed.connect(self._show_layout)

    def _show_layout(self) -> None:
        self._session.actions[f"layout_{self._docks.layout.name}"].setChecked(True)

    def _remember_origin(self) -> None:
        dock = self._docks.focused or self._docks.maximised
        focus = dock.focusWidget() if dock else None
        self._origin = _Origin(self._docks.layout, dock, self._docks.maximised is not None, focus)
        self._session.actions["go_back"].setEnabled(True)

    def _go_back(self) -> None:
        assert self._origin
        origin = self._origin
        self._session.battle.end_view()
        self._docks.switch(origin.layout)
        if origin.dock and shiboken6.isValid(origin.dock):
            if origin.maximised:
                self._docks.maximise(origin.dock)
            origin.dock.reveal()
        if origin.focus and shiboken6.isValid(origin.focus):
            origin.focus.setFocus()
