"""Editing, filling and copying the selected cells."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from corewin_py.base.wording import counted
from corewin_py.qt.features.coreview.fill import FillDialog
from corewin_py.qt.features.coreview.page import as_redcode
from corewin_py.qt.features.coreview.table import CoreTable
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.widgets.errors import ErrorLabel


class Editing(QObject):
    """A core view's editing commands.

    `opening` asks for a cell to be selected and visible. `toggled` says that the editor opened or closed.
    """

    opening = Signal(int)
    toggled = Signal()

    def __init__(
        self, engine: Engine, table: CoreTable, error_label: ErrorLabel, say: Callable[[str], None]
    ) -> None:
        super().__init__(table)
        self._engine, self._table, self._error_label, self._say = engine, table, error_label, say
        table.edit_requested.connect(self.edit)
        table.copy_requested.connect(self._copy)
        table.editor.returnPressed.connect(self._store)
        table.editor.textEdited.connect(error_label.hide)
        table.editor.escaped.connect(self.stop)
        table.editor.left.connect(self.stop)

    def edit(self) -> None:
        address = self._table.here

        def begin(text: str) -> None:
            self.opening.emit(address)
            self._table.open_editor(text.strip())
            self.toggled.emit()

        self._read(self._table.raster.index(address), 1, begin)

    def stop(self) -> None:
        if not self._table.editor.isHidden():
            self._table.close_editor()
            self._error_label.hide()
            self.toggled.emit()

    def fill(self) -> None:
        raster = self._table.raster
        first, count = self._table.selection or (raster.index(self._table.here), 1)
        address = raster.address(first)

        def offer(text: str) -> None:
            FillDialog(self._engine, address, raster.text(address), count, text.strip(), self._table).open()

        self._read(first, 1, offer)

    def _read(self, first: int, count: int, then: Callable[[str], None]) -> None:
        self._engine.ask(
            partial(as_redcode, first, count, self._table.signed), *self._error_label.callbacks(then)
        )

    def _store(self) -> None:
        address, text = self._table.here, self._table.editor.text()
        self._engine.send(
            lambda debugger: debugger.set_cell(address, text),
            *self._error_label.callbacks(lambda _: self.stop()),
        )

    def _copy(self) -> None:
        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._say(f"Copied {counted(len(text.splitlines()), 'instruction')}")

        if selection := self._table.selection:
            self._read(*selection, copied)
