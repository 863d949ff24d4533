"""Where the docks stand: by default, as the user left them, or one of them filling the window."""

from itertools import pairwise
from math import sqrt

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget

from corewin_py.qt.state.action_table import MAXIMISE_KEY, native_text
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.widgets.dock import Dock

Area = Qt.DockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical

# Each column's percentage of the width, and its places from the top down.
COLUMNS = ((30, ("editor", "warriors")), (38, ("map", "timeline")), (32, ("views",)))
PLACES = (*(place for _, places in COLUMNS for place in places), "bottom")
# Heights in a window of `SMALL_HEIGHT`. In a taller one, most of the gain goes to the docks above them.
STRIP_HEIGHT, BOTTOM_HEIGHT, SMALL_HEIGHT = 112, 166, 730
# Raise this when the default layout changes so much that saved ones should be let go.
VERSION = 1


class Docks(QObject):
    was_reset = Signal()
    rearranged = Signal()

    def __init__(self, window: QMainWindow, menu: QMenu, settings: Settings) -> None:
        super().__init__(window)
        self.maximised: Dock | None = None
        self._window = window
        self._menu = menu
        self._settings = settings
        self._places: dict[Dock, str] = {}
        self._closed_by_default: set[Dock] = set()
        self._before_maximising = QByteArray()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    @property
    def all(self) -> list[Dock]:
        """In reading order."""
        return [dock for place in PLACES for dock in self._in(place)]

    def find(self, name: str) -> Dock:
        return {dock.objectName(): dock for dock in self._places}[name]

    def add(self, dock: Dock, place: str, *, shown: bool = True) -> None:
        self.unmaximise()
        peers = [peer for peer in self._in(place) if not (peer.isHidden() or peer.isFloating())]
        self._places[dock] = place
        dock.every_frame = place == "map"
        if not shown:
            self._closed_by_default.add(dock)
        dock.setParent(self._window)
        self._menu.addAction(dock.toggleViewAction())
        for signal in (dock.visibilityChanged, dock.topLevelChanged, dock.dockLocationChanged):
            signal.connect(self.rearranged)
        if not self._window.isVisible():
            self._window.addDockWidget(Area.LeftDockWidgetArea, dock)
        elif peers:
            self._join(peers[-1], dock)
            dock.setVisible(shown)
        else:
            self._arrange({each for each in self._places if each.isVisible() or (each is dock and shown)})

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
        """Lift a dock clear of its place, where it would look as though nothing had happened."""
        dock.setFloating(True)
        dock.resize(self._window.size() * 0.6)
        dock.move(self._window.geometry().center() - dock.rect().center())

    def raise_floating(self) -> None:
        """Those restored before the window was shown would otherwise lie beneath it."""
        for dock in self._places:
            if dock.isFloating() and not dock.isHidden():
                dock.hide()
                dock.show()

    def maximise(self, dock: Dock) -> None:
        """Give a dock the whole window, or if it has that, bring the others back."""
        was_maximised = self.maximised
        self.unmaximise()
        if dock is not was_maximised:
            self._before_maximising = self._window.saveState(VERSION)
            self.maximised = dock
            dock.setFloating(False)
            for other in self._places:
                other.setVisible(other is dock)
            dock.reveal()
            self.rearranged.emit()

    def unmaximise(self) -> None:
        """Bring back the docks that one filling the window has hidden."""
        if self.maximised:
            self.maximised = None
            self._window.restoreState(self._before_maximising, VERSION)
            self.rearranged.emit()

    def maximise_action(self, dock: Dock, icon: QIcon) -> QAction:
        """An action for a dock's own button bar, which maximises it or brings the others back."""
        action = QAction(icon, "Fill", dock)
        action.setToolTip(f"Fill the window, or go back ({native_text(MAXIMISE_KEY)})")
        action.triggered.connect(lambda: self.maximise(dock))
        return action

    def reset(self) -> None:
        self.unmaximise()
        self.was_reset.emit()
        self._arrange(set(self._places) - self._closed_by_default)

    def restore(self) -> None:
        """Lay the docks out as they were last left, or else by default."""
        self._arrange(set(self._places) - self._closed_by_default)
        self._window.restoreState(self._stored("window/docks"), VERSION)

    def restore_geometry(self) -> bool:
        return self._window.restoreGeometry(self._stored("window/geometry"))

    def save(self) -> None:
        state = self._before_maximising if self.maximised else self._window.saveState(VERSION)
        for key, value in (("window/docks", state), ("window/geometry", self._window.saveGeometry())):
            self._settings.set(key, bytes(value.toBase64().data()).decode())

    def _stored(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self._settings.get(key, "").encode())

    def _in(self, place: str) -> list[Dock]:
        return [dock for dock, each in self._places.items() if each == place]

    def _join(self, peer: Dock, dock: Dock) -> None:
        if self._places[dock] != "views":
            self._window.tabifyDockWidget(peer, dock)
            return
        self._window.splitDockWidget(peer, dock, DOWN)
        dock.show()
        self._even_out_views()

    def _arrange(self, shown: set[Dock]) -> None:
        window = self._window
        for dock in self._places:
            dock.setFloating(False)
            window.removeDockWidget(dock)
        heads = (
            (share, [dock for place in places for dock in self._in(place)[:1]]) for share, places in COLUMNS
        )
        columns = [(share, docks) for share, docks in heads if docks]
        tops = [docks[0] for _, docks in columns]
        # All in one area, since only there is a change in the window's size shared out in proportion.
        for dock in (*tops[:1], *self._in("bottom")[:1]):
            window.addDockWidget(Area.LeftDockWidgetArea, dock, DOWN)
        for left, right in pairwise(tops):
            window.splitDockWidget(left, right, ACROSS)
        for _, docks in columns:
            for above, below in pairwise(docks):
                window.splitDockWidget(above, below, DOWN)
        for place in PLACES:
            for peer, dock in pairwise(self._in(place)):
                self._join(peer, dock)
        for dock in self._places:
            dock.setVisible(dock in shown)
        for dock in reversed(self._places):
            dock.raise_()
        self._size(columns)

    def _size(self, columns: list[tuple[int, list[Dock]]]) -> None:
        window, strip = self._window, self._scaled(STRIP_HEIGHT)
        widths = [share * window.width() // 100 for share, _ in columns]
        window.resizeDocks([docks[0] for _, docks in columns], widths, ACROSS)
        for _, docks in columns:
            window.resizeDocks(docks, [self._column_height - strip, strip][: len(docks)], DOWN)
        self._even_out_views()
        for dock in self._in("bottom")[:1]:
            window.resizeDocks([dock], [self._scaled(BOTTOM_HEIGHT)], DOWN)

    def _even_out_views(self) -> None:
        views = [view for view in self._in("views") if not (view.isHidden() or view.isFloating())]
        self._window.resizeDocks(views, [self._column_height // len(views) for _ in views], DOWN)

    def _scaled(self, height: int) -> int:
        return int(height * sqrt(self._window.height() / SMALL_HEIGHT))

    @property
    def _column_height(self) -> int:
        bars = 4 * self._window.menuBar().sizeHint().height()  # about the menus, toolbar and status line
        return max(SMALL_HEIGHT // 3, self._window.height() - bars - self._scaled(BOTTOM_HEIGHT))
