"""A warrior's P-space: a list of the cells in use, beside a grid of them all or one of the other pages."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QHBoxLayout,
    QHeaderView,
    QRadioButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from corewin_py.base.wording import counted
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.anatomies import Anatomies
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import reason
from corewin_py.qt.widgets.live_table import MIDDLE, Entry, LiveTable
from corewin_py.qt.widgets.warrior_box import WarriorBox
from corewin_py.redcode.shape import format_number

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

COLUMNS = 10
SIDE_WIDTH = 170
GRID, HISTORY, ROUNDS = range(3)
NO_WARRIOR = "A warrior's P-space, which it keeps from round to round, is shown here."
NO_PSPACE = "These rules have no P-space. Its size is set in Edit > Options."
RESULT = (
    "Cell 0, the last round's result: -1 before the first round, 0 after a loss, or else how many survived"
)


Entries = dict[tuple[int, int], Entry]


class PSpacePage(NamedTuple):
    """The visible part of the grid of all cells, and of the list of the `used` cells."""

    grid: Entries
    in_use: Entries
    used: int


def read_pspace(warrior: int, rows: range, used_rows: range, signed: bool, debugger: Debugger) -> PSpacePage:
    if warrior >= len(debugger.warriors) or not debugger.rules.pspace_size:
        return PSpacePage({}, {}, 0)

    def entry(index: int, value: int) -> Entry:
        text = format_number(value, debugger.core_size, debugger.rules.shape, signed)
        return Entry(text, text, "text" if value else "muted", f"Cell {index}" if index else RESULT)

    first = rows.start * COLUMNS
    values = debugger.pspace(warrior, first, len(rows) * COLUMNS)
    grid = {divmod(index, COLUMNS): entry(index, value) for index, value in enumerate(values, first)}
    used, in_use = debugger.pspace_in_use(warrior), {}
    for row, (index, value) in zip(used_rows, used[used_rows.start : used_rows.stop], strict=False):
        in_use[row, 0] = Entry(str(index), None, "accent", "Show this cell among the others")
        in_use[row, 1] = entry(index, value)._replace(value=None)
    return PSpacePage(grid, in_use, len(used))


class PSpaceDock(Dock):
    """The P-space dock. It shows my warrior's, until another is chosen here."""

    def __init__(
        self,
        engine: Engine,
        anatomies: Anatomies,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        say: Callable[[str], None],
    ) -> None:
        super().__init__("pspace", "P-space", engine)
        self._selection, self._theme, self._settings, self._say = selection, theme, settings, say
        self._anatomies = anatomies

    def build(self) -> None:
        from corewin_py.qt.features.pspace.pages import HistoryPage, RoundsPage

        selection, theme, settings = self._selection, self._theme, self._settings
        self._shown_warrior = selection.warrior
        self.warrior = WarriorBox(theme, "Warrior", "Whose P-space to show")
        self.history = HistoryPage(self.engine, selection, theme)
        self.rounds = RoundsPage(self.engine, self._anatomies, theme)
        self.choices, self._pages_shown = QButtonGroup(self), QStackedWidget()
        self.in_use = self._make_table("P-space cells in use", ["In use", "Value"], theme)
        self.in_use.verticalHeader().hide()
        self.in_use.setSelectionBehavior(LiveTable.SelectionBehavior.SelectRows)
        self.table = self._make_table("P-space", [f"+{column}" for column in range(COLUMNS)], theme)
        self.table.live.heading_step = COLUMNS
        self.set_content(self._lay_out())
        self.warrior.activated.connect(self._show_warrior)
        self.in_use.selectionModel().currentRowChanged.connect(self._show_in_grid)
        self.in_use.clicked.connect(self._show_in_grid)
        self.in_use.activated.connect(self._edit_in_grid)
        self.table.live.edited.connect(self._store)
        selection.warrior_changed.connect(self._show_warrior)
        self.choices.idToggled.connect(self._show_chosen_page)
        self.table.selectionModel().currentChanged.connect(self.refresh)
        for signal in (
            settings.changed,
            self.history.history.changed,
            self.rounds.rounds.changed,
        ):
            signal.connect(self.refresh)

    def query(self) -> Query:
        rows = self.table.shown.rows, self.in_use.shown.rows
        return partial(read_pspace, self._shown_warrior, *rows, self._settings.get(SIGNED, True))

    def paint_snapshot(self, snapshot: Snapshot, page: PSpacePage) -> None:
        size, warriors = snapshot.match.rules.pspace_size, len(snapshot.status.warriors)
        self.show_empty(NO_WARRIOR if not warriors else None if size else NO_PSPACE)
        if 0 < warriors <= self._shown_warrior:
            self._show_warrior(0)
        self.warrior.show_warriors(snapshot.status, self._shown_warrior)
        if warriors and size:
            self._follow(snapshot)
        for table, entries in ((self.table, page.grid), (self.in_use, page.in_use)):
            longest = max((len(entry.text) for entry in entries.values()), default=0)
            width = table.fontMetrics().horizontalAdvance("0" * (longest + 3))
            table.horizontalHeader().setMinimumSectionSize(width)
        self.in_use.setFixedWidth(max(SIDE_WIDTH, 2 * width + 14))
        self.table.show_entries(ceil(size / COLUMNS), page.grid)
        self.in_use.show_entries(page.used, page.in_use)

    def _follow(self, snapshot: Snapshot) -> None:
        """Bring the page in front up to date. The others would take replays for nothing."""
        status, size, current = snapshot.status, snapshot.match.rules.pspace_size, self.table.currentIndex()
        number = partial(
            format_number,
            core_size=status.core_size,
            shape=status.shape,
            signed=self._settings.get(SIGNED, True),
        )
        cell = min(current.row() * COLUMNS + current.column(), size - 1) if current.isValid() else None
        if self.choices.checkedId() == HISTORY:
            self.history.follow(snapshot, self._shown_warrior, cell, number)
            cell = answer[0] if (answer := self.history.history.answer) else cell
        elif self.choices.checkedId() == ROUNDS:
            self.rounds.follow(snapshot, self._shown_warrior, number)
        self.choices.button(GRID).setText(f"All {counted(size, 'cell')}")
        self.choices.button(HISTORY).setText(
            "A cell's history" if cell is None else f"History of cell {cell}"
        )

    def _show_chosen_page(self) -> None:
        self._pages_shown.setCurrentIndex(self.choices.checkedId())
        self.in_use.setVisible(self.choices.checkedId() != ROUNDS)
        self.refresh()

    def edit_current(self) -> None:
        if self.in_use.hasFocus():
            self._edit_in_grid(self.in_use.currentIndex())
        else:
            self.table.edit_current()

    def _make_table(self, name: str, titles: list[str], theme: Theme) -> LiveTable:
        table = LiveTable(name, theme)
        table.live.alignment = Qt.AlignmentFlag.AlignRight
        table.live.set_columns(titles)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | MIDDLE)
        table.visible_range_changed.connect(self.refresh)
        return table

    def _lay_out(self) -> QWidget:
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(6, 4, 6, 0)
        column.addWidget(self.warrior)
        column.setSpacing(2)
        for text, page in (
            ("All cells", self.table),
            ("A cell's history", self.history),
            ("Round by round", self.rounds),
        ):
            choice = QRadioButton(text)
            choice.setChecked(page is self.table)
            choice.setMinimumHeight(1)
            self.choices.addButton(choice, self._pages_shown.addWidget(page))
            column.addWidget(choice)
        column.addStretch()
        content = QWidget()
        content.setFocusProxy(self.in_use)
        row = QHBoxLayout(content)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(side)
        row.addWidget(self.in_use)
        row.addSpacing(16)
        row.addWidget(self._pages_shown, 1)
        return content

    def _show_warrior(self, index: int) -> None:
        self._shown_warrior = index
        self.refresh()

    def _show_in_grid(self, listed: QModelIndex) -> None:
        if number := listed.siblingAtColumn(0).data():
            self.table.setCurrentIndex(self.table.live.index(*divmod(int(number), COLUMNS)))

    def _edit_in_grid(self, listed: QModelIndex) -> None:
        self._show_in_grid(listed)
        self.choices.button(GRID).setChecked(True)
        self.table.setFocus()
        self.table.edit_current()

    def _store(self, row: int, column: int, text: str) -> None:
        warrior, index = self._shown_warrior, row * COLUMNS + column
        self.engine.send(
            lambda debugger: debugger.set_pspace(warrior, index, debugger.evaluate(text, warrior=warrior)),
            failed=lambda error: self._say(f"P-space cell {index} is unchanged. {reason(error)}"),
        )


def install(session: Session) -> None:
    dock = PSpaceDock(
        session.engine,
        session.anatomies,
        session.selection,
        session.theme,
        session.settings,
        session.notices.say,
    )
    session.docks.add(dock, "bottom")
    session.actions.bind("edit_cell", dock.edit_current, within=dock)
