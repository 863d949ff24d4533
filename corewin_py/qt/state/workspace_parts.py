"""The parts of a workspace that belong to features, such as the editor's tabs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.base.wording import quoted

# Text, numbers, booleans and Paths, in lists and dicts. The file keeps each Path relative to itself.
Table = dict[str, Any]


@dataclass(frozen=True)
class _Part:
    save: Callable[[], Table]
    restore: Callable[[Table], object]
    view_state: bool


class WorkspaceParts(QObject):
    """Each part is a table in the workspace's file. A feature emits `changed` when its part changes."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._parts: dict[str, _Part] = {}

    def register(
        self,
        name: str,
        save: Callable[[], Table],
        restore: Callable[[Table], object],
        *,
        view_state: bool = False,
    ) -> None:
        """`restore` gets what `save` returned, or {} if the workspace has no such part.

        Users edit these files, so `restore` checks its table, and raises Refusal if that is damaged.
        A change of `view_state` is remembered, but the user is never asked whether to save it.
        """
        self._parts[name] = _Part(save, restore, view_state)

    def save(self) -> dict[str, Table]:
        return {name: table for name, part in self._parts.items() if (table := part.save())}

    def without_view_state(self, tables: Mapping[str, Table]) -> dict[str, Table]:
        views = {name for name, part in self._parts.items() if part.view_state}
        return {name: table for name, table in tables.items() if name not in views}

    def restore(self, tables: Mapping[str, Table]) -> list[str]:
        """Returns a message for each part that was left out."""
        messages = [
            f"The table {quoted(name)} is unknown and was left out."
            for name in tables
            if name not in self._parts
        ]
        for name, part in self._parts.items():
            try:
                part.restore(tables.get(name, {}))
            except Refusal as error:
                part.restore({})
                messages.append(f"The table {quoted(name)} was left out: {error}.")
        return messages
