"""A form whose every field has a note beside it: what its value means, or what is wrong with it."""

import re
from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QWidget

from corewin_py.base.refusal import Refusal
from corewin_py.qt.widgets.controls import restyle
from corewin_py.qt.widgets.plain import plain_label, tooltip
from corewin_py.redcode.expressions.evaluation import evaluate_text

W = TypeVar("W", bound=QWidget)

_GROUPED = re.compile(r"\d{1,3}([,\s_]\d{3})+")


def read_number(text: str) -> int:
    """Parse a whole number: decimal, with or without separators, `$hex`, or an expression."""
    text = text.strip()
    try:
        return evaluate_text(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text, {})
    except ValueError:
        raise Refusal("needs a whole number, such as 100 or $64") from None


def named(widget: W, name: str, spoken: str = "") -> W:
    """Set a widget's object name, and its name for screen readers if it has no text of its own."""
    widget.setObjectName(name)
    widget.setAccessibleName(spoken)
    return widget


def set_note(label: QLabel, text: str, is_error: bool) -> None:
    label.setText(text)
    restyle(label, "role", "error" if is_error else "muted")


class Form(QWidget):
    """A grid of label, field and note. A field's name is also its widget's object name."""

    def __init__(self, field_width: int) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self.notes: dict[str, QLabel] = {}
        self._field_width = field_width
        self._grid = QGridLayout(self)
        self._grid.setHorizontalSpacing(10)
        self._grid.setColumnStretch(2, 1)
        self._grid.setVerticalSpacing(2)

    def add(self, name: str, label: str | QWidget, field: QWidget, tip: str = "") -> None:
        """Add a row. `label` is text with a mnemonic, or a button that enables the field."""
        row = len(self.fields)
        if isinstance(label, str):
            title = field.text() if isinstance(field, QCheckBox) else label
            field.setAccessibleName(title.replace("&", ""))
            label = QLabel(label)
            label.setBuddy(field)
        field.setObjectName(name)
        field.setToolTip(tooltip(tip))
        field.setFixedWidth(self._field_width * self.fontMetrics().averageCharWidth())
        note = plain_label(role="muted")
        note.setWordWrap(True)
        self.fields[name], self.notes[name] = field, note
        for column, widget in enumerate((label, field, note)):
            self._grid.addWidget(widget, row, column)
        # Room for a note of two lines, so that the form does not jump as one types.
        note.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self._grid.setRowStretch(row, 0)
        self._grid.setRowStretch(row + 1, 1)

    def show_notes(self, hints: Mapping[str, str], errors: Mapping[str, str]) -> None:
        for name, note in self.notes.items():
            text = errors.get(name) or hints.get(name, "")
            set_note(note, text[:1].upper() + text[1:], name in errors)
            self.fields[name].setAccessibleDescription(text)
