"""The list of watches, and its table in a workspace."""

from dataclasses import asdict, dataclass

from PySide6.QtCore import QObject, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.qt.state.workspace_parts import Table

VERSION = 1


@dataclass(frozen=True)
class Watched:
    """An expression, and the warrior whose labels and EQUs it uses.

    The warrior is known by its name, since it may be the first in one battle and the second in the next.
    Its `number`, from 1, only tells apart warriors of the same name.
    """

    expression: str
    warrior: str = ""
    number: int = 1

    def find_warrior(self, names: list[str]) -> int | None:
        if names[self.number - 1 : self.number] == [self.warrior]:
            return self.number - 1
        return names.index(self.warrior) if self.warrior in names else None


class Watches(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: tuple[Watched, ...] = ()

    def add(self, watched: Watched) -> int:
        """Add a watch unless it is there already, and return its row."""
        if watched not in self.items:
            self._set((*self.items, watched))
        return self.items.index(watched)

    def replace(self, row: int, watched: Watched) -> None:
        self._set((*self.items[:row], watched, *self.items[row + 1 :]))

    def remove(self, rows: set[int]) -> None:
        self._set(tuple(each for row, each in enumerate(self.items) if row not in rows))

    def save(self) -> Table:
        return {"version": VERSION, "items": [asdict(each) for each in self.items]} if self.items else {}

    def restore(self, table: Table) -> None:
        if table.get("version", VERSION) != VERSION:
            raise Refusal("it is from another version of CoreWin-py")
        items = table.get("items", [])
        if not isinstance(items, list) or not all(map(_is_valid, items)):
            raise Refusal("each of its items needs an expression, and may have a warrior and a number")
        self._set(tuple(Watched(**each) for each in items))

    def _set(self, items: tuple[Watched, ...]) -> None:
        if items != self.items:
            self.items = items
            self.changed.emit()


def _is_valid(item: object) -> bool:
    types = {"expression": str, "warrior": str, "number": int}
    return (
        isinstance(item, dict)
        and "expression" in item
        and all(type(value) is types.get(key) for key, value in item.items())
        and item.get("number", 1) >= 1
    )
