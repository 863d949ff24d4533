"""Everything that a feature is built from. A dock is handed only the parts that it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow

from corewin_py.debug.views import Status
from corewin_py.mars.match import Match
from corewin_py.qt.runtime.engine import Engine, Snapshot
from corewin_py.qt.runtime.jobs import Jobs
from corewin_py.qt.state.actions import Actions
from corewin_py.qt.state.anatomies import Anatomies
from corewin_py.qt.state.battle import Battle, Prepare
from corewin_py.qt.state.checks import Checks
from corewin_py.qt.state.documents import Documents
from corewin_py.qt.state.moment import START, Moment
from corewin_py.qt.state.notices import Notices
from corewin_py.qt.state.selection import Selection
from corewin_py.qt.state.settings import Settings
from corewin_py.qt.state.theme import Theme
from corewin_py.qt.state.tuning import Tuning
from corewin_py.qt.state.workspace_parts import WorkspaceParts
from corewin_py.qt.widgets.default_layouts import DEBUG
from corewin_py.qt.widgets.layout import Docks

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger
    from corewin_py.debug.story import Story


class Session(QObject):
    """One window's engine, background jobs, state and docks."""

    opening_round = Signal()  # emitted before the layout or the focus changes

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.window = window
        self.settings = Settings(self)
        self.theme = Theme(self.settings, self)
        self.notices = Notices(self)
        self.engine = Engine(self)
        self.jobs = Jobs(self)
        self.documents = Documents(self)
        self.workspace_parts = WorkspaceParts(self)
        self.battle = Battle(self.engine, self.jobs, self.documents, self.notices, self)
        self.anatomies = Anatomies(self.battle, self.jobs, self)
        self.selection = Selection(self)
        self.checks = Checks(self)
        self.tuning = Tuning(
            self.battle, self.documents, self.jobs, self.notices, self.settings, self.workspace_parts, self
        )
        self.actions = Actions(window, self.theme)
        self.docks = Docks(window, self.actions.menu("docks"), self.settings, self.theme.mono)
        self.threads: int | None = None  # for tournaments; None is one for each core
        self.closed = False
        self._own_warrior = 0  # my warrior in the battle that a view has set aside
        self._close_questions: list[Callable[[], bool]] = []
        self._close_hooks: list[Callable[[], object]] = []
        self.engine.refused.connect(self.notices.say)
        self.jobs.refused.connect(self.notices.warn)
        self.engine.published.connect(self._clamp_selection)
        self.tuning.warrior_replaced.connect(self.follow_tuned_warrior)
        self.battle.view_ended.connect(lambda: self.selection.select_warrior(self._own_warrior))
        self.battle.reordered.connect(self._follow_order)
        self.battle.renamed.connect(self.theme.rename_warrior)
        self.battle.changed.connect(
            lambda: self.theme.set_warriors(
                [self.documents.source(path).origin for path in self.battle.paths]
            )
        )
        self.theme.changed.connect(self._refresh_docks)
        self.battle.changed.connect(self._refresh_docks)
        self.anatomies.found.connect(self._refresh_docks)
        self.engine.generation_changed.connect(self._refresh_docks)
        self.battle.refused.connect(
            lambda path, error: self.selection.open_file.emit(path, error.diagnostics[0].line)
        )

    @property
    def idle(self) -> bool:
        """Whether the battle on screen reflects everything that the user has asked for."""
        return self.engine.idle and not self.battle.assembling

    def open_round(
        self,
        match: Match,
        round: int,
        warrior: int = 0,
        moment: Moment = START,
        *,
        titles: Mapping[int, str] | None = None,
        prepare: Prepare | None = None,
    ) -> None:
        """View a round of any match, in the Debug layout, at a `moment` and with `warrior` as my warrior.

        `titles` and `prepare` are those of `Battle.view`. The post-mortem covers the whole round.
        """

        def visit(debugger: Debugger) -> tuple[Story, Status]:
            # Only the whole round shows which wound was decisive.
            debugger.seek_cycle(match.rules.max_cycles)
            ending = debugger.story(warrior if moment.victim is None else moment.victim), debugger.status()
            debugger.seek(moment.step)
            return ending

        def tell(ending: tuple[Story, Status]) -> None:
            if self.battle.match is match:
                self.selection.show_story.emit(*ending)

        def point() -> None:
            if self.battle.match is match:
                moment.show(self.selection)

        self.opening_round.emit()
        self.docks.switch(DEBUG)
        if not self.battle.viewing:
            self._own_warrior = self.selection.warrior
        self.battle.view(match, round, titles, prepare)
        self.selection.select_warrior(warrior)
        if moment.step:
            self.engine.move(visit, lambda ending: self.engine.after_snapshot(partial(tell, ending)))
        self.engine.after_snapshot(point)

    def follow_tuned_warrior(self) -> None:
        """Make the warrior that is being tuned my warrior, if it is in the battle."""
        if self.tuning.warrior in self.battle.paths:
            self.selection.select_warrior(self.battle.paths.index(self.tuning.warrior))

    def bind_setting(self, name: str, key: str, default: bool) -> None:
        """Make a checkable action and a setting follow one another."""

        def follow() -> None:
            self.actions[name].setChecked(self.settings.get(key, default))

        self.actions.bind(name, partial(self.settings.set, key))
        self.settings.changed.connect(follow)
        follow()

    def before_close(self, ask: Callable[[], bool]) -> None:
        """Call `ask` when the user closes the window. It keeps the window open by returning False."""
        self._close_questions.append(ask)

    def on_close(self, stop: Callable[[], object]) -> None:
        self._close_hooks.append(stop)

    def may_close(self) -> bool:
        return self.closed or all(ask() for ask in self._close_questions)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        try:
            for stop in self._close_hooks:
                stop()
        finally:
            self.window.hide()  # A job may still be storing a large hill's matches.
            self.jobs.close()
            self.engine.close()
            self.settings.flush()

    def _follow_order(self, order: list[int]) -> None:
        self.theme.keep_colours()
        if self.selection.warrior in order:
            select = partial(self.selection.select_warrior, order.index(self.selection.warrior))
            self.battle.changed.connect(select, Qt.ConnectionType.SingleShotConnection)

    def _clamp_selection(self, snapshot: Snapshot) -> None:
        if snapshot.match is self.battle.match:
            self.selection.keep_within(snapshot.status.core_size, len(snapshot.status.warriors))

    def _refresh_docks(self) -> None:
        for dock in self.docks.all:
            dock.refresh()
