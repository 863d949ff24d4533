"""The contents of the Watch dock: a field for adding watches, and their table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTableView, QVBoxLayout, QWidget

from corewin_py.base.wording import counted
from corewin_py.debug.stop import Stop
from corewin_py.qt.features.watch.model import HALT_FIELDS, Column, WatchModel
from corewin_py.qt.features.watch.queries import read_watch, run_until_near
from corewin_py.qt.features.watch.watches import Watched, Watches
from corewin_py.qt.session import Session
from corewin_py.qt.widgets.address_completer import AddressCompleter
from corewin_py.qt.widgets.controls import KeepColourDelegate, Strip, field, name_control, tool_button
from corewin_py.qt.widgets.errors import ErrorLabel
from corewin_py.qt.widgets.plain import plain_label

DISTANCE = "watch/distance"
DEFAULT_DISTANCE = 10


def watched_in(session: Session, expression: str, warrior: int) -> Watched:
    warriors = session.battle.warriors
    return (
        Watched(expression, warriors[warrior].name, warrior + 1)
        if warrior < len(warriors)
        else Watched(expression)
    )


class WatchPanel(QWidget):
    def __init__(self, session: Session, watches: Watches) -> None:
        super().__init__()
        self._session, self._watches = session, watches
        self.model = WatchModel(watches, session.theme, self)
        self.input = field("Add a watch, such as live(gate), gate+BOOT or 4000")
        AddressCompleter(self.input, session.engine, session.theme, lambda: session.selection.warrior)
        self.error_label = ErrorLabel()
        self.error_label.setContentsMargins(6, 0, 6, 2)
        self.distance = QSpinBox(maximum=999_999, value=session.settings.get(DISTANCE, DEFAULT_DISTANCE))
        name_control(self.distance, "Distance", "How near to its warrior's code a pointer must come to halt")
        self.table = self._make_table()
        self._make_actions()
        self._lay_out()
        self.input.returnPressed.connect(self._add_typed)
        self.input.textEdited.connect(self.error_label.hide)
        self.distance.valueChanged.connect(partial(session.settings.set, DISTANCE))
        self.table.clicked.connect(self._clicked)
        self.table.selectionModel().selectionChanged.connect(self._enable_actions)
        self.model.modelReset.connect(self._enable_actions)
        self._enable_actions()

    def refresh_table(self) -> None:
        """Repaint, widening the first two columns as needed. They never shrink, so they keep still."""
        for column in (Column.EXPRESSION, Column.VALUE):
            wanted = min(self.table.sizeHintForColumn(column) + 10, self.width() // 3)
            self.table.setColumnWidth(column, max(wanted, self.table.columnWidth(column)))
        self.table.viewport().update()

    def edit_current(self) -> None:
        if self.table.currentIndex().isValid():
            self.table.edit(self.table.currentIndex().siblingAtColumn(Column.EXPRESSION))

    def _make_table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setAccessibleName("Watches")
        table.setModel(self.model)
        table.setItemDelegate(KeepColourDelegate(table))
        table.setFont(self._session.theme.mono)
        table.setTabKeyNavigation(False)
        table.setMinimumHeight(40)
        table.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        height, side, top = table.fontMetrics().height() + 4, table.verticalHeader(), table.horizontalHeader()
        side.hide()
        side.setMinimumSectionSize(height)
        side.setDefaultSectionSize(height)
        top.setHighlightSections(False)
        top.setMinimumSectionSize(height)
        for column in HALT_FIELDS:
            top.resizeSection(column, height + 6)
            top.setSectionResizeMode(column + 1, QHeaderView.ResizeMode.Stretch)
        return table

    def _make_actions(self) -> None:
        def add(text: str, keys: list[str], handler: Callable[[], object]) -> QAction:
            action = QAction(text, self.table)
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda: handler())
            self.table.addAction(action)
            return action

        add("&Show in Core", ["Return", "Enter"], lambda: self._show_in_core(self.table.currentIndex()))
        for name in "AB":
            add(f"Run Until the &{name}-Field Points Near Own Code", [name], partial(self._run, name.lower()))
        add("&Edit\tF2", [], self.edit_current)
        self.remove = add("&Remove", ["Del"], self._remove)
        self.remove.setIcon(self._session.theme.icon("mdi6.delete-outline"))
        self.remove.setToolTip("Remove the selected watches (Del)")

    def _lay_out(self) -> None:
        strip, arrow = Strip(), plain_label()
        arrow.setPixmap(self._session.theme.icon("mdi6.play-circle-outline", "accent").pixmap(16))
        strip.row.addWidget(self.input, 1)
        strip.row.addWidget(tool_button(self.remove))
        strip.row.addSpacing(16)
        before, after = (
            plain_label(text, "muted")
            for text in ("runs until the pointer is within", "cells of its own code")
        )
        for widget in (arrow, before, self.distance, after):
            strip.row.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (strip, self.error_label, self.table):
            column.addWidget(part, part is self.table)
        self.setFocusProxy(self.input)

    def _enable_actions(self) -> None:
        for action in self.table.actions():
            action.setEnabled(self.table.selectionModel().hasSelection())

    def _add_typed(self) -> None:
        """Watch the typed expression. One that is not valid stays in the field, with the reason below."""
        watched = watched_in(self._session, self.input.text().strip(), self._session.selection.warrior)

        def add(_: object) -> None:
            self.input.clear()
            self.select_row(self._watches.add(watched))

        if watched.expression:
            self._session.engine.ask(partial(read_watch, watched), *self.error_label.callbacks(add))

    def select_row(self, row: int) -> None:
        self.table.setCurrentIndex(self.model.index(row, Column.EXPRESSION))

    def _remove(self) -> None:
        self._watches.remove({index.row() for index in self.table.selectedIndexes()})

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() not in HALT_FIELDS:
            self._show_in_core(index)
        elif self.model.part(index):
            self._run(HALT_FIELDS[index.column()])

    def _show_in_core(self, index: QModelIndex) -> None:
        part = self.model.part(index)
        if part and part.address is not None:
            self._session.selection.select(part.address)
            self._session.selection.show_address.emit(part.address)

    def _run(self, field: str) -> None:
        watched, cells = self._watches.items[self.table.currentIndex().row()], self.distance.value()

        def report(stop: Stop) -> None:
            if stop.reason != "breakpoint":
                self._session.notices.say(
                    f"The round ended before the {field.upper()}-field of {watched.expression} "
                    f"came within {counted(cells, 'cell')} of its own code."
                )

        self._session.engine.move(partial(run_until_near, watched, field, cells), report)
