"""The Inspector dock: what happens next, what happened to a cell, and why a warrior died."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSplitter

from corewin_py.debug.text import Phrases
from corewin_py.debug.views import Preview
from corewin_py.qt.features.inspector.history import CellReport, HistoryPane
from corewin_py.qt.features.inspector.next_step import NextStepPane
from corewin_py.qt.features.inspector.post_mortem import PostMortemPane
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.cursor import Cursor
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Answer = tuple[Preview | None, tuple[str, ...], CellReport | None]


def install(session: Session) -> None:
    cursor = session.cursor
    dock = InspectorDock(session.engine, cursor, session.theme)
    session.docks.add(dock, "bottom")

    def show_post_mortem(warrior: int) -> None:
        cursor.select_warrior(warrior)
        dock.reveal()

    session.actions.bind("post_mortem", dock.reveal)
    cursor.show_post_mortem.connect(show_post_mortem)


class InspectorDock(Dock):
    def __init__(self, engine: Engine, cursor: Cursor, theme: Theme) -> None:
        super().__init__("inspector", "Inspector", engine)
        self._cursor = cursor
        self.next_step = NextStepPane(cursor)
        self.history = HistoryPane(engine, cursor, theme)
        self.post_mortem = PostMortemPane(engine, cursor)
        panes = QSplitter()
        for pane in (self.next_step, self.history, self.post_mortem):
            panes.addWidget(pane)
        panes.setSizes([2700, 4000, 3500])
        self.set_content(panes)
        cursor.changed.connect(self.refresh)
        cursor.warrior_changed.connect(self.refresh)
        self.history.stale.connect(self.refresh)
        self.post_mortem.stale.connect(self.refresh)
        self.on_screen_changed.connect(self.history.recheck)
        self.on_screen_changed.connect(self.post_mortem.recheck)

    def query(self) -> Query:
        return partial(_inspect, self._cursor.address)

    def paint_snapshot(self, snapshot: Snapshot, answer: Answer) -> None:
        preview, sentences, cell = answer
        self.next_step.show_step(Phrases(snapshot.status), preview, sentences)
        self.history.show_cell(snapshot, cell)
        self.post_mortem.follow(snapshot)


def _inspect(address: int | None, debugger: Debugger) -> Answer:
    cell = None
    if address is not None and address < debugger.core_size:
        cell = CellReport(debugger.cells(address, 1)[0], debugger.last_write(address))
    return debugger.preview(), debugger.explain(), cell
