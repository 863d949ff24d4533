"""The engine's thread, which owns the `Debugger`. It uses no Qt."""

from __future__ import annotations

import queue
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any

from corewin_py.base.refusal import Refusal
from corewin_py.debug.breakpoints.saved import BreakpointSet
from corewin_py.debug.stop import Stop
from corewin_py.mars.cancel import Cancelled
from corewin_py.mars.match import Match
from corewin_py.mars.native import variants
from corewin_py.mars.native.build import BackgroundBuild, build, missing

if TYPE_CHECKING:
    from corewin_py.debug.debugger import Debugger
    from corewin_py.debug.views import Status

Query = Callable[["Debugger"], Any]

FRAME_SECONDS = 1 / 60
# A run is cut into slices of this length, so that a command never waits longer for its turn.
SLICE_SECONDS = 0.006
# Work that ends sooner shows no progress bar, which would only flicker.
PROGRESS_DELAY_SECONDS = 0.2
PROGRESS_INTERVAL_SECONDS = 0.05
# A run that has fallen behind its speed catches up by no more than this.
CATCH_UP_SECONDS = 0.1
# Above this many steps a second, each frame answers only a few of the subscriptions that take turns.
# Text is unreadable at that pace, and repainting all of it would halve the map's frame rate.
FAST_SPEED = 60
TURNS_A_FRAME = 2
COMPILING = "Compiling the engine for these rules. This happens only once."


@dataclass(frozen=True)
class Snapshot:
    """The debugger's state at one moment, and the answers to the subscriptions.

    `serial` is the number of the last command that it reflects. `generation` changes whenever the match,
    the core's size or the number of warriors does, any of which can make an older query invalid.
    """

    status: Status
    match: Match
    breakpoints: BreakpointSet
    running: bool
    stop: Stop | None
    stop_text: str
    serial: int
    generation: int
    answers: Mapping[Hashable, Any]


@dataclass(frozen=True)
class Busy:
    """Long work on the engine's thread. Compiling has no `fraction`, and Esc does not cancel it."""

    text: str
    fraction: float | None = None


@dataclass(frozen=True)
class Subscription:
    """A query to answer in each snapshot of a `generation`, or of every generation if that is None."""

    query: Query
    takes_turns: bool
    generation: int | None


@dataclass(frozen=True)
class Load:
    """A request to debug a match. Whatever is None is carried over from the present battle.

    `make` is given the present debugger, and returns the one to use. `prepare` then edits the round's start.
    """

    match: Match
    round: int | None = None
    breakpoints: BreakpointSet | None = None
    same_cycle: bool = False
    step: int = 0
    make: Callable[[Debugger | None], Debugger] | None = None
    prepare: Callable[[Debugger], object] | None = None


# What the worker tells the UI thread. None means that it is no longer busy.
Message = Snapshot | Busy | Exception | None


