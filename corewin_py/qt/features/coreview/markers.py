"""What clicks on the marker beside a cell do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.widgets.breakpoint_marker import Shape, shape_of, shown_breakpoint

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


def _shown_at(address: int, debugger: Debugger) -> tuple[int | None, Shape | None]:
    breakpoints = {each.id: each.settings for each in debugger.breakpoints_at(address)}
    number = shown_breakpoint(breakpoints)
    return number, None if number is None else shape_of(breakpoints[number])


class _Click:
    """One click on a marker. Its methods run on the engine's thread."""

    def __init__(self, address: int) -> None:
        self.address = address
        self.found: tuple[int | None, Shape | None] = (None, None)
        self.added: int | None = None

    def apply(self, debugger: Debugger) -> tuple[int | None, Shape | None]:
        """Add a fixed breakpoint, or make a fixed one movable. Removing is left to `finish`."""
        number, shape = self.found = _shown_at(self.address, debugger)
        if number is None or shape is Shape.TRACKED:
            self.added = debugger.add_breakpoint(self.address).id
        elif shape is Shape.FIXED:
            debugger.change_breakpoint(debugger.breakpoint(number), movable=True)
        return self.found

    def finish(self, debugger: Debugger) -> None:
        number, shape = self.found
        for each in debugger.breakpoints_at(self.address) if shape is Shape.MOVABLE else ():
            if each.id == number and each.state().places > 1:
                debugger.remove_copy(each, self.address)
            elif each.id == number:
                debugger.remove_breakpoint(each)

    def undo(self, debugger: Debugger) -> int | None:
        """Take back `apply`, and return the id of the breakpoint that was there before."""
        number, shape = self.found
        if self.added is not None:
            debugger.remove_breakpoint(debugger.breakpoint(self.added))
        elif number is not None and shape is Shape.FIXED:
            debugger.change_breakpoint(debugger.breakpoint(number), movable=False)
        return number


class MarkerClicks(QObject):
    """Handles clicks and double-clicks on the markers.

    A click may be the first half of a double-click, which must find the breakpoint unchanged. Adding and
    changing are done at once, and undone if necessary. Removing would lose hits and copies, so it waits for
    the double-click interval. Meanwhile `pending_removal` is (address, id), and that marker is not drawn.
    """

    changed = Signal()

    def __init__(
        self, engine: Engine, selection: Selection, say: Callable[[str], None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.pending_removal: tuple[int, int] | None = None
        self._engine, self._selection, self._say = engine, selection, say
        self._click: _Click | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.finish)

    def click(self, address: int) -> None:
        self.finish()
        click = self._click = _Click(address)
        self._engine.send(click.apply, partial(self._clicked, click))
        self._timer.start(QApplication.doubleClickInterval())

    def finish(self) -> None:
        """Complete the last click, now that no double-click can follow."""
        click, self._click = self._click, None
        if click:
            self._engine.send(click.finish, self._finished)

    def double_click(self, address: int) -> None:
        if self._click and self._click.address == address:
            self._engine.send(self._click.undo, partial(self._edit, address))
            self._click = None
            self._set_pending_removal(None)
        else:
            self._engine.ask(lambda debugger: _shown_at(address, debugger)[0], partial(self._edit, address))

    def _clicked(self, click: _Click, found: tuple[int | None, Shape | None]) -> None:
        number, shape = found
        if shape is Shape.CUSTOM:
            self._say("This breakpoint has custom settings. Double-click its marker to edit it.")
        elif number is not None and shape is Shape.MOVABLE and click is self._click:
            self._set_pending_removal((click.address, number))

    def _finished(self, _: None) -> None:
        # No repaint: the snapshot without the breakpoint is on its way.
        self.pending_removal = None

    def _set_pending_removal(self, marker: tuple[int, int] | None) -> None:
        self.pending_removal = marker
        self.changed.emit()

    def _edit(self, address: int, number: int | None) -> None:
        if number is None:
            self._selection.new_breakpoint.emit(address, 1)
        else:
            self._selection.edit_breakpoint.emit(number)
