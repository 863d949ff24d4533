"""Where the docks stand: by default, as the user left them, or one of them filling the window."""

from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget

from corewin_py.qt.dock import Dock
from corewin_py.qt.settings import Settings

Area = Qt.DockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical

# Each column's share of the width, and its places with their shares of its height.
COLUMNS = (
    (30, {"editor": 76, "warriors": 24}),
    (38, {"map": 76, "timeline": 24}),
    (32, {"views": 50}),
)
PLACES = (*(place for _, places in COLUMNS for place in places), "bottom")
BOTTOM_SHARE = 0.23
# Raise this when the default layout changes so much that saved ones should be let go.
VERSION = 1


class Docks(QObject):
    was_reset = Signal()
    rearranged = Signal()

    def __init__(self, window: QMainWindow, menu: QMenu, settings: Settings) -> None:
        super().__init__(window)
        self.filled: Dock | None = None
        self._window = window
        self._menu = menu
        self._settings = settings
        self._places: dict[Dock, str] = {}
        self._closed_by_default: set[Dock] = set()
        self._before_filling = QByteArray()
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
        self._unfill()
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
            self._window.addDockWidget(Area.TopDockWidgetArea, dock)
        elif peers:
            self._join(peers[-1], dock)
            dock.setVisible(shown)
        else:
            self._arrange({each for each in self._places if each.isVisible() or (each is dock and shown)})

    def remove(self, dock: Dock) -> None:
        self._unfill()
        del self._places[dock]
        self._closed_by_default.discard(dock)
        self._menu.removeAction(dock.toggleViewAction())
        self._window.removeDockWidget(dock)
        dock.deleteLater()

    def close(self, dock: Dock) -> None:
        self._unfill()
        dock.close()

    def fill(self, dock: Dock) -> None:
        """Give a dock the whole window, or if it has that, bring the others back."""
        was_filled = self.filled
        self._unfill()
        if dock is not was_filled:
            self._before_filling = self._window.saveState(VERSION)
            self.filled = dock
            dock.setFloating(False)
            for other in self._places:
                other.setVisible(other is dock)
            dock.reveal()
        self.rearranged.emit()

    def reset(self) -> None:
        self._unfill()
        self.was_reset.emit()
        self._arrange(set(self._places) - self._closed_by_default)

    def restore(self) -> None:
        """Lay the docks out as they were last left, or else by default."""
        self._arrange(set(self._places) - self._closed_by_default)
        self._window.restoreState(self._stored("window/docks"), VERSION)

    def restore_geometry(self) -> bool:
        return self._window.restoreGeometry(self._stored("window/geometry"))

    def save(self) -> None:
        state = self._before_filling if self.filled else self._window.saveState(VERSION)
        for key, value in (("window/docks", state), ("window/geometry", self._window.saveGeometry())):
            self._settings.set(key, bytes(value.toBase64().data()).decode())

    def _stored(self, key: str) -> QByteArray:
        return QByteArray.fromBase64(self._settings.get(key, "").encode())

    def _unfill(self) -> None:
        if self.filled:
            self.filled = None
            self._window.restoreState(self._before_filling, VERSION)

    def _in(self, place: str) -> list[Dock]:
        return [dock for dock, each in self._places.items() if each == place]

    def _join(self, peer: Dock, dock: Dock) -> None:
        if self._places[dock] != "views":
            self._window.tabifyDockWidget(peer, dock)
            return
        self._window.splitDockWidget(peer, dock, DOWN)
        dock.show()
        self._even_out_views()

    def _even_out_views(self) -> None:
        views = [view for view in self._in("views") if not (view.isHidden() or view.isFloating())]
        height = int(self._window.height() * (1 - BOTTOM_SHARE))
        self._window.resizeDocks(views, [height // len(views) for _ in views], DOWN)

    def _arrange(self, shown: set[Dock]) -> None:
        window = self._window
        for dock in self._places:
            dock.setFloating(False)
            window.removeDockWidget(dock)
        columns = [
            (width, {docks[0]: height for place, height in places.items() if (docks := self._in(place))})
            for width, places in COLUMNS
        ]
        columns = [(width, heads) for width, heads in columns if heads]
        tops = [next(iter(heads)) for _, heads in columns]
        for top in tops:
            window.addDockWidget(Area.TopDockWidgetArea, top, ACROSS)
        for top, (_, heads) in zip(tops, columns, strict=True):
            for below in list(heads)[1:]:
                window.splitDockWidget(top, below, DOWN)
        bottom = self._in("bottom")[:1]
        for dock in bottom:
            window.addDockWidget(Area.BottomDockWidgetArea, dock)
        for place in dict.fromkeys(self._places.values()):
            for peer, dock in pairwise(self._in(place)):
                self._join(peer, dock)
        for dock in self._places:
            dock.setVisible(dock in shown)
        for dock in reversed(self._places):
            dock.raise_()
        self._size(columns, tops, bottom)

    def _size(self, columns: list[tuple[int, dict[Dock, int]]], tops: list[Dock], bottom: list[Dock]) -> None:
        window = self._window
        height = window.height() * (1 - BOTTOM_SHARE)
        window.resizeDocks(tops, [width * window.width() // 100 for width, _ in columns], ACROSS)
        for _, heads in columns:
            window.resizeDocks(list(heads), [int(share * height / 100) for share in heads.values()], DOWN)
        self._even_out_views()
        window.resizeDocks(bottom, [int(window.height() * BOTTOM_SHARE)] * len(bottom), DOWN)
