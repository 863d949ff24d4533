"""The Run menu: moving through a round and a match, forwards and backwards."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QInputDialog

from corewin_py.base.refusal import Refusal
from corewin_py.debug.views import Status
from corewin_py.qt.session import Session
from corewin_py.qt.state.commands import run_to

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

MOVES: dict[str, Callable[[Debugger], object]] = {
    "step": lambda debugger: debugger.step(),
    "step_cycle": lambda debugger: debugger.step_cycle(),
    "run_back": lambda debugger: debugger.run_back(),
    "back": lambda debugger: debugger.back(),
    "back_cycle": lambda debugger: debugger.back_cycle(),
    "next_round": lambda debugger: debugger.next_round(),
    "previous_round": lambda debugger: debugger.enter_round(max(0, debugger.round - 1)),
}
LARGEST_INPUT = 2**31 - 1  # for a spin box


class Running(QObject):
    """Binds the Run menu's actions, and enables those that make sense at the present step."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._engine = engine = session.engine
        actions, battle = session.actions, session.battle
        for name, move in MOVES.items():
            self._bind(name, partial(engine.move, move))
        self._bind("step_warrior", partial(self._step_mine, lambda each, mine: each.step_warrior(mine)))
        self._bind("step_process", partial(self._step_mine, lambda each, mine: each.step_process(mine)))
        self._bind("back_process", partial(self._step_mine, lambda each, mine: each.back_process(mine)))
        self._bind("restart", self._restart)
        self._bind("run", self._run_or_pause)
        self._bind("run_to_cursor", self._run_to_cursor)
        actions.bind("go_to_cycle", self._go_to_cycle)
        actions.bind("go_to_round", self._go_to_round)
        self._bind("next_lost_round", self._next_lost_round)
        actions.bind("reload", partial(battle.reload, same_cycle=False))
        actions.bind("reload_same_cycle", partial(battle.reload, same_cycle=True))
        engine.running_changed.connect(self._show_running)
        for signal in (
            engine.published,
            battle.changed,
            session.selection.changed,
            session.selection.warrior_changed,
        ):
            signal.connect(self._enable)
        self._enable()

    def _bind(self, name: str, handler: Callable[[], object]) -> None:
        """Bind an action so that it waits for any reload under way, and acts on the reloaded battle."""
        self._session.actions.bind(name, partial(self._session.battle.after_reload, handler))

    @property
    def _status(self) -> Status | None:
        snapshot = self._engine.snapshot
        return snapshot.status if snapshot and snapshot.match is self._session.battle.match else None

    def _enable(self) -> None:
        status, selection = self._status, self._session.selection
        loaded = bool(self._session.battle.paths)
        # While a battle is being loaded, Run and Step are enabled and simply queue behind it.
        can_step = status.turn is not None and not status.outcome if status else loaded
        dead = status and any(not each.processes for each in status.warriors[selection.warrior :][:1])
        later_rounds = bool(status and loaded and status.round + 1 < status.rounds)
        states = {
            ("run",): can_step or later_rounds,
            ("step", "step_cycle"): can_step,
            ("step_warrior", "step_process"): can_step and not dead,
            ("run_to_cursor",): can_step and (selection.address is not None or selection.source is not None),
            ("run_back", "back", "back_cycle", "back_process"): bool(status and status.steps),
            ("restart", "go_to_cycle"): bool(status and status.warriors),
            ("next_round", "next_lost_round"): later_rounds,
            ("previous_round",): bool(status and status.round),
            ("go_to_round",): bool(status and loaded and status.rounds > 1),
            ("reload", "reload_same_cycle"): loaded,
        }
        for names, enabled in states.items():
            for name in names:
                self._session.actions[name].setEnabled(enabled)

    def _show_running(self, running: bool) -> None:
        action = self._session.actions["run"]
        action.setText("&Pause" if running else "&Run")
        action.setIcon(self._session.theme.icon("mdi6.pause" if running else "mdi6.play"))

    def _run_or_pause(self) -> None:
        if self._engine.running:
            self._engine.pause()
            return
        if self._status and self._status.outcome:
            self._engine.move(lambda debugger: debugger.next_round() if debugger.outcome else None)
        self._engine.run()

    def _restart(self) -> None:
        prepare = self._session.battle.prepare
        self._engine.move(lambda debugger: debugger.restart())
        if prepare:
            self._engine.send(prepare)

    def _step_mine(self, step: Callable[[Debugger, int], object]) -> None:
        mine = self._session.selection.warrior
        self._engine.move(lambda debugger: step(debugger, mine))

    def _run_to_cursor(self) -> None:
        source = self._session.selection.source
        address = None if source else self._session.selection.address
        self._engine.move(lambda debugger: run_to(debugger, address, source))

    def _go_to_cycle(self) -> None:
        if status := self._status:
            cycle = self._ask_number("Cycle", status.cycle, 0, status.max_cycles)
            if cycle is not None:
                self._engine.move(lambda debugger: debugger.seek_cycle(cycle))

    def _go_to_round(self) -> None:
        if status := self._status:
            number = self._ask_number("Round", status.round + 1, 1, status.rounds)
            if number is not None:
                self._engine.move(lambda debugger: debugger.enter_round(number - 1))

    def _ask_number(self, what: str, now: int, first: int, last: int) -> int | None:
        label = f"{what} ({first} to {last:,}):"
        now, last = min(now, LARGEST_INPUT), min(last, LARGEST_INPUT)
        number, accepted = QInputDialog.getInt(self._session.window, f"Go to {what}", label, now, first, last)
        return number if accepted else None

    def _next_lost_round(self) -> None:
        warriors = self._session.battle.warriors
        index = min(self._session.selection.warrior, len(warriors) - 1)

        def find(debugger: Debugger) -> None:
            # The present round counts too, if it has not been started.
            if not debugger.status().furthest:
                debugger.seek_cycle(debugger.rules.max_cycles)
                if not debugger.processes(index, 0, 1):
                    return
                debugger.seek(0)
            if debugger.next_lost_round(index) is None:
                raise Refusal(f"{warriors[index].name} loses none of the later rounds")
            # At its end the whole round is on the timeline, and the post-mortem is a click away.
            debugger.seek_cycle(debugger.rules.max_cycles)

        self._engine.move(find)
