"""Every warrior's queue of processes, side by side and in running order or in groups."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QHeaderView, QVBoxLayout, QWidget

from corewin_py.base.wording import counted
from corewin_py.debug.text import Phrases
from corewin_py.debug.views import Status
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.anatomies import Anatomies
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import name_control, tool_button
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import reason
from corewin_py.qt.widgets.live_table import MIDDLE, Entry, LiveTable, VisibleRange
from corewin_py.qt.widgets.plain import tooltip
from corewin_py.qt.widgets.raster import raster_of

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

EMPTY = "Each warrior's processes are listed here, in the order in which they will run."
# In characters: an address and an instruction, as numbers and as vectors.
RING_WIDTH, VOLUME_WIDTH = 31, 52
TIP = "Double-click to move this process. Delete kills it."
GROUPINGS = {"In order": None, "By line": "line", "By part": "part"}


class Page(NamedTuple):
    """The entries on screen among so many `rows`, and for groups the index of each one's first process."""

    rows: int
    entries: dict[tuple[int, int], Entry]
    processes: dict[tuple[int, int], int]


def read_queues(window: VisibleRange, signed: bool, debugger: Debugger) -> Page:
    raster, entries = raster_of(debugger), {}
    digits = len(raster.text(raster.address(raster.size - 1)))
    first, count = window.rows.start, len(window.rows)
    for warrior in window.columns[: max(0, len(debugger.warriors) - window.columns.start)]:
        addresses = debugger.processes(warrior, first, count)
        headings = debugger.headings(warrior, first, count) if raster.shape else [""] * len(addresses)
        for row, (address, heading) in enumerate(zip(addresses, headings, strict=True), first):
            code = debugger.cell(address).text(raster.size, shape=raster.shape, signed=signed)
            address_text = raster.text(address)
            text = "  ".join(filter(None, (address_text.rjust(digits), heading, code)))
            entries[row, warrior] = Entry(text, address_text, "next" if row == 0 else "text", TIP)
    rows = max((each.processes for each in debugger.status().warriors), default=0)
    return Page(rows, entries, {})


def read_groups(columns: range, by: str, debugger: Debugger) -> Page:
    phrases, entries, processes = Phrases(debugger.status()), {}, {}
    for warrior in columns[: max(0, len(debugger.warriors) - columns.start)]:
        groups = debugger.process_groups(warrior, by)
        for row, group in enumerate(groups):
            name, count = phrases.group(warrior, group), f"{group.processes:,}"
            text = f"{count.rjust(len(f'{groups[0].processes:,}'))}  {name}"
            role = "text" if group.owner in (None, warrior) else "warning"
            entries[row, warrior], processes[row, warrior] = Entry(text, None, role, name), group.first
    return Page(max((row + 1 for row, _ in entries), default=0), entries, processes)