class Worker(threading.Thread):
    """Runs queued commands, and between them advances a run and publishes snapshots.

    Other threads may use `commands`, `cancel`, `closing` and `latest_load`. The rest is for commands to call.
    """

    def __init__(self, tell: Callable[[Message], object]) -> None:
        super().__init__(name="engine", daemon=True)
        self.commands: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self.cancel = threading.Event()
        self.closing = threading.Event()
        self.latest_load: Load | None = None
        self.compiles_ahead = False
        self.background_build: BackgroundBuild | None = None
        self.debugger: Debugger | None = None
        self.speed: float | None = None
        self.serial = 0
        self._tell = tell
        self._subscriptions: dict[Hashable, Subscription] = {}
        self._last_answered: dict[Hashable, int] = {}  # the frame in which each subscription was answered
        self._between_battles = False  # a load was given up for a later one, which has yet to start
        self._new_breakpoints: BreakpointSet | None = None
        self._generation = 0
        self._generation_key: tuple[Match, int, int] | None = None
        self._running = False
        self._last_stop: Stop | None = None
        self._stop_text = ""
        self._stop_place: tuple[Match, int, int] | None = None
        self._changed = False
        self._frame_wanted = True
        self._next_frame_at = 0.0
        self._frames = 0
        self._slice_steps = 1000
        self._paced_until = 0.0  # the time at which the steps run so far were due
        self._next_progress_at = 0.0
        self._busy = False

    def run(self) -> None:
        while not self.closing.is_set():
            spare = min(self._until_frame(), self._until_steps())
            try:
                command = self.commands.get(timeout=None if spare == inf else spare)
            except queue.Empty:
                command = self._publish if self._until_frame() == 0 else self._advance
            self._attempt(command)

    def current_debugger(self) -> Debugger:
        """The debugger, for a command to use.

        Raises Cancelled if the command was meant for a battle that never loaded.
        """
        if self._between_battles:
            raise Cancelled
        if self.debugger is None:
            raise Refusal("There is no battle")
        return self.debugger

    def load(self, load: Load) -> None:
        """Compile if need be, and load. The wait for the compiler ends if a later load is asked for."""
        self._running = False
        self._new_breakpoints = load.breakpoints or self._new_breakpoints
        self._between_battles = False
        if wanted := missing(variants.variants_for(variants.Job.DEBUG, load.match.rules)):
            self._report(Busy(COMPILING))
            try:
                build(wanted, lambda: self.closing.is_set() or self.latest_load is not load)
            except Cancelled:
                self._between_battles = True
                return
        # Any sooner it would slow the build above. Any later, a run would wait for the fast loop.
        if self.compiles_ahead and self.background_build is None:
            self.background_build = BackgroundBuild()
        present = None if self._new_breakpoints else self.debugger
        cycle = present.cycle if present and load.same_cycle else 0
        if load.make:
            debugger = load.make(present)
        elif present:
            (debugger := present).reload(load.match, round=load.round)
        else:
            from corewin_py.debug.debugger import Debugger

            debugger = Debugger.of(load.match, 0, self._new_breakpoints)
        self.debugger, self._new_breakpoints, debugger.on_progress = debugger, None, self._on_progress
        self.set_stop(None)
        if load.round and load.round != debugger.round:  # Only now can the wait for P-space be cancelled.
            debugger.enter_round(load.round)
        if load.prepare:
            load.prepare(debugger)
        if cycle:
            debugger.seek_cycle(cycle)
        elif load.step:
            debugger.seek(load.step)

    def subscribe(self, key: Hashable, subscription: Subscription | None) -> None:
        if subscription:
            self._subscriptions[key] = subscription
        else:
            self._subscriptions.pop(key, None)
            self._last_answered.pop(key, None)

    def start_run(self) -> None:
        self.set_stop(None)
        self._running = self.debugger is not None and not self._between_battles
        self._paced_until = perf_counter() - 1 / (self.speed or 1)  # The first step comes at once.

    def pause(self) -> None:
        self._running = False

    def set_stop(self, stop: Stop | None) -> None:
        """End any run, and record why the debugger is where it is."""
        self._running = False
        self._last_stop, self._stop_text = stop, ""
        if stop and self.debugger:
            self._stop_text = self.debugger.describe(stop)
            self._stop_place = (self.debugger.match, self.debugger.round, self.debugger.steps)

    def current_stop(self) -> Stop | None:
        """The last stop, unless the debugger has since moved or changed its match."""
        debugger = self.current_debugger()
        if not _same(self._stop_place, (debugger.match, debugger.round, debugger.steps)):
            self._last_stop, self._stop_text = None, ""
        return self._last_stop

    def mark_changed(self) -> None:
        """Have a snapshot follow."""
        self._changed = True

    def want_frame(self) -> None:
        self._frame_wanted = True

    def _until_frame(self) -> float:
        if self._changed and self._frame_wanted and self.debugger and not self._between_battles:
            return max(0, self._next_frame_at - perf_counter())
        return inf

    def _until_steps(self) -> float:
        if self._running and self.speed:
            return max(0, self._paced_until + max(1 / self.speed, SLICE_SECONDS) - perf_counter())
        return 0 if self._running else inf

    def _attempt(self, command: Callable[[], object]) -> None:
        self._next_progress_at = perf_counter() + PROGRESS_DELAY_SECONDS
        self.cancel.clear()
        try:
            command()
        except Cancelled:
            self._running = False
        except Exception as error:
            self._running = False
            self._tell(error)
        if self._busy:
            self._report(None)

    def _advance(self) -> None:
        """Run one slice, and adjust the number of steps in a slice to the time that it took."""
        if not (self.debugger and self._until_steps() == 0):
            return
        began, steps = perf_counter(), self._slice_steps
        if self.speed:
            self._paced_until = max(self._paced_until, began - max(CATCH_UP_SECONDS, 1 / self.speed))
            steps = min(steps, max(1, int((began - self._paced_until) * self.speed)))
            self._paced_until += steps / self.speed
        self.mark_changed()
        stop = self.debugger.run(steps)
        if stop.reason != "paused":
            self.set_stop(stop)
        elif steps == self._slice_steps:
            growth = min(2, SLICE_SECONDS / max(perf_counter() - began, 1e-6))
            self._slice_steps = max(100, int(steps * growth))

    def _publish(self) -> None:
        debugger = self.current_debugger()
        self._changed, began = False, perf_counter()
        status, answers = debugger.status(), {}
        if not self.current_stop() and status.outcome and status.warriors:
            self.set_stop(Stop(status.outcome, steps=status.steps))
        generation_key = (debugger.match, status.core_size, len(status.warriors))
        if not _same(self._generation_key, generation_key):
            self._generation, self._generation_key = self._generation + 1, generation_key
        for key, query in self._queries_due().items():
            try:
                answers[key] = query(debugger)
            except Cancelled:
                pass
            except Exception as error:
                self._tell(error)
        # However slow the queries are, a run gets some time to itself between frames.
        self._next_frame_at = max(began + FRAME_SECONDS, perf_counter() + 1.5 * SLICE_SECONDS)
        self._frame_wanted = False
        state = (self._running, self._last_stop, self._stop_text, self.serial, self._generation)
        self._tell(Snapshot(status, debugger.match, debugger.breakpoint_set(), *state, answers))

    def _queries_due(self) -> dict[Hashable, Query]:
        """Leaves out the queries made for another generation, and in a fast run those not in turn."""
        due = {
            key: each
            for key, each in self._subscriptions.items()
            if each.generation in (None, self._generation)
        }
        if self._running and (self.speed is None or self.speed > FAST_SPEED):
            in_line = [key for key, each in due.items() if each.takes_turns]
            for key in sorted(in_line, key=lambda key: self._last_answered.get(key, 0))[TURNS_A_FRAME:]:
                del due[key]
        self._frames += 1
        self._last_answered |= dict.fromkeys(due, self._frames)
        return {key: each.query for key, each in due.items()}

    def _on_progress(self, fraction: float) -> None:
        if self.cancel.is_set() or self.closing.is_set():
            raise Cancelled
        if perf_counter() >= self._next_progress_at:
            self._next_progress_at = perf_counter() + PROGRESS_INTERVAL_SECONDS
            self._report(Busy("Replaying…", fraction))

    def _report(self, busy: Busy | None) -> None:
        self._busy = busy is not None
        self._tell(busy)


def _same(first: tuple[Match, int, int] | None, second: tuple[Match, int, int]) -> bool:
    """Whether two keys are equal. Their matches are compared by identity, which is quick."""
    return first is not None and first[0] is second[0] and first[1:] == second[1:]
