"""Decides which tab and line the editor shows as the debugger moves."""

from collections.abc import Callable
from pathlib import Path

from corewin_py.base.wording import distinct_name
from corewin_py.debug.provenance import SourceLine
from corewin_py.debug.stop import Stop
from corewin_py.qt.features.editor.code_view import selection
from corewin_py.qt.features.editor.dock import EditorDock
from corewin_py.qt.features.editor.page import Page
from corewin_py.qt.runtime.engine import Snapshot
from corewin_py.qt.session import Session
from corewin_py.qt.state.moment import Moment


class Following:
    """Shows my warrior's next line after a step, the line of a halt, and the lines of a `Moment`.

    `open_page` gives a file's tab, opening it if necessary.
    """

    def __init__(self, session: Session, dock: EditorDock, open_page: Callable[[Path], Page | None]) -> None:
        self._session, self._dock, self._open_page = session, dock, open_page
        self._stop: Stop | None = None
        self._moment: Moment | None = None
        self._shown_step: tuple[Page, int, int] | None = None
        self._wanted: Page | None = None  # a tab to scroll when its marks arrive
        session.battle.changed.connect(self._clear_moment)
        session.engine.published.connect(self._take_snapshot)
        session.selection.show_moment.connect(self._show_moment)
        session.selection.warrior_changed.connect(self._show_my_warrior)
        for name in ("step_warrior", "step_process"):
            session.actions[name].triggered.connect(lambda: self._show_my_warrior())
        dock.marks_shown.connect(self._show_next_line)
        dock.page_changed.connect(self._mark_moment)
        dock.moment_bar.line_chosen.connect(self._show_line)
        dock.moment_bar.dismissed.connect(self._clear_moment)

    def _turn_to(self, warrior: int) -> Page | None:
        paths = self._session.battle.paths
        page = self._open_page(paths[warrior]) if warrior < len(paths) else None
        return self._dock.turn_to(page.buffer) if page else None

    def _show_my_warrior(self, _index: int = 0) -> None:
        mine = self._session.selection.warrior
        if not self._dock.typing and any(mine in page.warriors for page in self._dock.pages):
            self._wanted = self._turn_to(mine)
        self._dock.refresh()

    def _show_next_line(self, page: Page, snapshot: Snapshot) -> None:
        """Scroll after a step or a halt, but not during a run, nor when the user turns to another tab."""
        step, before = (page, snapshot.status.round, snapshot.status.steps), self._shown_step
        wanted, self._wanted = page is self._wanted, None
        if snapshot.running or (step == before and not wanted):
            return
        self._shown_step = step
        stepped = wanted or (before is not None and before[0] is page)
        if (stepped or not page.code.verticalScrollBar().value()) and not (self._dock.typing or self._moment):
            lines = page.code.gutter.marks.next_lines
            for line in sorted(lines, key=lambda line: lines[line] == self._session.selection.warrior):
                page.code.bring_into_view(line)

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        if self._moment and snapshot.status.steps != self._moment.step:
            self._clear_moment()
        stop, before, self._stop = snapshot.stop, self._stop, snapshot.stop
        halts = [halt for halt in stop.halts if halt.event == "execute"] if stop and stop != before else []
        if halts and self._dock.on_screen:
            self._session.engine.ask(lambda debugger: debugger.source_line(halts[0].address), self._show_halt)

    def _show_halt(self, source: SourceLine | None) -> None:
        for page in self._dock.pages:
            if source and source.warrior in page.warriors and not self._dock.typing:
                self._dock.turn_to(page.buffer).code.bring_into_view(page.present_line(source.line))

    def _show_line(self, source: SourceLine) -> None:
        if page := self._turn_to(source.warrior):
            page.code.go_to(page.present_line(source.line))

    def _show_moment(self, moment: Moment) -> None:
        first = moment.line or moment.by_line
        self._moment = moment if first else None
        if first:
            self._dock.bring_forward()
            self._mark_moment()
            self._show_line(first)
        self._mark_moment()

    def _clear_moment(self) -> None:
        self._moment = None
        self._mark_moment()

    def _mark_moment(self) -> None:
        """Shade the moment's lines, and put the one that is not in the front tab in the bar."""
        line, by_line = (self._moment.line, self._moment.by_line) if self._moment else (None, None)
        shade = self._session.theme.colour("banner")
        for page in self._dock.pages:
            rows = [
                page.present_line(each.line)
                for each in (line, by_line)
                if each and each.warrior in page.warriors
            ]
            page.code.set_layer("moment", [selection(page.code.cursor_at(row), shade, True) for row in rows])
        names = [each.name for each in self._session.battle.warriors]
        if not (line and by_line and self._dock.page) or max(line.warrior, by_line.warrior) >= len(names):
            return self._dock.moment_bar.hide()
        front = self._dock.page.warriors
        verb, other = (
            ("Hit", line) if by_line.warrior in front and line.warrior not in front else ("Hit by", by_line)
        )
        name = distinct_name(names, other.warrior)
        self._dock.moment_bar.show_line(f"{verb} {name}, line {other.line}", other)