class ProcessesDock(Dock):
    """A column of processes for each warrior, with buttons to add, move, kill and trace them."""

    def __init__(
        self,
        engine: Engine,
        anatomies: Anatomies,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        say: Callable[[str], None],
    ) -> None:
        super().__init__("processes", "Processes", engine)
        self._selection, self._theme, self._settings = selection, theme, settings
        self._refused = lambda error: say(reason(error))
        self._swatches: list[QIcon] = []
        self._anatomies = anatomies
        self._page = Page(0, {}, {})

    def build(self) -> None:
        selection, theme, settings = self._selection, self._theme, self._settings
        self.table = LiveTable("Process queues", theme)
        self.table.live.first_heading = 1
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | MIDDLE)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.add = self._action("Add", "plus", "Ins", "Add a process at the cell selected in core", self._add)
        self.move_process = self._action(
            "Move",
            "ray-start-arrow",
            "",
            "Move the process to another address (Enter)",
            self.table.edit_current,
        )
        self.kill = self._action("Kill", "close", "Del", "Kill the process", self._kill)
        self.trail = self._action(
            "Trail", "map-marker-path", "", "How did this process get here?", self._trail
        )
        self.grouping = QComboBox()
        self.grouping.addItems(list(GROUPINGS))
        name_control(
            self.grouping, "Grouping", "List the processes in running order, or count them in groups"
        )
        self.grouping.currentIndexChanged.connect(self.refresh)
        self.set_content(self._lay_out())
        self.show_empty(EMPTY)
        self.table.visible_range_changed.connect(self.refresh)
        self.table.live.edited.connect(self._move)
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.table.clicked.connect(self._choose)
        selection.changed.connect(self._enable)
        selection.warrior_changed.connect(self._enable)
        theme.changed.connect(self._swatches.clear)
        settings.changed.connect(self.refresh)

    @property
    def _warrior(self) -> int:
        """The warrior of the current column, or else my warrior."""
        current = self.table.currentIndex()
        return current.column() if current.isValid() else self._selection.warrior

    @property
    def _process(self) -> int | None:
        """The index in its queue of the current process, or of the first in the current group."""
        current = self.table.currentIndex()
        if GROUPINGS[self.grouping.currentText()]:
            return self._page.processes.get((current.row(), current.column()))
        warriors = self.engine.snapshot.status.warriors if self.engine.snapshot else ()
        exists = (
            0 <= current.column() < len(warriors) and current.row() < warriors[current.column()].processes
        )
        return current.row() if exists else None

    def query(self) -> Query:
        by, snapshot = GROUPINGS[self.grouping.currentText()], self.engine.snapshot
        if by is None:
            return partial(read_queues, self.table.shown, self._settings.get(SIGNED, True))
        if by == "part" and not (snapshot and self._anatomies.are_ready(snapshot.match)):
            return lambda _: Page(1, {(0, 0): Entry("Finding the parts…", None, "muted")}, {})
        return partial(read_groups, self.table.shown.columns, by)

    def paint_snapshot(self, snapshot: Snapshot, page: Page) -> None:
        status, self._page = snapshot.status, page
        self.show_empty(None if status.warriors else EMPTY)
        self._update_headings(status)
        self.table.verticalHeader().setVisible(not GROUPINGS[self.grouping.currentText()])
        self.table.show_entries(page.rows or 1, page.entries)
        self._enable()

    def _action(self, text: str, icon: str, key: str, tip: str, handler: Callable[[], None]) -> QAction:
        action = QAction(self._theme.icon(f"mdi6.{icon}"), text, self)
        action.setShortcut(QKeySequence(key))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setToolTip(f"{tip} ({key})" if key else tip)
        action.triggered.connect(lambda: handler())
        self.table.addAction(action)
        return action

    def _lay_out(self) -> QWidget:
        content = QWidget()
        content.setFocusProxy(self.table)
        buttons = QVBoxLayout()
        buttons.setContentsMargins(3, 3, 3, 0)
        buttons.setSpacing(0)
        buttons.addWidget(self.grouping)
        for action in self.table.actions():
            button = tool_button(action)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setMinimumHeight(1)
            buttons.addWidget(button)
        buttons.addStretch()
        row = QHBoxLayout(content)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addLayout(buttons)
        row.addWidget(self.table, 1)
        return content

    def _update_headings(self, status: Status) -> None:
        if len(self._swatches) != len(status.warriors):
            self._swatches[:] = [self._theme.swatch(index) for index in range(len(status.warriors))]
            self.table.horizontalHeader().viewport().update()
        titles = [
            f"{each.name}: {counted(each.processes, 'process', 'processes') if each.processes else 'dead'}"
            for each in status.warriors
        ]
        self.table.live.set_columns(titles, self._swatches)
        characters = VOLUME_WIDTH if status.shape else RING_WIDTH
        self.table.horizontalHeader().setMinimumSectionSize(
            self.table.fontMetrics().horizontalAdvance("0" * characters)
        )

    def _enable(self) -> None:
        warriors = self.engine.snapshot.status.warriors if self.engine.snapshot else ()
        self.trail.setEnabled(self._process is not None)
        for action in (self.kill, self.move_process):
            action.setEnabled(self._process is not None and not GROUPINGS[self.grouping.currentText()])
        self.add.setEnabled(self._selection.address is not None and self._warrior < len(warriors))
        if self._warrior < len(warriors):
            name = warriors[self._warrior].name
            self.add.setToolTip(tooltip(f"Give {name} a process at the cell selected in core (Ins)"))

    def _choose(self, index: QModelIndex) -> None:
        self._enable()
        process, warrior = self._process, index.column()
        if process is not None and self.table.hasFocus():
            self.engine.ask(lambda debugger: debugger.processes(warrior, process, 1), self._show)

    def _trail(self) -> None:
        self._selection.show_trail.emit(self._warrior, self._process)

    def _show(self, addresses: list[int]) -> None:
        for address in addresses:
            self._selection.show_address.emit(address)

    def _add(self) -> None:
        warrior, address = self._warrior, self._selection.address
        if address is not None:
            self.engine.send(lambda debugger: debugger.add_process(warrior, address), failed=self._refused)

    def _kill(self) -> None:
        row, warrior = self.table.currentIndex().row(), self.table.currentIndex().column()
        self.engine.send(lambda debugger: debugger.kill_process(warrior, row), failed=self._refused)

    def _move(self, row: int, warrior: int, text: str) -> None:
        def move(debugger: Debugger) -> None:
            here = next(iter(debugger.processes(warrior, row, 1)), 0)
            debugger.move_process(warrior, row, debugger.address_of(text, here))

        self.engine.send(move, failed=self._refused)


def install(session: Session) -> None:
    dock = ProcessesDock(
        session.engine,
        session.anatomies,
        session.selection,
        session.theme,
        session.settings,
        session.notices.say,
    )
    session.docks.add(dock, "bottom")
    session.actions.bind("edit_cell", lambda: dock.table.edit_current(), within=dock)
