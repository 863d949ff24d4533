"""A warrior's P-space, ten cells to a row."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QHeaderView, QSizePolicy, QVBoxLayout, QWidget

from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import SIGNED, Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.controls import name_control
from corewin_py.qt.widgets.dock import Dock
from corewin_py.qt.widgets.errors import reason
from corewin_py.qt.widgets.live_table import MIDDLE, Entry, LiveTable
from corewin_py.qt.widgets.plain import plain_label
from corewin_py.redcode import format_number
from corewin_py.redcode.text import counted

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

COLUMNS = 10
SIDE_WIDTH = 170
NO_WARRIOR = "A warrior's P-space, which it keeps from round to round, is shown here."
NO_PSPACE = "These rules have no P-space. Its size is set in Edit > Options."
RESULT = (
    "Cell 0, the last round's result: -1 before the first round, 0 after a loss, or else how many survived"
)


def read_pspace(warrior: int, rows: range, signed: bool, debugger: Debugger) -> dict[tuple[int, int], Entry]:
    if warrior >= len(debugger.warriors):
        return {}
    first, entries = rows.start * COLUMNS, {}
    for index, value in enumerate(debugger.pspace(warrior, first, len(rows) * COLUMNS), first):
        text = format_number(value, debugger.core_size, debugger.rules.shape, signed)
        tip = f"Cell {index}" if index else RESULT
        entries[divmod(index, COLUMNS)] = Entry(text, text, "text" if value else "muted", tip)
    return entries


class PSpaceDock(Dock):
    def __init__(
        self,
        engine: Engine,
        selection: Selection,
        theme: Theme,
        settings: Settings,
        say: Callable[[str], None],
    ) -> None:
        super().__init__("pspace", "P-space", engine)
        self._selection, self._theme, self._settings, self._say = selection, theme, settings, say
        self._names: list[str] = []
        self.warrior = QComboBox()
        self.warrior.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        name_control(self.warrior, "Warrior", "Whose P-space to show")
        self.note = plain_label(role="muted")
        self.note.setWordWrap(True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.table = LiveTable("P-space", theme)
        self.table.live.heading_step = COLUMNS
        self.table.live.alignment = Qt.AlignmentFlag.AlignRight
        self.table.live.set_columns([f"+{column}" for column in range(COLUMNS)])
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | MIDDLE)
        self.set_content(self._lay_out())
        self.warrior.activated.connect(selection.select_warrior)
        self.table.visible_range_changed.connect(self.refresh)
        self.table.live.edited.connect(self._store)
        selection.warrior_changed.connect(self.refresh)
        theme.changed.connect(self._names.clear)
        settings.changed.connect(self.refresh)

    def query(self) -> Query:
        return partial(
            read_pspace, self._selection.warrior, self.table.shown.rows, self._settings.get(SIGNED, True)
        )

    def paint_snapshot(self, snapshot: Snapshot, entries: dict[tuple[int, int], Entry]) -> None:
        size, names = snapshot.match.rules.pspace_size, [each.name for each in snapshot.status.warriors]
        self.show_empty(NO_WARRIOR if not names else None if size else NO_PSPACE)
        if names != self._names:
            self._names[:] = names
            self.warrior.clear()
            for index, name in enumerate(names):
                self.warrior.addItem(self._theme.swatch(index), name)
        self.warrior.setCurrentIndex(self._selection.warrior)
        self.note.setText(
            f"{counted(size, 'cell')}. Cell 0 holds the last round's result. Type in a cell to change it."
        )
        longest = max((len(entry.text) for entry in entries.values()), default=0)
        width = self.table.fontMetrics().horizontalAdvance("0" * (longest + 3))
        self.table.horizontalHeader().setMinimumSectionSize(width)
        self.table.show_entries(ceil(size / COLUMNS), entries)

    def _lay_out(self) -> QWidget:
        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(6, 4, 6, 0)
        column.addWidget(self.warrior)
        column.addWidget(self.note, 1)
        content = QWidget()
        content.setFocusProxy(self.table)
        row = QHBoxLayout(content)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(side)
        row.addWidget(self.table, 1)
        return content

    def _store(self, row: int, column: int, text: str) -> None:
        warrior, index = self._selection.warrior, row * COLUMNS + column
        self.engine.send(
            lambda debugger: debugger.set_pspace(warrior, index, debugger.evaluate(text)),
            failed=lambda error: self._say(f"P-space cell {index} is unchanged. {reason(error)}"),
        )


def install(session: Session) -> None:
    dock = PSpaceDock(session.engine, session.selection, session.theme, session.settings, session.notices.say)
    session.docks.add(dock, "bottom")
    session.actions.bind("edit_cell", dock.table.edit_current, within=dock)
