"""The Inspector dock: my warrior's next instruction, the post-mortem, a cell's history and a trail."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QSplitter, QStackedWidget, QTabBar, QWidget

from corewin_py.debug.views import Preview, Status
from corewin_py.qt.features.inspector.history import CellReport, HistoryPane
from corewin_py.qt.runtime.engine import Engine, Query, Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.widgets.dock import Dock

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger
    from corewin_py.debug.story import Story

POST_MORTEM, HISTORY, TRAIL = range(3)
Answer = tuple[Preview | None, tuple[str, ...], CellReport | None]


def install(session: Session) -> None:
    selection = session.selection
    dock = InspectorDock(session.engine, selection, session.theme)
    session.docks.add(dock, "inspector")

    def show_post_mortem(warrior: int) -> None:
        dock.ensure_built()
        dock.post_mortem.show_warrior(warrior)
        dock.reveal()
        dock.tabs.setCurrentIndex(POST_MORTEM)
        dock.post_mortem.text.setFocus()

    def show_story(story: Story, ending: Status) -> None:
        dock.bring_forward()
        dock.tabs.setCurrentIndex(POST_MORTEM)
        dock.post_mortem.show_story(story, ending)

    def show_history() -> None:
        dock.bring_forward()
        dock.tabs.setCurrentIndex(HISTORY)

    def show_trail(warrior: int, index: int) -> None:
        dock.bring_forward()
        dock.tabs.setCurrentIndex(TRAIL)
        dock.trail.show_process(warrior, index)

    session.actions.bind("process_trail", lambda: show_trail(selection.warrior, 0))
    selection.show_trail.connect(show_trail)
    session.actions.bind("post_mortem", lambda: show_post_mortem(selection.warrior))
    session.actions.bind("cell_history", show_history)
    selection.show_post_mortem.connect(show_post_mortem)
    selection.show_story.connect(show_story)


class InspectorDock(Dock):
    def __init__(self, engine: Engine, selection: Selection, theme: Theme) -> None:
        super().__init__("inspector", "Inspector", engine)
        self._selection, self._theme = selection, theme

    def build(self) -> None:
        from corewin_py.qt.features.inspector.next_step import NextStepPane
        from corewin_py.qt.features.inspector.post_mortem import PostMortemPane
        from corewin_py.qt.features.inspector.trail import TrailPane

        engine, selection, theme = self.engine, self._selection, self._theme
        self.next_step = NextStepPane(selection, theme)
        self.history = HistoryPane(engine, selection, theme)
        self.post_mortem = PostMortemPane(engine, selection, theme)
        self.trail = TrailPane(engine, selection, theme)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Post-mortem, cell history or process trail")
        panes = QSplitter(childrenCollapsible=False)
        panes.addWidget(self.next_step)
        panes.addWidget(self._lay_out_tabs())
        panes.setSizes([3150, 6850])
        self.set_content(panes)
        self.tabs.currentChanged.connect(self._switch)
        selection.changed.connect(self.refresh)
        selection.warrior_changed.connect(self.refresh)
        self.history.stale.connect(self.refresh)
        self.post_mortem.stale.connect(self.refresh)
        self.trail.stale.connect(self.refresh)
        self.on_screen_changed.connect(self._switch)

    def query(self) -> Query:
        return partial(_inspect, self._selection.address, self._selection.warrior)

    def paint_snapshot(self, snapshot: Snapshot, answer: Answer) -> None:
        preview, sentences, cell = answer
        self.next_step.show_step(snapshot.status, preview, sentences)
        # Each of these replays the round, so only the one in front is kept up to date.
        if self.tabs.currentIndex() == POST_MORTEM:
            self.post_mortem.follow(snapshot)
        elif self.tabs.currentIndex() == TRAIL:
            self.trail.follow(snapshot)
        else:
            self.history.show_cell(snapshot, cell)

    def _lay_out_tabs(self) -> QWidget:
        headings, bodies = QStackedWidget(), QStackedWidget()
        panes = {"Post-mortem": self.post_mortem, "Cell history": self.history, "Process trail": self.trail}
        for title, pane in panes.items():
            self.tabs.addTab(title)
            headings.addWidget(pane.heading)
            bodies.addWidget(pane)
        for stack in (headings, bodies):
            self.tabs.currentChanged.connect(stack.setCurrentIndex)
        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.tabs, 0, 0)
        grid.addWidget(headings, 0, 1)
        grid.addWidget(bodies, 1, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setRowStretch(1, 1)
        return content

    def _switch(self) -> None:
        self.history.invalidate()
        self.refresh()


def _inspect(address: int | None, mine: int, debugger: Debugger) -> Answer:
    cell = None
    if address is not None and address < debugger.core_size:
        cell = CellReport(debugger.cells(address, 1)[0], debugger.last_write(address))
    if mine >= len(debugger.warriors):
        return None, (), cell
    return debugger.preview(mine), debugger.explain(mine), cell
