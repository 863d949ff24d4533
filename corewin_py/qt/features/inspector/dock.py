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
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Answer = tuple[Preview | None, tuple[str, ...], CellReport | None]


def install(session: Session) -> None:
    selection = session.selection
    dock = InspectorDock(session.engine, selection, session.theme)
    session.docks.add(dock, "bottom")

    def show_post_mortem(warrior: int) -> None:
        selection.select_warrior(warrior)
        dock.reveal()

    session.actions.bind("post_mortem", dock.reveal)
    selection.show_post_mortem.connect(show_post_mortem)


class InspectorDock(Dock):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__("inspector", "Inspector", engine)
        self._selection = selection
        self.next_step = NextStepPane(selection)
        self.history = HistoryPane(engine, selection, theme)
        self.post_mortem = PostMortemPane(engine, selection)
        panes = QSplitter()
        for pane in (self.next_step, self.history, self.post_mortem):
            panes.addWidget(pane)
        panes.setSizes([2700, 4000, 3500])
        self.set_content(panes)
        selection.changed.connect(self.refresh)
        selection.warrior_changed.connect(self.refresh)
        self.history.stale.connect(self.refresh)
        self.post_mortem.stale.connect(self.refresh)
        self.on_screen_changed.connect(self.history.recheck)
        self.on_screen_changed.connect(self.post_mortem.recheck)

    def query(self) -> Query:
        return partial(_inspect, self._selection.address)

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
