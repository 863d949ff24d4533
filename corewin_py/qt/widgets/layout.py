"""Arranging the docks: by default, as the user left them in each layout, or with one maximised."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import combinations, pairwise

from PySide6.QtCore import QByteArray, QEvent, QObject, QSizeF, Qt, Signal
from PySide6.QtGui import QAction, QFont, QFontMetricsF, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabWidget

from corewin_py.qt.state.action_table import MAXIMISE_KEY, native_text
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.widgets.default_layouts import (
    ACROSS,
    DEBUG,
    DOWN,
    EDITOR_COLUMNS,
    LAYOUTS,
    TUNE,
    Group,
    Layout,
    Split,
)
from corewin_py.qt.widgets.dock import Dock

Area = Qt.DockWidgetArea

# Qt refuses a saved state of any other version, so this must not change.
STATE_VERSION = 1
_LAYOUT, _GEOMETRY = "window/layout", "window/geometry"


class Docks(QObject):
    """All the window's docks. `layout` is the one in use, and `maximised` the dock that fills the window."""

    was_reset = Signal()
    rearranged = Signal()
    layout_changed = Signal()

    def __init__(self, window: QMainWindow, menu: QMenu, settings: Settings, code_font: QFont) -> None:
        super().__init__(window)
        self.layout = DEBUG
        self.maximised: Dock | None = None
        self._window = window
        self._menu = menu
        self._settings = settings
        self._code_font = code_font
        self._places: dict[Dock, str] = {}
        self._closed_by_default: set[Dock] = set()
        self._unplaced: list[Dock] = []  # those that the restored state does not mention
        self._before_maximising = self._before_restoring = QByteArray()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    @property
    def all(self) -> list[Dock]:
        """Every dock, in the order of the default layout."""
        return self._docks_in(self.layout.root)

    @property
    def focused(self) -> Dock | None:
        focus = QApplication.focusWidget()
        return next((dock for dock in self._places if focus and dock.isAncestorOf(focus)), None)

    def find(self, name: str) -> Dock:
        """The dock of this name, built and ready to use."""
        dock = {dock.objectName(): dock for dock in self._places}[name]
        dock.ensure_built()
        return dock

    def add(self, dock: Dock, place: str, *, shown: bool = True) -> None:
        """Add a dock at one of the places in `default_layouts`. Tabs come in the order of adding."""
        self.unmaximise()
        self._places[dock] = place
        dock.every_frame = place == "map"
        if not shown:
            self._closed_by_default.add(dock)
        dock.setParent(self._window)
        self._menu.addAction(dock.toggleViewAction())
        dock.wanted.connect(self._make_room)
        for signal in (dock.visibilityChanged, dock.topLevelChanged, dock.dockLocationChanged):
            signal.connect(self.rearranged)
        if not self._window.isVisible():
            self._window.addDockWidget(Area.LeftDockWidgetArea, dock)
        elif peers := self._peers(dock):
            self._insert(dock, peers)
        else:
            visible = {each for each in self._places if each.isVisible()}
            self._arrange(visible | ({dock} & self._open_by_default()))

    def remove(self, dock: Dock) -> None:
        self.unmaximise()
        del self._places[dock]
        self._closed_by_default.discard(dock)
        self._menu.removeAction(dock.toggleViewAction())
        self._window.removeDockWidget(dock)
        dock.deleteLater()

    def close(self, dock: Dock) -> None:
        self.unmaximise()
        dock.close()

    def undock(self, dock: Dock) -> None:
        """Float a dock in the middle of the window. Left in place, it would not look as if it had moved."""
        dock.setFloating(True)
        dock.resize(self._window.size() * 0.6)
        dock.move(self._window.geometry().center() - dock.rect().center())

    def maximise(self, dock: Dock) -> None:
        """Give a dock the whole window, or if it has that already, bring the others back."""
        was_maximised = self.maximised
        self.unmaximise()
        if dock is not was_maximised:
            self._before_maximising = self._window.saveState(STATE_VERSION)
            self.maximised = dock
            dock.setFloating(False)
            with self._holding_focus():
                for other in self._places:
                    other.setVisible(other is dock)
            dock.reveal()
            self.rearranged.emit()

    def unmaximise(self) -> None:
        if self.maximised:
            self.maximised = None
            self._window.restoreState(self._before_maximising, STATE_VERSION)
            self.rearranged.emit()

    def maximise_action(self, dock: Dock, icon: QIcon) -> QAction:
        """An action for a dock's own buttons, which maximises it or brings the others back."""
        action = QAction(icon, "Fill", dock)
        action.setToolTip(f"Fill the window, or go back ({native_text(MAXIMISE_KEY)})")
        action.triggered.connect(lambda: self.maximise(dock))
        return action

    def switch(self, layout: Layout) -> None:
        """Change to a layout, as the user last left it. The focus stays where it is, if that still shows."""
        self.unmaximise()
        if layout is not self.layout:
            self._store(self.layout.settings_key, self._window.saveState(STATE_VERSION))
            self.layout = layout
            with self._holding_focus():
                self._restore_layout()
                self._repair()
            self.layout_changed.emit()

    def reset(self) -> None:
        """Put the present layout back to its default."""
        self.unmaximise()
        with self._holding_focus():
            self.was_reset.emit()
            self._arrange(self._open_by_default())

    def restore_geometry(self) -> bool:
        return self._window.restoreGeometry(self._stored(_GEOMETRY))

    def restore(self) -> None:
        """Arrange the docks as they were at the last exit. Call `finish_restoring` once the window shows."""
        self.layout = LAYOUTS.get(self._settings.get(_LAYOUT, ""), DEBUG)
        self._restore_layout()
        self.layout_changed.emit()

    def finish_restoring(self) -> None:
        self._repair()
        # A floating dock that was shown before the window would lie beneath it.
        for dock in self._places:
            if dock.isFloating() and not dock.isHidden():
                dock.hide()
                dock.show()

    def save(self) -> None:
        state = self._before_maximising if self.maximised else self._window.saveState(STATE_VERSION)
        self._store(self.layout.settings_key, state)
        self._store(_GEOMETRY, self._window.saveGeometry())
        self._settings.set(_LAYOUT, self.layout.name)

    @contextmanager
    def _holding_focus(self) -> Iterator[None]:
        """Keep the focus out of the docks while they move, and then give it back if its widget shows.

        Qt would pass it on from each dock that hides, and a table that gets it acts on its first row.
        """
        focus = self._window.focusWidget()
        self._window.setFocus()
        yield
        if focus and focus.isVisible():
            focus.setFocus()

    def _store(self, key: str, value: QByteArray) -> None:
        self._settings.set(key, bytes(value.toBase64().data()).decode())

    def _stored(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self._settings.get(key, "").encode(errors="replace"))

    def _make_room(self, dock: Dock) -> None:
        """Before a dock is shown, leave a layout that lacks it or another dock that fills the window."""
        if self.maximised is not dock:
            self.unmaximise()
        if dock.isHidden() and self._places[dock] in self.layout.closed:
            self.switch(TUNE if self.layout is DEBUG else DEBUG)

    def _open_by_default(self) -> set[Dock]:
        in_layout = {dock for dock, place in self._places.items() if place not in self.layout.closed}
        return in_layout - self._closed_by_default

    def _docks_in(self, part: Split | Group) -> list[Dock]:
        if isinstance(part, Split):
            return [dock for child in part.children for dock in self._docks_in(child)]
        return [dock for place in part.places for dock, each in self._places.items() if each == place]

    def _restore_layout(self) -> None:
        state = self._stored(self.layout.settings_key)
        self._before_restoring = self._window.saveState(STATE_VERSION)
        if not self._window.restoreState(state, STATE_VERSION):
            self._discard_restored()
            return
        self._unplaced = [dock for dock in self._places if not _mentions(state, dock)]
        for dock in self._unplaced:
            self._window.removeDockWidget(dock)

    def _repair(self) -> None:
        """Place the docks that a restored state does not mention, or start again if it was damaged."""
        QApplication.sendPostedEvents(self._window, QEvent.Type.LayoutRequest)
        if self._window.isVisible() and self._is_garbled():
            self._discard_restored()
        in_front = [dock for dock in self._places if dock.on_screen]
        while self._unplaced:
            dock = self._unplaced.pop(0)
            if peers := self._peers(dock) or _docked(self.all):
                self._insert(dock, peers)
            else:
                self._arrange(self._open_by_default())
        for dock in in_front:
            dock.raise_()

    def _discard_restored(self) -> None:
        # A damaged state also spoils what `_arrange` leaves alone, such as the toolbars.
        self._window.restoreState(self._before_restoring, STATE_VERSION)
        self._arrange(self._open_by_default())

    def _is_garbled(self) -> bool:
        """Whether docks overlap or are out of sight, as happens when Qt accepts a damaged state."""
        docked = _docked(self.all)
        areas = [dock.geometry() for dock in docked if dock.geometry().intersects(self._window.rect())]
        return (
            bool(docked and not areas)
            or any(self._window.dockWidgetArea(dock) == Area.NoDockWidgetArea for dock in docked)
            or any(area.top() <= 0 for area in areas)
            or any(first.intersects(second) for first, second in combinations(areas, 2))
        )

    def _peers(self, dock: Dock) -> list[Dock]:
        """The other docks of its group that are open and docked."""
        group = self.layout.group_of(self._places[dock])
        return [each for each in _docked(self._docks_in(group)) if each is not dock]

    def _insert(self, dock: Dock, peers: list[Dock]) -> None:
        group = self.layout.group_of(self._places[dock])
        self._join(group, peers[-1], dock)
        dock.setVisible(dock in self._open_by_default())
        if group.stacked:
            height = sum(peer.height() for peer in peers) // (len(peers) + 1)
            self._window.resizeDocks([*peers, dock], [max(1, height)] * (len(peers) + 1), DOWN)

    def _arrange(self, shown: Collection[Dock]) -> None:
        """Apply the default arrangement of the present layout."""
        window, root = self._window, self.layout.root
        self._unplaced = []
        for dock in self._places:
            dock.setFloating(False)
            window.removeDockWidget(dock)
        # All go in one area, since only there does Qt share out a change of size in proportion.
        for dock in self.all[:1]:
            window.addDockWidget(Area.LeftDockWidgetArea, dock)
        self._split(root)
        for group in root.groups():
            for peer, dock in pairwise(self._docks_in(group)):
                self._join(group, peer, dock)
        for dock in self._places:
            dock.setVisible(dock in shown)
        for dock in reversed(self.all):
            dock.raise_()
        bars = 4 * window.menuBar().sizeHint().height()  # roughly the menus, toolbar and status line
        least = QFontMetricsF(self._code_font).horizontalAdvance("0" * EDITOR_COLUMNS)
        source, rest = root.children
        width = max(window.width() * source.share / 100, min(least, window.width() / 2))
        self._resize(source, QSizeF(width, window.height() - bars))
        self._resize(rest, QSizeF(window.width() - width, window.height() - bars))

    def _split(self, split: Split) -> None:
        """Divide the room that the first dock of a row or column has among the first docks of its parts."""
        firsts = [docks[0] for child in split.children if (docks := self._docks_in(child))]
        for before, after in pairwise(firsts):
            self._window.splitDockWidget(before, after, split.orientation)
        for child in split.children:
            if isinstance(child, Split):
                self._split(child)

    def _join(self, group: Group, peer: Dock, dock: Dock) -> None:
        if group.stacked:
            self._window.splitDockWidget(peer, dock, DOWN)
        else:
            self._window.tabifyDockWidget(peer, dock)

    def _resize(self, part: Split | Group, size: QSizeF) -> None:
        if isinstance(part, Split):
            for child in part.children:
                across, down = (
                    (child.share / 100, 1) if part.orientation == ACROSS else (1, child.share / 100)
                )
                self._resize(child, QSizeF(size.width() * across, size.height() * down))
        elif docks := _docked(self._docks_in(part)):
            height = size.height() / (len(docks) if part.stacked else 1)
            self._window.resizeDocks(docks, [max(1, round(size.width()))] * len(docks), ACROSS)
            self._window.resizeDocks(docks, [max(1, round(height))] * len(docks), DOWN)


def _docked(docks: list[Dock]) -> list[Dock]:
    return [dock for dock in docks if not (dock.isHidden() or dock.isFloating())]


def _mentions(state: QByteArray, dock: Dock) -> bool:
    """Whether a saved state has a dock. Qt writes each name as its length and its UTF-16."""
    name = dock.objectName().encode("utf_16_be")
    return len(name).to_bytes(4) + name in bytes(state.data())
