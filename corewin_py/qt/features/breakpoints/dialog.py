"""The Edit Breakpoint dialog, which checks each field as it is typed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from corewin_py.debug.breakpoints.settings import MAX_RANGE, BreakpointSettings, BreakpointState
from corewin_py.debug.text import EVENT_NAMES, Phrases
from corewin_py.qt.features.breakpoints import commands
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.widgets.field import Form, named, read_number, set_note
from corewin_py.qt.widgets.plain import plain_label

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Button = QDialogButtonBox.StandardButton

_EVENTS = {
    "execute": ("E&xecute", "Halts before the cell runs"),
    "write": ("&Write", "Halts after MOV, arithmetic, LDP or XCH stores into the cell"),
    "incdec": ("&Inc/dec", "Halts after a pointer or a DJN steps one of the cell's fields"),
    "compare": ("Com&pare", "Halts after a skip or a conditional jump looks at the cell"),
    "read": ("&Read", "Halts after the cell serves as a source or as a pointer"),
}
_HINTS = {
    "events": "Any one of them is a hit",
    "test": "Also a hit: the cell changes, and this is then true of its fields A and B",
    "condition": "No hit counts unless this is true. It may use A, B, CYCLE, ROUND and PROCESSES",
    "warrior": "Whose actions count",
}
_KINDS = {
    False: "It stays at its address, whatever is written there",
    True: "MOV.I copies it with the instruction",
}


class BreakpointDialog(QDialog):
    """Edits `state`, or without one adds a breakpoint on `count` cells from `address`.

    `source` is the (warrior, line) of a new breakpoint that was asked for in the editor.
    """

    stored = Signal(int)  # id

    def __init__(
        self,
        engine: Engine,
        state: BreakpointState | None,
        address: int,
        count: int,
        source: tuple[int, int] | None,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        assert engine.snapshot
        self.setWindowTitle(f"Edit Breakpoint {state.id}" if state else "New Breakpoint")
        self._engine, self._state, self._source = engine, state, source
        self._rules, self._phrases = engine.snapshot.match.rules, Phrases(engine.snapshot.status)
        self._errors: dict[str, str] = {}
        self._cell = ""
        self._address_error = ""
        self._storing = False
        self.form = Form(38)
        self._build(
            state.settings if state else BreakpointSettings(movable=source is not None), address, count
        )
        self._error_label = plain_label(role="error")
        self._error_label.setWordWrap(True)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.form, self._error_label, self.buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(100 * self.fontMetrics().averageCharWidth())
        self.finished.connect(self.deleteLater)
        self._look_up_address()
        self._validate()

    def _build(self, settings: BreakpointSettings, address: int, count: int) -> None:
        self._address = self._line("address", "&Address", self._phrases.address(address))
        self._address.setToolTip("An expression with labels, EQUs, live(label), pc and $hex")
        self._address.selectAll()
        self._address.textChanged.connect(self._look_up_address)
        self._count = self._line("count", "Ce&lls", str(count))
        self._movable = self._choice("movable", "&Kind", {"Fixed": False, "Movable": True}, settings.movable)
        self._events = {event: named(QCheckBox(_EVENTS[event][0]), event) for event in EVENT_NAMES}
        boxes = QWidget()
        grid = QGridLayout(boxes)
        grid.setContentsMargins(0, 4, 0, 4)
        for index, (event, box) in enumerate(self._events.items()):
            box.setToolTip(_EVENTS[event][1])
            box.setChecked(event in settings.events)
            box.toggled.connect(self._validate)
            grid.addWidget(box, *divmod(index, 3))
        self.form.add("events", "Events", boxes)
        self._test = self._line("test", "&Test", settings.test or "", "such as B == 0")
        self._condition = self._line(
            "condition", "&Only if", settings.condition or "", "such as CYCLE > 1000"
        )
        warriors = range(
            max(len(self._phrases.status.warriors), 0 if settings.warrior is None else settings.warrior + 1)
        )
        choices = {"Any warrior": None} | {self._phrases.warrior(index): index for index in warriors}
        self._warrior = self._choice("warrior", "&By", choices, settings.warrior)
        self._frequency = self._line("frequency", "&Frequency", str(settings.frequency))
        self._enabled = QCheckBox("&Enabled")
        self._enabled.setChecked(settings.enabled)
        self._enabled.toggled.connect(self._validate)
        self.form.add("enabled", "", self._enabled)

    def _line(self, name: str, label: str, text: str, placeholder: str = "") -> QLineEdit:
        line = QLineEdit(text, placeholderText=placeholder)
        line.textChanged.connect(self._validate)
        self.form.add(name, label, line)
        return line

    def _choice(self, name: str, label: str, choices: dict[str, Any], chosen: Any) -> QComboBox:
        box = QComboBox()
        for title, value in choices.items():
            box.addItem(title, value)
        box.setCurrentIndex(list(choices.values()).index(chosen))
        box.currentIndexChanged.connect(self._validate)
        self.form.add(name, label, box)
        return box

    def accept(self) -> None:
        """Store the breakpoint, and close only once the debugger has accepted it."""
        settings, count = self._read()
        if self._errors or self._storing:
            return
        self._storing = True
        text = self._address.text()
        command = (
            partial(commands.change, self._state.id) if self._state else partial(commands.add, self._source)
        )

        def store(debugger: Debugger) -> int:
            return command(debugger.address_of(text), count, settings, debugger)

        self._engine.send(store, self._done, self._refused)

    def _done(self, id: int) -> None:
        self.stored.emit(id)
        if self.isVisible():
            super().accept()

    def _refused(self, error: ValueError) -> None:
        self._storing = False
        set_note(self._error_label, str(error), is_error=True)

    def _look_up_address(self) -> None:
        self._engine.ask(partial(_describe_cell, self._address.text()), self._show_cell, self._show_no_cell)

    def _show_no_cell(self, error: ValueError) -> None:
        self._show_cell("", str(error))

    def _show_cell(self, cell: str, error: str = "") -> None:
        self._cell, self._address_error = cell, error
        self._validate()

    def _number(self, name: str, line: QLineEdit) -> int:
        try:
            return read_number(line.text())
        except ValueError as error:
            self._errors[name] = str(error)
            return 1

    def _read(self) -> tuple[BreakpointSettings, int]:
        self._errors = {}
        count = self._number("count", self._count)
        most = min(MAX_RANGE, self._phrases.status.core_size)
        if not 1 <= count <= most:
            self._errors["count"] = f"must be from 1 to {most:,}"
        settings = BreakpointSettings(
            frozenset(event for event, box in self._events.items() if box.isChecked()),
            self._number("frequency", self._frequency),
            self._movable.currentData(),
            self._test.text(),
            self._condition.text(),
            self._warrior.currentData(),
            self._enabled.isChecked(),
        )
        self._errors |= settings.check(self._rules)
        return settings, count

    def _validate(self) -> None:
        settings, count = self._read()
        errors = self._errors | ({"address": self._address_error} if self._address_error else {})
        hints = _HINTS | {
            "address": self._cell,
            "count": "This cell alone; more make a range"
            if count == 1
            else f"This cell and the next {count - 1:,}",
            "movable": _KINDS[settings.movable],
            "frequency": _frequency_hint(settings),
            "enabled": "" if settings.enabled else "It never halts, but is still counted and copied",
        }
        self.form.show_notes(hints, errors)
        self.buttons.button(Button.Ok).setEnabled(not errors)


def _describe_cell(text: str, debugger: Debugger) -> str:
    cell = debugger.cells(debugger.address_of(text), 1)[0]
    phrases = Phrases(debugger.status())
    source = f" ({phrases.line(cell.source)})" if cell.source else ""
    return f"{phrases.address(cell.address)}: {phrases.instruction(cell.instruction)}{source}"


def _frequency_hint(settings: BreakpointSettings) -> str:
    if settings.frequency == 0:
        return "It never halts: it " + (
            "tracks the instruction's copies" if settings.movable else "only counts"
        )
    if settings.frequency == 1:
        return "It halts on every hit; N halts on every Nth, and 0 never"
    return f"It halts once in {settings.frequency:,} hits, counted over all its copies"
