"""The UI thread's side of the engine. Nothing here waits for the worker, except closing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, QTimer, Signal

from corewin_py.debug.stop import Stop
from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.match import Match
from corewin_py.qt.runtime.dispatcher import Dispatcher
from corewin_py.qt.runtime.worker import Busy, Query, Snapshot, Watch, Worker

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

__all__ = ["Busy", "Engine", "Query", "Snapshot"]

T = TypeVar("T")
Then = Callable[[T], object] | None
Failed = Callable[[ValueError], object] | None

# The worker leaves any long operation within milliseconds. This only keeps a fault from hanging the exit.
CLOSE_SECONDS = 10


class Engine(QObject):
    """Commands run on the worker in the order sent. `then` and `failed` run on the UI thread.

    As with a signal, a reply to a method (or a partial of one) is dropped if its widget is gone by then.
    """

    published = Signal(object)  # Snapshot
    busy = Signal(object)  # Busy, or None when it is over
    refused = Signal(str)
    running_changed = Signal(bool)
    speed_changed = Signal()
    commanded = Signal()  # told to run, pause, move or load
    closed = Signal(object)  # the Debugger, which the worker has let go of

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.running = False
        self.speed: float | None = None
        self._sent = 0  # the serial of the last job that a snapshot must follow
        self._steered = 0  # and of the last that started or stopped a run
        self._unanswered = 0
        self._waiting: list[tuple[int, Callable[[], object]]] = []
        self._arrived: Snapshot | None = None
        # Painting by way of a timer gives other timers their turn, however fast snapshots come.
        self._frame = QTimer(self, singleShot=True, interval=0)
        self._frame.timeout.connect(self._publish)
        self._dispatcher = Dispatcher(self)
        self._worker = Worker(lambda news: self._dispatcher.post(self._call, partial(self._hear, news)))
        self._worker.start()

    @property
    def idle(self) -> bool:
        """Whether nothing is queued, running or yet to be published."""
        published = self.snapshot.serial >= self._sent if self.snapshot else self._worker.debugger is None
        return published and not self._unanswered and not self.running

    def send(self, command: Callable[[Debugger], T], then: Then[T] = None, failed: Failed = None) -> None:
        """Change something. A run goes on, and a snapshot follows."""
        self._post(self._job(partial(self._with_debugger, command), then, failed))

    def ask(self, query: Callable[[Debugger], T], then: Then[T], failed: Failed = None) -> None:
        """Read something once."""
        self._worker.jobs.put(self._job(partial(self._with_debugger, query), then, failed))

    def move(self, command: Callable[[Debugger], T], then: Then[T] = None, failed: Failed = None) -> None:
        """Pause, and go to another step. A `Stop` that the command returns is shown as the reason."""

        def moving() -> T:
            self._worker.stopped(None)
            result = self._with_debugger(command)
            self._worker.stopped(result if isinstance(result, Stop) else None)
            return result

        self._steer(self._job(moving, then, failed), running=False)

    def load(self, match: Match, enter: Callable[[Debugger], object] | None = None, round: int = 0) -> int:
        """Compile if need be, then call `enter`, or without it start afresh. Returns the job's serial."""
        self._steer(self._job(partial(self._worker.load, match, enter, round), None, None), running=False)
        return self._sent

    def run(self) -> None:
        self._steer(self._worker.go, running=True)

    def pause(self) -> None:
        self._steer(self._worker.pause, running=False)

    def cancel(self) -> None:
        """Stop the long command that is under way."""
        self._worker.cancel.set()

    def set_speed(self, speed: float | None) -> None:
        """Instructions a second, or None for flat out."""
        if speed != self.speed:
            self.speed = speed
            self._worker.jobs.put(partial(setattr, self._worker, "speed", speed))
            self.speed_changed.emit()

    def subscribe(self, key: Hashable, query: Query | None, takes_turns: bool = False) -> None:
        """Have each snapshot's `answers[key]` hold the query's answer. None ends that.

        During a fast run, a watch that `takes_turns` is answered only in some of the snapshots.
        """
        watches = {name: each for name, each in self._worker.watches.items() if name != key}
        self._worker.watches = watches if query is None else {**watches, key: Watch(query, takes_turns)}
        if query is not None:
            self._post(lambda: None)

    def after_snapshot(self, call: Callable[[], object]) -> None:
        """Call this once the docks have painted the effect of every command sent so far."""
        self._post(lambda: None)
        self._waiting.append((self._sent, call))

    def close(self) -> None:
        self._frame.stop()
        self._worker.closing.set()
        self._worker.watches = {}
        self._worker.jobs.put(lambda: None)
        self._worker.join(CLOSE_SECONDS)
        if not self._worker.is_alive() and self._worker.debugger:
            self.closed.emit(self._worker.debugger)
            self._worker.debugger = None

    def _with_debugger(self, command: Callable[[Debugger], T]) -> T:
        if self._worker.debugger is None:
            raise ValueError("There is no battle")
        return command(self._worker.debugger)

    def _job(self, work: Callable[[], T], then: Then[T], failed: Failed) -> Callable[[], None]:
        self._unanswered += 1
        refuse = failed or (lambda error: self.refused.emit(str(error)))

        def job() -> None:
            reply: partial[object] | None = None
            try:
                result = work()
                reply = partial(then, result) if then else None
            except ValueError as error:
                reply = partial(refuse, error)
            except Cancelled:
                reply = partial(refuse, ValueError("Cancelled"))
            finally:
                self._dispatcher.post(self._call, partial(self._answer, reply))

        return job

    def _post(self, job: Callable[[], None]) -> None:
        self._sent = serial = self._sent + 1

        def numbered() -> None:
            self._worker.serial = serial
            self._worker.touch()
            job()

        self._worker.jobs.put(numbered)

    def _steer(self, job: Callable[[], None], running: bool) -> None:
        self._post(job)
        self._steered = self._sent
        self.commanded.emit()
        self._set_running(running)

    def _set_running(self, running: bool) -> None:
        if running != self.running:
            self.running = running
            self.running_changed.emit(running)

    def _call(self, callback: Callable[[], object]) -> None:
        if not self._worker.closing.is_set():
            self._publish()  # Keeps the worker's order.
            callback()

    def _answer(self, reply: partial[object] | None) -> None:
        self._unanswered -= 1
        if reply and shiboken6.isValid(getattr(reply.func, "__self__", self)):
            reply()

    def _hear(self, news: Any) -> None:
        if isinstance(news, Snapshot):
            self._arrived = news
            self._frame.start()
        elif isinstance(news, Exception):
            self._set_running(False)
            sys.excepthook(type(news), news, news.__traceback__)
        else:
            self.busy.emit(news)

    def _publish(self) -> None:
        snapshot, self._arrived = self._arrived, None
        if snapshot is None:
            return
        # Only the next is made while this one is painted: slow painting drops frames, never queues them.
        self._worker.jobs.put(self._worker.want_frame)
        self.snapshot = snapshot
        if snapshot.serial >= self._steered:
            self._set_running(snapshot.running)
        self.published.emit(snapshot)
        while self._waiting and self._waiting[0][0] <= snapshot.serial:
            self._waiting.pop(0)[1]()
