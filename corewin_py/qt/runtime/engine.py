"""The UI thread's interface to the debugger. Nothing here waits for the engine's thread, except closing."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from corewin_py.base.refusal import Refusal
from corewin_py.debug.stop import Stop
from corewin_py.mars.cancel import Cancelled
from corewin_py.qt.runtime.dispatcher import Dispatcher, is_alive
from corewin_py.qt.runtime.worker import Busy, Load, Message, Query, Snapshot, Subscription, Worker

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

__all__ = ["Busy", "Engine", "Load", "Query", "Snapshot"]

T = TypeVar("T")
Then = Callable[[T], object] | None
Failed = Callable[[Refusal], object] | None

# The worker leaves any long operation within milliseconds. These limits only keep a bug from hanging it.
CLOSE_SECONDS = 10
HOLD_SECONDS = 2


class Engine(QObject):
    """Commands run on the engine's thread in the order sent. `then` and `failed` run on the UI thread.

    A Refusal goes to `failed`, or without that to the status line. Any other exception is a bug, and is
    logged. As with a signal, a reply to a widget's method is dropped if the widget has been deleted.
    """

    published = Signal(object)  # Snapshot
    generation_changed = Signal()  # follows `published` when docks must renew their subscriptions
    busy = Signal(object)  # Busy, or None when it is over
    compiling = Signal()  # a battle has to wait for the compiler, so the last snapshot is out of date
    refused = Signal(str)
    running_changed = Signal(bool)
    speed_changed = Signal()
    commanded = Signal()  # told to run, pause, move or load
    closed = Signal(object)  # the Debugger, which the engine's thread no longer uses

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.running = False
        self.speed: float | None = None
        self._sent = 0  # the serial of the last command that a snapshot must follow
        self._last_run_command = 0  # the serial of the last command that started or stopped a run
        self._unanswered = 0
        self._waiting: list[tuple[int, Callable[[], object]]] = []
        self._arrived: Snapshot | None = None
        # Publishing from a timer gives other timers their turn, however fast snapshots come.
        self._frame = QTimer(self, singleShot=True, interval=0)
        self._frame.timeout.connect(self._publish)
        self._dispatcher = Dispatcher(self)
        self._worker = Worker(lambda message: self._to_ui(partial(self._receive, message)))
        self._worker.start()

    @property
    def up_to_date(self) -> bool:
        """Whether the last snapshot reflects every command that has been sent."""
        return self.snapshot.serial >= self._sent if self.snapshot else self._worker.latest_load is None

    @property
    def idle(self) -> bool:
        """Whether nothing is queued, running or yet to be published."""
        return self.up_to_date and not self._unanswered and not self.running

    def send(self, command: Callable[[Debugger], T], then: Then[T] = None, failed: Failed = None) -> None:
        """Change something. A run goes on, and a snapshot follows."""
        self._post(self._with_reply(partial(self._with_debugger, command), then, failed))

    def ask(self, query: Callable[[Debugger], T], then: Then[T], failed: Failed = None) -> None:
        """Read something once."""
        self._worker.commands.put(self._with_reply(partial(self._with_debugger, query), then, failed))

    def move(self, command: Callable[[Debugger], T], then: Then[T] = None, failed: Failed = None) -> None:
        """Pause, and go to another step. A `Stop` that the command returns is shown as the reason."""

        def moving() -> T:
            self._worker.set_stop(None)
            result = self._with_debugger(command)
            self._worker.set_stop(result if isinstance(result, Stop) else None)
            return result

        self._post_run_command(self._with_reply(moving, then, failed), running=False)

    def load(self, load: Load) -> int:
        """Load a match, compiling first if need be. Returns the command's serial."""
        self._worker.latest_load = load
        self._post_run_command(self._with_reply(partial(self._worker.load, load), None, None), running=False)
        return self._sent

    def run(self) -> None:
        self._post_run_command(self._worker.start_run, running=True)

    def pause(self) -> None:
        self._post_run_command(self._worker.pause, running=False)

    def cancel(self) -> None:
        """Stop the long command that is under way."""
        self._worker.cancel.set()

    def current_stop(self) -> Stop | None:
        """Why the debugger stopped where it now is. Only a command or a query may call this."""
        return self._worker.current_stop()

    def set_speed(self, speed: float | None) -> None:
        """Instructions a second, or None for full speed."""
        if speed != self.speed:
            self.speed = speed
            self._worker.commands.put(partial(setattr, self._worker, "speed", speed))
            self.speed_changed.emit()

    def subscribe(
        self, key: Hashable, query: Query | None, *, takes_turns: bool = False, any_battle: bool = True
    ) -> None:
        """Have each snapshot's `answers[key]` hold the query's answer. None ends that.

        During a fast run, a query that `takes_turns` is answered in only some of the snapshots. One that is
        not valid in `any_battle` is skipped once the generation changes, until it is subscribed again.
        """
        generation = None if any_battle else self.snapshot.generation if self.snapshot else 0
        subscription = Subscription(query, takes_turns, generation) if query else None
        post = self._post if query else self._worker.commands.put
        post(partial(self._worker.subscribe, key, subscription))

    def after_snapshot(self, call: Callable[[], object]) -> None:
        """Call this once the docks have painted the effect of every command sent so far."""
        self._post(lambda: None)
        self._waiting.append((self._sent, call))

    def hold(self) -> Callable[[], None]:
        """Keep the engine's thread from running commands until the returned function is called."""
        released = threading.Event()
        self._worker.commands.put(partial(released.wait, HOLD_SECONDS))
        return released.set

    def compile_ahead(self) -> None:
        """Once the first battle has loaded, compile the rest of the kernel at low priority until closing."""
        self._worker.commands.put(partial(setattr, self._worker, "compiles_ahead", True))

    def close(self) -> None:
        self._frame.stop()
        self._worker.closing.set()
        self._worker.commands.put(lambda: None)
        self._worker.join(CLOSE_SECONDS)
        if self._worker.background_build:
            self._worker.background_build.stop()
        if not self._worker.is_alive() and self._worker.debugger:
            self.closed.emit(self._worker.debugger)
            self._worker.debugger = None

    def _with_debugger(self, command: Callable[[Debugger], T]) -> T:
        return command(self._worker.current_debugger())

    def _with_reply(self, work: Callable[[], T], then: Then[T], failed: Failed) -> Callable[[], None]:
        self._unanswered += 1
        refuse = failed or (lambda error: self.refused.emit(str(error)))

        def command() -> None:
            # Even after a bug, the caller must hear that its command is over.
            reply: partial[object] | None = partial(refuse, Refusal("Internal error"))
            try:
                result = work()
                reply = partial(then, result) if then else None
            except Refusal as error:
                reply = partial(refuse, error)
            except Cancelled:
                reply = partial(refuse, Refusal("Cancelled"))
            finally:
                self._to_ui(partial(self._answer, reply))

        return command

    def _post(self, command: Callable[[], None]) -> None:
        self._sent = serial = self._sent + 1

        def numbered() -> None:
            self._worker.serial = serial
            self._worker.mark_changed()
            command()

        self._worker.commands.put(numbered)

    def _post_run_command(self, command: Callable[[], None], running: bool) -> None:
        self._post(command)
        self._last_run_command = self._sent
        self.commanded.emit()
        self._set_running(running)

    def _set_running(self, running: bool) -> None:
        if running != self.running:
            self.running = running
            self.running_changed.emit(running)

    def _to_ui(self, callback: Callable[[], object]) -> None:
        self._dispatcher.post(self._call_in_order, callback)

    def _call_in_order(self, callback: Callable[[], object]) -> None:
        if not self._worker.closing.is_set():
            self._publish()  # A snapshot that arrived earlier must be seen first.
            callback()

    def _answer(self, reply: partial[object] | None) -> None:
        self._unanswered -= 1
        if reply and is_alive(reply):
            reply()

    def _receive(self, message: Message) -> None:
        if isinstance(message, Snapshot):
            self._arrived = message
            self._frame.start()
        elif isinstance(message, Exception):
            self._set_running(False)
            sys.excepthook(type(message), message, message.__traceback__)
        else:
            self.busy.emit(message)
            if message and message.fraction is None:
                self.compiling.emit()

    def _publish(self) -> None:
        snapshot, self._arrived = self._arrived, None
        if snapshot is None:
            return
        # Only one snapshot is made while this one is painted, so slow painting drops frames.
        self._worker.commands.put(self._worker.want_frame)
        previous, self.snapshot = self.snapshot, snapshot
        if snapshot.serial >= self._last_run_command:
            self._set_running(snapshot.running)
        self.published.emit(snapshot)
        if previous is None or previous.generation != snapshot.generation:
            self.generation_changed.emit()
            # The docks have no answers yet, so whatever waits for them waits for one more snapshot.
            self._post(lambda: None)
            self._waiting = [(self._sent, call) for _, call in self._waiting]
        while self._waiting and self._waiting[0][0] <= snapshot.serial:
            self._waiting.pop(0)[1]()
