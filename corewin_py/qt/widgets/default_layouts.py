"""The window's two layouts as they are before the user rearranges them.

A feature adds its dock to a named place, and each layout says where that place is.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import Qt

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


@dataclass(frozen=True)
class Group:
    """Docks that share a rectangle, as tabs or `stacked`. `share` is a percentage of the parent."""

    share: int
    places: tuple[str, ...]
    stacked: bool = False


@dataclass(frozen=True)
class Split:
    """A row or a column."""

    share: int
    orientation: Qt.Orientation
    children: tuple["Split | Group", ...]

    def groups(self) -> Iterator[Group]:
        for child in self.children:
            yield from child.groups() if isinstance(child, Split) else (child,)


@dataclass(frozen=True)
class Layout:
    """`root` is a row of two: the editor's column, and the rest.

    Docks in the `closed` places start closed, and asking for one of them switches to the other layout.
    """

    name: str
    settings_key: str
    root: Split
    closed: frozenset[str]

    def group_of(self, place: str) -> Group:
        return next(group for group in self.root.groups() if place in group.places)


# The editor's column is at least this wide, in its own characters: 60 of code, the gutter and a scroll bar.
EDITOR_COLUMNS = 78

_MAP = Split(51, DOWN, (Group(76, ("map", "tuning")), Group(24, ("timeline",))))
_CORE = Split(65, ACROSS, (_MAP, Group(49, ("views",), stacked=True)))
_BOTTOM = Group(35, ("inspector", "warriors", "bottom", "problems", "results"))
DEBUG = Layout(
    "debug",
    "window/docks",
    Split(100, ACROSS, (Group(37, ("editor",)), Split(63, DOWN, (_CORE, _BOTTOM)))),
    frozenset({"tuning"}),
)

_SOURCE = Split(
    37, DOWN, (Group(82, ("editor",)), Group(18, ("warriors", "problems", "inspector", "bottom")))
)
TUNE = Layout(
    "tune",
    "window/tune_docks",
    Split(100, ACROSS, (_SOURCE, Group(63, ("results", "tuning", "map", "timeline", "views")))),
    frozenset({"inspector", "bottom", "map", "timeline", "views"}),
)

LAYOUTS = {layout.name: layout for layout in (DEBUG, TUNE)}
