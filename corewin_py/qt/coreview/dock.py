"""One core view."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QLineEdit, QMenu, QToolTip, QVBoxLayout, QWidget

from corewin_py.debug.views import CellView
from corewin_py.qt.coreview.bars import Header, SearchBar
from corewin_py.qt.coreview.fill import FillDialog
from corewin_py.qt.coreview.markers import MarkerClicks
from corewin_py.qt.coreview.menu import fill_menu
from corewin_py.qt.coreview.page import NOBODY, Moment, Page, Request, as_redcode, read_page, top_showing
from corewin_py.qt.coreview.painting import Highlights
from corewin_py.qt.coreview.replies import reason, while_alive
from corewin_py.qt.coreview.table import CoreTable
from corewin_py.qt.dock import Dock
from corewin_py.qt.engine import Query, Snapshot
from corewin_py.qt.map.dock import SIGNED
from corewin_py.qt.map.questions import counted, describe
from corewin_py.qt.plain import plain_label, tooltip
from corewin_py.qt.session import Session

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

T = TypeVar("T")
MARKER_TIP = "Click: none, fixed (square), movable (circle). Double-click: edit the breakpoint."


class CoreViewDock(Dock):
    used = Signal()
    moved = Signal()
    closed = Signal()

    def __init__(self, number: int, follow: int, session: Session) -> None:
        super().__init__(f"coreview-{number}", f"Core View {number}", session.engine)
        self.number, self.follow = number, follow
        self._cursor, self._settings, self._notices = session.cursor, session.settings, session.notices
        self._seen: Moment | None = None
        self._held = False
        self._match: object = None
        self.menu = QMenu(self)
        self.header = Header(session.theme, session.actions, self.menu)
        self.search_bar = SearchBar(session.theme)
        self.fault = plain_label(role="error")
        self.fault.setWordWrap(True)
        self.fault.setContentsMargins(6, 1, 6, 2)
        self.fault.hide()
        self.table = CoreTable(
            session.theme, MarkerClicks(self.engine, self._cursor, self._notices.say, self)
        )
        content = QWidget()
        content.setFocusProxy(self.table)
        column = QVBoxLayout(content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for widget in (self.header, self.search_bar, self.table, self.fault):
            column.addWidget(widget, stretch=widget is self.table)
        self.set_content(content)
        self.show_empty("The cells of core are listed here as soon as the engine is ready.")
        self.menu.aboutToShow.connect(self._point)
        self.menu.aboutToShow.connect(partial(fill_menu, self.menu, session.actions, self.table))
        session.settings.changed.connect(self.refresh)
        self._connect_table()
        self._connect_bars()

    @property
    def signed(self) -> bool:
        return self._settings.get(SIGNED, True)

    def query(self) -> Query:
        return partial(read_page, self._request())

    def paint_snapshot(self, snapshot: Snapshot, page: Page) -> None:
        status = snapshot.status
        if self.empty_text:
            self.show_empty(None)
        if snapshot.match is not self._match:
            self._match = snapshot.match
            self._stop_editing()
            self.table.narrow_columns()
        waiting = frozenset(each.next_address for each in status.warriors if each.next_address is not None)
        asked = self._request()
        self.table.show_page(
            page, Highlights(waiting, snapshot.stop.halts if snapshot.stop else ()), self.signed
        )
        self.header.list_warriors(tuple(each.name for each in status.warriors), self.follow)
        self.header.show_targets(page, snapshot.running)
        if (page.request.top, page.request.held, page.request.follow) == (
            asked.top,
            asked.held,
            asked.follow,
        ):
            self._seen, self._held = page.moment, False
            self.table.place(page.top)
        if self._request().top != asked.top or self._held != asked.held or self.table.rows != asked.rows:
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

    def ask_address(self) -> None:
        self._focus_field(self.header.go_to)

    def ask_pattern(self) -> None:
        self.search_bar.show()
        self._focus_field(self.search_bar.pattern)

    def search(self, backwards: bool = False) -> None:
        pattern, address = self.search_bar.pattern.text(), self.table.address
        if not pattern.strip():
            self.ask_pattern()
            return
        start = self._here() + (0 if address is None else -1 if backwards else 1)
        self._ask(
            lambda debugger: debugger.search(pattern, start % debugger.core_size, backwards), self._found
        )

    def go_to_target(self, operand: str) -> None:
        def target(debugger: Debugger) -> int:
            preview = debugger.preview()
            if preview is None:
                raise ValueError("no instruction is next to run")
            return preview.a_target if operand == "A" else preview.b_target

        self._ask(target, self.go_to)

    def edit(self) -> None:
        address = self._here()
        self.reveal()
        if self.table.address is None or not self.shows(address):
            self.go_to(address)
        self._ask(lambda debugger: debugger.cells(address, 1)[0], self._open_editor)

    def fill(self) -> None:
        first, count = self.table.selection or (self.table.raster.index(self._here()), 1)
        address = self.table.raster.address(first)

        def offer(text: str) -> None:
            FillDialog(
                self.engine, address, self.table.raster.text(address), count, text.strip(), self
            ).open()

        self._ask(partial(as_redcode, first, 1, self.signed), offer)

    def _connect_table(self) -> None:
        table = self.table
        table.scrolled.connect(self._hold)
        table.resized.connect(self._resize)
        table.selected.connect(self._point)
        table.focused.connect(self._take_focus)
        table.edit_wanted.connect(self.edit)
        table.copy_wanted.connect(self._copy)
        table.source_wanted.connect(self._show_source)
        table.tip_wanted.connect(self._tip)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self.menu.popup(table.viewport().mapToGlobal(at)))
        table.editor.returnPressed.connect(self._store)
        table.editor.escaped.connect(self._stop_editing)
        table.editor.left.connect(self._stop_editing)

    def _connect_bars(self) -> None:
        header, bar = self.header, self.search_bar
        header.follow.activated.connect(lambda: self.set_follow(header.follow.currentData()))
        header.follow.activated.connect(self.used)
        header.go_to.returnPressed.connect(self._go_to_typed)
        header.go_to.escaped.connect(self._back_to_table)
        for name, button in header.targets.items():
            button.clicked.connect(partial(self.go_to_target, name))
        bar.next.triggered.connect(lambda: self.search())
        bar.previous.triggered.connect(lambda: self.search(backwards=True))
        bar.done.triggered.connect(self._back_to_table)
        bar.done.triggered.connect(bar.hide)
        for field in (header.go_to, bar.pattern, self.table.editor):
            field.textEdited.connect(self.fault.hide)

    def _request(self) -> Request:
        follow = self.follow if self.table.editor.isHidden() else NOBODY
        return Request(self.table.top, self.table.rows, follow, self._seen, self._held)

    def _hold(self) -> None:
        """The user has moved the view. During a run, following would snatch it back at once."""
        self._stop_editing()
        self._held = True
        if self.engine.running:
            self.follow = NOBODY
        self.refresh()

    def _resize(self) -> None:
        """What was followed stays in sight."""
        seen = self._seen
        if seen and seen.address is not None and self.table.cell(seen.address) and self.table.anchor is None:
            self._seen = None
        self.refresh()

    def _here(self) -> int:
        """The selected cell, or else the followed one, or else the top one."""
        followed = self._seen.address if self._seen else None
        top = self.table.raster.address(self.table.top)
        return next(each for each in (self.table.address, followed, top) if each is not None)

    def _take_focus(self) -> None:
        if self.table.anchor is None and self.table.page:
            self.table.select(self.table.raster.index(self._here()))
        self._point()

    def _point(self) -> None:
        """The cursor takes consecutive addresses, which in a volume may be only part of the selection."""
        self.fault.hide()
        self.used.emit()
        if selection := self.table.selection:
            self._cursor.select(*next(self.table.raster.runs(*selection)))

    def _ask(self, query: Callable[[Debugger], T], then: Callable[[T], object]) -> None:
        self.engine.ask(query, while_alive(self, then), while_alive(self, self._complain))

    def _complain(self, error: ValueError) -> None:
        self.fault.setText(reason(error))
        self.fault.show()

    def _focus_field(self, field: QLineEdit) -> None:
        self.reveal()
        field.setFocus()
        field.selectAll()

    def _back_to_table(self) -> None:
        self.fault.hide()
        self.table.setFocus()

    def _go_to_typed(self) -> None:
        text, here = self.header.go_to.text(), self._here()

        def arrive(address: int) -> None:
            self.go_to(address)
            self._back_to_table()

        self._ask(lambda debugger: debugger.address_of(text, here), arrive)

    def _found(self, address: int | None) -> None:
        if address is None:
            self._complain(ValueError("no cell matches"))
        else:
            self.go_to(address)

    def _open_editor(self, cell: CellView) -> None:
        raster = self.table.raster
        if cell.address == self.table.address:
            if not self.shows(cell.address):
                self.bring_into_sight(cell.address)
            self.table.open_editor(cell.instruction.text(raster.size, shape=raster.shape, signed=self.signed))
            self.refresh()

    def _store(self) -> None:
        address, text = self._here(), self.table.editor.text()
        self.engine.send(
            lambda debugger: debugger.set_cell(address, text),
            while_alive(self, lambda _: self._stop_editing()),
            while_alive(self, self._complain),
        )

    def _stop_editing(self) -> None:
        if not self.table.editor.isHidden():
            self.table.close_editor()
            self.fault.hide()
            self._held = True
            self.refresh()

    def _copy(self) -> None:
        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._notices.say(f"Copied {counted(len(text.splitlines()), 'instruction')}")

        if selection := self.table.selection:
            self._ask(partial(as_redcode, *selection, self.signed), copied)

    def _show_source(self) -> None:
        cell = self.table.cell(self.table.address)
        if cell and cell.source:
            self._cursor.show_source.emit(cell.source.warrior, cell.source.line)

    def _tip(self, address: int, on_marker: bool, where: QPoint) -> None:
        def show(text: str) -> None:
            QToolTip.showText(where, tooltip(f"{text}\n{MARKER_TIP}" if on_marker else text), self.table)

        self._ask(partial(describe, address, 1, self.signed), show)
