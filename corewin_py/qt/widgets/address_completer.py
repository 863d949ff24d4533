"""Completion for a field that takes an address. It offers each label as its live copy and as loaded."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from corewin_py.base.refusal import Refusal
from corewin_py.debug.text import Phrases
from corewin_py.qt.runtime.engine import Engine
from corewin_py.qt.state.commands import in_battle
from corewin_py.qt.state.theme import Theme

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

MAX_NAMES = 12
_EXPRESSION = Qt.ItemDataRole.UserRole
_LAST_NAME = re.compile(r"(?<![\w$])[A-Za-z_]\w*$")


def suggestions(text: str, warrior: int, debugger: Debugger) -> list[tuple[str, str]]:
    """What `text` can become, each with a note of the address that it gives."""
    mine, labels = in_battle(warrior, debugger), debugger.labels()
    completed = [text]
    if word := _LAST_NAME.search(text):
        names = [name for name in debugger.names() if name.lower().startswith(word[0].lower())]
        completed = [text[: word.start()] + name for name in sorted(names)[:MAX_NAMES]]
    phrases, found = Phrases(debugger.status()), []
    for each in completed:
        each += ")" * (each.count("(") - each.count(")"))
        words = set(re.findall(r"\w+", each))
        forms = {each: ""}
        if words & set(labels) and "live" not in words:
            forms = {f"live({each})": "live copy", each: "as loaded"}
        for expression, note in forms.items():
            with suppress(Refusal):
                address = debugger.address_of(expression, warrior=mine)
                found.append((expression, f"{phrases.address(address)}  {note}".rstrip()))
    return found if len(found) > 1 or word else []


class AddressCompleter(QCompleter):
    """`warrior` gives the warrior whose names come first."""

    def __init__(self, field: QLineEdit, engine: Engine, theme: Theme, warrior: Callable[[], int]) -> None:
        super().__init__(field)
        self._field, self._engine, self._warrior = field, engine, warrior
        self._rows = QStandardItemModel(self)
        self.list = QListView()
        self.list.setFont(theme.mono)
        self.list.setAccessibleName("Addresses")
        self.setPopup(self.list)
        self.setModel(self._rows)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setCompletionRole(_EXPRESSION)
        field.setCompleter(self)
        field.textEdited.connect(self._look_up)

    def _look_up(self, text: str) -> None:
        self._engine.ask(partial(suggestions, text, self._warrior()), partial(self._show, text), self._hide)

    def _hide(self, _error: object = None) -> None:
        self._rows.clear()
        self.list.hide()

    def _show(self, text: str, found: list[tuple[str, str]]) -> None:
        if not (found and text == self._field.text() and self._field.isModified() and self._field.hasFocus()):
            return self._hide()
        self._rows.clear()
        width = max(len(expression) for expression, _ in found)
        for expression, note in found:
            item = QStandardItem(f"{expression:{width}}  {note}")
            item.setData(expression, _EXPRESSION)
            self._rows.appendRow(item)
        place = self._field.rect()
        place.setWidth(max(place.width(), self.list.sizeHintForColumn(0) + 24))
        self.complete(place)
        self.list.setCurrentIndex(self._rows.index(-1, 0))
