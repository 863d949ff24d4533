"""Playing a tournament, or one of its matches again, away from the UI thread and the debugger's."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.warm import is_compiled
from corewin_py.qt.runtime.compiling import compile_in_child
from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.tournament.control import Control
from corewin_py.tournament.entrants import Skipped
from corewin_py.tournament.executor import Threads
from corewin_py.tournament.plan import Plan, draw_up
from corewin_py.tournament.results import Results
from corewin_py.tournament.runner import Progress, play_tournament
from corewin_py.tournament.standings import Standings
from corewin_py.tournament.store import Store

# Standings are worked out in Python, which holds up the window, so they get at most this share of the time.
_STANDINGS_SHARE = 0.05
_STANDINGS_SECONDS = 0.3

Tell = Callable[[Any], None]


class Lane(QObject):
    """Runs one job at a time. A new job cancels the last, which is heard from no more."""

    told = Signal(object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.control = Control()
        self._name = name
        self._threads: list[threading.Thread] = []
        self._dispatcher = Dispatcher(self)

    def start(self, job: Callable[[Control, Tell], None]) -> None:
        self.drop()
        control = self.control

        def work() -> None:
            with suppress(Cancelled):
                job(control, lambda news: self._dispatcher.post(self._pass_on, control, news))

        thread = threading.Thread(target=work, name=self._name)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()

    def drop(self) -> None:
        self.control.cancel()
        self.control = Control()

    def close(self) -> None:
        self.drop()
        for thread in self._threads:
            thread.join()

    def _pass_on(self, control: Control, news: object) -> None:
        if control is self.control:
            self.told.emit(news)


class Stage(Enum):
    ASSEMBLING = auto()
    COMPILING = auto()
    PLAYING = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Report:
    """How a tournament stands. `trouble` says what went wrong, if anything did."""

    stage: Stage = Stage.ASSEMBLING
    skipped: tuple[Skipped, ...] = ()
    progress: Progress | None = None
    standings: Standings | None = None
    trouble: str = ""


class TournamentJob:
    """A job for a `Lane` that tells of `Report`s. The last is always of the stage ENDED."""

    def __init__(self, plan: Plan, texts: Mapping[Path, str], threads: int | None) -> None:
        self._plan, self._texts, self._threads = plan, texts, threads
        self._report = Report()
        self._results: Results | None = None
        self._standings_due = 0.0

    def __call__(self, control: Control, tell: Tell) -> None:
        self._tell = tell
        try:
            self._play(control)
        except (ValueError, OSError) as error:
            self._note(trouble=str(error))
        finally:
            self._read_results()
            self._update(stage=Stage.ENDED)

    def _play(self, control: Control) -> None:
        tournament = draw_up(self._plan, self._skip, self._texts, control.check)
        if not is_compiled(tournament.rules, tournament.kernel):
            self._update(stage=Stage.COMPILING)
            compile_in_child(tournament.rules, tournament.kernel, lambda: control.cancelled)
        self._results = results = Results(tournament)
        with Threads(control, tournament.rules, self._threads, tournament.seats) as executor:
            play_tournament(results, executor, on_progress=self._show_progress)
        self._note(standings=Store(lambda message: self._note(trouble=message)).finish(results))

    def _skip(self, file: Skipped) -> None:
        self._note(skipped=(*self._report.skipped, file))

    def _show_progress(self, progress: Progress) -> None:
        if (started := time.monotonic()) >= self._standings_due:
            self._read_results()
            cost = time.monotonic() - started
            self._standings_due = started + max(_STANDINGS_SECONDS, cost / _STANDINGS_SHARE)
        self._update(stage=Stage.PLAYING, progress=progress)

    def _read_results(self) -> None:
        results, last = self._results, self._report.standings
        if results and not (last and last.results.rounds_played == results.rounds_played):
            standings = Standings(results.copy())
            _ = standings.matrix
            self._note(standings=standings)

    def _note(self, **changes: Any) -> None:
        self._report = replace(self._report, **changes)

    def _update(self, **changes: Any) -> None:
        self._note(**changes)
        self._tell(self._report)
