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
    """Docks in the `closed` places start closed, and asking for one of them switches to the other layout."""

    name: str
    settings_key: str
    root: Split
    closed: frozenset[str]

    def group_of(self, place: str) -> Group:
        return next(group for group in self.root.groups() if place in group.places)


_SOURCE = Split(45, DOWN, (Group(79, ("editor",)), Group(21, ("warriors",))))
_CORE = Split(55, DOWN, (Group(79, ("map", "tuning")), Group(21, ("timeline",))))
_BOTTOM = Group(24, ("bottom", "problems", "results"))
DEBUG = Layout(
    "debug",
    "window/docks",
    Split(
        100,
        ACROSS,
        (
            Split(68, DOWN, (Split(76, ACROSS, (_SOURCE, _CORE)), _BOTTOM)),
            Group(32, ("views",), stacked=True),
        ),
    ),
    frozenset({"tuning"}),
)

TUNE = Layout(
    "tune",
    "window/tune_docks",
    Split(
        100,
        ACROSS,
        (
            Split(35, DOWN, (Group(81, ("editor",)), Group(19, ("warriors", "problems", "bottom")))),
            Group(65, ("results", "tuning", "map", "timeline", "views")),
        ),
    ),
    frozenset({"bottom", "map", "timeline", "views"}),
)

LAYOUTS = {layout.name: layout for layout in (DEBUG, TUNE)}
