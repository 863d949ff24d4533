"""Puts the Watch dock into the window, and adds to it from the other docks."""

from functools import partial

from corewin_py.debug.text import Phrases
from corewin_py.qt.features.watch.panel import WatchPanel, watched_in
from corewin_py.qt.features.watch.queries import Readings, expression_for, read_watches
from corewin_py.qt.features.watch.watches import Watches
from corewin_py.qt.runtime.engine import Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.commands import Target
from corewin_py.qt.state.settings import SIGNED
from corewin_py.qt.widgets.dock import LazyDock


def install(session: Session) -> None:
    dock, selection = WatchDock(session), session.selection
    session.docks.add(dock, "bottom")

    def watch_selection() -> None:
        query = partial(expression_for, Target.under(selection), selection.warrior)
        session.engine.ask(query, lambda found: dock.add(*found))

    selection.add_watch.connect(dock.add)
    session.actions.bind("add_watch", watch_selection)
    session.actions.bind("show_watch", dock.reveal)
    session.actions.bind("edit_cell", lambda: dock.panel.edit_current(), within=dock)
    session.workspace_parts.register("watch", dock.watches.save, dock.watches.restore)
    dock.watches.changed.connect(session.workspace_parts.changed)


class WatchDock(LazyDock[WatchPanel]):
    """Values are highlighted if they have changed since the previous pause."""

    def __init__(self, session: Session) -> None:
        super().__init__("watch", "Watch", session.engine, lambda: WatchPanel(session, self.watches))
        self._session = session
        self.watches = Watches(self)
        self._pause: object = None  # the match, round and step of the latest pause
        self._at_pause: Readings = {}
        self._earlier: Readings = {}
        self.watches.changed.connect(self.refresh)
        session.settings.changed.connect(self.refresh)

    def add(self, expression: str, warrior: int) -> None:
        self.bring_forward()
        self.panel.select_row(self.watches.add(watched_in(self._session, expression, warrior)))

    def query(self) -> Query:
        return partial(read_watches, self.watches.items)

    def paint_snapshot(self, snapshot: Snapshot, readings: Readings) -> None:
        now = (snapshot.match, snapshot.status.round, snapshot.status.steps)
        if now != self._pause:
            self._earlier = self._at_pause
        if not snapshot.running:
            self._pause, self._at_pause = now, readings
        self.panel.model.show(
            readings, self._earlier, Phrases(snapshot.status), self._session.settings.get(SIGNED, True)
        )
        self.panel.refresh_table()
