"""Going to a cell: by its address, by its contents, or as an operand's target."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QLineEdit

from corewin_py.base.refusal import Refusal
from corewin_py.qt.features.coreview.bars import Header, SearchBar
from corewin_py.qt.features.coreview.page import Subject
from corewin_py.qt.features.coreview.table import CoreTable
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.commands import in_battle
from corewin_py.qt.widgets.errors import ErrorLabel

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger


class Navigation(QObject):
    """A core view's Go To and search commands. `found` carries the address to show."""

    input_requested = Signal()
    found = Signal(int)

    def __init__(
        self,
        engine: Engine,
        subject: Callable[[], Subject],
        table: CoreTable,
        error_label: ErrorLabel,
        header: Header,
        bar: SearchBar,
    ) -> None:
        super().__init__(table)
        self._engine, self._table, self._error_label = engine, table, error_label
        self._subject, self._go_to, self._bar = subject, header.go_to, bar
        header.go_to.returnPressed.connect(self._go_to_typed)
        for name, button in header.targets.items():
            button.clicked.connect(partial(self.go_to_target, name))
        bar.next.triggered.connect(lambda: self.search())
        bar.previous.triggered.connect(lambda: self.search(backwards=True))
        bar.done.triggered.connect(self._back_to_table)
        bar.done.triggered.connect(bar.hide)
        header.go_to.escaped.connect(header.go_to.clear)
        header.go_to.escaped.connect(self._back_to_table)
        for field in (header.go_to, bar.pattern):
            field.textEdited.connect(error_label.hide)

    def ask_address(self) -> None:
        self._ask_in(self._go_to)

    def ask_pattern(self) -> None:
        self._bar.show()
        self._ask_in(self._bar.pattern)

    def search(self, backwards: bool = False) -> None:
        pattern = self._bar.pattern.text()
        if not pattern.strip():
            self.ask_pattern()
            return
        start = self._table.here + (0 if self._table.address is None else -1 if backwards else 1)
        self._engine.ask(
            partial(_match, pattern, start, backwards), *self._error_label.callbacks(self.found.emit)
        )

    def go_to_target(self, operand: str) -> None:
        self._engine.ask(
            partial(_target, operand, self._subject()), *self._error_label.callbacks(self.found.emit)
        )

    def _ask_in(self, field: QLineEdit) -> None:
        self.input_requested.emit()
        field.setFocus()
        field.selectAll()

    def _back_to_table(self) -> None:
        self._error_label.hide()
        self._table.setFocus()

    def _go_to_typed(self) -> None:
        text, here, warrior = self._go_to.text(), self._table.here, self._subject().warrior

        def go(address: int) -> None:
            self.found.emit(address)
            self._back_to_table()

        self._engine.ask(
            lambda debugger: debugger.address_of(text, here, warrior=in_battle(warrior, debugger)),
            *self._error_label.callbacks(go),
        )


def _match(pattern: str, start: int, backwards: bool, debugger: Debugger) -> int:
    address = debugger.search(pattern, start, backwards)
    if address is None:
        raise Refusal("no cell matches")
    return address


def _target(operand: str, subject: Subject, debugger: Debugger) -> int:
    preview = subject.preview(debugger)
    if preview is None:
        raise Refusal("the warrior has no next instruction")
    return preview.a_target if operand == "A" else preview.b_target
