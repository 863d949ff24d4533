"""One core view: its position in core, and what it follows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMenu

from corewin_py.qt.features.coreview.page import (
    STAY_PUT,
    FollowedPosition,
    Page,
    Request,
    Subject,
    read_page,
    top_showing,
)
from corewin_py.qt.features.coreview.painting import Highlights
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.anatomies import Anatomies
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.cell_tooltip import cell_tooltip
from corewin_py.qt.widgets.controls import show_tip, stack
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import ErrorLabel

MARKER_TIP = "Click: none, fixed (square), movable (circle). Double-click: edit the breakpoint."


class CoreViewDock(Dock):
    """A listing of core that stays put or follows a warrior."""

    used = Signal()
    moved = Signal()
    closed = Signal()

    def __init__(
        self,
        number: int,
        engine: Engine,
        anatomies: Anatomies,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        actions: Actions,
        say: Callable[[str], None],
    ) -> None:
        super().__init__(f"coreview-{number}", f"Core View {number}", engine)
        self.number, self.follow = number, STAY_PUT
        self._selection, self._theme, self._settings = selection, theme, settings
        self._actions, self._say, self._anatomies = actions, say, anatomies
        self._seen: FollowedPosition | None = None
        self._just_moved = False
        self._match: object = None
        self.show_empty("The cells of core are listed here as soon as the engine is ready.")

    def build(self) -> None:
        from corewin_py.qt.features.coreview.bars import Header, SearchBar
        from corewin_py.qt.features.coreview.editing import Editing
        from corewin_py.qt.features.coreview.markers import MarkerClicks
        from corewin_py.qt.features.coreview.menu import fill_menu
        from corewin_py.qt.features.coreview.navigation import Navigation
        from corewin_py.qt.features.coreview.table import CoreTable
        from corewin_py.qt.widgets.address_completer import AddressCompleter

        engine, selection, theme = self.engine, self._selection, self._theme
        actions, say = self._actions, self._say
        self.menu = QMenu(self)
        self.header = Header(theme, actions, self.menu)
        AddressCompleter(self.header.go_to, engine, theme, lambda: self._subject().warrior)
        self.search_bar = SearchBar(theme)
        self.table = CoreTable(theme, MarkerClicks(engine, selection, say, self))
        self.error_label = ErrorLabel()
        self.error_label.setContentsMargins(6, 1, 6, 2)
        self.navigation = Navigation(
            engine, self._subject, self.table, self.error_label, self.header, self.search_bar
        )
        self.editing = Editing(engine, self.table, self.error_label, say)
        self.set_content(stack(self.header, self.search_bar, self.table, self.error_label, main=self.table))
        if engine.snapshot:
            self.show_empty(None)
        actions.bind("find", self.navigation.ask_pattern, within=self)
        actions.bind("find_next", self.navigation.search, within=self)
        actions.bind("find_previous", partial(self.navigation.search, backwards=True), within=self)
        self.menu.aboutToShow.connect(self._publish_selection)
        self.menu.aboutToShow.connect(partial(fill_menu, self.menu, actions, self.table))
        self._settings.changed.connect(self.refresh)
        selection.warrior_changed.connect(self.refresh)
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
            self.table.reset_column_widths()
        next_addresses = frozenset(
            each.next_address for each in status.warriors if each.next_address is not None
        )
        deaths = frozenset(
            each.death_address
            for each in status.warriors
            if not each.processes and each.death_address is not None
        )
        halts = snapshot.stop.halts if snapshot.stop else ()
        marks = Highlights(next_addresses, deaths, halts, self._anatomies.of(snapshot.match))
        self.table.show_page(page, marks, self._settings.get(SIGNED, True))
        self.header.list_warriors(tuple(each.name for each in status.warriors), self.follow)
        self.header.show_targets(page, snapshot.running)
        if page.request == asked:
            self._seen = None if new_battle and not asked.just_moved else page.position
            self._just_moved = False
            self.table.place(page.top)
        if self._request() != asked or new_battle:
            self.refresh()
        self.moved.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    @property
    def lists_cells(self) -> bool:
        return self.on_screen and self.built and self.table.page is not None

    def shows(self, address: int) -> bool:
        return self.lists_cells and self.table.row_of(self.table.raster.index(address)) < self.table.rows

    def scroll_into_view(self, address: int) -> None:
        table = self.table
        table.place(top_showing(table.raster.index(address), table.top, table.rows, table.length))
        self._moved_by_user()

    def go_to(self, address: int) -> None:
        self.scroll_into_view(address)
        self.table.select(self.table.raster.index(address))

    def set_follow(self, follow: int) -> None:
        self.follow, self._seen, self._just_moved = follow, None, False
        self.refresh()

    def _connect(self) -> None:
        table, follow = self.table, self.header.follow
        table.scrolled.connect(self._moved_by_user)
        table.resized.connect(self._resize)
        table.selected.connect(self._publish_selection)
        table.focused.connect(self._focused)
        table.source_requested.connect(self._show_source)
        table.tooltip_requested.connect(self._show_tooltip)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self.menu.popup(table.viewport().mapToGlobal(at)))
        follow.activated.connect(lambda: self.set_follow(follow.currentData()))
        follow.activated.connect(self.used)
        self.navigation.input_requested.connect(self.reveal)
        self.navigation.found.connect(self.go_to)
        self.editing.opening.connect(self._prepare_edit)
        self.editing.toggled.connect(self._stop_following_once)

    def _subject(self) -> Subject:
        return Subject(self.follow, self._selection.warrior)

    def _request(self) -> Request:
        editing = not self.table.editor.isHidden()
        return Request(
            self.table.top, self.table.rows, self._subject(), editing, self._just_moved, self._seen
        )

    def _stop_following_once(self) -> None:
        self._just_moved = True
        self.refresh()

    def _moved_by_user(self) -> None:
        """Keep the view where the user put it. During a run, that means it stops following."""
        self.editing.stop()
        if self.engine.running:
            self.follow = STAY_PUT
        self._stop_following_once()

    def _prepare_edit(self, address: int) -> None:
        self.reveal()
        if not self.shows(address):
            self.scroll_into_view(address)
        self.table.select(self.table.raster.index(address))

    def _resize(self) -> None:
        """Keep the followed cell visible when the view shrinks."""
        followed = self._seen.address if self._seen else None
        if followed is not None and self.table.cell(followed) and not self.shows(followed):
            self._seen = None
        self.refresh()

    def _focused(self) -> None:
        if self.table.anchor is None and self.table.page:
            self.table.select(self.table.raster.index(self.table.here))
        self._publish_selection()

    def _publish_selection(self) -> None:
        """Tell the other docks of the selection: in a volume, of its first run of consecutive addresses."""
        self.error_label.hide()
        self.used.emit()
        if rows := self.table.selection:
            self._selection.select(*next(self.table.raster.runs(*rows)))

    def _show_source(self) -> None:
        cell = self.table.cell(self.table.address)
        if cell and cell.source:
            self._selection.show_source.emit(cell.source.warrior, cell.source.line)

    def _show_tooltip(self, address: int, on_marker: bool, where: QPoint) -> None:
        def show(text: str) -> None:
            show_tip(f"{text}\n{MARKER_TIP}" if on_marker else text, where, self.table)

        self.engine.ask(
            partial(cell_tooltip, address, 1, self.table.signed, self.table.marks.anatomies),
            *self.error_label.callbacks(show),
        )
