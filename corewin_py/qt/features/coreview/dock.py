"""One core view: where it stands, and what it follows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMenu

from corewin_py.qt.features.coreview.bars import Header, SearchBar
from corewin_py.qt.features.coreview.editing import Editing
from corewin_py.qt.features.coreview.finding import Finding
from corewin_py.qt.features.coreview.markers import MarkerClicks
from corewin_py.qt.features.coreview.menu import fill_menu
from corewin_py.qt.features.coreview.page import NOBODY, Moment, Page, Request, read_page, top_showing
from corewin_py.qt.features.coreview.painting import Highlights
from corewin_py.qt.features.coreview.table import CoreTable
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import describe
from corewin_py.qt.widgets.controls import show_tip, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import FaultLine

MARKER_TIP = "Click: none, fixed (square), movable (circle). Double-click: edit the breakpoint."


class CoreViewDock(Dock):
    used = Signal()
    moved = Signal()
    closed = Signal()

    def __init__(
        self,
        number: int,
        engine: Engine,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        actions: Actions,
        say: Callable[[str], None],
    ) -> None:
        super().__init__(f"coreview-{number}", f"Core View {number}", engine)
        self.number, self.follow = number, NOBODY
        self._selection, self._settings = selection, settings
        self._seen: Moment | None = None
        self._held = False
        self._match: object = None
        self.menu = QMenu(self)
        self.header = Header(theme, actions, self.menu)
        self.search_bar = SearchBar(theme)
        self.table = CoreTable(theme, MarkerClicks(engine, selection, say, self))
        self.fault = FaultLine()
        self.fault.setContentsMargins(6, 1, 6, 2)
        self.finding = Finding(engine, self.table, self.fault, self.header, self.search_bar)
        self.editing = Editing(engine, self.table, self.fault, say)
        self.set_content(stack(self.header, self.search_bar, self.table, self.fault, main=self.table))
        if engine.snapshot is None:
            self.show_empty("The cells of core are listed here as soon as the engine is ready.")
        self.menu.aboutToShow.connect(self._point)
        self.menu.aboutToShow.connect(partial(fill_menu, self.menu, actions, self.table))
        settings.changed.connect(self.refresh)
        self._connect()

    def query(self) -> Query:
        return partial(read_page, self._request())

    def paint_snapshot(self, snapshot: Snapshot, page: Page) -> None:
        status, asked = snapshot.status, self._request()
        if self.empty_text:
            self.show_empty(None)
        new_battle, self._match = snapshot.match is not self._match, snapshot.match
        if new_battle:
            self.editing.stop()
            self.table.narrow_columns()
        waiting = frozenset(each.next_address for each in status.warriors if each.next_address is not None)
        marks = Highlights(waiting, snapshot.stop.halts if snapshot.stop else ())
        self.table.show_page(page, marks, self._settings.get(SIGNED, True))
        self.header.list_warriors(tuple(each.name for each in status.warriors), self.follow)
        self.header.show_targets(page, snapshot.running)
        if page.request == asked:
            self._seen = None if new_battle and not asked.held else page.moment
            self._held = False
            self.table.place(page.top)
        if self._request() != asked or new_battle:
            self.refresh()
        self.moved.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def shows(self, address: int) -> bool:
        return self.on_screen and self.table.row_of(self.table.raster.index(address)) < self.table.rows

    def bring_into_sight(self, address: int) -> None:
        table = self.table
        table.place(top_showing(table.raster.index(address), table.top, table.rows, table.length))
        self._hold()

    def go_to(self, address: int) -> None:
        self.bring_into_sight(address)
        self.table.select(self.table.raster.index(address))

    def set_follow(self, follow: int) -> None:
        self.follow, self._seen, self._held = follow, None, False
        self.refresh()

    def _connect(self) -> None:
        table, follow = self.table, self.header.follow
        table.scrolled.connect(self._hold)
        table.resized.connect(self._resize)
        table.selected.connect(self._point)
        table.focused.connect(self._take_focus)
        table.source_wanted.connect(self._show_source)
        table.tip_wanted.connect(self._tip)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self.menu.popup(table.viewport().mapToGlobal(at)))
        follow.activated.connect(lambda: self.set_follow(follow.currentData()))
        follow.activated.connect(self.used)
        self.finding.asking.connect(self.reveal)
        self.finding.found.connect(self.go_to)
        self.editing.opening.connect(self._make_ready)
        self.editing.toggled.connect(self._stand_still)

    def _request(self) -> Request:
        follow = self.follow if self.table.editor.isHidden() else NOBODY
        return Request(self.table.top, self.table.rows, follow, self._held, self._seen)

    def _stand_still(self) -> None:
        self._held = True
        self.refresh()

    def _hold(self) -> None:
        """The user has moved the view. During a run, following would snatch it back at once."""
        self.editing.stop()
        if self.engine.running:
            self.follow = NOBODY
        self._stand_still()

    def _make_ready(self, address: int) -> None:
        self.reveal()
        if not self.shows(address):
            self.bring_into_sight(address)
        self.table.select(self.table.raster.index(address))

    def _resize(self) -> None:
        """What was followed stays in sight when the view shrinks."""
        followed = self._seen.address if self._seen else None
        if followed is not None and self.table.cell(followed) and not self.shows(followed):
            self._seen = None
        self.refresh()

    def _take_focus(self) -> None:
        if self.table.anchor is None and self.table.page:
            self.table.select(self.table.raster.index(self.table.here))
        self._point()

    def _point(self) -> None:
        """The selection takes consecutive addresses, which in a volume may be only some of the rows."""
        self.fault.hide()
        self.used.emit()
        if rows := self.table.selection:
            self._selection.select(*next(self.table.raster.runs(*rows)))

    def _show_source(self) -> None:
        cell = self.table.cell(self.table.address)
        if cell and cell.source:
            self._selection.show_source.emit(cell.source.warrior, cell.source.line)

    def _tip(self, address: int, on_marker: bool, where: QPoint) -> None:
        def show(text: str) -> None:
            show_tip(f"{text}\n{MARKER_TIP}" if on_marker else text, where, self.table)

        self.engine.ask(partial(describe, address, 1, self.table.signed), *self.fault.or_else(show))
