"""Hearing back from the engine."""

from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QObject

from corewin_py.redcode import AssemblyError

T = TypeVar("T")


def while_alive(owner: QObject, then: Callable[[T], object]) -> Callable[[T], object]:
    """A reply may come after the user has closed what asked for it."""
    return lambda reply: then(reply) if shiboken6.isValid(owner) else None


def reason(error: ValueError) -> str:
    """Why a line typed into a field was refused. Its line number would say nothing."""
    text = error.diagnostics[0].message if isinstance(error, AssemblyError) else str(error)
    return text[:1].upper() + text[1:]
