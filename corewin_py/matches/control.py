"""How long work reports its progress, and learns that it is paused or cancelled."""

import threading
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from corewin_py.mars.cancel import Cancel, Cancelled


class Stage(Enum):
    ASSEMBLING = auto()
    COMPILING = auto()
    SEARCHING = auto()
    PLAYING = auto()
    ENDED = auto()


class Progress(NamedTuple):
    """How far a stage is, in rounds. `total` is 0 until it is known, and `seconds` leaves out pauses."""

    stage: Stage
    played: int = 0
    total: int = 0
    seconds: float = 0.0
    seconds_left: float | None = None

    @property
    def share(self) -> float:
        return min(self.played / self.total, 1.0) if self.total else 0.0


class Control:
    """Lets any thread pause, resume or cancel some work.

    The work calls `on_progress` on the thread that started it, about ten times a second, also while paused.
    """

    # The most threads that one task may use. A cluster's worker has fewer than the whole cluster.
    max_threads: int | None = None

    def __init__(self, on_progress: Callable[[Progress], object] = lambda _: None) -> None:
        self.on_progress = on_progress
        # For the kernel, which can be stopped in the middle of a round.
        self.stop = Cancel()
        self._running = threading.Event()
        self._running.set()

    @property
    def paused(self) -> bool:
        return not self._running.is_set()

    @property
    def cancelled(self) -> bool:
        return self.stop.is_set()

    def pause(self) -> None:
        if not self.cancelled:
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def cancel(self) -> None:
        self.stop.set()
        self._running.set()

    def check(self) -> None:
        """Wait while paused, and raise Cancelled once cancelled. Tasks call this between matches."""
        if self.paused:
            self._running.wait()
        if self.cancelled:
            raise Cancelled
