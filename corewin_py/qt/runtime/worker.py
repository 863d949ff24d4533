"""The one thread that owns the `Debugger`. It knows no Qt: jobs come by a queue, news leaves by a call."""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, Protocol

from corewin_py.debug.stop import Stop
from corewin_py.debug.views import Status
from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.match import Match
from corewin_py.mars.warm import is_compiled
from corewin_py.qt.runtime.compiling import compile_in_child

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger

Query = Callable[["Debugger"], Any]

FRAME_SECONDS = 1 / 60
# A command waits no longer than this for a run to make room for it.
SLICE_SECONDS = 0.006
# Work that ends sooner shows no progress bar, which would only flicker.
PATIENCE_SECONDS = 0.2
REPORT_SECONDS = 0.05
# A run that has fallen behind its speed does not race to make up more than this.
ARREARS_SECONDS = 0.1
# Above this many steps a second, each frame brings only so many of the watches that take turns.
# Text is unreadable at that pace, and repainting all of it would halve the map's frame rate.
HURRY_SPEED = 60
TURNS_A_FRAME = 2
COMPILING = "Compiling the engine for these rules. This happens only once."


@dataclass(frozen=True)
class Snapshot:
    """All that the docks paint from. `serial` is the last job that it reflects."""

    status: Status
    match: Match
    running: bool
    stop: Stop | None
    stop_text: str
    serial: int
    answers: Mapping[Hashable, Any]


@dataclass(frozen=True)
class Busy:
    """Long work. Without a `fraction` it has no known end, and cannot be cancelled."""

    text: str
    fraction: float | None = None


@dataclass(frozen=True)
class Watch:
    query: Query
    takes_turns: bool


class Listener(Protocol):
    def __call__(self, news: Snapshot | Busy | Exception | None, /) -> None:
        """None ends a spell of `Busy`."""


class Worker(threading.Thread):
    """Other threads may use `jobs`, `cancel`, `closing` and `watches`. The rest is for jobs to call."""

    def __init__(self, tell: Listener) -> None:
        super().__init__(name="engine", daemon=True)
        self.jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.cancel = threading.Event()
        self.closing = threading.Event()
        self.watches: Mapping[Hashable, Watch] = {}
        self.debugger: Debugger | None = None
        self.speed: float | None = None
        self.serial = 0
        self._tell = tell
        self._running = False
        self._stop_reached: Stop | None = None
        self._stop_text = ""
        self._stop_place = (0, 0)
        self._stale = False
        self._frame_wanted = True
        self._frame_at = 0.0
        self._slice = 1000
        self._paid_until = 0.0
        self._report_at = 0.0
        self._busy = False
        self._answered: dict[Hashable, int] = {}  # the frame in which each watch last had its turn
        self._frames = 0

    def run(self) -> None:
        while not self.closing.is_set():
            spare = min(self._until_frame(), self._until_steps())
            try:
                job = self.jobs.get(timeout=None if spare == inf else spare)
            except queue.Empty:
                job = self._publish if self._until_frame() == 0 else self._advance
            self._attempt(job)

    def load(self, match: Match, enter: Callable[[Debugger], object] | None, round: int) -> None:
        """Bring a match into the present debugger with `enter`, or without it into a new one."""
        self._running = False
        if not is_compiled(match.rules, "debug"):
            self._report(Busy(COMPILING))
            compile_in_child(match.rules, "debug", self.closing.is_set)
        if self.debugger is None or enter is None:
            from corewin_py.debug.debugger import Debugger

            self.debugger = Debugger.of(match, round)
            self.debugger.on_progress = self._on_progress
        else:
            enter(self.debugger)
        self.stopped(None)

    def go(self) -> None:
        self.stopped(None)
        self._running = self.debugger is not None
        self._paid_until = perf_counter() - 1 / (self.speed or 1)  # The first step comes at once.

    def pause(self) -> None:
        self._running = False

    def stopped(self, stop: Stop | None) -> None:
        self._running = False
        self._stop_reached = stop
        self._stop_text = ""
        if stop and self.debugger:
            self._stop_text = self.debugger.describe(stop)
            self._stop_place = (self.debugger.round, self.debugger.steps)

    def touch(self) -> None:
        """Have a snapshot follow."""
        self._stale = True

    def want_frame(self) -> None:
        self._frame_wanted = True

    def _until_frame(self) -> float:
        if self._stale and self._frame_wanted and self.debugger:
            return max(0, self._frame_at - perf_counter())
        return inf

    def _until_steps(self) -> float:
        if self._running and self.speed:
            return max(0, self._paid_until + max(1 / self.speed, SLICE_SECONDS) - perf_counter())
        return 0 if self._running else inf

    def _attempt(self, job: Callable[[], None]) -> None:
        self._report_at = perf_counter() + PATIENCE_SECONDS
        self.cancel.clear()
        try:
            job()
        except Cancelled:
            self._running = False
        except Exception as fault:
            self._running = False
            self._tell(fault)
        if self._busy:
            self._report(None)

    def _advance(self) -> None:
        if not (self.debugger and self._until_steps() == 0):
            return
        began, steps = perf_counter(), self._slice
        if self.speed:
            self._paid_until = max(self._paid_until, began - max(ARREARS_SECONDS, 1 / self.speed))
            steps = min(steps, max(1, int((began - self._paid_until) * self.speed)))
            self._paid_until += steps / self.speed
        self.touch()
        stop = self.debugger.run(steps)
        if stop.reason != "paused":
            self.stopped(stop)
        elif steps == self._slice:
            self._slice = max(100, int(steps * min(2, SLICE_SECONDS / max(perf_counter() - began, 1e-6))))

    def _publish(self) -> None:
        assert self.debugger
        self._stale, began = False, perf_counter()
        status, answers = self.debugger.status(), {}
        if self._stop_place != (status.round, status.steps):
            self._stop_reached, self._stop_text = None, ""
        if status.outcome and status.warriors and not self._stop_reached:
            self.stopped(Stop(status.outcome, steps=status.steps))
        for key, query in self._queries_due().items():
            try:
                # A query may have been made for the battle before this one. Its dock will ask again.
                with contextlib.suppress(ValueError, IndexError, Cancelled):
                    answers[key] = query(self.debugger)
            except Exception as fault:
                self._tell(fault)
        # However slow the queries, a run gets some time to itself between frames.
        self._frame_at = max(began + FRAME_SECONDS, perf_counter() + 1.5 * SLICE_SECONDS)
        self._frame_wanted = False
        state = (self._running, self._stop_reached, self._stop_text, self.serial)
        self._tell(Snapshot(status, self.debugger.match, *state, answers))

    def _queries_due(self) -> dict[Hashable, Query]:
        watches, resting = self.watches, []
        if self._running and (self.speed is None or self.speed > HURRY_SPEED):
            in_line = (key for key, watch in watches.items() if watch.takes_turns)
            resting = sorted(in_line, key=lambda key: self._answered.get(key, 0))[TURNS_A_FRAME:]
        self._frames += 1
        self._answered = {
            key: self._answered.get(key, 0) if key in resting else self._frames for key in watches
        }
        return {key: watch.query for key, watch in watches.items() if key not in resting}

    def _on_progress(self, fraction: float) -> None:
        if self.cancel.is_set() or self.closing.is_set():
            raise Cancelled
        if perf_counter() >= self._report_at:
            self._report_at = perf_counter() + REPORT_SECONDS
            self._report(Busy("Replaying…", fraction))

    def _report(self, busy: Busy | None) -> None:
        self._busy = busy is not None
        self._tell(busy)
