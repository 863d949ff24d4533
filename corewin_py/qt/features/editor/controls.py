"""Small controls that come with their accessible name and tooltip."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QAbstractButton, QLineEdit

B = TypeVar("B", bound=QAbstractButton)


def button(made: B, text: str, act: Callable[[], object], tip: str = "") -> B:
    made.setText(text)
    made.setToolTip(tip)
    made.clicked.connect(lambda: act())
    return made


def field(name: str, clearable: bool = False) -> QLineEdit:
    made = QLineEdit(placeholderText=name, clearButtonEnabled=clearable)
    made.setAccessibleName(name)
    return made
