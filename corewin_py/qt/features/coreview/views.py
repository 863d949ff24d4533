"""All the core views, and which of them was used last."""

from functools import partial
from itertools import count

from PySide6.QtCore import QObject, QTimer

from corewin_py.debug.stop import Stop
from corewin_py.qt.features.coreview.dock import CoreViewDock
from corewin_py.qt.features.coreview.page import STAY_PUT
from corewin_py.qt.runtime.engine import Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.raster import ViewRange

# What each view follows, by its number. These two are part of the layout, and closing only hides them.
STANDARD = {1: 0, 2: 1}
VIEWS = "core/views"


class CoreViews(QObject):
    """Creates, removes and remembers the core views."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.docks: list[CoreViewDock] = []
        self._session = session
        self._ranges: tuple[ViewRange, ...] = ()
        self._stop: Stop | None = None
        for number, follow in sorted((STANDARD | self._saved()).items()):
            self._add(number, follow)
        self._recent = list(self.docks)
        session.engine.published.connect(self._follow_halt)
        session.selection.show_address.connect(self.show_address)
        session.docks.was_reset.connect(self._reset)
        session.on_close(self._save)

    @property
    def last_used(self) -> CoreViewDock:
        """The view used most recently, preferring one that is open. It is built if need be."""
        dock = next((dock for dock in self._recent if not dock.isHidden()), self._recent[0])
        dock.ensure_built()
        return dock

    def new(self) -> None:
        closed = [dock for dock in self.docks if dock.isHidden()]
        if closed and not self._session.docks.maximised:
            closed[0].reveal()
            return
        taken = {dock.number for dock in self.docks}
        like = self.last_used.table
        dock = self._add(next(number for number in count(1) if number not in taken), STAY_PUT)
        dock.ensure_built()
        dock.table.raster = like.raster
        dock.table.set_length(like.length)
        dock.table.place(like.top)
        self._recent.insert(0, dock)
        dock.refresh()
        dock.reveal()

    def show_address(self, address: int) -> None:
        dock = self.last_used
        dock.go_to(address)
        if not self._session.docks.maximised:
            dock.bring_forward()

    def _add(self, number: int, follow: int) -> CoreViewDock:
        session = self._session
        pieces = (
            session.engine,
            session.anatomies,
            session.selection,
            session.theme,
            session.settings,
            session.actions,
        )
        dock = CoreViewDock(number, *pieces, session.notices.say)
        dock.set_follow(follow)
        self.docks.append(dock)
        dock.used.connect(partial(self._use, dock))
        dock.moved.connect(self._publish_ranges)
        dock.on_screen_changed.connect(self._publish_ranges)
        if number not in STANDARD:
            dock.closed.connect(partial(self._remove, dock))
        session.docks.add(dock, "views")
        dock.every_frame = True
        dock.refresh()
        return dock

    def _remove(self, dock: CoreViewDock) -> None:
        if not self._session.closed:
            self.docks.remove(dock)
            self._recent.remove(dock)
            self._session.docks.remove(dock)

    def _use(self, dock: CoreViewDock) -> None:
        self._recent.sort(key=lambda each: each is not dock)
        self._publish_ranges()

    def _publish_ranges(self) -> None:
        # Docks also leave the screen as the window is destroyed, some after their neighbours' tables.
        if self._session.closed:
            return
        shown = [dock for dock in self.docks if dock.lists_cells]
        ranges = tuple(ViewRange(dock.table.top, dock.table.rows, dock is self.last_used) for dock in shown)
        if ranges != self._ranges:
            self._ranges = ranges
            self._session.selection.views_moved.emit(ranges)

    def _follow_halt(self, snapshot: Snapshot) -> None:
        stop, self._stop, before = snapshot.stop, snapshot.stop, self._stop
        if stop and stop is not before and stop.reason == "breakpoint" and stop.address is not None:
            # Views that follow must have their turn first.
            QTimer.singleShot(0, self, partial(self._show_halt, stop.address))

    def _show_halt(self, address: int) -> None:
        if not any(dock.shows(address) for dock in self.docks):
            self.last_used.scroll_into_view(address)

    def _reset(self) -> None:
        for dock in list(self.docks):
            if dock.number in STANDARD:
                dock.set_follow(STANDARD[dock.number])
            else:
                self._remove(dock)

    def _saved(self) -> dict[int, int]:
        stored: dict[str, object] = self._session.settings.get(VIEWS, {})
        return {
            int(number): follow
            for number, follow in stored.items()
            if number.isdecimal() and isinstance(follow, int)
        }

    def _save(self) -> None:
        self._session.settings.set(VIEWS, {str(dock.number): dock.follow for dock in self.docks})
